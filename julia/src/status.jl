# Whether GPUIdx is on, which packages it serves, and what became of each kernel.

const ENABLED = Threads.Atomic{Bool}(true)
const DISABLED = "GPUIdx is disabled"

is_switched_on(variable) = get(ENV, variable, "") ∉ ("", "0")

"Whether launches take optimized kernels. They do unless `GPUIDX_DISABLE` was set at the start."
isenabled() = ENABLED[]

"From now on, every launch runs the kernel that the GPU package itself compiled."
disable() = (ENABLED[] = false; nothing)

"Undoes [`disable`](@ref)."
function enable()
    is_switched_on("GPUIDX_DISABLE") && throw(GPUIdxError("GPUIDX_DISABLE is set"))
    ENABLED[] = true
    nothing
end

"""
What became of one compiled kernel. `remarks` is the optimizer's report. `launches` counts by what
ran: a variant's kind, `"in place: WHY"` or `"stock: WHY"`.
"""
mutable struct Record
    const package::String
    const kernel::String
    remarks::String
    const launches::Dict{String,Int}
    "Why the first launch that fitted no variant did not."
    misfit::String
    const lock::Threads.SpinLock
end

"What [`report`](@ref) gives: a line on each GPU package, and a `Record` of each kernel."
struct Report
    packages::Vector{Pair{String,String}}
    kernels::Vector{Record}
    remarks::Bool
end

const STATUS = Base.Lockable(Report([], [], false))

"""
    unknown_release(Package => (oldest, newest), ...)

`nothing` if each module's release is in its range, and otherwise a sentence. An extension asks
while it is precompiled, and defines no method unless the answer is `nothing`.
"""
function unknown_release(known::Pair{Module,NTuple{2,VersionNumber}}...)
    for (package, (oldest, newest)) in known
        release = pkgversion(package)
        release !== nothing && oldest <= Base.thispatch(release) <= newest && continue
        range = oldest == newest ? oldest : "$oldest to $newest"
        return "it has $(nameof(package)) $release, and GPUIdx knows $range"
    end
end

"An extension's `__init__` calls this, with what [`unknown_release`](@ref) said."
function attach(package::String, problem::Union{String,Nothing})
    status = problem === nothing ? "on" : "left alone, since $problem"
    @lock STATUS push!(STATUS[].packages, package => status)
    problem === nothing || Base.generating_output() || @warn "GPUIdx: $package is $status"
    nothing
end

"Adds a kernel to the report."
function Record(package::String, kernel::String)
    record = Record(package, kernel, "", Dict{String,Int}(), "", Threads.SpinLock())
    @lock STATUS push!(STATUS[].kernels, record)
    record
end

"The same for a kernel's method instance, named by its function and the short names of its types."
function Record(package::String, source::Core.MethodInstance)
    brief(T) = (text = string(T); length(text) > 40 && T isa DataType ? string(nameof(T)) : text)
    Record(package, "$(source.def.name)($(join(map(brief, source.specTypes.parameters[2:end]), ", ")))")
end

"Counts a launch. Only the first with this `outcome` allocates."
function count!(record::Record, outcome::String)
    @lock record.lock record.launches[outcome] = get(record.launches, outcome, 0) + 1
    nothing
end

snapshot(r::Record) =
    @lock r.lock Record(r.package, r.kernel, r.remarks, copy(r.launches), r.misfit, Threads.SpinLock())

"""
    report(; remarks=false)

Which GPU packages are served, what each kernel's launches ran, and why. With `remarks`, it also
shows what the optimizer did to each kernel and what it left.
"""
report(; remarks::Bool=false) =
    @lock STATUS Report(copy(STATUS[].packages), snapshot.(STATUS[].kernels), remarks)

function Base.show(io::IO, report::Report)
    isenabled() || println(io, DISABLED)
    isempty(report.packages) && print(io, "No GPU package that GPUIdx serves is loaded")
    join(io, ("$package: $status" for (package, status) in report.packages), '\n')
    for record in report.kernels
        print(io, '\n', record.kernel)
        isempty(record.launches) && print(io, "\n  never launched")
        for (outcome, count) in sort!(collect(record.launches); by=((o, n),) -> (-n, o))
            print(io, "\n  ", count, " x ", outcome)
        end
        isempty(record.misfit) || print(io, "\n    ", record.misfit)
        report.remarks && foreach(line -> print(io, "\n  ", line), eachline(IOBuffer(record.remarks)))
    end
end
