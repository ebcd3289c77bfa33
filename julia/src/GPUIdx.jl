"""
Cheap index arithmetic for GPU kernels. Load it beside a GPU package, and that package's kernels are
optimized: [`report`](@ref) says what ran, and [`disable`](@ref) turns it off. docs/julia.md is the
manual.
"""
module GPUIdx

using FileWatching.Pidfile: mkpidlock
using Libdl: dlopen, dlsym

public disable, enable, isenabled, report
public Compiled, GPUIdxError, Kernel, Launch, Plan, choose, compile, explain, library_version

"A library cannot be loaded, or has rejected its input."
struct GPUIdxError <: Exception
    message::String
end

Base.showerror(io::IO, e::GPUIdxError) = print(io, "GPUIdxError: ", e.message)

include("library.jl")
include("compile.jl")
include("plan.jl")

# What the extensions share. Each keeps the package's own, stock kernel, and beside it compiles the
# kernel once more, to its optimized form and variants. Stock runs whenever those cannot.
include("status.jl")
include("attempt.jl")
include("launch.jl")

__init__() = is_switched_on("GPUIDX_DISABLE") && disable()

end
