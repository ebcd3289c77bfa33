# Compiling a kernel once more, through gpuidx.
#
# An extension runs the package's own compiler inside `attempt`. Its methods of GPUCompiler's steps
# look at `current_attempt()`, and do as stock does if there is none.

mutable struct Attempt
    const record::Union{Record,Nothing}
    const may_hold_pow::Bool
    holds_pow::Bool
    plan::Vector{UInt8}
end

"Thrown inside an attempt to keep stock's kernel, for a reason that is no fault."
struct Declined <: Exception
    reason::String
end

struct PowNotExpanded <: Exception end

const ATTEMPT = Base.ScopedValues.ScopedValue{Union{Attempt,Nothing}}(nothing)
current_attempt() = ATTEMPT[]

"If set, it is called with the record and the IR of each kernel that gpuidx has compiled."
const OBSERVER = Ref{Any}(nothing)

"""
    attempt(f, record)

Gives `f(::Attempt)`, which compiles and loads a kernel. If that fails, it gives a `String` that says
why, for `stock(why)`. `f` runs again without holding `pow` if none was expanded, since holding
changes what the package's own optimizer makes.
"""
function attempt(f, record::Union{Record,Nothing}; may_hold_pow::Bool=true)
    current = Attempt(record, may_hold_pow, false, UInt8[])
    try
        libraries()
        Base.ScopedValues.with(() -> f(current), ATTEMPT => current)
    catch e
        e isa InterruptException && rethrow()
        e isa Declined && return e.reason
        current.holds_pow && return attempt(f, record; may_hold_pow=false)
        why = e isa GPUIdxError ? e.message : sprint(showerror, e)
        @warn "GPUIdx leaves a kernel as it is: $why\nGPUIdx.report() lists any others." maxlog=1
        String(first(eachsplit(why, '\n')))
    end
end

"""
    optimize!(attempt, ir; arch, emit, options) -> Vector{UInt8}

The kernel in `ir` with its variants, as [`compile`](@ref) makes them. Sets `attempt.plan`.
"""
function optimize!(attempt::Attempt, ir; options...)
    compiled, remarks = compile_with_remarks((ir,); plan=true, options...)
    attempt.holds_pow && !occursin(r"\"name\": ?\"Expanded\"", remarks) && throw(PowNotExpanded())
    attempt.plan = compiled.plan
    if attempt.record !== nothing
        attempt.record.remarks = compiled.report * compiled.warnings
        OBSERVER[] === nothing || @invokelatest OBSERVER[](attempt.record, ir)
    end
    compiled.code
end
