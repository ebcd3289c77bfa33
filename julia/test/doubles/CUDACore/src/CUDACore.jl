# A test double of CUDA.jl's core, with just the names and the habits that the extension relies on:
# a frozen world, a cache with two kinds of key, and a launch that ends in cuLaunchKernelEx. A kernel's
# image is PTX for the stand-in driver.
module CUDACore

using GPUCompiler: GPUCompiler, LLVM

include("driver.jl")

abstract type AbstractCUDACompilerParams end
struct CUDACompilerParams <: AbstractCUDACompilerParams
    sm::String
    ptx::VersionNumber
end
const AnyCUDAJob = GPUCompiler.CompilerJob{GPUCompiler.PTXCompilerTarget,<:AbstractCUDACompilerParams}

module CUDA_Compiler
ptxas() = `$(something(Sys.which("ptxas"), "/no/bin/ptxas"))`
end

global libcuda
const _initialization_world = Ref(typemax(UInt))

function __init__()
    global libcuda = "libcuda.so.1"
    _initialization_world[] = Base.get_world_counter()
end

function GPUCompiler.link_libraries!(::AnyCUDAJob, mod::LLVM.Module)
    occursin("@__nv_powf", mod.text) || return
    mod.functions["__nv_powf"] = LLVM.Function("__nv_powf", false, Set([LLVM.EnumAttribute("alwaysinline")]))
end

function GPUCompiler.mcgen(::AnyCUDAJob, mod::LLVM.Module, format)
    options = `--stock --no-device-libs --emit=asm -`
    read(pipeline(`gpuidx-opt $options`; stdin=IOBuffer(convert(Vector{UInt8}, mod))), String)
end

rewrite_ptx_header(text, ptx, sm) = replace(text, r"\.target \w+" => ".target $sm")

compile(job::GPUCompiler.CompilerJob) =
    (image=Base.invoke_in_world(_initialization_world[], GPUCompiler.compile, job),
     entry=string(job.source.def.name))

link(::GPUCompiler.CompilerJob, compiled) = CuFunction(CuModule(compiled.image), compiled.entry)

struct HostKernel
    fun::CuFunction
end

const cufunction_lock = ReentrantLock()
const _compiler_caches = Dict(:context => Dict{Any,CuFunction}())
isvalid(context) = true
context!(f, context) = f()

compiler_config(device; name=nothing) =
    (; target=GPUCompiler.PTXCompilerTarget(v"8.0"), params=CUDACompilerParams("sm_90", v"8.0"),
     kernel=true, name)

function cufunction(f, types; options...)
    source, config = GPUCompiler.methodinstance(typeof(f), types), compiler_config(device(); options...)
    world, cache = Base.get_world_counter(), _compiler_caches[:context]
    @lock cufunction_lock begin
        fun = get!(cache, ((def=source,), config)) do
            job = GPUCompiler.CompilerJob(source, config, world)
            link(job, compile(job))
        end
        cache[(objectid(source), world, config)] = fun
        HostKernel(fun)
    end
end

function (kernel::HostKernel)(args...; blocks, threads, shmem=0, stream=stream(), cooperative=false,
                              clustersize=1)
    kinds = [CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION]
    attrs = [CUlaunchAttribute(kind) for kind in kinds[[cooperative, clustersize != 1]]]
    boxes = map(Ref, ((C_NULL, UInt32(0)), args...))
    GC.@preserve attrs boxes begin
        config = CUlaunchConfig(blocks, 1, 1, threads, 1, 1, shmem, stream.handle, pointer(attrs), length(attrs))
        cuLaunchKernelEx(Ref(config), kernel.fun, Ptr{Cvoid}[map(pointer_from_objref, boxes)...], C_NULL)
    end
end

end
