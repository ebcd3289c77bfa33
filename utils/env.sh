# shellcheck shell=bash
# Source this to use what utils/setup.sh installed and what utils/build.sh built.

GPUIDX_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
GPUIDX_DEPS=$GPUIDX_ROOT/.deps
PATH=$GPUIDX_ROOT/build/bin:$GPUIDX_DEPS/venv/bin:$PATH:$GPUIDX_DEPS/conda/bin:$GPUIDX_DEPS/opencl/bin
export PKG_CONFIG_PATH=$GPUIDX_ROOT/build/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

if [ -z "${HIP_DEVICE_LIB_PATH:-}" ] && [ -d "$GPUIDX_DEPS/conda/lib/amdgcn/bitcode" ]; then
  export HIP_DEVICE_LIB_PATH=$GPUIDX_DEPS/conda/lib/amdgcn/bitcode
fi
if [ -z "${CUDA_PATH:-}" ] && command -v ptxas >/dev/null; then
  CUDA_PATH=$(dirname "$(dirname "$(realpath "$(command -v ptxas)")")")
elif [ -z "${CUDA_PATH:-}" ] && [ -x /usr/local/cuda/bin/ptxas ]; then
  CUDA_PATH=/usr/local/cuda
fi
if [ -n "${CUDA_PATH:-}" ]; then
  export CUDA_PATH
  PATH=$PATH:$CUDA_PATH/bin
fi

# OpenCL's loader reads one folder, so this one lists both PoCL and the machine's own drivers.
if [ -z "${OCL_ICD_VENDORS:-}" ] && [ -d "$GPUIDX_DEPS/opencl/etc/OpenCL/vendors" ]; then
  export OCL_ICD_VENDORS=$GPUIDX_DEPS/opencl/vendors/
  mkdir -p "$OCL_ICD_VENDORS"
  ln -sf ../etc/OpenCL/vendors/pocl.icd "${OCL_ICD_VENDORS}gpuidx-pocl.icd"
  [ ! -d /etc/OpenCL/vendors ] || find /etc/OpenCL/vendors/ -name '*.icd' -exec ln -sft "$OCL_ICD_VENDORS" {} +
fi
