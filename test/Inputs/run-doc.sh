#!/usr/bin/env bash
# Runs the `sh` blocks of one section of a page, in the current folder.
# With a LANGUAGE, it prints the blocks in that language instead.
#
# usage: run-doc.sh PAGE HEADING [LANGUAGE]
set -euo pipefail

commands=$(awk -v heading="$2" -v language="${3:-sh}" '
  /^```/ { fenced = !fenced; shell = fenced && $0 == "```" language; next }
  !fenced && sub(/^#+ /, "") { wanted = $0 == heading }
  wanted && shell' "$1")
if [ -z "$commands" ]; then
  echo "$1 has no ${3:-sh} block under the heading '$2'" >&2
  exit 1
fi
if [ $# -gt 2 ]; then
  echo "$commands"
else
  bash -euo pipefail -c "$commands"
fi
