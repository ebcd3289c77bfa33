# Finding the job behind a kernel, and optimizing it at its first launch.

# A record alone stands for a pipeline whose job is not known.
const KERNELS = Base.Lockable(IdDict{MTL.MTLComputePipelineState,Union{Kernel,GPUIdx.Record}}())
const FOREIGN = GPUIdx.stock("its pipeline is not in Metal.jl's cache")

function find_kernel(stock::HostKernel)
    kernel = @lock KERNELS get(KERNELS[], stock.pipeline, nothing)
    kernel === nothing ? add_kernel(stock) : kernel
end

if IS_1_10_0
    jobs_of(stock) = cached_jobs(result -> first(result) === stock.pipeline, Metal.compiler_cache(stock.device))
else
    jobs_of(stock) = filter(cached_jobs(Metal.MetalResults, stock, values(Metal._compiler_configs))) do (results, _)
        any(((_, pipeline),) -> pipeline === stock.pipeline, results.pipelines)
    end
end

@noinline add_kernel(@nospecialize(stock::HostKernel))::Union{Kernel,GPUIdx.Record} = compiling() do
    jobs = jobs_of(stock)
    kept = Stock(stock)
    @lock KERNELS get!(KERNELS[], stock.pipeline) do
        isempty(jobs) ? GPUIdx.Record("Metal.jl", string(stock.f)) : Kernel("Metal.jl", kept, last(first(jobs)))
    end
end

"As Metal.jl finds it, but without its warning on a virtual GPU."
cores() = Base.CoreLogging.with_logger(Metal.num_gpu_cores, Base.CoreLogging.NullLogger())

late_state(_, kernel::Kernel) = optimize!(kernel)

@noinline optimize!(kernel::Kernel) = compiling() do
    state = @atomic kernel.state
    state === nothing || return state
    @atomic kernel.state = attempted(kernel) do attempt
        kernel.stock.kernel.loggingEnabled && throw(GPUIdx.Declined("it prints"))
        ir, entry = optimized_ir(attempt, kernel.job)
        Optimized(name -> Version(ir, name, nothing), attempt, entry, GPUIdx.Device(multiprocessors=cores()))
    end
end
