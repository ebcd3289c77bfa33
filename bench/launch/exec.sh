#!/usr/bin/env bash
# Measures what gpuidx-exec costs the host for each launch. Needs nvcc, and no GPU.
#
# usage: bench/launch/exec.sh [BUILD_FOLDER]
set -euo pipefail
here=$(realpath "$(dirname "$0")")
build=$(realpath "${1:-$here/../../build}")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

nvcc -std=c++17 -arch=sm_90 -ptx "$here/../kernels/plain.cu" -o plain.ptx
cc -O2 -shared -fPIC "$here/null_driver.c" -Wl,-soname,libcuda.so.1 -o libcuda.so.1
tests=$here/../../test
cc -shared "$tests/Exec/Inputs/taichi.c" -o taichi_python.so
c++ -std=c++17 -O2 "$here/exec.cpp" ./libcuda.so.1 -Wl,--no-as-needed ./taichi_python.so -o launch
export LD_LIBRARY_PATH=$scratch GPUIDX_CACHE_MB=0

echo "A launch without gpuidx-exec"
./launch plain.ptx "$tests/PTX/Inputs/tasks.ptx"
echo "A launch with gpuidx-exec"
"$build/bin/gpuidx-exec" ./launch plain.ptx "$tests/PTX/Inputs/tasks.ptx"
