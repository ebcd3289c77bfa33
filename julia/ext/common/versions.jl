# What is kept beside each of stock's kernels, and the order in which a launch tries it.
#
# An extension includes this file after defining `Job`, `Stock`, which is what it keeps of stock's
# kernel, and `Version`, a function of the optimized module. For its own type of `launch`, it defines:
#
#   late_state(launch, kernel)    optimizes a kernel that has no state, and gives its state
#   with_arguments(f, launch, kernel, chooser)
#                                 gives `f` of the pointers for `GPUIdx.with_variant`, or else the
#                                 outcome that says why the launch must keep its shape and arguments
#   start(launch, kernel, version, chosen)
#                                 launches, as it was asked for if `chosen` is `nothing`. It gives
#                                 `nothing`, or else the outcome that says why it could not
#   start_stock(launch)

const TOO_LARGE = GPUIdx.stock("the optimized kernel allows fewer threads")
const COOPERATIVE = GPUIdx.stock("the launch is cooperative or dependent")
const REFUSED = GPUIdx.stock("the driver refused an optimized version")
const VARIANT_TOO_LARGE = GPUIdx.in_place("the variant allows fewer threads")
const OTHER_ARGUMENTS = GPUIdx.in_place("the arguments are not those of the plan")

# A program may patch a graph's arguments, which would leave the variant's extra one stale.
const CAPTURED = GPUIdx.in_place("its stream is being captured, and GPUIDX_GRAPHS is not set")
const IN_GRAPHS = OncePerProcess{Bool}(() -> GPUIdx.is_switched_on("GPUIDX_GRAPHS"))

fits(version, block) = prod(Int128, block) <= version.max_threads

"How CUDA.jl and AMDGPU.jl give a launch's arguments, in one release or another."
const Pointers = Union{Vector{Ptr{Cvoid}},Base.RefValue{<:Tuple{Vararg{Ptr{Cvoid}}}}}

"Gives `f(start, count)`."
@inline function with_array(f::F, args::Pointers) where {F}
    # As in a ccall. To preserve a vector itself would move it to the heap.
    memory = Base.cconvert(Ptr{Ptr{Cvoid}}, args)
    GC.@preserve memory f(Base.unsafe_convert(Ptr{Ptr{Cvoid}}, memory), length(args isa Ref ? args[] : args))
end

struct Optimized
    in_place::Version
    variants::Vector{Version}
    chooser::Union{GPUIdx.Chooser,Nothing}
end

"The kernel `entry` that `attempt` has compiled. `version` makes a `Version` of a function's name."
function Optimized(version, attempt::GPUIdx.Attempt, entry::String, device::GPUIdx.Device)
    chooser = GPUIdx.Chooser(attempt, entry, device)
    names = chooser === nothing ? String[] : chooser.kernel.variants
    Optimized(version(entry), Version[version(name) for name in names], chooser)
end

mutable struct Kernel
    const stock::Stock
    const job::Job
    const record::GPUIdx.Record
    "A string is the outcome of every launch, which runs stock. `nothing` is not yet compiled."
    @atomic state::Union{Optimized,String,Nothing}
end

Kernel(package::String, stock, job::Job) = Kernel(stock, job, GPUIdx.Record(package, job.source), nothing)

"The state for `kernel`: what `f(::Attempt)` gives, unless it fails."
function attempted(f, kernel::Kernel)
    result = GPUIdx.attempt(f, kernel.record)
    result isa String ? GPUIdx.stock(result) : result::Optimized
end

"Launches the best version that can run, and counts it. With a `veto`, that is stock, for this outcome."
function launch_kernel(launch, kernel::Kernel, grid, block, veto::Union{String,Nothing}=nothing)
    outcome = veto === nothing ? launch_optimized(launch, kernel, grid, block) : veto
    outcome === nothing && return
    start_stock(launch)
    # Stock could launch, so the fault was ours.
    outcome === REFUSED && @atomic kernel.state = REFUSED
    GPUIdx.count!(kernel.record, outcome)
end

"Gives `nothing` if it has launched, and otherwise the outcome of launching stock."
function launch_optimized(launch, kernel::Kernel, grid, block)
    GPUIdx.isenabled() || return GPUIdx.STOCK_DISABLED
    state = @something(@atomic(kernel.state), late_state(launch, kernel))::Union{Optimized,String}
    state isa String && return state

    outcome = launch_variant(launch, kernel, state, grid, block)
    (outcome === nothing || outcome === REFUSED) && return outcome
    @something start(launch, kernel, state.in_place, nothing) Some(GPUIdx.count!(kernel.record, outcome))
end

"Gives `nothing` if it has launched, and otherwise the outcome of launching in place."
function launch_variant(launch, kernel::Kernel, state::Optimized, grid, block)
    chooser = state.chooser
    chooser === nothing && return GPUIdx.NO_VARIANT
    outcome = with_arguments(launch, kernel, chooser) do args
        GPUIdx.with_variant(chooser, grid, block, args) do chosen
            why = start(launch, kernel, state.variants[chosen.variant], chosen)
            why === nothing || return why === TOO_LARGE ? VARIANT_TOO_LARGE : why
            GPUIdx.count!(kernel.record, chooser.outcomes[chosen.variant])
            missing
        end
    end
    outcome === missing ? nothing : something(outcome, GPUIdx.NO_FIT)
end
