// Targets that gpuidx does not know get MLIR's own result.
// REQUIRES: mlir-plugin
// DEFINE: %{run} = %mlir-opt %s --pass-pipeline='builtin.module
// RUN: %{run}(gpu-module-to-binary{format=llvm})' -o %t.stock
// RUN: %{run}(gpuidx-module-to-binary{format=llvm report})' -o %t.ours 2>&1 | FileCheck %s --implicit-check-not=gpuidx:
// RUN: cmp %t.stock %t.ours
// RUN: grep -c gpu.binary %t.ours | grep -x 2

gpu.module @vulkan [#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>] {
  spirv.module @inner Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    spirv.func @nothing() "None" {
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @nothing
  }
}

// CHECK: warning: gpuidx: @narrow for sm_80 is left alone: {{.*}}unsupported target 'nvptx-nvidia-cuda'
gpu.module @narrow [#nvvm.target<triple = "nvptx-nvidia-cuda", chip = "sm_80">] {
  llvm.func @store(%out: !llvm.ptr, %n: i32) attributes {nvvm.kernel} {
    llvm.store %n, %out : i32, !llvm.ptr
    llvm.return
  }
}
