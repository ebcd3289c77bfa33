# The real AMDGPU.jl, on the stand-in of test/StandIns/HIPDriver.cpp, which runs no code.
using AMDGPU
using AMDGPU: HIP
using AMDGPU.ROCKernels.KA: @Const, @index, @kernel
using Test

const ON_LAUNCH = Ptr{Ptr{Cvoid}}(Libc.Libdl.dlsym(Libc.Libdl.dlopen(AMDGPU.libhip), :standinOnLaunch))
const WATCHER = Ref{Any}()

function on_launch(name, handle, shape, stream, args)
    sizes = unsafe_load(shape)
    Cint(WATCHER[]((; is_variant=occursin("__gpuidx_", unsafe_string(name)), handle, stream, args,
                    grid=sizes[1:3], block=sizes[4:6], shared=sizes[7])) ? HIP.hipErrorLaunchOutOfResources : 0)
end

"What HIP gets during `f`. It refuses a launch for which `refuse` is true."
function launches(f; refuse=Returns(false))
    seen = []
    WATCHER[] = launch -> (push!(seen, launch); refuse(launch))
    unsafe_store!(ON_LAUNCH, @cfunction(on_launch, Cint,
        (Cstring, HIP.hipFunction_t, Ptr{NTuple{7,Cuint}}, HIP.hipStream_t, Ptr{Ptr{Cvoid}})))
    try f() finally unsafe_store!(ON_LAUNCH, C_NULL) end
    seen
end

function quotients!(out, d)
    i = (Int(workgroupIdx().x) - 1) * workgroupDim().x + workitemIdx().x
    i <= length(out) && @inbounds out[i] = i ÷ d
    return
end
const OUT = ROCArray{Int}(undef, 1000)
const EARLY = @roc launch=false quotients!(OUT, 7)

import GPUIdx

const TYPES = Tuple{typeof(rocconvert(OUT)),Int}
const NAMES = Ref(0)
"Another kernel of the same function."
fresh() = AMDGPU.hipfunction(quotients!, TYPES; name="k$(NAMES[] += 1)")
start(kernel, d=7; options...) = kernel(OUT, d; gridsize=4, groupsize=256, options...)
kind(kernel, launch) = launch.is_variant ? :variant : launch.handle == kernel.fun.handle ? :stock : :in_place
"Which version one launch runs."
version(kernel, args...; options...) = kind(kernel, only(launches(() -> start(kernel, args...; options...))))
takes_variant(f) = first(launches(f)).is_variant
latest() = last(GPUIdx.report().kernels)
array(sizes...) = ROCArray{Float32}(undef, sizes)

"Does what a kernel does when it throws."
raise() = unsafe_store!(AMDGPU.exception_info(AMDGPU.device()), UInt64(AMDGPU.Device.ExceptionCode.BOUNDS_ERROR))

@kernel function stencil!(out, @Const(a))
    i, j, k = @index(Global, NTuple)
    out[i, j, k] = a[i, j, k] + a[i+1, j, k] + a[i, j+1, k] + a[i, j, k+1]
end

@testset "AMDGPU.jl" begin
    @test GPUIdx.report().packages == ["AMDGPU.jl" => "on"]

    @testset "a kernel from before GPUIdx was loaded" begin
        @test version(EARLY) == :variant
        @test version(EARLY, -7) == :in_place
        GPUIdx.disable()
        @test version(EARLY) == :stock
        GPUIdx.enable()
        @test sort!(first.(split.(keys(latest().launches)))) == ["in", "stock:", "variant"]
    end

    @testset "arrays and KernelAbstractions" begin
        a, row, cube = array(4000, 8000), array(1, 8000), array(65, 65, 65)
        @test takes_variant(() -> a .= a .+ row)
        @test takes_variant(() -> permutedims!(array(256, 320, 400), array(320, 400, 256), (3, 1, 2)))
        @test takes_variant(() -> stencil!(ROCBackend())(array(64, 64, 64), cube; ndrange=(64, 64, 64)))
        @test takes_variant(() -> a .= a .^ 3.5f0)
        @test occursin("expanded pow", latest().remarks)
    end

    @testset "gpuidx is not told that a workgroup is smaller than 1024" begin
        text = Ref("")
        GPUIdx.OBSERVER[] = (_, ir) -> text[] = AMDGPU.LLVM.Context(_ -> string(parse(AMDGPU.LLVM.Module, ir)))
        kernel = fresh()
        GPUIdx.OBSERVER[] = nothing
        @test occursin("dispatch.ptr", text[]) && !occursin(r"!\{i\d+ 0, i\d+ 1023\}", text[])
        @test version(kernel; groupsize=1024) == :variant
    end

    @testset "streams, shared memory and occupancy" begin
        stream = HIPStream()
        launch = only(launches(() -> start(EARLY; stream, shmem=64)))
        @test (launch.is_variant, launch.stream, launch.shared) == (true, stream.stream, 64)
        (; groupsize) = AMDGPU.launch_configuration(EARLY)
        @test version(EARLY; groupsize) == :variant
    end

    @testset "launches that keep their shape" begin
        @test kind(EARLY, only(launches(() -> HIP.capture(() -> start(EARLY))))) == :in_place
        @test version(EARLY; cooperative=true) == :stock
        @test_throws HIP.HIPError start(EARLY; groupsize=2048)
        @test version(EARLY) == :variant
    end

    @testset "a version that HIP refuses" begin
        kernel = fresh()
        seen = launches(() -> (start(kernel); start(kernel)); refuse=launch -> launch.is_variant)
        @test kind.((kernel,), seen) == [:variant, :stock, :stock]
        # Stock's own failure is the program's, and changes nothing.
        @test_throws HIP.HIPError launches(() -> start(EARLY); refuse=Returns(true))
        @test version(EARLY) == :variant
    end

    @testset "exceptions" begin
        flag(launch) = unsafe_load(Ptr{AMDGPU.KernelState}(unsafe_load(launch.args))).exception_info
        flags = []
        launches(() -> start(EARLY); refuse=launch -> (push!(flags, launch.is_variant => flag(launch)); false))
        @test flags == [true => AMDGPU.exception_info(AMDGPU.device())]

        # One that is raised while a kernel is optimized is not lost.
        GPUIdx.OBSERVER[] = (_, _) -> raise()
        kernel = fresh()
        GPUIdx.OBSERVER[] = nothing
        @test_throws "BoundsError" AMDGPU.synchronize()
        @test version(kernel) == :variant
    end

    @testset "a kernel that prints is stock's" begin
        greet() = (@rocprintln "hello"; nothing)
        kernel = @test_logs (:info, r"Global hostcalls") @roc launch=false greet()
        # The stand-in cannot serve the hostcall, which calling the kernel would set up.
        state = AMDGPU.KernelState(AMDGPU.device(), Symbol[])
        launch = only(launches(() -> AMDGPU.Runtime.launch(kernel.fun, state; stream=AMDGPU.stream())))
        @test kind(kernel, launch) == :stock
        @test occursin("hostcalls", only(keys(latest().launches)))
    end

    @testset "reflection" begin
        text = sprint(io -> @device_code_gcn io=io start(fresh()))
        @test count(".amdgcn_target", text) == 1
        @test occursin("__gpuidx_", text)
    end

    cards = ("gfx90a:sramecc+:xnack+" => 64, "gfx1100" => 32, "gfx1100" => 64)
    @testset "the code is for stock's target: $arch, $wave" for (id, (arch, wave)) in pairs(cards)
        device = HIPDevice(id, id + 1, arch, wave)
        gcn() = sprint(io -> AMDGPU.code_native(io, quotients!, TYPES; kernel=true, device))
        target(text) = Set(m.match for m in eachmatch(r"(amdgcn_target|\.wavefront_size:) .*", text))
        ours = gcn()
        GPUIdx.disable()
        stock = gcn()
        GPUIdx.enable()
        @test occursin("__gpuidx_", ours)
        @test target(ours) == target(stock) ∋ ".wavefront_size: $wave"
    end

    @testset "a launch allocates no more than AMDGPU.jl's own" begin
        boxes = map(Ref, (AMDGPU.KernelState(AMDGPU.device(), Symbol[]), rocconvert(OUT), 7))
        args = Ptr{Cvoid}[map(pointer_from_objref, boxes)...]
        launch(fun, stream) = HIP.hipModuleLaunchKernel(fun, Cuint.((4, 1, 1, 256, 1, 1))..., 0, stream, args, C_NULL)
        bytes(fun, stream=AMDGPU.stream()) = (launch(fun, stream); @allocated launch(fun, stream))
        @test GC.@preserve boxes bytes(EARLY.fun) <= bytes(EARLY.fun.handle)
    end
end
