# AMDGPU.jl's kernels, whether it or KernelAbstractions launches them.
#
# Each method here is for narrower types than the package's own, which it reaches by `invoke`. So
# none is overwritten, and what AMDGPU.jl caches is stock's code.
module GPUIdxAMDGPUExt

import AMDGPU, GPUIdx

const IS_2_7_0 = something(pkgversion(AMDGPU), v"0") < v"2.7.1-"
const PROBLEM = @something(
    GPUIdx.unknown_release(AMDGPU => IS_2_7_0 ? (v"2.7.0", v"2.7.0") : (v"2.7.3", v"2.7.3")),
    GPUIdx.unknown_release(AMDGPU.GPUCompiler => IS_2_7_0 ? (v"1.23.0", v"1.23.0") : (v"2.1.1", v"2.1.1")),
    Some(nothing))

if PROBLEM === nothing
    using AMDGPU: Compiler, GPUCompiler, HIP, LLVM
    include("../common/ir.jl")
    include("../common/job.jl")
    include("compile.jl")
    include("../common/versions.jl")
    include("kernels.jl")
    include("caches.jl")
    include("launch.jl")

    # Or the first kernel would wait for these.
    precompile(add_and_optimize, (Job, HIP.HIPFunction))
    precompile(optimized_code, (GPUIdx.Attempt, Job, LLVM.Module, LLVM.API.LLVMCodeGenFileType))
    precompile(route, (Launch, Ptr{Cvoid}))
end

function __init__()
    GPUIdx.attach("AMDGPU.jl", PROBLEM)
    PROBLEM !== nothing || Base.generating_output() || adopt_earlier_kernels()
end

end
