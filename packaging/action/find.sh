#!/usr/bin/env bash
# Chooses the program: that of an archive, else the one on PATH, else a build of the action's own source.
set -euo pipefail

fail() {
  echo "::error title=bulkhead::$1"
  exit 2
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)
digest() { "${sha256[@]}" | cut -d ' ' -f 1; }

name=bulkhead
[ "$RUNNER_OS" != Windows ] || name=bulkhead.exe

if [ -n "$ARCHIVE$SHA256" ]; then
  [[ -n $ARCHIVE && $SHA256 =~ ^[0-9a-fA-F]{64}$ ]] || fail "Give both archive and sha256, which is 64 hexadecimal digits."
  dir=$(mktemp -d "$RUNNER_TEMP/bulkhead.XXXXXX")
  if [[ $ARCHIVE == *://* ]]; then
    curl --fail --silent --show-error --location --globoff --retry 3 --proto =https --url "$ARCHIVE"
  else
    cat <"$ARCHIVE"
  fi >"$dir/archive" || fail "Cannot get the archive, which must be an HTTPS address or a file."
  [ "$(digest <"$dir/archive")" = "$(tr A-F a-f <<<"$SHA256")" ] || fail "The archive does not have the checksum given as sha256."
  (cd "$dir" && tar -xzf archive --strip-components 1)
  [ -f "$dir/$name" ] || fail "The archive holds no $name."
  output program "$dir/$name"
elif program=$(command -v bulkhead) && [[ $program == /* ]]; then # a relative entry of PATH could lead into the checkout
  output program "$program"
else
  # The key is the source itself: the name of a branch or a tag can move.
  source=$(cd "$GITHUB_ACTION_PATH" && find . -name .git -prune -o -type f -exec "${sha256[@]}" {} + | LC_ALL=C sort | digest)
  output cache-key "bulkhead-$RUNNER_OS-$RUNNER_ARCH-$source"
  output program "$RUNNER_TEMP/bulkhead-build/$name"
  command -v go >/dev/null || output lacks-go true
fi
