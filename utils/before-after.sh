#!/usr/bin/env bash
# The part of utils/demo.sh that comes after the build. It takes the tools from
# the PATH, and leaves its files in FOLDER.
#
# usage: utils/before-after.sh FOLDER [FILE [RUN-OPTION...]]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
out=$1
shift
example=$root/examples/permute.cu
sizes=(--arg=i64:1001000 --arg=i64:91 --arg=i64:110 --arg=i64:11000 --arg=i64:100 --arg=i64:1)
is_example=false
if [ $# = 0 ]; then
  is_example=true
  set -- "$example" --grid=3911 --block=256 --arg=buf:f32:1001000 --arg=buf:f32:1001000 "${sizes[@]}"
fi
file=$1
shift
mkdir -p "$out"

heading() { printf '\n== %s\n' "$*"; }

# Unoptimized IR of a source file, for the device that the further flags name.
to_ir() {
  "clang-$(gpuidx-opt --version | sed 's/.*LLVM \([0-9]*\).*/\1/')" "${@:3}" \
    -O3 -Xclang -disable-llvm-passes -gline-tables-only -fno-discard-value-names \
    -Wno-unknown-cuda-version -S -emit-llvm -o "$2" -- "$1"
}

if [[ $file = *.cu ]]; then
  if [ -n "${CUDA_PATH:-}" ] && ! $is_example; then
    cuda=(--cuda-path="$CUDA_PATH")
  else
    # With no toolkit, clang picks a PTX version that is too old for the GPU.
    cuda=(-nocudainc -nocudalib --cuda-feature=+ptx78 -include __clang_cuda_builtin_vars.h
      '-D__global__=__attribute__((global))' '-D__device__=__attribute__((device))'
      '-D__shared__=__attribute__((shared))')
  fi
  to_ir "$file" "$out/input.ll" -xcuda --cuda-device-only --offload-arch=sm_80 "${cuda[@]}"
  file=$out/input.ll
elif [[ $file = *.cl ]]; then
  to_ir "$file" "$out/input.ll" -xcl --target=spirv64
  file=$out/input.ll
fi

libraries=()
case $(gpuidx-opt "$file" --stock --no-device-libs | sed -n 's/^target triple = "//p') in
  nvptx*) suffixes="ll ptx" found=${CUDA_PATH:-} ;;
  amdgcn*) suffixes="ll s" found=${HIP_DEVICE_LIB_PATH:-} ;;
  air*) suffixes=ll found="" ;;
  spir*) suffixes="ll spv" found="" ;;
  *) exit 2 ;;
esac
[ -n "$found" ] || libraries=(--no-device-libs)
for suffix in $suffixes; do
  gpuidx-opt "$file" "${libraries[@]}" --stock -o "$out/before.$suffix"
  gpuidx-opt "$file" "${libraries[@]}" --report -o "$out/after.$suffix" >"$out/report.txt"
done

# The functions of a module, without the noise.
show() {
  sed -n '/^define/,/^}/{/#dbg_/d; s/, ![a-z.]* ![0-9]*//g; s/ *; preds.*//; p}' "$1" |
    cut -c 1-110 | awk -v file="$1" 'NR <= 100; END { if (NR > 100) print "  ... see " file }'
}

# On the first device that is there; gpuidx-run ends with 3 if one is not.
run_example() {
  local device input status
  for device in cuda hip opencl; do
    case $device in
      cuda) input=("$file") ;;
      hip) input=("$example" --clang-flag={-nogpuinc,"-include$root/bench/kernels/gpu.h"}) ;;
      opencl) input=("$root/examples/opencl/permute.cl") ;;
    esac
    status=0
    gpuidx-run "${input[@]}" --device=$device --no-device-libs "$@" 2>"$out/errors.txt" || status=$?
    if [ $status != 3 ]; then
      cat "$out/errors.txt" >&2
      return $status
    fi
  done
  echo "There is no GPU or OpenCL device to time them on; \`utils/setup.sh opencl\` installs one."
  gpuidx-run "$file" --device=cpu --no-device-libs "$@"
}

if $is_example; then
  heading "The kernel"
  cat "$example"
fi
heading "Before: LLVM's -O3"
show "$out/before.ll"
heading "After: with gpuidx"
show "$out/after.ll"
heading "What was done"
cat "$out/report.txt"

# AMDGPU machine code needs no vendor's tool to make or to trace.
if $is_example; then
  heading "Machine instructions that a thread executes on gfx942"
  to_ir "$example" "$out/gfx942.ll" -xhip --cuda-device-only --offload-arch=gfx942 -nogpuinc -nogpulib \
    -include "$root/bench/kernels/gpu.h"
  gpuidx-opt "$out/gfx942.ll" --stock -o "$out/before.s"
  gpuidx-opt "$out/gfx942.ll" -o "$out/after.s"
  for version in before after; do
    PYTHONPATH=$root/bench python3 -m isatrace "$out/$version.s" permute --grid=3911 --block=256 \
      --threads=1000 --arg=ptr --arg=ptr "${sizes[@]}" --json |
      python3 -c "import json, sys; print('$version:', json.load(sys.stdin)['instructions']['total']['max'])"
  done
fi

heading "Files"
for suffix in $suffixes; do
  echo "$out/before.$suffix $out/after.$suffix"
done
if $is_example; then
  heading "Running both versions"
  run_example "$@"
elif [ $# -gt 0 ]; then
  heading "Running both versions"
  gpuidx-run "$file" "${libraries[@]}" "$@"
fi
