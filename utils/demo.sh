#!/usr/bin/env bash
# Installs what is missing, builds the tools, and shows a kernel before and after
# gpuidx. It needs neither a GPU nor the CUDA toolkit: without an NVIDIA or AMD
# GPU, the example is timed through OpenCL, for which PoCL is installed.
#
# usage: utils/demo.sh                         examples/permute.cu
#        utils/demo.sh FILE [RUN-OPTION...]    your .ll, .bc, .cu, .cl or .spv file, which is
#                                              also run if there are options for gpuidx-run
set -euo pipefail
# shellcheck source=utils/env.sh
. "$(dirname "$0")/env.sh"

if [ $# -gt 0 ] && [ ! -f "$1" ]; then
  echo "demo: error: there is no file '$1'" >&2
  exit 2
fi
groups=(build)
if [[ ${1:-} = *.cl || ${1:-} = *.spv || (! -e /dev/nvidiactl && ! -e /dev/kfd) ]]; then
  groups+=(opencl)
fi
"$GPUIDX_ROOT/utils/setup.sh" "${groups[@]}"
# Again, to find what is new.
# shellcheck source=utils/env.sh
. "$GPUIDX_ROOT/utils/env.sh"
"$GPUIDX_ROOT/utils/build.sh" gpuidx-opt gpuidx-run
"$GPUIDX_ROOT/utils/before-after.sh" "$(realpath --relative-base=. "$GPUIDX_ROOT/build/demo")" "$@"
