# What each extension does to a module of LLVM.jl. It includes this file with `LLVM` in scope.

const HELD = "gpuidx-julia-held"

"Keeps the library's functions of these `names` from being inlined, so that gpuidx sees their calls."
function hold_pow!(attempt::GPUIdx.Attempt, mod::LLVM.Module, names)
    attempt.may_hold_pow || return
    for name in names
        haskey(LLVM.functions(mod), name) || continue
        attributes = LLVM.function_attributes(LLVM.functions(mod)[name])
        delete!(attributes, LLVM.EnumAttribute("alwaysinline"))
        push!(attributes, LLVM.EnumAttribute("noinline"))
        push!(attributes, LLVM.StringAttribute(HELD))
    end
end

"The bitcode to give to `GPUIdx.optimize!`, in which whatever `pow` is left will be inlined."
function released_bitcode(attempt::GPUIdx.Attempt, mod::LLVM.Module)
    for f in LLVM.functions(mod)
        attributes = LLVM.function_attributes(f)
        any(a -> a isa LLVM.StringAttribute && LLVM.kind(a) == HELD, collect(attributes)) || continue
        delete!(attributes, LLVM.StringAttribute(HELD))
        delete!(attributes, LLVM.EnumAttribute("noinline"))
        push!(attributes, LLVM.EnumAttribute("alwaysinline"))
        attempt.holds_pow = true
    end
    convert(Vector{UInt8}, mod)
end

"Declines a module with a variable, since stock's copy and ours would each have their own."
function require_no_variables(mod::LLVM.Module)
    for variable in LLVM.globals(mod)
        name = LLVM.name(variable)
        is_shared_memory = LLVM.addrspace(LLVM.value_type(variable)) == 3
        is_constant = LLVM.isconstant(variable) && !LLVM.isextinit(variable)
        is_shared_memory || is_constant || startswith(name, "llvm.") ||
            throw(GPUIdx.Declined("it has the device variable $name"))
    end
end
