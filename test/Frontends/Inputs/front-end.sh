#!/usr/bin/env bash
# Runs Python with the installed front ends and the pretend driver. The driver is
# built, and the caches are kept, in the current folder.
#
# usage: front-end.sh INSTALLED [--triton=VERSION] PYTHON-ARGUMENT...
set -euo pipefail

installed=$1
shift
if [[ $1 = --triton=* ]]; then
  PYTHONPATH=$installed/triton-${1#*=}:$PYTHONPATH
  shift
fi
if [ ! -d driver ]; then
  mkdir driver
  cc -shared -fPIC -Wl,-soname,libcuda.so.1 "$(dirname "$0")/libcuda.c" -o driver/libcuda.so.1
  ln -s libcuda.so.1 driver/libcuda.so
fi
export LD_LIBRARY_PATH=$PWD/driver TRITON_LIBCUDA_PATH=$PWD/driver
export TRITON_HOME=$PWD NUMBA_CACHE_DIR=$PWD/numba-cache
exec "$installed/venv/bin/python" "$@"
