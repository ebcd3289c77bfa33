# The extension's choices, with the real CUDACore or with its double, on the stand-in driver.

include("support.jl")

const SHARED = CUDACore.FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
early = fresh(quotients)
attributes(early.fun)[SHARED] = 100_000
const STOCK_ALLOCATIONS = allocations(early, 7)

import GPUIdx

@testset "CUDA.jl's launches" begin
    @testset "a kernel from before GPUIdx was loaded" begin
        @test version(early; shmem=100_000) == :variant
        @test occursin(r"CUDA.jl: on\nquotients\(.*\)\n  1 x variant narrow", string(GPUIdx.report()))
    end

    kernel = fresh(quotients)
    @testset "a variant, where one fits" begin
        stream = CUDACore.CuStream()
        launch = only(launches(() -> start(kernel; stream, shmem=64)))
        @test launch.is_variant
        @test (launch.config.hStream, launch.config.sharedMemBytes) == (stream.handle, 64)
        @test launch.config.gridDimX * launch.config.blockDimX < 32768 * 256

        @test version(kernel, -7) == :in_place
        @test occursin(r"1 x in place: no variant fits.*it runs the original; not narrow"s, latest())
    end

    @testset "launches that keep their shape" begin
        @test version(kernel; cooperative=true) == :stock
        @test version(kernel; clustersize=2) == :in_place
        CUDACore.capture(() -> @test version(kernel) == :in_place)
        @test all(occursin(latest()), ("is cooperative", "has clusters", "is being captured"))
        @test version(kernel) == :variant
    end

    @testset "errors are stock's" begin
        @test_throws Exception start(kernel; threads=2048)
        @test_throws Exception start(kernel; shmem=100_000)
        @test_throws Exception launches(() -> start(kernel); refuse=_ -> true)
        @test version(kernel) == :variant
    end

    @testset "no allocation" begin
        @test allocations(kernel, 7) <= STOCK_ALLOCATIONS
        @test allocations(kernel, -7) <= STOCK_ALLOCATIONS
    end

    @testset "attributes" begin
        attributes(kernel.fun)[SHARED] = 100_000
        @test version(kernel; shmem=100_000) == :variant
        @test version(kernel, -7; shmem=100_000) == :in_place
        attributes(kernel.fun)[CUDACore.FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] = 2
        @test version(kernel) == :stock
    end

    @testset "a variant that cannot launch" begin
        small = withenv(() -> fresh(quotients), "STANDIN_CARD" => "variant_threads=16")
        @test version(small) == :in_place
        @test occursin("allows fewer threads", latest())

        refused = fresh(quotients)
        tried = launches(() -> start(refused); refuse=launch -> launch.is_variant)
        @test kind.(Ref(refused), tried) == [:variant, :stock]
        @test version(refused) == :stock
        @test occursin("2 x stock: the driver refused", latest())
    end

    @testset "disable and enable" begin
        before = fresh(quotients)
        GPUIdx.disable()
        during = fresh(quotients)
        @test version(before) == version(during) == :stock
        @test allocations(before, 7) <= STOCK_ALLOCATIONS
        @test occursin("1 x stock: GPUIdx is disabled", latest())
        @test !occursin("__gpuidx_", ptx(quotients))
        GPUIdx.enable()
        CUDACore.capture(() -> @test version(during) == :stock)
        @test occursin("yet to be optimized", latest())
        @test version(before) == version(during) == :variant
        @test occursin("__gpuidx_", ptx(quotients))
    end

    @testset "threads" begin
        GPUIdx.disable()
        late = fresh(quotients)
        GPUIdx.enable()
        Threads.@threads for _ in 1:4000
            start(late)
        end
        @test occursin(r"\)\n  4000 x variant \w+$", latest())
    end

    @testset "pow" begin
        remarks(f) = (fresh(f); last(GPUIdx.report().kernels).remarks)
        @test occursin("expanded pow", remarks(small_power))
        @test !occursin(r"lg2|call|rcp.approx", ptx(small_power))
        # It is compiled again without holding, so gpuidx meets no pow.
        @test !occursin("gpuidx-pow", remarks(other_power))
        @test version(fresh(other_power)) == (FUSES_FREELY ? :stock : :in_place)
    end

    @testset "kernels that stay stock's" begin
        @test version(fresh(count_launch)) == :stock
        @test occursin("it has the device variable launches", latest())
        @test startswith(ptx(count_launch), "// GPUIdx runs stock: it has")
        @test version(cufunction(nested, TYPES)) == :stock
        @test occursin("dynamic parallelism", latest())
    end

    @testset "a failure runs stock" begin
        GPUIdx.OBSERVER[] = (_, _) -> error("planted")
        broken = @test_logs (:warn, r"leaves a kernel as it is: planted") fresh(small_power)
        GPUIdx.OBSERVER[] = nothing
        @test version(broken) == :stock
        @test occursin("1 x stock: planted", latest())
    end
end
