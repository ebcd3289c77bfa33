#!/usr/bin/env bash
# Runs Python with the installed front ends, on the stand-ins for CUDA's driver and runtime. The
# caches are kept in the current folder. Triton is the release that PyTorch uses, unless one is named.
#
# usage: front-end.sh INSTALLED DRIVER-FOLDER [--execute] [--triton=VERSION] PYTHON-ARGUMENT...
#   --execute  each launch runs on the CPU device
set -euo pipefail

installed=$1 driver=$2 triton=3.9.0
shift 2
if [ "$1" = --execute ]; then
  export STANDIN_EXECUTE=$driver/../../lib/libgpuidx_stand_in_ptx.so STANDIN_ASSEMBLED=$PWD/assembled
  mkdir -p assembled
  export LD_AUDIT=$driver/../../lib/libgpuidx_keep_assembled.so
  shift
fi
if [[ $1 = --triton=* ]]; then
  triton=${1#*=}
  shift
fi
site=$(cd "$(dirname "$0")/../../StandIns/site" && pwd)
export PYTHONPATH=$site:$installed/triton-$triton:$installed/torch-2.16.0${PYTHONPATH:+:$PYTHONPATH}
export LD_LIBRARY_PATH=$driver:$driver/../cudart TRITON_LIBCUDA_PATH=$driver
export STANDIN_FRONT_END=1 STANDIN_RELEASE=${STANDIN_RELEASE:-13.0} TI_SKIP_VERSION_CHECK=ON
export TRITON_HOME=$PWD NUMBA_CACHE_DIR=$PWD/numba-cache TORCHINDUCTOR_CACHE_DIR=$PWD/inductor-cache
export CUPY_CACHE_DIR=$PWD/cupy-cache WARP_CACHE_PATH=$PWD/warp-cache
export TI_OFFLINE_CACHE_FILE_PATH=$PWD/taichi-cache
# The packages are installed without bytecode, and PyTorch is slow to import so.
export PYTHONPYCACHEPREFIX=$driver/../pycache PYTHONDONTWRITEBYTECODE=
exec "$installed/venv/bin/python" "$@"
