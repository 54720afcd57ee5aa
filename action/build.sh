#!/usr/bin/env bash
# Builds the action's own source, unless the cache held a build that runs here.
set -euo pipefail

if "$ACGATE" --version 2>/dev/null; then
	exit
fi
if ! command -v cargo >/dev/null; then
	echo "::error title=acgate::Building acgate needs cargo. Install Rust in an earlier step, or set the binary input."
	exit 2
fi
# In the workspace, the checked project's rust-toolchain.toml would choose the compiler.
cd "$GITHUB_ACTION_PATH"
cargo install --locked --force --path . --root "$BUILD_FOLDER" --target-dir "$RUNNER_TEMP/acgate-target"
