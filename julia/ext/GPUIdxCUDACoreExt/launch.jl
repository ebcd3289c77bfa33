# Launching another version in place of stock's kernel.
#
# This is the last step before the driver, so it is compiled once for all kernels. Whatever the driver
# refuses is launched again as stock, whose outcome the program sees.

using CUDACore: CUlaunchConfig, libcuda

const TOO_LARGE = GPUIdx.stock("the block has too many threads")
const COOPERATIVE = GPUIdx.stock("the launch is cooperative or dependent")
const NOT_YET = GPUIdx.stock("it was yet to be optimized, and its stream is being captured")
const REFUSED = GPUIdx.stock("the driver refused an optimized version")
const IN_CLUSTERS = GPUIdx.in_place("the launch has clusters")
const CAPTURED = GPUIdx.in_place("its stream is being captured, and GPUIDX_GRAPHS is not set")
const VARIANT_TOO_LARGE = GPUIdx.in_place("the variant allows fewer threads")
const OTHER_ARGUMENTS = GPUIdx.in_place("the arguments are not those of the plan")

const IN_GRAPHS = OncePerProcess{Bool}(() -> GPUIdx.is_switched_on("GPUIDX_GRAPHS"))

const Pointers = Union{Vector{Ptr{Cvoid}},Base.RefValue{<:Tuple{Vararg{Ptr{Cvoid}}}}}

# Release 6.2 gives a reference and a vector, and 6.3 a value and a reference to a tuple.
@inline function CUDACore.cuLaunchKernelEx(config::Union{CUlaunchConfig,Base.RefValue{CUlaunchConfig}},
                                           fun::CuFunction, args::Pointers, extra::Ptr{Cvoid})
    count = length(args isa Ref ? args[] : args)
    # As in a ccall. To preserve a vector itself would move it to the heap.
    memory = Base.cconvert(Ptr{Ptr{Cvoid}}, args)
    start = Base.unsafe_convert(Ptr{Ptr{Cvoid}}, memory)
    GC.@preserve memory launch(config isa Ref ? config[] : config, fun, start, count, extra)
end

@noinline function launch(config::CUlaunchConfig, fun::CuFunction, args, count, extra)
    kernel = extra == C_NULL ? find_kernel(fun) : nothing
    outcome = kernel === nothing ? nothing : launch_optimized(kernel, config, args, count)
    outcome === nothing && kernel !== nothing && return
    status = CUDACore.unchecked_cuLaunchKernelEx(Ref(config), fun, args, extra)
    status == CUDACore.SUCCESS || CUDACore.throw_api_error(status)
    kernel === nothing && return
    # Stock could launch, so the fault was ours.
    outcome === REFUSED && @atomic kernel.state = REFUSED
    GPUIdx.count!(kernel.record, outcome::String)
end

"Gives `nothing` if it has launched, and otherwise the outcome of launching stock."
function launch_optimized(kernel::Kernel, config::CUlaunchConfig, args, count)
    GPUIdx.isenabled() || return GPUIdx.STOCK_DISABLED
    state = @something(@atomic(kernel.state), late_state(kernel, config))::Union{Optimized,String}
    state isa String && return state

    grid = (config.gridDimX, config.gridDimY, config.gridDimZ)
    block = (config.blockDimX, config.blockDimY, config.blockDimZ)
    fits(kernel.stock, block) || return TOO_LARGE
    has_only_clusters(config) || return COOPERATIVE

    # Each of CUDA.jl's wrappers does this, and allocates. So it is done once, and the calls are direct.
    CUDACore.initialize_context()
    chooser = state.chooser
    outcome = chooser === nothing ? GPUIdx.NO_VARIANT : obstacle(chooser, config, count)
    if outcome === nothing && chooser !== nothing
        status = GPUIdx.with_variant(chooser, grid, block, args) do chosen
            variant = state.variants[chosen.variant]
            fits(variant, chosen.block) || return :too_large
            launch_version(variant, config, chosen.grid, chosen.block, chosen.args) || return :refused
            GPUIdx.count!(kernel.record, chooser.outcomes[chosen.variant])
            :launched
        end
        status === :launched && return nothing
        status === :refused && return REFUSED
        outcome = status === :too_large ? VARIANT_TOO_LARGE : GPUIdx.NO_FIT
    end
    fits(state.in_place, block) || return TOO_LARGE
    launch_version(state.in_place, config, grid, block, args) || return REFUSED
    GPUIdx.count!(kernel.record, outcome::String)
end

@noinline function late_state(kernel::Kernel, config::CUlaunchConfig)
    CUDACore.initialize_context()
    # Loading a module could end the capture.
    is_captured(config) ? NOT_YET : optimize_late(kernel)
end

fits(version::Version, block) = prod(Int128, block) <= version.max_threads

"CUDA.jl's other attributes are those of cooperative and dependent launches."
has_only_clusters(config::CUlaunchConfig) = all(1:config.numAttrs) do n
    attribute = config.attrs + (n - 1) * sizeof(CUDACore.CUlaunchAttribute)
    unsafe_load(attribute.id) == CUDACore.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
end

"Why this launch must keep its shape and its arguments, or `nothing`."
function obstacle(chooser::GPUIdx.Chooser, config::CUlaunchConfig, count)
    config.numAttrs == 0 || return IN_CLUSTERS
    count == length(chooser.kernel.argument_sizes) || return OTHER_ARGUMENTS
    # A program may patch a graph's arguments, which would leave the variant's extra one stale.
    !IN_GRAPHS() && is_captured(config) ? CAPTURED : nothing
end

function is_captured(config::CUlaunchConfig)
    capture = Ref{Cint}()
    status = @ccall libcuda.cuStreamIsCapturing(config.hStream::Ptr{Cvoid}, capture::Ptr{Cint})::Cint
    status != 0 || capture[] != 0
end

function launch_version(version::Version, like::CUlaunchConfig, grid, block, args)
    config = CUlaunchConfig(grid..., block..., like.sharedMemBytes, like.hStream, like.attrs, like.numAttrs)
    0 == @ccall gc_safe=true libcuda.cuLaunchKernelEx(
        config::Ref{CUlaunchConfig}, version.fun.handle::Ptr{Cvoid}, args::Ptr{Ptr{Cvoid}}, C_NULL::Ptr{Cvoid})::Cint
end
