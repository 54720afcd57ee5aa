#!/usr/bin/env bash
# Makes report.png, the README's picture of examples/failing. Needs Chromium and pngquant.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo build --locked --quiet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# In a repository of its own, so that the page names none of acgate's commits.
cp -R examples/failing "$work/shop"
git -C "$work/shop" init --quiet
git -C "$work/shop" add .
git -C "$work/shop" -c user.name=Example -c user.email=example@example.invalid commit --quiet -m "Add shipping fees"
"${CARGO_TARGET_DIR:-target}/debug/acgate" -C "$work/shop" check --format html >"$work/report.html" || [ $? -eq 1 ]

flags=(--headless --user-data-dir="$work/profile" --disable-background-networking --disable-component-update)
[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
"${ACGATE_BROWSER:-chromium}" "${flags[@]}" --hide-scrollbars --window-size=1080,760 --force-device-scale-factor=1.5 \
	--screenshot="$work/report.png" "file://$work/report.html"
pngquant --force --strip --nofs --output docs/images/report.png "$work/report.png"
