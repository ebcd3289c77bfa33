# Metal.jl's kernels, whether it or KernelAbstractions launches them.
#
# Each method here is for narrower types than the package's own. So none is overwritten, and what
# Metal.jl caches is stock's code.
module GPUIdxMetalExt

import GPUIdx, Metal

const IS_1_10_0 = something(pkgversion(Metal), v"0") < v"1.10.1-"
const PROBLEM = @something(
    GPUIdx.unknown_release(Metal => IS_1_10_0 ? (v"1.10.0", v"1.10.0") : (v"1.10.2", v"1.10.2")),
    GPUIdx.unknown_release(Metal.GPUCompiler => IS_1_10_0 ? (v"1.23.0", v"1.23.0") : (v"2.1.1", v"2.1.1")),
    Some(nothing))

if PROBLEM === nothing
    using Metal: GPUCompiler, HostKernel, LLVM, MTL, Random
    include("../common/ir.jl")
    include("../common/job.jl")
    include("compile.jl")
    include("pipelines.jl")
    include("../common/versions.jl")
    include("kernels.jl")
    include("launch.jl")
end

__init__() = GPUIdx.attach("Metal.jl", PROBLEM)

end
