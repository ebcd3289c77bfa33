#!/usr/bin/env bash
# Moves an installed gpuidx out of the checkout and uses each part of it there.
# With a folder of COMMANDS, the prefix stays where it is.
#
# usage: use-prefix.sh PREFIX LLVM-MAJOR [COMMANDS]
set -euxo pipefail

inputs=$(cd "$(dirname "$0")" && pwd)
checkout=${inputs%/test/Install/Inputs}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$1 clang=clang-$2
if [ $# = 2 ]; then
  prefix=$work/moved
  mv "$1" "$prefix"
fi
cp -r "$inputs" "$work/consumer"
cd "$work/consumer"
PATH=${3:-$prefix/bin}:/usr/bin:/bin

if grep -rF "$checkout" "$prefix/lib/cmake" "$prefix/lib/pkgconfig" ||
  ldd "$prefix"/bin/* "$prefix"/lib/*.so | grep -F "$checkout"; then
  exit 1
fi

compile=("$clang" -xcuda --cuda-device-only --offload-arch=sm_80 -nocudainc -nocudalib --cuda-feature=+ptx78 -w -O2 -S)
"${compile[@]}" -emit-llvm kernel.cu -o kernel.ll

# The tools.
gpuidx-opt kernel.ll -o kernel.ptx --plan=kernel.plan --report | grep 'done: '
gpuidx-plan kernel.plan --kernel=split --grid=4 --block=256 \
  --arg=bytes:0010000000000000 --arg=bytes:e803000000000000 --arg=bytes:0700000000000000 --json |
  grep '"kernel"'
gpuidx-run kernel.ll --kernel=split --device=cpu --grid=4 --block=256 \
  --arg=buf:i64:1000 --arg=i64:1000 --arg=i64:7
gpuidx-exec cat /proc/self/maps | grep -F "$prefix/lib/gpuidx/"
GPUIDX_CACHE=cache "$prefix/lib/gpuidx/gpuidx-exec-compile" <kernel.ptx | grep -a 'no variant was made'
test -x "$prefix/lib/gpuidx/toolkit/bin/ptxas"

# pkg-config, which quotes for a shell.
flags=()
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
eval "flags=($(pkg-config --cflags gpuidx))"
"${compile[@]}" "${flags[@]}" -Rpass=gpuidx kernel.cu -o kernel.ptx 2>&1 | grep 'remark: '
eval "flags=($(pkg-config --cflags --libs gpuidx-compile gpuidx-rt))"
cc planner.c "${flags[@]}" -o planner
LD_LIBRARY_PATH=$prefix/lib ./planner <kernel.ll | grep -x split

# CMake.
cmake -S . -B good -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="clang++-$2"
ninja -C good optimized | grep 'remark: '
ninja -C good >rest.log
if grep 'remark: ' rest.log; then
  exit 1
fi
good/planner <kernel.ll | grep -x split
if cmake -S . -B bad -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER=g++ 2>bad.log; then
  exit 1
fi
grep "the plugin needs Clang $2, but the CXX compiler is GNU" bad.log
