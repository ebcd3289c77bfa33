#!/usr/bin/env bash
# Installs what gpuidx needs on Debian 12: system packages through apt, and all
# else under .deps/ in the checkout. What is already there is not fetched again.
#
# usage: utils/setup.sh GROUP...
#   build    compilers, LLVM 22 and CMake
#   test     lit and what the tests run
#   opencl   PoCL, which runs OpenCL on the CPU, and the SPIR-V tools; part of test
#   lint     the linters
#   llvm-19  LLVM 19, beside 22
#   frontends  numba-cuda, Triton, PyTorch, CuPy, Warp, Taichi and Julia, for their tests (7 GB)
set -euo pipefail
# shellcheck source=utils/env.sh
. "$(dirname "$0")/env.sh"

llvm_packages() { echo "llvm-$1-dev llvm-$1-tools clang-$1 clang-tools-$1 lld-$1"; }

install_debian() {
  local missing=() package as_root=()
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "setup: installing ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_python() {
  [ -x "$GPUIDX_DEPS/venv/bin/pip" ] || python3 -m venv "$GPUIDX_DEPS/venv"
  "$GPUIDX_DEPS/venv/bin/python" -m pip install -q --disable-pip-version-check \
    -r "$GPUIDX_ROOT/utils/requirements.txt"
}

# usage: install_conda FOLDER PACKAGES WHAT-IS-LOST-WITHOUT
install_conda() {
  local folder=$GPUIDX_DEPS/$1 packages=$2
  if [ -f "$folder/packages.txt" ] && [ "$(cat "$folder/packages.txt")" = "$packages" ]; then
    return
  elif ! command -v micromamba >/dev/null; then
    echo "setup: micromamba is not installed, so $3 must be found elsewhere"
    return
  fi
  echo "setup: installing $packages"
  rm -rf "$folder"
  # shellcheck disable=SC2086
  micromamba create -qy -p "$folder" -c conda-forge $packages >/dev/null
  echo "$packages" >"$folder/packages.txt"
}

# Debian 12 has none of these in a version that will do.
install_gpu_tools() {
  install_conda conda "rocm-device-libs=6.4.3 cuda-nvdisasm=13.0 llvm-tools-18=18.1.8" \
    "ROCm's device libraries, nvdisasm and LLVM 18"
}

# Debian 12's PoCL is built without SPIR-V.
install_opencl() {
  install_conda opencl "pocl-cpu=7.1 llvm-spirv-19 spirv-tools" \
    "an OpenCL driver that takes SPIR-V, llvm-spirv and spirv-val"
}

install_frontends() {
  local folder=$GPUIDX_DEPS/frontends version
  local pip=("$folder/venv/bin/python" -m pip install -q --disable-pip-version-check --no-compile)
  [ -x "$folder/venv/bin/pip" ] || python3 -m venv "$folder/venv"
  "${pip[@]}" numba-cuda==0.30.4 numba==0.68.1 cuda-core==1.3.1 cuda-bindings==13.5.1 taichi==1.7.4 \
    cupy-cuda13x==14.3.0 warp-lang==1.20.1 filelock fsspec jinja2 networkx sympy typing-extensions
  [ -d "$folder/torch-2.16.0" ] || install_torch "$folder/torch-2.16.0"
  # One release of each series that python/gpuidx/_triton.py accepts.
  for version in 3.6.0 3.7.1 3.8.0 3.9.0; do
    [ -d "$folder/triton-$version" ] ||
      "${pip[@]}" --no-deps --target "$folder/triton-$version" "triton==$version"
  done
  if ! command -v micromamba >/dev/null; then
    echo "setup: micromamba is not installed, so Julia's tests need a julia on the PATH"
  elif [ ! -x "$folder/julia/bin/julia" ]; then
    micromamba create -qy -p "$folder/julia" -c conda-forge julia=1.12.5 >/dev/null
  fi
  PATH=$folder/julia/bin:$PATH install_julia_packages "$folder"
}

# PyTorch links gigabytes of NVIDIA's libraries that no test calls. One small library takes their
# place, whose functions name themselves and end the program.
install_torch() {
  local lib=$1.part/torch/lib name
  rm -rf "$1.part"
  "${pip[@]}" --no-deps --target "$1.part" "torch==${1##*-}"
  nm -D --undefined-only --without-symbol-versions "$lib"/*.so |
    awk '$2 ~ /^(cuda[A-Z]|cublas|cudnn|cufft|cuFile|cupti|cusparse|nccl|nvshmem)/ && !seen[$2]++ {
      printf "void %s(void) { errx(1, \"%%s is not installed\", __func__); }\n", $2 }' |
    gcc -shared -fPIC -include err.h -x c - -o "$lib/absent"
  for name in cublas.so.13 cublasLt.so.13 cudnn.so.9 cufft.so.12 cufile.so.0 cupti.so.13 \
    cusparse.so.12 cusparseLt.so.0 nccl.so.2 nvshmem_host.so.3; do
    ln -s absent "$lib/lib$name"
  done
  mv "$1.part" "$1"
}

install_julia_packages() {
  local project=$1/julia-packages
  if [ -f "$project/Manifest.toml" ] || ! command -v julia >/dev/null; then return; fi
  # With no driver to ask, CUDA.jl must be told which toolkit to take.
  rm -rf "$project.part" && mkdir "$project.part"
  printf '[%s]\nversion = "13.0"\n' CUDA_Runtime_jll CUDA_Compiler_jll >"$project.part/LocalPreferences.toml"
  if JULIA_DEPOT_PATH=$1/julia-depot: julia --project="$project.part" -e 'using Pkg
      others = ["CUDACore", "CUDA_Compiler_jll", "CUDA_Runtime_jll", "KernelAbstractions"]
      Pkg.add([PackageSpec(name="CUDA", version="6.3.0"), PackageSpec(name="GPUCompiler", version="2.1.1"),
               PackageSpec(name="AMDGPU", version="2.7.3"), PackageSpec(name="Metal", version="1.10.2"),
               (PackageSpec(; name) for name in others)...])' \
    &>"$project.log"; then
    mv "$project.part" "$project"
  else
    echo "setup: Julia could not install its GPU packages, so their tests are unsupported; see $project.log"
  fi
}

if ! command -v apt-get >/dev/null; then
  echo "setup: error: this script is for Debian; docs/install.md lists what to install" >&2
  exit 2
fi

debian="" steps=()
for group in "${@:-build}"; do
  case $group in
    build)
      debian+=" g++ cmake ninja-build python3 $(llvm_packages 22)"
      debian+=" libboost-context-dev libzstd-dev zlib1g-dev"
      ;;
    test)
      debian+=" python3-venv git ccache pkg-config file dpkg-dev z3 mlir-22-tools libmlir-22-dev"
      debian+=" libclang-rt-22-dev libamdhip64-dev libgtest-dev"
      debian+=" ocl-icd-opencl-dev opencl-c-headers"
      # It has ocloc, Intel's offline compiler.
      [ "$(dpkg --print-architecture)" != amd64 ] || debian+=" intel-opencl-icd"
      steps+=(install_python install_gpu_tools install_opencl "$GPUIDX_ROOT/bench/libraries/fetch.sh")
      ;;
    opencl)
      debian+=" ocl-icd-libopencl1"
      steps+=(install_opencl)
      ;;
    lint)
      debian+=" python3-venv git clang-format-22 clang-tidy-22 shellcheck"
      steps+=(install_python)
      ;;
    llvm-19) debian+=" $(llvm_packages 19)" ;;
    frontends)
      debian+=" gcc python3-venv python3-dev"
      steps+=(install_frontends)
      ;;
    *)
      echo "setup: error: unknown group '$group'; expected build, test, opencl, lint, llvm-19 or frontends" >&2
      exit 2
      ;;
  esac
done

# shellcheck disable=SC2086
install_debian $debian
for step in "${steps[@]}"; do
  "$step"
done
if [[ " $* " = *" test "* && -z ${CUDA_PATH:-} ]]; then
  echo "setup: no CUDA toolkit was found, so the tests that need ptxas, libdevice or the CUDA"
  echo "setup: headers are unsupported; set CUDA_PATH if there is one"
fi
