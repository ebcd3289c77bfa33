# The interface of gpuidx/compile.h.

"""
What [`compile`](@ref) made. `code` is IR, bitcode, assembly or a code object. `plan` is for
[`Plan`](@ref), and is empty unless one was asked for.
"""
struct Compiled
    code::Vector{UInt8}
    plan::Vector{UInt8}
    report::String
    warnings::String
end

struct Input
    name::Ptr{UInt8}
    bytes::Ptr{UInt8}
    size::Csize_t
end

"Such as `\"0.1.0 (LLVM 22.1.8)\"`. It belongs in the key of a cache of results."
library_version() = unsafe_string(ccall(compiler(:gpuidx_compile_version), Cstring, ()))

function part(result, number)
    size = Ref{Csize_t}()
    start = ccall(compiler(:gpuidx_result_part), Ptr{UInt8}, (Ptr{Cvoid}, Cint, Ref{Csize_t}),
                  result, number, size)
    copy(unsafe_wrap(Array, start, size[]))
end

"""
    compile(modules...; arch, emit=:asm, plan=false, options=[]) -> Compiled

Links modules of IR text or bitcode, and optimizes and compiles them. `emit` is `:llvm`, `:bc`,
`:asm` or `:obj`; AIR has only the first two. `options` are gpuidx-opt's, one to a string.
"""
function compile(modules::Union{AbstractString,AbstractVector{UInt8}}...;
                 arch::Union{AbstractString,Nothing}=nothing, emit::Symbol=:asm, plan::Bool=false,
                 options::AbstractVector=String[])
    first(compile_with_remarks(modules; arch, emit, plan, options))
end

"What [`compile`](@ref) gives, and the report as JSON."
function compile_with_remarks(modules; arch=nothing, emit=:asm, plan, options=String[])
    flags = String["--emit=$emit"; options]
    arch === nothing || push!(flags, "--arch=$arch")
    plan && push!(flags, "--plan")
    names = ["<module $n>" for n in eachindex(modules)]
    contents = [m isa AbstractString ? Vector{UInt8}(String(m)) : collect(m) for m in modules]

    entry = compiler(:gpuidx_compile)
    result = GC.@preserve names contents begin
        inputs = Input[Input(pointer(n), pointer(c), length(c)) for (n, c) in zip(names, contents)]
        @ccall gc_safe=true $entry(inputs::Ptr{Input}, length(inputs)::Csize_t,
                                   flags::Ptr{Cstring}, length(flags)::Csize_t)::Ptr{Cvoid}
    end
    try
        log = String(strip(String(part(result, 4))))
        status = ccall(compiler(:gpuidx_result_status), Cint, (Ptr{Cvoid},), result)
        status == 0 || throw(GPUIdxError(chopprefix(log, "error: ")))
        Compiled(part(result, 0), part(result, 1), String(part(result, 2)), log),
        String(part(result, 3))
    finally
        ccall(compiler(:gpuidx_result_free), Cvoid, (Ptr{Cvoid},), result)
    end
end
