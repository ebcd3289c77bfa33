#!/usr/bin/env bash
# Installs what is missing, builds gpuidx and runs its tests. No GPU is needed.
#
# usage: utils/test.sh [LIT-OPTION...]      for example --filter=Driver/
set -euo pipefail
cd "$(dirname "$0")/.."

utils/setup.sh build test
. utils/env.sh
utils/build.sh
lit -sv build/test "$@"
