// A module with comdats is optimized, and they stay.
// REQUIRES: mlir-plugin
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gpuidx-module-to-binary{format=isa report})' 2>&1 | FileCheck %s
// CHECK: remark: gpuidx: @kernels for sm_80
// CHECK: .weak .func {{.*}}quotient

// MLIR may fail after gpuidx has seen the module.
// RUN: %exits 1 %mlir-opt %s --pass-pipeline='builtin.module(gpuidx-lower-to-nvvm-pipeline{opt-level=7})'

module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80", features = "+ptx80">] {
    llvm.comdat @all { llvm.comdat_selector @quotient any }
    llvm.func weak_odr @quotient(%a: i64, %b: i64) -> i64 comdat(@all::@quotient) attributes {no_inline} {
      %q = llvm.sdiv %a, %b : i64
      llvm.return %q : i64
    }
    llvm.func @divide(%out: !llvm.ptr<1>, %a: i64, %b: i64) attributes {nvvm.kernel} {
      %q = llvm.call @quotient(%a, %b) : (i64, i64) -> i64
      llvm.store %q, %out : i64, !llvm.ptr<1>
      llvm.return
    }
  }
}
