# GPUCompiler's steps during an attempt.

const Job = GPUCompiler.CompilerJob{GPUCompiler.PTXCompilerTarget,CUDACore.CUDACompilerParams}

struct Version
    fun::CuFunction
    max_threads::Int
end

Version(fun::CuFunction) =
    Version(fun, CUDACore.attributes(fun)[CUDACore.FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK])

const Stock = Version

const POWERS = ("__nv_powf", "__nv_pow", "__nv_powif", "__nv_powi", "__nv_fast_powf")

# With release 6.2, llc fuses a product into a sum only where their flags allow it, and so does gpuidx.
# With 6.3, llc and ptxas each fuse what they like. gpuidx then takes only the sums that leave them no
# choice, and what it does not take must be compiled by them.
const FUSES_FREELY = !IS_6_2
const UNKNOWN_BITS = GPUIdx.Declined("it calls a function whose float bits could change")
const NOTHING_PROVED = GPUIdx.Declined("it has no variant that is sure to keep its float bits")

is_callee_with_floats(f) =
    LLVM.callconv(f) != LLVM.API.LLVMPTXKernelCallConv &&
    any(i isa Union{LLVM.FAddInst,LLVM.FSubInst,LLVM.FMulInst}
        for block in LLVM.blocks(f) for i in LLVM.instructions(block))

function GPUCompiler.link_libraries!(job::Job, mod::LLVM.Module)
    invoke(GPUCompiler.link_libraries!, Tuple{CUDACore.AnyCUDAJob,LLVM.Module}, job, mod)
    attempt = GPUIdx.current_attempt()
    attempt === nothing || hold_pow!(attempt, mod, POWERS)
    nothing
end

function GPUCompiler.mcgen(job::Job, mod::LLVM.Module, format)
    attempt = GPUIdx.current_attempt()
    attempt === nothing || return optimized_ptx(attempt, job, mod)
    invoke(GPUCompiler.mcgen, Tuple{CUDACore.AnyCUDAJob,LLVM.Module,Any}, job, mod, format)
end

function optimized_ptx(attempt::GPUIdx.Attempt, job::Job, mod::LLVM.Module)
    Base.JLOptions().debug_level < 2 || throw(GPUIdx.Declined("Julia runs with -g2"))
    any(f -> LLVM.isdeclaration(f) && startswith(LLVM.name(f), "cuda"), LLVM.functions(mod)) &&
        throw(GPUIdx.Declined("it calls CUDA's device runtime, as dynamic parallelism does"))
    require_no_variables(mod)

    (; target, params) = job.config
    ir = released_bitcode(attempt, mod)
    # Registers are checked with the ptxas that will compile the kernel.
    toolkit = dirname(dirname(CUDACore.CUDA_Compiler.ptxas()[1]))
    options = ["--no-device-libs", "--cuda-path=$toolkit", "--fma=$FUSES_FREELY",
               "--ptx-version=$(target.ptx.major).$(target.ptx.minor)"]
    # A kernel with an expanded pow has bits of its own.
    plain_only = FUSES_FREELY && !attempt.holds_pow
    if plain_only
        any(is_callee_with_floats, LLVM.functions(mod)) && throw(UNKNOWN_BITS)
        push!(options, "--gpuidx-other-compiler")
    end
    ptx = String(GPUIdx.optimize!(attempt, ir; arch=GPUCompiler.cpu_name(target), options))
    # Only a variant shows that gpuidx has settled the kernel's sums.
    plain_only && !occursin("__gpuidx_", ptx) && throw(NOTHING_PROVED)
    # With `debug`, ptxas would not optimize.
    CUDACore.rewrite_ptx_header(replace(ptx, r"(\.target .+), debug" => s"\1"), params.ptx, params.sm)
end

# code_ptx and @device_code_ptx.
GPUCompiler.code_native(io::IO, job::Job; options...) = print_native(io, job; options...)
