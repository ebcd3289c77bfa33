# What only the real packages can show. GPUIdx is loaded first here, and last in launches.jl.

import GPUIdx
include("support.jl")
using CUDACore: @cuda, CUDABackend, CuArray
using CUDACore.KernelAbstractions: @index, @kernel

push!(LOAD_PATH, joinpath(@__DIR__, "packages"))
import Precompiled

array(dims...) = CuArray{Float32}(undef, dims)
takes_variant(f) = first(launches(f)).is_variant

@kernel function double!(out, a)
    i, j = @index(Global, NTuple)
    out[i, j] = 2a[i, j]
end

function sums(data, d)
    i = CUDACore.threadIdx().x ÷ d
    a, b, c = unsafe_load(data, i), unsafe_load(data, i + 1), unsafe_load(data, i + 2)
    unsafe_store!(data, a * b + c, i)
    unsafe_store!(data, muladd(a, c, b), i + 1)
    unsafe_store!(data, (@fastmath b * c + a), i + 2)
    nothing
end

function two_products(data, d)
    quotients(data, d)
    a, b, c = unsafe_load(data, 1), unsafe_load(data, 2), unsafe_load(data, 3)
    unsafe_store!(data, a * b + b * c)
    nothing
end

@noinline square(x) = x * x
function product_in_callee(data, d)
    quotients(data, d)
    unsafe_store!(data, square(unsafe_load(data)) + 1)
    nothing
end

"The text of each kernel in PTX."
entries(text) = split(text, ".entry")[2:end]
float_operations(text) = sort([m.match for m in eachmatch(r"\b(fma|mul|add)[.a-z]*\.f32", text)])

@testset "the real CUDA.jl" begin
    a, row = array(4000, 8000), array(1, 8000)

    @testset "arrays and KernelAbstractions" begin
        @test takes_variant(() -> a .= a .+ row)
        @test takes_variant(() -> sum(a; dims=1))
        @test takes_variant(() -> permutedims!(array(256, 320, 400), array(320, 400, 256), (3, 1, 2)))
        @test takes_variant(() -> double!(CUDABackend())(a, a; ndrange=size(a)))
        @test takes_variant(() -> a .= a .^ 3.5f0)
        @test !occursin("stock", string(GPUIdx.report()))
    end

    @testset "a precompiled kernel" begin
        @test takes_variant(Precompiled.launch)
    end

    @testset "a device exception" begin
        # The stand-in runs no code, so this does what a kernel does: it sets the state's flag.
        function raise(launch)
            state = unsafe_load(Ptr{CUDACore.KernelState}(unsafe_load(launch.args)))
            state.exception_info.status = Int32(1)
            false
        end
        @test only(launches(() -> double!(CUDABackend())(a, a; ndrange=size(a)); refuse=raise)).is_variant
        @test_throws CUDACore.KernelException CUDACore.synchronize()
    end

    @testset "the same products are fused" begin
        GPUIdx.disable()
        stock = float_operations(only(entries(ptx(sums))))
        GPUIdx.enable()
        @test count(startswith("fma"), stock) == (FUSES_FREELY ? 3 : 2)
        variants = filter(contains(r"^ \w+__gpuidx_"), entries(ptx(sums)))
        @test !isempty(variants)
        @test all(text -> float_operations(text) == stock, variants)

        @test version(fresh(two_products)) == (FUSES_FREELY ? :stock : :variant)
        @test version(fresh(product_in_callee)) == (FUSES_FREELY ? :stock : :variant)
    end

    @testset "$option" for (option, directive) in ((; maxregs=32) => ".maxnreg 32", (; maxthreads=256) => ".maxntid 256",
                                                   (; minthreads=256) => ".reqntid 256")
        @test all(contains(directive), entries(ptx(quotients; option...)))
        launch = only(launches(() -> start(fresh(quotients; option...))))
        @test launch.is_variant
        haskey(option, :minthreads) && @test launch.config.blockDimX == 256
    end

    @testset "reflection" begin
        text = sprint(io -> GPUCompiler.@device_code_native io=io a .= a .+ row)
        @test count("PTX CompilerJob", text) == 1
        @test occursin("__gpuidx_narrow", text)
    end
end
