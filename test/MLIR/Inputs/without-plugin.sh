#!/usr/bin/env bash
# Takes the gpu.module @kernels of kernels.mlir through gpuidx-opt, and writes host.mlir with the
# binary in its place. Users' scripts do this, as an earlier docs/mlir.md showed.
#
# usage: without-plugin.sh nvvm|rocdl CHIP [OPTIONS-OF-THE-CONVERSION]
set -euo pipefail

mlir-opt-22 kernels.mlir --mlir-print-local-scope --pass-pipeline="builtin.module(gpu.module(
    gpu.func(affine-expand-index-ops), lower-affine, convert-scf-to-cf,
    convert-gpu-to-$1{${3:-}}, canonicalize, cse, reconcile-unrealized-casts))" |
  sed -n '/^  gpu.module @kernels /,/^  }/p' |
  mlir-translate-22 --no-implicit-module --mlir-to-llvmir -o kernels.ll
gpuidx-opt kernels.ll --arch="$2" --emit=obj -o kernels.bin --report

bytes=$(od -An -v -tx1 kernels.bin | tr -d '\n' | tr ' ' "\\\\")
echo "gpu.binary @kernels [#gpu.object<#$1.target<chip = \"$2\">, \"$bytes\">]" >binary.mlir
mlir-opt-22 kernels.mlir --mlir-print-local-scope |
  sed -e '/^  gpu.module @kernels /r binary.mlir' \
    -e '/^  gpu.module @kernels /,/^  }/d' >host.mlir
