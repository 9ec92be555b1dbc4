#!/usr/bin/env bash
# Scans the checkout and compares it with the base. It runs nothing from the checkout, and writes nothing into it.
set -euo pipefail

fail() {
  echo "::error title=bulkhead::$1"
  exit 2
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# Naming the repository lets git read one that another user checked out, as in a container job.
repository() { git --git-dir=.git "$@" 2>/dev/null; }

commit() { repository rev-parse --verify --end-of-options "$1^{commit}"; }

# committed copies a file out of the trusted revision.
committed() { repository cat-file blob "${base:-HEAD}:${1#./}" >"$work/$2"; }

# lines drops the blank lines and the outer spaces of an input.
lines() { sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' <<<"$1"; }

# audit runs a command with the shared flags, and keeps status 1 for the end.
audit() {
  "$PROGRAM" "$1" "${shared[@]}" "${@:2}" -- || {
    status=$?
    [ "$status" = 1 ] || fail "The audit could not be made."
  }
}

# summarise keeps each report under half of the mebibyte past which GitHub drops a whole summary.
summarise() {
  LC_ALL=C awk '(size += length + 1) > 500000 { print "\n**The rest is cut off here. The log has every finding.**"; exit } 1; END { print "" }' \
    <"$work/$1" >>"$GITHUB_STEP_SUMMARY"
}

[[ $UPLOAD_SARIF == true || $UPLOAD_SARIF == false ]] || fail "upload-sarif is true or false."
work=$(mktemp -d "$RUNNER_TEMP/bulkhead.XXXXXX")
cd -- "$CHECKOUT" 2>/dev/null || fail "path is no directory."
commit HEAD >/dev/null || fail "path is not the top of a git checkout. Run actions/checkout first, where git is installed."

base=${BASE:-${BASE_BRANCH:+refs/remotes/origin/$BASE_BRANCH}}
if [ -n "$base" ]; then
  base=$(commit "$base") || fail "The base is not in the checkout. Give actions/checkout fetch-depth: 0."
fi
# Under pull_request_target the default checkout is the base itself, which would pass any change.
if [[ -n $PULL_REQUEST_HEAD && -z $BASE ]] && ! repository merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD; then
  fail "The checkout does not hold the pull request's commits. Check out its head or its merge, with fetch-depth: 0."
fi

shared=("--fail-on=$FAIL_ON")
if committed "${CONFIG:-.bulkhead/config.yaml}" config.yaml; then
  shared+=("--config=$work/config.yaml")
elif [ -n "$CONFIG" ]; then
  fail "config names no file of the base. Merge the file before the workflow names it."
fi
while IFS= read -r word; do shared+=("$word"); done < <(lines "$ARGS")

scan=(scan)
if [ -n "$BASELINE" ]; then
  committed "$BASELINE" baseline.json || fail "baseline names no file of the base. Merge the file before the workflow names it."
  scan+=("--baseline=$work/baseline.json")
fi

status=0
"$PROGRAM" version
if [ -n "$base" ]; then
  diff=(diff --trust "--base=$base")
  while IFS= read -r id; do diff+=("--approve=$id"); done < <(lines "$APPROVE")
  audit "${diff[@]}" --format=markdown "--output=$work/diff.md"
  summarise diff.md
  audit "${diff[@]}" --format=github
fi

audit "${scan[@]}" --format=markdown "--output=$work/scan.md"
summarise scan.md
audit "${scan[@]}" --format=sarif "--output=$work/bulkhead.sarif"
output sarif "$work/bulkhead.sarif"
# An upload under pull_request_target would count as the findings of the base branch.
if [[ $UPLOAD_SARIF == true && $GITHUB_EVENT_NAME != pull_request_target ]]; then
  output upload true
  output checkout "$(pwd -W 2>/dev/null || pwd)" # -W is for Git Bash on Windows
  audit "${scan[@]}" --format=table
else
  audit "${scan[@]}" --format=github
fi
exit "$status"
