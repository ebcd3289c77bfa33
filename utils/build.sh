#!/usr/bin/env bash
# Builds gpuidx: in build/ for LLVM 22, and in build-19/ for LLVM 19. A new build
# folder is configured for a quick build; docs/install.md has a release build.
#
# usage: utils/build.sh [--llvm=19] [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."

major=22 folder=build
if [[ ${1:-} = --llvm=* ]]; then
  major=${1#--llvm=}
  [ "$major" = 22 ] || folder=build-$major
  shift
fi
# So that a build of the same sources elsewhere, as in test/Install, finds the objects.
export CCACHE_BASEDIR=$PWD CCACHE_SLOPPINESS=locale
if [ ! -f "$folder/build.ninja" ]; then
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DGPUIDX_LLVM_MAJOR="$major" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" \
    -DCMAKE_C_FLAGS_RELEASE=-O1 -DCMAKE_CXX_FLAGS_RELEASE=-O1
fi
ninja -C "$folder" -j "$(nproc)" "$@"
