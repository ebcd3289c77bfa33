# Writes a list of cases for `bench/run --cases`: the IR that GPUIdx gets from the real CUDA.jl, and
# the launch that CUDA.jl makes. It needs an environment with CUDA, KernelAbstractions and GPUIdx, and
# a GPU or the stand-in driver.
#
# usage: julia bench/julia/record.jl FOLDER [PATTERN]

using CUDA, GPUIdx
using CUDA.CUDACore: CUDACore, LLVM

include("operations.jl")

function triad!(a, b, c, s, p)
    x = (blockIdx().x - 1) * blockDim().x + threadIdx().x
    y = (blockIdx().y - 1) * blockDim().y + threadIdx().y
    if x <= size(a, 1) && y <= size(a, 2)
        @inbounds a[x, y] = b[x, y] + s * c[x, y]^p
    end
    nothing
end
triad_literal!(a, b, c, s) = @inline triad!(a, b, c, s, 3.5f0)

array(T, sizes...) = CuArray{T}(undef, sizes)
triad(kernel, p...) =
    @cuda threads=(32, 8) blocks=(125, 1000) kernel(ntuple(_ -> array(Float32, 4000, 8000), 3)..., 2.0f0, p...)


## A value in the syntax of docs/launch-files.md

kind(T) = (T <: AbstractFloat ? "f" : T <: Unsigned ? "u" : "i") * string(8sizeof(T))
fields(x) = [spelled(getfield(x, n)) for n in 1:nfields(x) if sizeof(getfield(x, n)) > 0]

spelled(x) = "{$(join(fields(x), ','))}"
spelled(x::Union{Base.BitInteger,Base.IEEEFloat}) = "$(kind(typeof(x))):$x"
spelled(x::Bool) = "i8:$(Int(x))"
spelled(::CUDACore.KernelState) = "{buf:i32:1,i32:0}"
spelled(x::CuDeviceArray{T}) where {T} =
    "{buf:$(kind(T)):$(x.maxsize ÷ sizeof(T)),$(spelled(x.maxsize)),$(spelled(x.dims)),$(spelled(x.len))}"


## Recording

const MODULES = IdDict{GPUIdx.Record,Vector{UInt8}}()
const LAUNCHES = []

# This takes the place of every launch, so nothing runs.
CUDACore.launch(fun::CuFunction, state::CUDACore.KernelState, args...; blocks=1, threads=1, _...) =
    push!(LAUNCHES, (; fun, blocks, threads, args=(state, args...)))

function case(folder, name, launch)
    record = Base.get_extension(GPUIdx, :GPUIdxCUDACoreExt).find_kernel(launch.fun).record
    haskey(MODULES, record) || error("GPUIdx did not compile $name\n$(GPUIdx.report())")
    text = LLVM.Context(_ -> parse(LLVM.Module, MODULES[record]) |> string)
    write(joinpath(folder, "$name.ll"), text)
    """
    [$name]
    group = "real"
    source = "$name.ll"
    kernel = "$(match(r"^define ptx_kernel .*?@\"?(\w+)"m, text)[1])"
    target = "nvptx"
    grid = $(Int[launch.blocks...])
    block = $(Int[launch.threads...])
    args = $(collect(map(spelled, launch.args)))
    ulp = $(occursin("@__nv_pow", text) ? 8 : 0)
    """
end

function record(folder, pattern="")
    mkpath(folder)
    GPUIdx.OBSERVER[] = (record, ir) -> MODULES[record] = ir
    all = [operations(array); "triadc" => () -> triad(triad_literal!); "triad" => () -> triad(triad!, 3.5f0)]
    cases = map(filter(contains(Regex(pattern)) ∘ first, all)) do (name, operation)
        empty!(LAUNCHES)
        operation()
        println("recorded r_$name")
        GC.gc()
        case(folder, "r_$name", first(LAUNCHES))
    end
    write(joinpath(folder, "cases.toml"), join(cases, '\n'))
end

1 <= length(ARGS) <= 2 ? record(ARGS...) : error("usage: record.jl FOLDER [PATTERN]")
