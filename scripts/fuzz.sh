#!/bin/sh
# Runs every fuzz test that matches a pattern, one after another, and lists those that failed.
set -u

length=${1:-2m} pattern=${2:-.} failed=

for found in $(grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' internal | sed 's/\/[^/]*:func /:/' | grep -E "$pattern"); do
	echo "== $found"
	# Shrinking each new input stalls a worker: with seconds for that, a parser of long logs gets one input a second.
	go test "./${found%:*}" -run '^$' -fuzz "^${found#*:}\$" -fuzztime "$length" -fuzzminimizetime 20x ${TESTFLAGS:-} || failed="$failed $found"
done

[ -z "$failed" ] || { echo "Failed:$failed" >&2; exit 1; }
