# Finding CUDA.jl's kernels: as it loads them, and in its cache if that was before this extension.

if IS_6_2
    CUDACore.link(job::Job, compiled) =
        add_and_optimize(job, invoke(CUDACore.link, Tuple{GPUCompiler.CompilerJob,Any}, job, compiled))

    earlier_kernels() =
        [(context, fun, job) for (context, cache) in CUDACore._compiler_caches
         for (fun, job) in cached_jobs(Returns(true), cache)]
else
    # A kernel that a package has precompiled is loaded here too.
    function CUDACore.link_kernel(job::Job, image::Vector{UInt8}, entry::String)
        types = Tuple{GPUCompiler.CompilerJob,Vector{UInt8},String}
        add_and_optimize(job, invoke(CUDACore.link_kernel, types, job, image, entry))
    end

    function earlier_kernels()
        configs = @lock CUDACore.compiler_config_lock collect(values(CUDACore._compiler_configs))
        [(context, fun, job) for kernel in unique(typeof, values(CUDACore._kernel_instances))
         for (results, job) in cached_jobs(CUDACore.CUDACompilerResults, kernel, configs)
         for (context, fun) in results.kernels]
    end
end

function adopt_earlier_kernels()
    @lock CUDACore.cufunction_lock for (context, fun, job) in earlier_kernels()
        job isa Job && CUDACore.isvalid(context) && CUDACore.context!(() -> add_kernel(job, fun), context)
    end
end
