"""
Cheap index arithmetic for GPU kernels: [`compile`](@ref) optimizes a kernel's module, and
[`choose`](@ref) evaluates its plan. docs/julia.md is the manual.
"""
module GPUIdx

using Libdl: dlopen, dlsym

public Compiled, GPUIdxError, Kernel, Launch, Plan, choose, compile, explain, library_version

"A library cannot be loaded, or has rejected its input."
struct GPUIdxError <: Exception
    message::String
end

Base.showerror(io::IO, e::GPUIdxError) = print(io, "GPUIdxError: ", e.message)

include("library.jl")
include("compile.jl")
include("plan.jl")

end
