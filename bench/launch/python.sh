#!/usr/bin/env bash
# Measures what gpuidx.enable() costs the host for each launch. Needs `utils/setup.sh frontends`, and no GPU.
#
# usage: bench/launch/python.sh [BUILD_FOLDER]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "${1:-$root/build}")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
export PYTHONPATH=$root/python GPUIDX_LIBRARY_DIR=$build/lib GPUIDX_CACHE=$scratch/gpuidx

for front_end in numba triton torch cupy warp taichi; do
  for disabled in 1 0 1 0 1 0; do
    printf '%-7s GPUIDX_DISABLE=%s  ' $front_end $disabled
    GPUIDX_DISABLE=$disabled "$root/test/Frontends/Inputs/front-end.sh" "$root/.deps/frontends" \
      "$build/stand-ins/cuda" "$root/bench/launch/python.py" $front_end 2>&1 | tail -n 1
  done
done
