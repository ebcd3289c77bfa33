# Before release 6, CUDA.jl has no CUDACore, so the extension that would say so is never loaded.
module GPUIdxCUDAExt

import CUDA, GPUIdx

function __init__()
    release = pkgversion(CUDA)
    release >= v"6-" || GPUIdx.attach("CUDA.jl", "it is release $release, which has no CUDACore")
end

end
