# A module is its text, with a list of the functions and variables that the extension may ask about.
module LLVM

struct EnumAttribute
    kind::String
end
struct StringAttribute
    kind::String
end
kind(attribute) = attribute.kind

struct Function
    name::String
    is_declaration::Bool
    attributes::Set{Any}
end
struct Variable
    name::String
    space::Int
    is_constant::Bool
end

mutable struct Module
    text::String
    functions::Dict{String,Function}
end

Module(text) = Module(text, Dict(m[1] => Function(m[1], true, Set())
                                 for m in eachmatch(r"^declare .*@([\w.]+)"m, text)))

struct Functions
    by_name::Dict{String,Function}
end
functions(mod::Module) = Functions(mod.functions)
Base.haskey(all::Functions, name) = haskey(all.by_name, name)
Base.getindex(all::Functions, name) = all.by_name[name]
Base.iterate(all::Functions, state...) = iterate(values(all.by_name), state...)

globals(mod::Module) = [Variable(m[1], parse(Int, m[2]), m[3] == "constant")
                        for m in eachmatch(r"^@(\w+) = .*addrspace\((\d)\) (global|constant)"m, mod.text)]

name(value) = value.name
function_attributes(f::Function) = f.attributes
isdeclaration(f::Function) = f.is_declaration
value_type(variable::Variable) = variable
addrspace(variable::Variable) = variable.space
isconstant(variable::Variable) = variable.is_constant
isextinit(::Variable) = false

"The library's pow is a base 2 logarithm here, which no expansion has."
function Base.convert(::Type{Vector{UInt8}}, mod::Module)
    Vector{UInt8}(replace(mod.text, r"^declare float @(\w*powf)\(.*"m => function (line)
        name = match(r"@(\w+)", line)[1]
        attributes = [a.kind for a in mod.functions["__nv_powf"].attributes if a isa EnumAttribute]
        """
        define internal float @$name(float %x, float %y) $(join(attributes, ' ')) {
          %log = call float @llvm.nvvm.lg2.approx.f(float %x)
          %result = fmul float %log, %y
          ret float %result
        }"""
    end))
end

end
