// The pass takes the options of gpu-module-to-binary, and gpuidx's.
// REQUIRES: mlir-plugin, cuda-toolkit, rocm-device-libs
// DEFINE: %{ours} = %mlir-opt %s --pass-pipeline='builtin.module(gpuidx-module-to-binary

// Each of a module's targets is optimized, and a division of loaded numbers is left.
// RUN: %{ours}{format=isa report})' 2> %t.report | FileCheck %s --check-prefix=BINARY
// RUN: FileCheck %s --check-prefix=REPORT < %t.report
// BINARY: gpu.binary @both <#gpu.select_object<1 : i64>> [#gpu.object<#nvvm.target<{{.*}}.target sm_90{{.*}}#gpu.object<#rocdl.target<{{.*}}amdhsa--gfx942
// REPORT: remark: gpuidx: @both for sm_90
// REPORT: remark: gpuidx: @both for gfx942
// REPORT: remark: gpuidx: @kernels for sm_90
// REPORT-NEXT: kernel cube
// REPORT-NEXT: done: expanded pow
// REPORT: kernel loaded
// REPORT-NOT: done:
// REPORT: left: kept a 64-bit division
// REPORT-NOT: done:
// REPORT: kernel skipped
// REPORT-NOT: done:

// RUN: %{ours}{format=isa report gpuidx=max-grid=65535,no-pow})' 2>&1 | FileCheck %s --check-prefix=NO-POW --implicit-check-not='expanded pow'
// NO-POW: remark: gpuidx: @kernels
// RUN: %mlir-opt %frontends/mlir/kernels.mlir --pass-pipeline='builtin.module(gpu.module(gpu.func(affine-expand-index-ops), \
// RUN:   lower-affine), \
// RUN:   gpuidx-lower-to-nvvm-pipeline{cubin-format=isa report gpuidx=max-grid=65535,no-pow})' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-POW --implicit-check-not='expanded pow'

// It says nothing unless asked. Switched off, it gives what MLIR's pass gives.
// RUN: %{ours}{format=llvm section=.gpu})' -o %t.ours 2>&1 | count 0
// RUN: grep 'section = ".gpu"' %t.ours
// RUN: mlir-opt-22 %s --gpu-module-to-binary='format=llvm section=.gpu' -o %t.stock
// RUN: not cmp %t.ours %t.stock
// RUN: env GPUIDX_DISABLE=1 %{ours}{format=llvm section=.gpu report})' -o %t.off 2>&1 | count 0
// RUN: cmp %t.off %t.stock

// RUN: not %{ours}{format=elf})' 2>&1 | grep "error: the format 'elf' is not"
// RUN: not %{ours}{gpuidx=quick})' 2>&1 | grep "error: invalid gpuidx parameter 'quick'"
// RUN: not %{ours}{format=isa l=%t.none.bc})' 2>&1 | grep 'none.bc.* does not exist'
// RUN: not %{ours}{toolkit=%t.none})' 2>&1 | grep 'CUDA path: .*none does not exist'
// RUN: not %{ours}{opts=--quick})' 2>&1 | grep "Unknown option '-*quick'"
// RUN: echo 'gpu.module @bare {}' | not %mlir-opt --pass-pipeline='builtin.module(gpuidx-module-to-binary)' 2>&1 \
// RUN:   | grep 'error: the module has no target attributes'

gpu.module @both <#gpu.select_object<1>> [#nvvm.target<chip = "sm_90">, #rocdl.target<chip = "gfx942">] {
  llvm.func @helper(%n: i64) -> i64 {
    llvm.return %n : i64
  }
}

gpu.module @kernels [#nvvm.target<chip = "sm_90">] {
  llvm.func @__nv_powf(f32, f32) -> f32

  llvm.func @cube(%out: !llvm.ptr, %x: f32) attributes {nvvm.kernel} {
    %three = llvm.mlir.constant(3.0 : f32) : f32
    %y = llvm.call @__nv_powf(%x, %three) : (f32, f32) -> f32
    llvm.store %y, %out : f32, !llvm.ptr
    llvm.return
  }

  llvm.func @loaded(%out: !llvm.ptr, %in: !llvm.ptr) attributes {nvvm.kernel} {
    %n = llvm.load %out : !llvm.ptr -> i64
    %d = llvm.load %in : !llvm.ptr -> i64
    %q = llvm.sdiv %n, %d : i64
    llvm.store %q, %out : i64, !llvm.ptr
    llvm.return
  }

  llvm.func @skipped(%out: !llvm.ptr, %x: f32) attributes {nvvm.kernel, passthrough = ["gpuidx-skip"]} {
    %three = llvm.mlir.constant(3.0 : f32) : f32
    %y = llvm.call @__nv_powf(%x, %three) : (f32, f32) -> f32
    llvm.store %y, %out : f32, !llvm.ptr
    llvm.return
  }
}
