# Runs in a checkout: the kernels and a sample plan are the project's.
using GPUIdx: GPUIdxError, Plan, choose, compile, explain, library_version
using Test

const ROOT = dirname(dirname(@__DIR__))
const Handle = Ptr{Cvoid}

module Emit
include(joinpath(Main.ROOT, "bench/frontends/julia/emit.jl"))
end

"Whether Julia's own LLVM reads and verifies this text or bitcode."
function julia_reads(code::Vector{UInt8})
    lib = Libc.Libdl.dlopen(Emit.LIB)
    api(name) = Libc.Libdl.dlsym(lib, name)
    buffer = ccall(api(:LLVMCreateMemoryBufferWithMemoryRangeCopy), Handle,
                   (Ptr{UInt8}, Csize_t, Cstring), code, length(code), "output")
    mod, message = Ref{Handle}(), Ref{Cstring}()
    iszero(ccall(api(:LLVMParseIRInContext), Cint, (Handle, Handle, Ref{Handle}, Ref{Cstring}),
                 Emit.CONTEXT, buffer, mod, message)) &&
        iszero(ccall(api(:LLVMVerifyModule), Cint, (Handle, Cint, Handle), mod[], 1, C_NULL))
end

state(::Emit.PTX) = (C_NULL, Int32(0))
state(::Emit.GCN) = ntuple(_ -> C_NULL, 5)
state(::Emit.AIR) = (Int32(0), C_NULL, C_NULL)

@testset "GPUIdx" begin
    @testset "errors" begin
        @test occursin("LLVM", library_version())
        @test_throws r"^GPUIdxError: <module 1>:1:1: not valid LLVM" compile("nonsense")
        @test_throws "invalid option '--fast'" compile(""; options=["--fast"])
        @test_throws GPUIdxError Plan(codeunits("not a plan"))
    end

    @testset "a stored plan" begin
        plan = Plan(read(joinpath(ROOT, "test/Plan/Inputs/sample-v1.plan")))
        @test issetequal(keys(plan), ["rows", "plain"])
        @test_throws KeyError plan["columns"]
        rows, plan = plan["rows"], nothing
        GC.gc()

        dense = choose(rows, 4, 256, Ptr{Float32}(4096), 1000, (7, 7))
        @test (dense.name, dense.block, dense.grain) == ("rows__gpuidx_dense", (64, 1, 1), 4)
        narrow = choose(rows, (4, 1), 256, C_NULL, Val(3), 1000, (7, 9))
        @test narrow.name == "rows__gpuidx_narrow"
        @test narrow.extra == [3 << 32 | cld(2^34, 7), 2]

        @test choose(rows, 4, 256, C_NULL, 2^31 - 1, (2, 1)).is_variant
        wide = choose(rows, 4, 256, C_NULL, 2^31, (2, 1))
        @test (wide.name, wide.is_variant, wide.grid, wide.extra) == ("rows", false, (4, 1, 1), [])
        @test occursin("is 2147483648", explain(rows, 4, 256, C_NULL, 2^31, (2, 1)))

        @test_throws "takes 3 arguments, but 2" choose(rows, 4, 256, C_NULL, 1)
        @test_throws "argument 2 of rows must be 8 bytes" choose(rows, 4, 1, C_NULL, 1f0, (7, 7))
        @test_throws "must be isbits" choose(rows, 4, 256, [1f0], 1, (7, 7))
        @test_throws "1 to 3 sizes" choose(rows, (1, 1, 1, 1), 256, C_NULL, 1, (7, 7))
    end

    @testset "$(k.name)" for k in Emit.instances()
        target = k.args[1]
        ir = Emit.run_passes(target, k.name, Emit.retarget(k, Emit.julia_ir(k)), Emit.pipeline(target))
        ir = replace(ir, Emit.INVARIANT => "")
        emit = target isa Emit.AIR ? :llvm : :asm
        result = compile(ir; emit, plan=true, options=["--no-device-libs"])
        code = String(copy(result.code))

        kernel = only(values(Plan(result.plan)))
        launch = choose(kernel, k.grid, k.block, state(target), k.args...)
        @test occursin(launch.name, code)
        if occursin(r"^(bcast_\dd|ka_|permutedims|view)", k.name)
            @test launch.is_variant
        end

        if target isa Emit.AIR
            @test julia_reads(result.code)
            @test julia_reads(compile(ir; emit=:bc, plan=true).code)
            @test julia_reads(compile(ir; emit=:llvm).code)
            @test isempty(launch.extra) || kernel.extra_slot == length(kernel.argument_sizes)
        end
    end

    @testset "Julia's LLVM is too old for what is not AIR" begin
        ir = read(joinpath(ROOT, "bench/frontends/julia/bcast_4d.nvptx.ll"))
        @test julia_reads(ir)
        @test !julia_reads(compile(ir; emit=:llvm).code)
    end
end
