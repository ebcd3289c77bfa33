# Finding AMDGPU.jl's kernels: as it loads them, and in its cache if that was before this extension.

if IS_2_7_0
    Compiler.hiplink(job::Job, compiled) =
        add_and_optimize(job, invoke(Compiler.hiplink, Tuple{GPUCompiler.CompilerJob,Any}, job, compiled))

    earlier_kernels() =
        [(device, fun, job) for (device, cache) in Compiler._hip_compiler_cache
         for (fun, job) in cached_jobs(Returns(true), cache)]
else
    # A kernel that a package has precompiled is loaded here too.
    function Compiler.hiplink(job::Job, object, entry, hostcalls)
        types = Tuple{GPUCompiler.CompilerJob,Any,Any,Any}
        add_and_optimize(job, invoke(Compiler.hiplink, types, job, object, entry, hostcalls))
    end

    function earlier_kernels()
        configs = @lock Compiler.compiler_config_lock collect(values(Compiler._compiler_configs))
        [(device, fun, job) for kernel in unique(typeof, values(Compiler._kernel_instances))
         for (results, job) in cached_jobs(Compiler.HIPResults, kernel, configs) for (device, fun) in results.functions]
    end
end

function adopt_earlier_kernels()
    @lock Compiler.hipfunction_lock for (device, fun, job) in earlier_kernels()
        job isa Job && AMDGPU.device!(() -> add_kernel(job, fun), device)
    end
end
