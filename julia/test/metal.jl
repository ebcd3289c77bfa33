# The real Metal.jl. Off macOS, load metal_stand_in.jl first.
using Metal
using Metal.KernelAbstractions
using Random: seed!
using Test

function quotients!(out, d, ::Val=Val(0))
    i = Int(thread_position_in_grid().x)
    i <= length(out) && @inbounds out[i] = i ÷ d
    return
end
const OUT = MtlArray{Int}(undef, 1000)
const EARLY = @metal launch=false quotients!(OUT, 7)

import GPUIdx

"What the launches of `f` ran."
function outcomes(f)
    counts() = mergewith(+, Dict{String,Int}(), (kernel.launches for kernel in GPUIdx.report().kernels)...)
    before = counts()
    f()
    Metal.synchronize()
    sort!([outcome for (outcome, count) in counts() if count > get(before, outcome, 0)])
end
takes_variants(f) = (ran = outcomes(f); !isempty(ran) && all(startswith("variant"), ran))
disabled(f) = (GPUIdx.disable(); try f() finally GPUIdx.enable() end)

@kernel function stencil!(out, @Const(a))
    i, j, k = @index(Global, NTuple)
    out[i, j, k] = a[i, j, k] + a[i+1, j, k] + a[i, j+1, k] + a[i, j, k+1]
end

@testset "Metal.jl" begin
    @test GPUIdx.report().packages == ["Metal.jl" => "on"]

    @testset "a kernel from before GPUIdx was loaded" begin
        @test takes_variants(() -> EARLY(OUT, 7; groups=4, threads=256))
        @test Array(OUT) == (1:1000) .÷ 7
        @test outcomes(() -> EARLY(OUT, -7; groups=4, threads=256)) == [GPUIdx.NO_FIT]
        @test Array(OUT) == (1:1000) .÷ -7
        @test outcomes(() -> disabled(() -> EARLY(OUT, 3; groups=4, threads=256))) == [GPUIdx.STOCK_DISABLED]
        @test Array(OUT) == (1:1000) .÷ 3
        @test_throws "should not exceed" EARLY(OUT, 7; threads=2048)
        @test_throws "should be non-zero" EARLY(OUT, 7; groups=0)
    end

    @testset "arrays" begin
        a, channel = rand(Float32, 9, 7, 5, 6), rand(Float32, 1, 1, 5, 1)
        A, Channel, Out = MtlArray(a), MtlArray(channel), MtlArray(a)
        # Metal.jl puts a shape into the kernel after its tenth use.
        for _ in 1:12
            @test takes_variants(() -> Out .= A .+ Channel)
            @test Array(Out) == a .+ channel
        end
        @test takes_variants(() -> @test Array(permutedims(A, (3, 1, 4, 2))) == permutedims(a, (3, 1, 4, 2)))
        @test takes_variants(() -> @test Array(A[:, :, :, 1] .^ 3.5f0) ≈ a[:, :, :, 1] .^ 3.5f0)
        @test any(kernel -> occursin("pow", kernel.remarks), GPUIdx.report().kernels)
        b = rand(0f0:99f0, 4000, 3)
        @test takes_variants(() -> @test Array(sum(MtlArray(b); dims=1)) == sum(b; dims=1))
    end

    @testset "KernelAbstractions" begin
        a = rand(Float32, 65, 65, 65)
        A, Out = MtlArray(a), MtlArray{Float32}(undef, 64, 64, 64)
        for kernel in (stencil!(MetalBackend()), stencil!(MetalBackend(), (16, 4, 2)))
            Out .= 0f0
            @test takes_variants(() -> kernel(Out, A; ndrange=size(Out)))
            @test Array(Out) == a[1:64, 1:64, 1:64] + a[2:65, 1:64, 1:64] + a[1:64, 2:65, 1:64] + a[1:64, 1:64, 2:65]
        end
    end

    @testset "exceptions" begin
        A, Out = MtlArray{Float32}(undef, 8, 8, 8), MtlArray{Float32}(undef, 8, 8, 8)
        overrun() = stencil!(MetalBackend())(Out, A; ndrange=size(Out))
        @test takes_variants(() -> (overrun(); @test_throws Metal.KernelException Metal.synchronize()))
        function message()
            @metal debug_level=2 threads=1 quotients!(OUT, 0)
            try Metal.synchronize() catch e; sprint(showerror, e) end
        end
        @test occursin("by thread 1×1×1", message())
        @test message() == disabled(message)
    end

    @testset "closures, types and buffers as arguments" begin
        for d in (3, 5)
            function divide(out, ::Type{T}) where {T}
                i = Int(thread_position_in_grid().x)
                unsafe_store!(out, T(i ÷ d), i)
                return
            end
            @test takes_variants(() -> @metal groups=4 threads=250 divide(pointer(OUT), Int))
            @test Array(OUT) == (1:1000) .÷ d
        end
    end

    @testset "queues, and a kernel that is not to be optimized" begin
        queue = MTL.MTLCommandQueue(Metal.device())
        @test takes_variants(() -> (EARLY(OUT, 9; groups=4, threads=256, queue, submit=true); Metal.synchronize(queue)))
        @test Array(OUT) == (1:1000) .÷ 9
        @test outcomes(() -> @metal opt_level=0 identity(nothing)) == ["stock: its opt_level is 0"]
    end

    @testset "the plan sees the kernel's seed, and uses no random number" begin
        seeded!(out) = quotients!(out, Int(Metal.kernel_state().random_seed >> 28) + 1)
        draw(n) = (seed!(n); @metal groups=4 threads=256 seeded!(OUT); (Array(OUT), rand(), fetch(@async rand())))
        stock = disabled(() -> (draw(0); draw.(1:4)))
        @test takes_variants(() -> @test draw.(1:4) == stock)
    end

    @isdefined(STAND_IN) && @testset "pipelines" begin
        divide(n, threads) = @metal groups=cld(1000, threads) threads=threads quotients!(OUT, n, Val(n))
        before = unsafe_load(setting(:standInPipelines))
        with_setting(:standInVariantThreads, 512) do
            @test takes_variants(() -> divide(11, 512))
        end
        @test unsafe_load(setting(:standInPipelines)) - before == 2
        @test outcomes(() -> divide(11, 1024)) == ["in place: the variant allows fewer threads"]
        @test Array(OUT) == (1:1000) .÷ 11

        with_setting(:standInVariantThreads, 0) do
            ran = @test_logs (:warn, r"Metal refuses it") outcomes(() -> divide(13, 256))
            @test startswith(only(ran), "in place: its variant failed: Metal refuses it")
        end
        @test Array(OUT) == (1:1000) .÷ 13
    end

    @isdefined(STAND_IN) && @testset "a launch allocates no more than Metal.jl's own" begin
        own = Metal.HostKernel{typeof(EARLY.f),Nothing}((getfield(EARLY, n) for n in 1:nfields(EARLY))...)
        function allocations(kernel)
            Metal.synchronize()
            @allocations for _ in 1:320
                kernel(OUT, 7; groups=4, threads=256)
            end
        end
        with_setting(:standInExecutes, 0) do
            ours, stock = map(kernel -> minimum(_ -> allocations(kernel), 1:3), (EARLY, own))
            @test ours <= stock
        end
    end
end
