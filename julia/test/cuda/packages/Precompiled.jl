# A package that compiles and launches its kernel while it is precompiled.
module Precompiled

using CUDACore, GPUIdx

function rows!(a, width)
    i = (blockIdx().x - 1) * blockDim().x + threadIdx().x
    @inbounds a[i] = i ÷ width
    nothing
end

launch() = @cuda blocks=32768 threads=256 rows!(CuArray{Int}(undef, 32768 * 256), 7)

CUDACore.PrecompileTools.@compile_workload launch()

end
