# Launching another version in place of stock's kernel.
#
# This is the last step before the driver, so it is compiled once for all kernels. Whatever the driver
# refuses is launched again as stock, whose outcome the program sees.

using CUDACore: CUlaunchConfig, libcuda

const NOT_YET = GPUIdx.stock("it was yet to be optimized, and its stream is being captured")
const IN_CLUSTERS = GPUIdx.in_place("the launch has clusters")

struct Launch
    fun::CuFunction
    config::CUlaunchConfig
    args::Ptr{Ptr{Cvoid}}
    count::Int
end

# Release 6.2 gives a reference and a vector, and 6.3 a value and a reference to a tuple.
@inline function CUDACore.cuLaunchKernelEx(config::Union{CUlaunchConfig,Base.RefValue{CUlaunchConfig}},
                                           fun::CuFunction, args::Pointers, extra::Ptr{Cvoid})
    with_array((start, count) -> route(Launch(fun, config isa Ref ? config[] : config, start, count), extra), args)
end

@noinline function route(launch::Launch, extra::Ptr{Cvoid})
    kernel = extra == C_NULL ? find_kernel(launch.fun) : nothing
    kernel === nothing && return start_stock(launch, extra)
    (; grid, block) = shape(launch)
    veto = !fits(kernel.stock, block) ? TOO_LARGE : !has_only_clusters(launch.config) ? COOPERATIVE : nothing
    # Each of CUDA.jl's wrappers does this, and allocates. So it is done once, and our calls are direct.
    GPUIdx.isenabled() && !(@atomic(kernel.state) isa String) && CUDACore.initialize_context()
    launch_kernel(launch, kernel, grid, block, veto)
end

shape((; config, args)::Launch) = (grid=(config.gridDimX, config.gridDimY, config.gridDimZ),
                                   block=(config.blockDimX, config.blockDimY, config.blockDimZ), args)

"CUDA.jl's other attributes are those of cooperative and dependent launches."
has_only_clusters(config::CUlaunchConfig) = all(1:config.numAttrs) do n
    attribute = config.attrs + (n - 1) * sizeof(CUDACore.CUlaunchAttribute)
    unsafe_load(attribute.id) == CUDACore.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
end

# Loading a module could end the capture.
@noinline late_state(launch::Launch, kernel::Kernel) = is_captured(launch.config) ? NOT_YET : optimize_late(kernel)

function with_arguments(f::F, launch::Launch, ::Kernel, chooser::GPUIdx.Chooser) where {F}
    launch.config.numAttrs == 0 || return IN_CLUSTERS
    launch.count == length(chooser.kernel.argument_sizes) || return OTHER_ARGUMENTS
    IN_GRAPHS() || !is_captured(launch.config) ? f(launch.args) : CAPTURED
end

function is_captured(config::CUlaunchConfig)
    capture = Ref{Cint}()
    status = @ccall libcuda.cuStreamIsCapturing(config.hStream::Ptr{Cvoid}, capture::Ptr{Cint})::Cint
    status != 0 || capture[] != 0
end

function start_stock(launch::Launch, extra=C_NULL)
    status = CUDACore.unchecked_cuLaunchKernelEx(Ref(launch.config), launch.fun, launch.args, extra)
    status == CUDACore.SUCCESS || CUDACore.throw_api_error(status)
    nothing
end

function start(launch::Launch, ::Kernel, version::Version, chosen)
    (; grid, block, args), like = something(chosen, shape(launch)), launch.config
    fits(version, block) || return TOO_LARGE
    config = CUlaunchConfig(grid..., block..., like.sharedMemBytes, like.hStream, like.attrs, like.numAttrs)
    status = @ccall gc_safe=true libcuda.cuLaunchKernelEx(
        config::Ref{CUlaunchConfig}, version.fun.handle::Ptr{Cvoid}, args::Ptr{Ptr{Cvoid}}, C_NULL::Ptr{Cvoid})::Cint
    status == 0 ? nothing : REFUSED
end
