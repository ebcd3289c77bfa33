#!/usr/bin/env bash
# Runs the `sh` blocks of one section of a page, in the current folder.
#
# usage: run-doc.sh PAGE HEADING
set -euo pipefail

commands=$(awk -v heading="$2" '
  /^```/ { fenced = !fenced; shell = fenced && $0 == "```sh"; next }
  !fenced && sub(/^#+ /, "") { wanted = $0 == heading }
  wanted && shell' "$1")
if [ -z "$commands" ]; then
  echo "$1 has no sh block under the heading '$2'" >&2
  exit 1
fi
bash -euo pipefail -c "$commands"
