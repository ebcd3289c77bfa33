# A pipeline for each version. Apple's compiler sees a version only when a launch first needs it.

"A pipeline, with the figures that Metal.jl keeps of one."
struct Pipeline
    state::MTL.MTLComputePipelineState
    max_threads::Int
    memory::Int
end

Pipeline(stock::HostKernel) = Pipeline(stock.pipeline, stock.maxthreads, stock.tgmem)

struct Stock
    kernel::HostKernel
    "The addresses in Metal.jl's kernel state, which last as long as the device."
    heap::UInt64
    exceptions::UInt64
end

Stock(kernel::HostKernel) = Stock(kernel, last(Metal.malloc_buffer_and_gpu_address(kernel.device)),
                                  last(Metal.exception_info_buffer_and_gpu_address(kernel.device)))

mutable struct Version
    const ir::String
    const name::String
    "A string is the outcome to count, since there can be no pipeline. `nothing` is not yet compiled."
    @atomic pipeline::Union{Pipeline,String,Nothing}
end

"Calls `f` under Metal.jl's lock for compiling, and leaves the task's random numbers as they were."
function compiling(f)
    generator = copy(Random.default_rng())
    try
        @lock Metal.mtlfunction_lock f()
    finally
        copy!(Random.default_rng(), generator)
    end
end

@noinline function compile!(version::Version, job::Job, @nospecialize(stock::HostKernel), is_variant::Bool)
    compiling() do
        pipeline = @atomic version.pipeline
        pipeline === nothing || return pipeline
        result = GPUIdx.attempt(_ -> new_pipeline(library(job, version.ir, version.name), version.name, stock), nothing)
        @atomic version.pipeline = !(result isa String) ? result :
                                   is_variant ? GPUIdx.in_place("its variant failed: $result") : GPUIdx.stock(result)
    end::Union{Pipeline,String}
end

Metal.@autoreleasepool function new_pipeline(bytes::Vector{UInt8}, name::String, stock::HostKernel)
    state = try
        entry = MTL.MTLFunction(MTL.MTLLibraryFromData(stock.device, bytes), name)
        MTL.MTLComputePipelineState(stock.device, entry)
    catch e
        # The error's text lasts only as long as the pool.
        e isa Metal.NSError ? error("Metal refuses it: $(String(e.localizedDescription))") : rethrow()
    end
    state.threadExecutionWidth == stock.exec_width ||
        throw(GPUIdx.Declined("its SIMD groups would have another size"))
    memory = state.staticThreadgroupMemoryLength
    memory <= MTL.max_threadgroup_memory(stock.device) ||
        throw(GPUIdx.Declined("it would need too much threadgroup memory"))
    Pipeline(state, state.maxTotalThreadsPerThreadgroup, memory)
end
