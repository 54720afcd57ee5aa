#!/usr/bin/env bash
# Validates acgate's SARIF, for projects with and without findings.
# Usage: .ci/sarif-schema.sh SCHEMA, with acgate and check-jsonschema on PATH.
set -euo pipefail
schema=$1
examples=$(cd "$(dirname "$0")/../examples" && pwd)
sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT
cd "$sandbox"

# report NAME STATUS FOLDER
report() {
	local status=0
	acgate -C "$3" check --no-cache --format sarif >"$1.json" || status=$?
	[ $status = "$2" ] || {
		echo "$1: expected acgate to exit $2, not $status" >&2
		exit 1
	}
}

# A path that is no URI until it is encoded, a warning, and a finding about a whole file.
mkdir -p 'awkward/specs/café 100% #1' awkward/tests
printf 'AC-1: A user signs in\nAC-3 is malformed\nAC-4: A user signs out\n' >'awkward/specs/café 100% #1/requirements.md'
printf '\0' >awkward/tests/test_binary.py

report passing 0 "$examples/passing"
report failing 1 "$examples/failing"
report awkward 1 awkward
check-jsonschema --regex-variant python --schemafile "$schema" ./*.json
