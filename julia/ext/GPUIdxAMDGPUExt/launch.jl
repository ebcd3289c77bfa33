# Launching another version in place of stock's kernel.
#
# This is the last step before HIP, so it is compiled once for all kernels. Whatever HIP refuses is
# launched again as stock, whose outcome the program sees.

struct Launch
    fun::HIP.HIPFunction
    grid::GPUIdx.Triple
    block::GPUIdx.Triple
    shared::Cuint
    stream::HIP.HIPStream
    args::Ptr{Ptr{Cvoid}}
    count::Int
end

@inline function HIP.hipModuleLaunchKernel(
    fun::HIP.HIPFunction, gx::Cuint, gy::Cuint, gz::Cuint, bx::Cuint, by::Cuint, bz::Cuint, shared::Integer,
    stream::HIP.HIPStream, args::Pointers, extra::Ptr{Cvoid})
    with_array(args) do start, count
        route(Launch(fun, (gx, gy, gz), (bx, by, bz), shared, stream, start, count), extra)
    end
    HIP.hipSuccess
end

@noinline function route(launch::Launch, extra::Ptr{Cvoid})
    kernel = extra == C_NULL ? find_kernel(launch.fun) : nothing
    kernel === nothing && return start_stock(launch, extra)
    launch_kernel(launch, kernel, launch.grid, launch.block, fits(kernel.stock, launch.block) ? nothing : TOO_LARGE)
end

function HIP.hipModuleLaunchCooperativeKernel(fun::HIP.HIPFunction, gx, gy, gz, bx, by, bz, shared, stream, args)
    status = invoke(HIP.hipModuleLaunchCooperativeKernel, NTuple{10,Any},
                    fun, gx, gy, gz, bx, by, bz, shared, stream, args)
    kernel = find_kernel(fun)
    kernel === nothing || GPUIdx.count!(kernel.record, COOPERATIVE)
    status
end

function start_stock(launch::Launch, extra=C_NULL)
    # With a plain pointer to the arguments, this is AMDGPU.jl's method.
    (; fun, grid, block, shared, stream, args) = launch
    HIP.hipModuleLaunchKernel(fun, grid..., block..., shared, stream, args, extra)
    nothing
end

function start(launch::Launch, ::Kernel, version::Version, chosen)
    (; grid, block, args) = something(chosen, launch)
    fits(version, block) || return TOO_LARGE
    try
        HIP.hipModuleLaunchKernel(version.handle, grid..., block..., launch.shared, launch.stream, args, C_NULL)
        nothing
    catch e
        e isa HIP.HIPError ? REFUSED : rethrow()
    end
end

function with_arguments(f::F, launch::Launch, ::Kernel, chooser::GPUIdx.Chooser) where {F}
    launch.count == length(chooser.kernel.argument_sizes) || return OTHER_ARGUMENTS
    IN_GRAPHS() || !is_captured(launch.stream) ? f(launch.args) : CAPTURED
end

function is_captured(stream::HIP.HIPStream)
    status = Ref(HIP.hipStreamCaptureStatusActive)
    @ccall AMDGPU.libhip.hipStreamIsCapturing(stream::HIP.hipStream_t, status::Ref{HIP.hipStreamCaptureStatus})::Cint
    status[] != HIP.hipStreamCaptureStatusNone
end
