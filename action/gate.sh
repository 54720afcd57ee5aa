#!/usr/bin/env bash
# Turns the action's inputs into the flags of `acgate ci`, which checks their values.
set -euo pipefail

flags=(ci)

value() {
	[ -z "$2" ] || flags+=("--$1=$2")
}

values() {
	while read -r line; do
		value "$1" "${line%$'\r'}"
	done <<<"$2"
}

switch() {
	case $2 in
	true | True | TRUE) flags+=("--$1") ;;
	false | False | FALSE | '') ;;
	*)
		echo "::error title=acgate::The $1 input must be true or false."
		exit 2
		;;
	esac
}

values instance "$INPUT_INSTANCE"
value phase "$INPUT_PHASE"
switch only-new "$INPUT_ONLY_NEW"
value require "$INPUT_REQUIRE"
values results "$INPUT_RESULTS"
value review "$INPUT_REVIEW"
value issue "$INPUT_ISSUE_FILE"
switch deny-warnings "$INPUT_DENY_WARNINGS"
values accept "$INPUT_ACCEPT"
value sarif-file "$INPUT_SARIF_FILE"
value html-file "$INPUT_HTML_FILE"

exec "$ACGATE" -C "${INPUT_WORKING_DIRECTORY:-.}" "${flags[@]}"
