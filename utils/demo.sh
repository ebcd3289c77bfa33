#!/usr/bin/env bash
# Installs what is missing, builds the tools, and shows a kernel before and after
# gpuidx. It needs neither a GPU nor the CUDA toolkit.
#
# usage: utils/demo.sh                         examples/permute.cu
#        utils/demo.sh FILE [RUN-OPTION...]    your .ll, .bc or .cu file, which is
#                                              also run if there are options for gpuidx-run
set -euo pipefail
# shellcheck source=utils/env.sh
. "$(dirname "$0")/env.sh"

if [ $# -gt 0 ] && [ ! -f "$1" ]; then
  echo "demo: error: there is no file '$1'" >&2
  exit 2
fi
"$GPUIDX_ROOT/utils/setup.sh" build
"$GPUIDX_ROOT/utils/build.sh" gpuidx-opt gpuidx-run
"$GPUIDX_ROOT/utils/before-after.sh" "$(realpath --relative-base=. "$GPUIDX_ROOT/build/demo")" "$@"
