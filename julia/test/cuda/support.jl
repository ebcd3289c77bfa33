# Kernels, and a view of what reaches the stand-in driver. The double has the kernels as IR.

import CUDACore
using CUDACore: CUlaunchConfig, GPUCompiler, attributes, cufunction
using Test

const Data = Core.LLVMPtr{Float32,1}
const DATA = reinterpret(Data, UInt(1) << 32)
const TYPES = Tuple{Data,Int}

function quotients(data, d)
    i = (Int(CUDACore.blockIdx().x) - 1) * CUDACore.blockDim().x + CUDACore.threadIdx().x - 1
    unsafe_store!(data, reinterpret(Float32, Core.Intrinsics.sdiv_int(i, d) % Int32), i + 1, Val(4))
    nothing
end
small_power(data, _) = (unsafe_store!(data, unsafe_load(data)^3.5f0); nothing)
other_power(data, _) = (unsafe_store!(data, unsafe_load(data)^3.25f0); nothing)
count_launch(_, _) = Base.llvmcall(("""
    @launches = addrspace(1) global i32 0
    define void @entry() alwaysinline {
      %before = atomicrmw add ptr addrspace(1) @launches, i32 1 monotonic
      ret void
    }""", "entry"), Nothing, Tuple{})
child() = nothing
nested(_, _) = (CUDACore.dynamic_cufunction(child)(); nothing)

const NAMES = Ref(0)
"Another kernel of the same function."
fresh(f; options...) = cufunction(f, TYPES; name="k$(NAMES[] += 1)", options...)

const DRIVER = Libc.Libdl.dlopen("libcuda.so.1")
const ON_LAUNCH = Ptr{Ptr{Cvoid}}(Libc.Libdl.dlsym(DRIVER, :standinOnLaunch))
const WATCHER = Ref{Any}()

on_launch(name, config, args) = Cint(WATCHER[](unsafe_string(name), unsafe_load(config), args))

"What the driver gets during `f`. It refuses a launch for which `refuse` is true."
function launches(f; refuse=launch -> false)
    seen = []
    WATCHER[] = function (name, config, args)
        handle = @ccall "libcuda.so.1".standinLaunched()::Ptr{Cvoid}
        push!(seen, (; name, config, args, handle, is_variant=occursin("__gpuidx_", name)))
        refuse(last(seen)) ? 701 : 0
    end
    unsafe_store!(ON_LAUNCH, @cfunction(on_launch, Cint, (Cstring, Ptr{CUlaunchConfig}, Ptr{Ptr{Cvoid}})))
    try
        f()
    finally
        unsafe_store!(ON_LAUNCH, C_NULL)
    end
    seen
end

kind(kernel, launch) = launch.is_variant ? :variant : launch.handle == kernel.fun.handle ? :stock : :in_place
start(kernel, d=7; options...) = kernel(DATA, d; blocks=32768, threads=256, options...)
"Which version one launch runs."
version(kernel, args...; options...) = kind(kernel, only(launches(() -> start(kernel, args...; options...))))

job(f, types=TYPES; options...) = GPUCompiler.CompilerJob(
    GPUCompiler.methodinstance(typeof(f), types), CUDACore.compiler_config(CUDACore.device(); options...))

"In the frozen world, as code_ptx does it."
ptx(f; options...) = sprint() do io
    Base.invoke_in_world(CUDACore._initialization_world[], GPUCompiler.code_native, io, job(f; options...))
end

"The report's lines on the latest kernel."
latest() = sprint(show, GPUIdx.Report([], GPUIdx.report().kernels[end:end], false))

allocations(kernel, d) = (start(kernel, d); @allocated start(kernel, d))

"Whether llc and ptxas may fuse any product into a sum."
const FUSES_FREELY = pkgversion(CUDACore) >= v"6.3"
