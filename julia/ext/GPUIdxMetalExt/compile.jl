# From a kernel that Metal.jl has compiled to the libraries of its optimized versions.
#
# Metal.jl runs GPUCompiler in a frozen world, which would not see a method of ours. So this calls
# GPUCompiler's steps, in that world, and adds to none.

const Job = Metal.MetalCompilerJob

"The text of the kernel with its variants, and the kernel's name."
function optimized_ir(attempt::GPUIdx.Attempt, job)
    job.config.opt_level == 0 && throw(GPUIdx.Declined("its opt_level is 0"))
    GPUCompiler.JuliaContext() do _
        mod, meta = Metal.invoke_frozen(GPUCompiler.compile_unhooked, :llvm, job)
        Metal.invoke_frozen(GPUCompiler.prepare_execution!, job, mod)
        require_no_variables(mod)
        # Bitcode would come back without line tables.
        String(GPUIdx.optimize!(attempt, convert(Vector{UInt8}, mod); emit=:llvm)), LLVM.name(meta.entry)
    end
end

"Leaves `mod` with the one kernel `name`, since Metal.jl's libraries hold one function each."
function keep_kernel!(mod::LLVM.Module, name::String)
    kernel = LLVM.functions(mod)[name]
    list = LLVM.metadata(mod)["air.kernel"]
    entries = collect(LLVM.operands(list))
    empty!(list)
    for entry in entries
        described = LLVM.Value(first(LLVM.operands(entry)))
        described == kernel ? push!(list, entry) : LLVM.erase!(described)
    end
    # GPUCompiler turns a trap into a return only in the functions that it has marked.
    empty!(LLVM.metadata(mod)["julia.kernel"])
    GPUCompiler.mark_kernel!(kernel)
end

"The bytes of a Metal library that has the kernel `name` of `ir`."
function library(job, ir::String, name::String)
    air = GPUCompiler.JuliaContext() do _
        mod = parse(LLVM.Module, ir)
        keep_kernel!(mod, name)
        isempty(Metal.invoke_frozen(GPUCompiler.validate_ir, job, mod)) ||
            error("$name uses a type that Metal lacks")
        first(Metal.invoke_frozen(GPUCompiler.emit_asm, job, mod, LLVM.API.LLVMObjectFile))
    end
    target = job.config.target
    entry = Metal.MetalLibFunction(; name, air_module=air, air_version=target.air, metal_version=target.metal)
    bytes = IOBuffer()
    write(bytes, Metal.MetalLib(; functions=[entry], uuid=Metal.content_uuid(air), platform_version=target.macos,
                                file_version=Metal.metallib_target(target.macos)))
    take!(bytes)
end
