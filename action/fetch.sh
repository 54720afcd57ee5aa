#!/usr/bin/env bash
# Fetches the commits that the event needs and the clone lacks. Whatever goes wrong here, the gate names it next.
set -euo pipefail -o noglob

folder=${INPUT_WORKING_DIRECTORY:-.}
missing=$("$ACGATE" -C "$folder" ci --fetch-list 2>/dev/null) || exit 0
[ -n "$missing" ] || exit 0

# In a container job, another user owns the workspace.
git=(git -C "$folder" -c "safe.directory=$GITHUB_WORKSPACE" -c "safe.directory=$GITHUB_WORKSPACE/*")
if [ -n "$INPUT_TOKEN" ]; then
	# git asks for this only when GitHub demands it. The empty value turns off any helper that would store the token.
	helper=credential.$GITHUB_SERVER_URL.helper
	# shellcheck disable=SC2016 # The helper's own shell expands it, which keeps the token off command lines.
	git+=(-c "$helper=" -c "$helper="'!printf "username=x-access-token\npassword=%s\n" "$INPUT_TOKEN"; :')
fi
export GIT_TERMINAL_PROMPT=0

# `--depth` cuts history at what it fetches. A missing commit is no part of HEAD's history, but a branch's tip may be.
can_cut_at() {
	[ "$("${git[@]}" rev-parse --is-shallow-repository)" = true ] &&
		{ [[ $1 =~ ^[0-9a-f]+$ ]] || [ "$("${git[@]}" rev-list --count HEAD)" = 1 ]; }
}

# One at a time, so that a commit lost to a forced push does not take the others with it.
for name in $missing; do
	flags=(--quiet --no-tags --no-recurse-submodules --no-write-fetch-head --no-auto-gc)
	if can_cut_at "$name"; then
		flags+=(--depth=1)
	fi
	"${git[@]}" fetch "${flags[@]}" -- origin "$name" ||
		echo "::notice title=acgate::Could not fetch ${name//%/%25}. Check the token input, or use fetch-depth: 0."
done
