#!/usr/bin/env bash
# Sets the output `binary` to the input of that name, else to this version's release, else to where a build will be.
set -euo pipefail

fail() {
	echo "::error title=acgate::$1"
	exit 2
}

output() {
	printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

download() {
	curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --max-time 300 --output "$1" \
		"$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

if [ -n "$INPUT_BINARY" ]; then
	binary=$(type -P -- "$INPUT_BINARY") ||
		fail "The binary input names no executable file. Give a path from the workspace, or a command on PATH."
	output binary "$binary"
	exit
fi

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
case $RUNNER_OS-$RUNNER_ARCH in
Linux-X64) target=x86_64-unknown-linux-musl ;;
Linux-ARM64) target=aarch64-unknown-linux-musl ;;
macOS-X64) target=x86_64-apple-darwin ;;
macOS-ARM64) target=aarch64-apple-darwin ;;
Windows-X64) target=x86_64-pc-windows-msvc ;;
*) target= ;;
esac
program=acgate
[ "$RUNNER_OS" != Windows ] || program=acgate.exe

# An action used by its path (`uses: ./`) has no repository, and so no release.
if [ -n "$target" ] && [ -n "$ACTION_REPOSITORY" ]; then
	cd "$RUNNER_TEMP"
	cd "$(mktemp -d acgate-release.XXXXXX)"
	archive=acgate-v$version-$target.tar.gz
	if download "$archive" && download "$archive.sha256"; then
		[ "$(sha256 <"$archive")" = "$(cut -c 1-64 "$archive.sha256")" ] ||
			fail "$archive does not match its checksum, so it was not run. Run the job again, or set the binary input."
		tar -xzf "$archive" "$program"
		output binary "$PWD/$program"
		exit
	fi
	echo "::notice title=acgate::$archive and its checksum could not be downloaded, so acgate is built from source."
fi

cd "$GITHUB_ACTION_PATH"
source_hash=$(
	find Cargo.toml Cargo.lock build.rs hooks src -type f | LC_ALL=C sort | while read -r file; do
		echo "$file"
		cat "$file"
	done | sha256
)
key=acgate-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$source_hash
output build-key "$key"
output build-folder "$RUNNER_TEMP/$key"
output binary "$RUNNER_TEMP/$key/bin/$program"
