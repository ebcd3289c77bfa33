# Measures what GPUIdx costs the host: for each launch, and for each new kernel. With a GPU, the launches
# wait for the card, so use a stand-in, as the tests in test/Frontends do.
#
# usage: julia bench/julia/overhead.jl [CUDA|AMDGPU|Metal]

using Printf

const PACKAGE = Symbol(get(ARGS, 1, "CUDA"))
@eval using $PACKAGE
const ArrayType = getproperty(Main, (CUDA=:CuArray, AMDGPU=:ROCArray, Metal=:MtlArray)[PACKAGE])
# Metal's stand-in would run each launch.
@isdefined(STAND_IN) && unsafe_store!(setting(:standInExecutes), 0)

array(sizes...) = ArrayType{Float32}(undef, sizes)

const OPERANDS = ["1-D broadcast" => (array(32_000_000), array(32_000_000)),
                  "2-D broadcast" => (array(4000, 8000), array(1, 8000)),
                  "4-D broadcast" => (array(56, 56, 64, 128), array(1, 1, 64, 1))]

const BATCH = 100
batch(a, b) = foreach(_ -> broadcast!(+, a, a, b), 1:BATCH)
nanoseconds(a, b) = 1e9 * @elapsed(batch(a, b)) / BATCH
bytes(a, b) = @allocated(batch(a, b)) / BATCH

"The least seconds for the first call of a new function."
per_kernel(a, b) = minimum(1:5) do _
    f = @eval (x, y) -> x + y
    @elapsed @invokelatest broadcast!(f, a, a, b)
end

const STOCK_SECONDS = [per_kernel(a, b) for (_, (a, b)) in OPERANDS]
# This world lacks the extension's methods, so batches with and without them can take turns.
const WITHOUT = Base.get_world_counter()
using GPUIdx

function least(measure, a, b; rounds)
    both = [(Base.invoke_in_world(WITHOUT, measure, a, b), measure(a, b)) for _ in 1:rounds]
    minimum(first, both), minimum(last, both)
end

println("Without GPUIdx and with it  ns a launch  bytes a launch  s a new kernel")
for ((name, (a, b)), seconds) in zip(OPERANDS, STOCK_SECONDS)
    batch(a, b)
    @printf("%-26s %5.0f %6.0f %7.0f %7.0f %7.2f %7.2f\n", name, least(nanoseconds, a, b; rounds=5000)...,
            least(bytes, a, b; rounds=5)..., seconds, per_kernel(a, b))
end

ran = [outcome for record in GPUIdx.report().kernels for outcome in keys(record.launches)]
all(startswith("variant"), ran) || error("not every launch took a variant:\n$(GPUIdx.report())")
