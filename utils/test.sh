#!/usr/bin/env bash
# Installs what is missing, builds gpuidx and runs its tests. No GPU is needed.
#
# usage: utils/test.sh [--llvm=19] [--frontends] [LIT-OPTION...]    such as --filter=Driver/
#   --frontends  also install the Python front ends and Julia, and so run their tests
set -euo pipefail
cd "$(dirname "$0")/.."

groups=(build test) options=() major=22 folder=build
for option; do
  case $option in
    --frontends) groups+=(frontends) ;;
    --llvm=19) groups+=(llvm-19) major=19 folder=build-19 ;;
    *) options+=("$option") ;;
  esac
done

utils/setup.sh "${groups[@]}"
. utils/env.sh
utils/build.sh --llvm=$major
lit -sv $folder/test "${options[@]}"
