#!/usr/bin/env bash
# Packs a binary and its checksum under the names that the Action and `cargo binstall` download.
# Usage: .ci/package.sh TARGET BINARY FOLDER
set -euo pipefail
target=$1 binary=$2 folder=$3

project=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$project/Cargo.toml")
archive=acgate-v$version-$target.tar.gz

mkdir -p "$folder"
tar -czf - -C "$(dirname "$binary")" "$(basename "$binary")" -C "$project" LICENSE >"$folder/$archive"
cd "$folder"
if command -v sha256sum >/dev/null; then sha256sum "$archive"; else shasum -a 256 "$archive"; fi >"$archive.sha256"
