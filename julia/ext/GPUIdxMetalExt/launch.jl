# Launching another version in place of stock's kernel. Metal.jl still encodes and submits it.

struct Launch{K,A,Q}
    stock::K
    args::A
    grid::NTuple{3,UInt}
    block::NTuple{3,UInt}
    queue::Q
    submit::Bool
end

function (stock::HostKernel{F,TT})(args::Vararg{Any,N}; groups=1, threads=1, queue=nothing,
                                   submit::Bool=false) where {F,TT<:Tuple,N}
    grid, block = sizes(MTL.MTLSize(groups)), sizes(MTL.MTLSize(threads))
    launch = Launch(stock, args, grid, block, queue, submit)
    # Metal.jl throws its errors for a launch that is not valid.
    (Base.generating_output() || !is_valid(grid, block, Pipeline(stock))) && return start_stock(launch)

    kernel = find_kernel(stock)
    kernel isa Kernel && return launch_kernel(launch, kernel, UInt32.(grid), UInt32.(block))
    start_stock(launch)
    GPUIdx.count!(kernel, FOREIGN)
end

sizes(size::MTL.MTLSize) = (size.width, size.height, size.depth)

is_valid(grid, block, pipeline::Pipeline) =
    all(map((g, b) -> 0 < widemul(g, b) <= typemax(UInt32), grid, block)) && fits(pipeline, block)

function encode(launch::Launch{<:HostKernel{F}}, pipeline::Pipeline, groups, threads, extra...) where {F}
    stock = launch.stock
    # It has no tuple of argument types, so Metal.jl's own method launches it.
    kernel = HostKernel{F,Nothing}(stock.f, pipeline.state, stock.loggingEnabled, stock.device, pipeline.max_threads,
                                   pipeline.memory, stock.exec_width, stock.use_residency_sets)
    kernel(launch.args..., extra...; groups, threads, launch.queue, launch.submit)
    nothing
end

start_stock(launch::Launch) = encode(launch, Pipeline(launch.stock), launch.grid, launch.block)

function start(launch::Launch, kernel::Kernel, version::Version, chosen)
    pipeline = @something @atomic(version.pipeline) compile!(version, kernel.job, launch.stock, chosen !== nothing)
    pipeline isa String && return pipeline
    (; grid, block) = something(chosen, launch)
    is_valid(grid, block, pipeline) || return TOO_LARGE
    chosen === nothing && return encode(launch, pipeline, grid, block)
    extra = EXTRA()
    extra.bytes, extra.size = chosen.extra, chosen.extra_size
    extra.slot = ((@atomic kernel.state)::Optimized).chooser.kernel.extra_slot
    encode(launch, pipeline, grid, block, extra)
end

"A variant's last argument, until the launch is encoded. Metal.jl would box an immutable one."
mutable struct Extra
    bytes::Ptr{Cvoid}
    size::Int
    slot::Int
end

const EXTRA = OncePerTask{Extra}(() -> Extra(C_NULL, 0, 0))

Metal.set_argument!(encoder::MTL.MTLComputeCommandEncoder, extra::Extra, ::Integer) =
    extra.size == 0 || MTL.set_bytes!(encoder, extra.bytes, extra.size, extra.slot + 1)

function with_arguments(f::F, launch::Launch, kernel::Kernel, chooser::GPUIdx.Chooser) where {F}
    values = (next_state(kernel.stock), bound(launch.stock.f)..., all_bound(launch.args)...)
    # The plan gives no size for a buffer that it never reads.
    wanted, given = chooser.kernel.argument_sizes, map(Core.sizeof, values)
    length(wanted) == length(given) && all(n -> wanted[n] in (0, given[n]), eachindex(wanted)) ||
        return OTHER_ARGUMENTS
    GPUIdx.with_pointers(f, values)
end

"The kernel state that Metal.jl is about to make. Its seed is the task's next random number."
function next_state(stock::Stock)
    heap, exceptions = reinterpret.(Core.LLVMPtr{UInt8,Metal.AS.Device}, (stock.heap, stock.exceptions))
    Metal.KernelState(rand(copy(Random.default_rng()), UInt32), heap, exceptions)
end

"What Metal.jl binds for an argument: a tuple of one value, or of none."
bound(::Type) = ()
function bound(argument)
    value = Metal.mtlconvert(argument)
    !isbits(value) ? (C_NULL,) : Core.sizeof(value) == 0 ? () : (value,)
end

@generated all_bound(args::Tuple) = :(($((:(bound(args[$n])...) for n in 1:fieldcount(args))...),))

# The same pointer as Metal.jl's method gives. That one boxes the buffer, so `bound` would allocate.
Base.unsafe_convert(::Type{Metal.MtlPtr{T}}, array::Metal.MtlArray{T}) where {T} =
    Metal.MtlPtr{T}((array.data::Metal.GPUArrays.DataRef{MTL.MTLBuffer})[], array.offset)
