# GPUCompiler's steps during an attempt.

const Job = Compiler.HIPCompilerJob

struct Version
    handle::HIP.hipFunction_t
    max_threads::Int
end

struct Stock
    fun::HIP.HIPFunction
    device::HIP.HIPDevice
    max_threads::Int
end

const POWERS = ("__ocml_pow_f32", "__ocml_pow_f64", "__ocml_pown_f32", "__ocml_pown_f64")

# The step after `link_libraries!`, of which AMDGPU.jl's own method is as narrow as can be.
function GPUCompiler.finish_linked_module!(job::Job, mod::LLVM.Module)
    invoke(GPUCompiler.finish_linked_module!, Tuple{GPUCompiler.CompilerJob,LLVM.Module}, job, mod)
    attempt = GPUIdx.current_attempt()
    attempt === nothing && return
    hold_pow!(attempt, mod, POWERS)
    forget_ranges!(mod)
end

"""
AMDGPU.jl's ranges of ids and sizes end too soon: they rule out work-item 1023 and a workgroup of 1024,
which its own broadcasts launch. gpuidx would believe them, and knows the true ones.
"""
function forget_ranges!(mod::LLVM.Module)
    function forget!(value)
        value isa LLVM.Instruction && delete!(LLVM.metadata(value), LLVM.MD_range)
        is_address = LLVM.value_type(value) isa LLVM.PointerType && !(value isa LLVM.PHIInst)
        is_address && foreach(forget! ∘ LLVM.user, LLVM.uses(value))
    end
    for f in LLVM.functions(mod)
        occursin(r"^llvm\.amdgcn\.(work(item|group)\.id|dispatch\.ptr)", LLVM.name(f)) && forget!(f)
    end
end

function GPUCompiler.mcgen(job::Job, mod::LLVM.Module, format)
    attempt = GPUIdx.current_attempt()
    attempt === nothing || return optimized_code(attempt, job, mod, format)
    invoke(GPUCompiler.mcgen, Tuple{GPUCompiler.CompilerJob{GPUCompiler.GCNCompilerTarget},LLVM.Module,Any},
           job, mod, format)
end

function optimized_code(attempt::GPUIdx.Attempt, job::Job, mod::LLVM.Module, format)
    require_no_variables(mod)
    # ROCm's weak functions outlive AMDGPU.jl's clean-up, and take longer to compile than most kernels.
    for f in LLVM.functions(mod)
        is_unused_library = startswith(LLVM.name(f), "__ockl_") && !LLVM.isdeclaration(f) && isempty(LLVM.uses(f))
        is_unused_library && LLVM.linkage!(f, LLVM.API.LLVMInternalLinkage)
    end
    # The wave size is an attribute of the kernel. What a target id holds is not.
    target = job.config.target
    settings = (":$name+" for name in ("sramecc", "xnack") if "+$name" in split(target.features, ','))
    # AMDGPU.jl has a linker, and the program may have no other.
    String(GPUIdx.optimize!(attempt, released_bitcode(attempt, mod); arch=target.dev_isa * join(settings),
                            emit=format == LLVM.API.LLVMObjectFile ? :obj : :asm,
                            options=["--no-device-libs", "--relocatable"]))
end

# code_gcn and @device_code_gcn.
GPUCompiler.code_native(io::IO, job::Job; options...) = print_native(io, job; options...)
