# CUDA.jl's kernels, whichever of its packages or of KernelAbstractions compiles them.
#
# Each method here is for narrower types than the package's own, which it reaches by `invoke`. So
# none is overwritten, and what CUDA.jl caches, on disk too, is stock's code.
module GPUIdxCUDACoreExt

import CUDACore, GPUIdx

const IS_6_2 = something(pkgversion(CUDACore), v"0") < v"6.3-"
const PROBLEM = GPUIdx.unknown_release(
    CUDACore => (v"6.2.2", v"6.3.0"),
    CUDACore.GPUCompiler => IS_6_2 ? (v"1.23.0", v"1.23.0") : (v"2.1.1", v"2.1.1"))

if PROBLEM === nothing
    using CUDACore: CuFunction, GPUCompiler, LLVM
    include("../common/ir.jl")
    include("../common/job.jl")
    include("compile.jl")
    include("../common/versions.jl")
    include("kernels.jl")
    include("caches.jl")
    include("launch.jl")

    # Or the first kernel would wait for these. The last is CUDA.jl's, which our methods invalidate.
    precompile(add_and_optimize, (Job, CuFunction))
    precompile(GPUCompiler.link_libraries!, (Job, LLVM.Module))
    precompile(optimized_ptx, (GPUIdx.Attempt, Job, LLVM.Module))
    precompile(route, (Launch, Ptr{Cvoid}))
    precompile(GPUCompiler.compile, (Symbol, GPUCompiler.CompilerJob))
end

function __init__()
    GPUIdx.attach("CUDA.jl", PROBLEM)
    (PROBLEM !== nothing || Base.generating_output()) && return
    # CUDA.jl compiles in the world of its own __init__, in which our methods do not exist.
    world = CUDACore._initialization_world
    world[] = max(world[], Base.get_world_counter())
    adopt_earlier_kernels()
end

end
