# The interface of gpuidx/runtime.h.

const Handle = Ptr{Cvoid}
const Triple = NTuple{3,UInt32}

# Keeps a loaded plan for as long as one of its kernels is in use.
mutable struct Owner
    handle::Handle
end

"""
One kernel of a [`Plan`](@ref). Any number of threads may use it. On Metal, `extra_slot` is the
buffer slot, from 0, for a launch's `extra`; otherwise it is -1.
"""
struct Kernel
    name::String
    argument_sizes::Vector{Int}
    variants::Vector{String}
    extra_slot::Int
    handle::Handle
    owner::Owner
end

function Kernel(handle::Handle, owner::Owner)
    count(what) = Int(ccall(runtime(what), Csize_t, (Handle,), handle))
    size(n) = ccall(runtime(:gpuidx_kernel_arg_size), Csize_t, (Handle, Csize_t), handle, n - 1)
    variant(n) = unsafe_string(
        ccall(runtime(:gpuidx_kernel_variant_name), Cstring, (Handle, Csize_t), handle, n - 1))
    Kernel(unsafe_string(ccall(runtime(:gpuidx_kernel_name), Cstring, (Handle,), handle)),
           size.(1:count(:gpuidx_kernel_arg_count)),
           variant.(1:count(:gpuidx_kernel_variant_count)),
           ccall(runtime(:gpuidx_kernel_extra_slot), Int32, (Handle,), handle), handle, owner)
end

"The GPU to choose for, as `gpuidx_device` describes it. A figure of 0 stays as the plan assumes."
Base.@kwdef struct Device
    size::UInt32 = sizeof(Device)
    multiprocessors::UInt32 = 0
    threads::UInt32 = 0
    blocks::UInt32 = 0
    registers::UInt32 = 0
    megahertz::UInt32 = 0
    gigabytes_per_second::UInt32 = 0
end

"""
    Plan(bytes)

The kernels of a plan, as a dictionary by name.
"""
struct Plan <: AbstractDict{String,Kernel}
    kernels::Dict{String,Kernel}
end

function Plan(bytes::AbstractVector{UInt8}, device::Device=Device())
    loaded, reason = Ref{Handle}(), zeros(UInt8, 512)
    status = ccall(runtime(:gpuidx_plan_load), Cint,
                   (Ptr{UInt8}, Csize_t, Ref{Handle}, Ptr{UInt8}, Csize_t),
                   collect(bytes), length(bytes), loaded, reason, length(reason))
    status == 0 || throw(GPUIdxError(rstrip(String(reason), '\0')))

    general, free = loaded[], runtime(:gpuidx_plan_free)
    status = ccall(runtime(:gpuidx_plan_for_device), Cint, (Handle, Ref{Device}, Ref{Handle}),
                   general, device, loaded)
    ccall(free, Cvoid, (Handle,), general)
    status == 0 || throw(OutOfMemoryError())

    handle = loaded[]
    owner = finalizer(o -> ccall(free, Cvoid, (Handle,), o.handle), Owner(handle))
    count = ccall(runtime(:gpuidx_plan_kernel_count), Csize_t, (Handle,), handle)
    kernel(n) = ccall(runtime(:gpuidx_plan_kernel), Handle, (Handle, Csize_t), handle, n - 1)
    kernels = GC.@preserve owner [Kernel(kernel(n), owner) for n in 1:count]
    Plan(Dict{String,Kernel}(k.name => k for k in kernels))
end

Base.get(plan::Plan, name, default) = get(plan.kernels, name, default)
Base.iterate(plan::Plan, state...) = iterate(plan.kernels, state...)
Base.length(plan::Plan) = length(plan.kernels)

"""
What to launch: the kernel as it was given, or one of its variants. Unless `extra` is empty, the
kernel takes one more argument, `Tuple(extra)`. One thread does the work of `grain` original ones.
"""
struct Launch
    name::String
    is_variant::Bool
    grid::Dims{3}
    block::Dims{3}
    grain::Int
    extra::Vector{UInt64}
end

mutable struct Choice
    name::Cstring
    variant::Int32
    grain::UInt32
    grid::Triple
    block::Triple
    args::Handle
    arg_count::UInt32
    extra_size::UInt32
    extra::NTuple{64,UInt64}
    private_args::NTuple{256,Handle}
    Choice() = new()
end

function triple(shape)
    1 <= length(shape) <= 3 || throw(ArgumentError("a grid or block has 1 to 3 sizes, not $shape"))
    ntuple(n -> UInt32(n <= length(shape) ? shape[n] : 1), Val(3))
end

"Calls `f` with a pointer to the value of each argument that the device gets."
function with_arguments(f, kernel::Kernel, args::T) where {T<:Tuple}
    isbitstype(T) ||
        throw(ArgumentError("the arguments of $(kernel.name) must be isbits, as on the device"))
    # Julia passes nothing for a singleton, such as a Val or a function.
    passed = [n for n in 1:fieldcount(T) if sizeof(fieldtype(T, n)) > 0]
    sizes = kernel.argument_sizes
    length(passed) == length(sizes) || throw(ArgumentError(
        "$(kernel.name) takes $(length(sizes)) arguments, but $(length(passed)) were given"))
    for (n, size) in zip(passed, sizes)
        # A size of zero is a Metal buffer that the plan never reads.
        given = sizeof(fieldtype(T, n))
        size in (0, given) || throw(ArgumentError(
            "argument $n of $(kernel.name) must be $size bytes: it has $given"))
    end
    storage, owner = Ref(args), kernel.owner
    GC.@preserve storage owner begin
        start = Handle(Base.unsafe_convert(Ptr{T}, storage))
        f(Handle[start + fieldoffset(T, n) for n in passed])
    end
end

const CHOOSE = OncePerProcess(() -> runtime(:gpuidx_choose))

"""
    choose(kernel, grid, block, args...) -> Launch

The best way to make this launch. `args` are the values that the device gets, in order, with
GPUCompiler's kernel state first.
"""
function choose(kernel::Kernel, grid, block, args...)
    with_arguments(kernel, args) do pointers
        choice = Choice()
        GC.@preserve choice ccall(
            CHOOSE(), Cvoid, (Handle, Ref{Triple}, Ref{Triple}, Ptr{Handle}, Handle),
            kernel.handle, triple(grid), triple(block), pointers, pointer_from_objref(choice))
        is_variant = choice.variant >= 0
        Launch(is_variant ? kernel.variants[choice.variant+1] : kernel.name, is_variant,
               choice.grid, choice.block, choice.grain,
               UInt64[choice.extra[n] for n in 1:cld(choice.extra_size, 8)])
    end
end

"What [`choose`](@ref) picks for the same arguments, and why it passes over the better variants."
function explain(kernel::Kernel, grid, block, args...)
    with_arguments(kernel, args) do pointers
        explanation(kernel, triple(grid), triple(block), pointers)
    end
end

function explanation(kernel::Kernel, grid::Triple, block::Triple, pointers)
    write(text) = GC.@preserve kernel ccall(
        runtime(:gpuidx_explain), Csize_t,
        (Handle, Ref{Triple}, Ref{Triple}, Ptr{Handle}, Ptr{UInt8}, Csize_t),
        kernel.handle, grid, block, pointers, text, length(text))
    text = zeros(UInt8, write(UInt8[]) + 1)
    String(text[1:write(text)])
end
