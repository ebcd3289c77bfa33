#!/usr/bin/env bash
# Installs a wheel into a fresh environment outside the checkout, and uses each part of it.
#
# usage: use-wheel.sh WHEEL [mlir]
set -euxo pipefail

inputs=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
environment="$work/my environment"
python3 -m venv --without-pip "$environment"
pip --python "$environment/bin/python" install --no-index "$1"
pip install --no-index --target "$work/a {target}" "$1"
cd "$work"
PATH=$environment/bin:/usr/bin:/bin
unset PYTHONPATH

prefix=$(python -m gpuidx prefix)
[[ $prefix = "$environment"/*/site-packages/gpuidx ]]
test -f "$(python -m gpuidx plugin)"
test -f "$(python -m gpuidx cmake)/gpuidxConfig.cmake"
test -f "$(python -m gpuidx pkgconfig)/gpuidx.pc"
"$inputs/use-prefix.sh" "$prefix" 22 "$environment/bin"
if [ $# = 2 ]; then
  echo 'gpu.module @empty [#nvvm.target] {}' |
    mlir-opt-22 --load-pass-plugin="$(python -m gpuidx mlir-plugin)" \
      --pass-pipeline='builtin.module(gpuidx-module-to-binary{format=isa report})' 2>&1 |
    grep 'remark: gpuidx: @empty'
fi

# Nothing needs a library of LLVM, and the wheel's own is private.
find "$prefix" -type f -executable -exec ldd {} + >needed.txt
grep libgpuidx_compile needed.txt
if grep -E 'LLVM|MLIR|libz3|not found' needed.txt ||
  nm -D --defined-only "$prefix/lib/libgpuidx_compile.so.0" | grep -v ' gpuidx_'; then
  exit 1
fi

# The package takes its own libraries before those on the PATH, unless it is told otherwise.
version=$(python -c 'from importlib.metadata import version; print(version("gpuidx"))')
load=(python -c 'import gpuidx; print(gpuidx.library_version(), open("/proc/self/maps").read())')
PATH="$work/a {target}/gpuidx/bin:$PATH" "${load[@]}" >loaded.txt
grep "^$version (LLVM 22" loaded.txt
grep -F "$prefix/lib/libgpuidx_compile" loaded.txt
GPUIDX_LIBRARY_DIR="a {target}/gpuidx/lib" "${load[@]}" | grep -F '{target}/gpuidx/lib/libgpuidx_compile'
python -c 'import gpuidx; gpuidx.enable(); print(open("/proc/self/maps").read())' |
  grep -F "$prefix/lib/gpuidx/libgpuidx_exec.so"

# Each command has its own flags and no other's.
for folder in "$environment/bin" "a {target}/bin"; do
  for command in exec opt plan run; do
    "$folder/gpuidx-$command" --version | grep "^gpuidx-$command $version"
  done
  "$folder/gpuidx-nvcc" --gpuidx-version | grep "^gpuidx-nvcc $version"
done
exits() { "$inputs/../../Inputs/exits.sh" "$@"; }
exits 2 gpuidx-opt --grid=1 - </dev/null 2>&1 | grep "Unknown command line argument '--grid=1'"

# Exit codes and signals are the command's.
exits 7 gpuidx-exec sh -c 'exit 7'
exits 143 gpuidx-exec sh -c 'kill $$'
[ "$(gpuidx-exec grep '^Sig[BI]' /proc/self/status)" = "$(env grep '^Sig[BI]' /proc/self/status)" ]

# A link named nvcc to the command is not taken for the compiler.
mkdir link real
ln -s "$environment/bin/gpuidx-nvcc" link/nvcc
printf '#!/bin/sh\necho the real nvcc\n' >real/nvcc && chmod +x real/nvcc
PATH=$work/link:$work/real:$PATH timeout 60 nvcc --version | grep 'the real nvcc'

rm -r "$prefix"
exits 125 gpuidx-opt --version 2>&1 | grep 'install the wheel again'
