#!/usr/bin/env bash
# Runs the linters on the files that git tracks. clang-tidy needs build/.
#
# usage: utils/lint.sh [clang-format|ruff|mypy|shellcheck|clang-tidy]...
set -euo pipefail
cd "$(dirname "$0")/.."
. utils/env.sh

lint() {
  case $1 in
    clang-format)
      git ls-files -z '*.h' '*.c' '*.cpp' '*.cu' '*.cuh' '*.hip' '*.cl' |
        xargs -0 clang-format-22 --dry-run --Werror
      ;;
    ruff) ruff check -q && ruff format -q --diff ;;
    mypy) mypy --no-error-summary ;;
    shellcheck) git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck -x ;;
    clang-tidy)
      local unbuilt=()
      [ -n "${CUDA_PATH:-}" ] || unbuilt=(':!test/*CUDA*' ':!test/Exec')
      grep -q mlir-plugin build/compile_commands.json || unbuilt+=(':!tools/mlir-plugin')
      git ls-files -z '*.cpp' "${unbuilt[@]}" |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet &&
        git ls-files -z '*.c' "${unbuilt[@]}" |
        xargs -0 -I {} clang-tidy-22 --quiet {} -- -Iinclude -isystem "${CUDA_PATH:-}/include" \
          -DGPUIDX_COMMAND='""' -DGPUIDX_VERSION='""'
      ;;
    *)
      echo "lint: error: unknown linter '$1'" >&2
      return 2
      ;;
  esac
}

[ $# -gt 0 ] || set -- clang-format ruff mypy shellcheck clang-tidy
status=0
for linter; do
  lint "$linter" || status=1
done
exit $status
