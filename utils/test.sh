#!/usr/bin/env bash
# Installs what is missing, builds gpuidx and runs its tests. No GPU is needed.
#
# usage: utils/test.sh [--frontends] [LIT-OPTION...]      for example --filter=Driver/
#   --frontends  also install numba-cuda, Triton, Taichi and Julia, and so run their tests
set -euo pipefail
cd "$(dirname "$0")/.."

groups=(build test) options=()
for option; do
  if [ "$option" = --frontends ]; then groups+=(frontends); else options+=("$option"); fi
done

utils/setup.sh "${groups[@]}"
. utils/env.sh
utils/build.sh
lit -sv build/test "${options[@]}"
