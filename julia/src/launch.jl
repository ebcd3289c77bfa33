# Choosing and counting at a launch, without allocating.

# Outcomes for `count!`. Make them ahead of the launch.
stock(why::String) = "stock: $why"
in_place(why::String) = "in place: $why"

const STOCK_DISABLED = stock(DISABLED)
const NO_FIT = in_place("no variant fits the launch")
const NO_VARIANT = in_place("the kernel has no variant")

"One kernel's plan, and the outcome to count for each of its variants."
struct Chooser
    record::Record
    kernel::Kernel
    outcomes::Vector{String}
    choose::Ptr{Cvoid}
end

short_names(text, kernel::Kernel) = replace(
    text, kernel.name * "__gpuidx_" => "", kernel.name * " runs" => "it runs", r"_[0-9a-f]{16}\b" => "")

"The plan that `attempt` made for the kernel `entry`, or `nothing` if the kernel has no variant."
function Chooser(attempt::Attempt, entry::String, device::Device=Device())
    isempty(attempt.plan) && return nothing
    kernel = get(Plan(attempt.plan, device), entry, nothing)
    (kernel === nothing || isempty(kernel.variants)) && return nothing
    outcomes = ["variant " * short_names(name, kernel) for name in kernel.variants]
    Chooser(attempt.record, kernel, outcomes, CHOOSE())
end

"""
A variant's launch. `variant` indexes `kernel.variants` and `outcomes`. `args` is the array to launch
with, which ends in `extra` unless `extra_size` is 0.
"""
struct Chosen
    variant::Int
    grid::Triple
    block::Triple
    args::Ptr{Handle}
    extra::Ptr{Cvoid}
    extra_size::Int
end

"""
    with_variant(f, chooser, grid::Triple, block::Triple, args)

Gives `f(::Chosen)`, whose pointers last as long as that call, or `nothing` if no variant fits.
`args` is a `Vector` or a `Ptr`, of a pointer to each argument's value.
"""
@inline function with_variant(f::F, chooser::Chooser, grid::Triple, block::Triple, args) where {F}
    choice = Choice()
    GC.@preserve choice chooser args begin
        start = pointer_from_objref(choice)
        ccall(chooser.choose, Cvoid, (Handle, Ref{Triple}, Ref{Triple}, Ptr{Handle}, Handle),
              chooser.kernel.handle, grid, block, args, start)
        if choice.variant < 0
            isempty(chooser.record.misfit) && note_misfit!(chooser, grid, block, args)
            return nothing
        end
        extra = start + fieldoffset(Choice, Base.fieldindex(Choice, :extra))
        f(Chosen(choice.variant + 1, choice.grid, choice.block, choice.args, extra, choice.extra_size))
    end
end

@noinline function note_misfit!(chooser::Chooser, grid, block, args)
    chooser.record.misfit = short_names(explanation(chooser.kernel, grid, block, args), chooser.kernel)
end

"Calls `f` with a `Ptr` to a pointer to each of the isbits `values`, but for the singletons."
@inline function with_pointers(f::F, values::T) where {F,T<:Tuple}
    storage = Ref(values)
    GC.@preserve storage begin
        pointers = Ref(field_pointers(T, pointer_from_objref(storage)))
        GC.@preserve pointers f(Ptr{Handle}(pointer_from_objref(pointers)))
    end
end

@generated function field_pointers(::Type{T}, start::Handle) where {T}
    passed = [n for n in 1:fieldcount(T) if sizeof(fieldtype(T, n)) > 0]
    :(($((:(start + $(fieldoffset(T, n))) for n in passed)...),))
end
