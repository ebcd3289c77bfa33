# The calls of the driver, which is test/StandIns' libcuda.

const SUCCESS = 0
const CUfunction = Ptr{Cvoid}

for (prefix, values) in (
    :DEVICE_ATTRIBUTE_ => (CLOCK_RATE=13, MULTIPROCESSOR_COUNT=16, INTEGRATED=18, MEMORY_CLOCK_RATE=36,
                           GLOBAL_MEMORY_BUS_WIDTH=37, MAX_THREADS_PER_MULTIPROCESSOR=39,
                           MAX_REGISTERS_PER_MULTIPROCESSOR=82, MAX_BLOCKS_PER_MULTIPROCESSOR=106),
    :FUNC_ATTRIBUTE_ => (MAX_THREADS_PER_BLOCK=0, MAX_DYNAMIC_SHARED_SIZE_BYTES=8,
                         PREFERRED_SHARED_MEMORY_CARVEOUT=9, REQUIRED_CLUSTER_WIDTH=11),
    :CU_LAUNCH_ATTRIBUTE_ => (COOPERATIVE=2, CLUSTER_DIMENSION=4))
    for (name, value) in pairs(values)
        @eval const $(Symbol(prefix, name)) = Cint($value)
    end
end

struct CUlaunchAttribute
    id::Cint
end
Base.getproperty(attribute::Ptr{CUlaunchAttribute}, ::Symbol) = Ptr{Cint}(attribute)

struct CUlaunchConfig
    gridDimX::Cuint; gridDimY::Cuint; gridDimZ::Cuint
    blockDimX::Cuint; blockDimY::Cuint; blockDimZ::Cuint
    sharedMemBytes::Cuint
    hStream::Ptr{Cvoid}
    attrs::Ptr{CUlaunchAttribute}
    numAttrs::Cuint
end

mutable struct CuModule
    handle::Ptr{Cvoid}
end
struct CuFunction
    handle::CUfunction
    mod::CuModule
end
Base.unsafe_convert(::Type{CUfunction}, fun::CuFunction) = fun.handle
struct CuStream
    handle::Ptr{Cvoid}
end

c_type(T) = T <: Integer ? Cint : T <: String ? Cstring : Ptr{Cvoid}

const CONTEXT = OncePerProcess{Ptr{Cvoid}}() do
    context = Ref{Ptr{Cvoid}}()
    @ccall "libcuda.so.1".cuInit(0::Cuint)::Cint
    @ccall "libcuda.so.1".cuDevicePrimaryCtxRetain(context::Ptr{Cvoid}, 0::Cint)::Cint
    context[]
end

initialize_context() = @ccall "libcuda.so.1".cuCtxSetCurrent(CONTEXT()::Ptr{Cvoid})::Cint

@inline @generated function unchecked(::Val{name}, args...) where {name}
    quote
        initialize_context()
        ccall(($(QuoteNode(name)), "libcuda.so.1"), Cint, ($(map(c_type, args)...),),
              $((:(args[$n]) for n in eachindex(args))...))
    end
end

throw_api_error(status) = error("CUDA error $status")
check(status) = status == SUCCESS ? nothing : throw_api_error(status)
driver(name::Symbol, args...) = check(unchecked(Val(name), args...))

for (name, count) in (:cuDeviceGetAttribute => 3, :cuFuncGetAttribute => 3, :cuFuncSetAttribute => 3,
                      :cuFuncSetCacheConfig => 2, :cuLaunchKernelEx => 4)
    args = Symbol.(:argument, 1:count)
    @eval @inline $(Symbol(:unchecked_, name))($(args...)) = unchecked($(Val(name)), $(args...))
    @eval $name($(args...)) = check(unchecked($(Val(name)), $(args...)))
end

function create(name, args...)
    handle = Ref{Ptr{Cvoid}}()
    driver(name, handle, args...)
    handle[]
end

CuModule(image::String) = CuModule(create(:cuModuleLoadData, image))
CuFunction(mod::CuModule, name::String) = CuFunction(create(:cuModuleGetFunction, mod.handle, name), mod)
CuStream() = CuStream(create(:cuStreamCreate, 0))
const stream = OncePerProcess{CuStream}(CuStream)
device() = 0

function capture(f)
    driver(:cuStreamBeginCapture_v2, stream().handle, 0)
    f()
    driver(:cuStreamEndCapture, stream().handle, Ref(C_NULL))
end

struct attributes
    fun::CuFunction
end
Base.getindex(all::attributes, which) = (value = Ref{Cint}(); cuFuncGetAttribute(value, which, all.fun); value[])
Base.setindex!(all::attributes, value, which) = cuFuncSetAttribute(all.fun, which, value)
