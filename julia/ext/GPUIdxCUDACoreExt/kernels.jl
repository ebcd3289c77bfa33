# What is loaded beside each of stock's kernels, in a module of its own.

# An entry keeps its module loaded, so its handle is not given out again.
const KERNELS = Base.Lockable(Dict{CUDACore.CUfunction,Kernel}())

function find_kernel(fun::CuFunction)
    kernel = @lock KERNELS get(KERNELS[], fun.handle, nothing)
    # Unless its context was destroyed.
    kernel !== nothing && kernel.stock.fun.mod === fun.mod ? kernel : nothing
end

function add_kernel(job::Job, fun::CuFunction)
    kernel = Kernel("CUDA.jl", Version(fun), job)
    @lock KERNELS KERNELS[][fun.handle] = kernel
end

"Called with each function that CUDA.jl has just loaded."
function add_and_optimize(job::Job, fun::CuFunction)
    Base.generating_output() && return fun
    kernel = add_kernel(job, fun)
    # Not at the first launch: loading a module waits for the kernels that are running.
    GPUIdx.isenabled() && @atomic kernel.state = optimize(kernel)
    fun
end

function describe(device)
    function figure(attribute)
        value = Ref{Cint}(0)
        CUDACore.unchecked_cuDeviceGetAttribute(value, attribute, device)
        Int(max(value[], 0))
    end
    # As describeCUDA in gpuidx/Runtime/Device.h.
    bandwidth = figure(CUDACore.DEVICE_ATTRIBUTE_INTEGRATED) != 0 ? 0 :
                figure(CUDACore.DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                figure(CUDACore.DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) ÷ 4_000_000
    GPUIdx.Device(
        multiprocessors=figure(CUDACore.DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        threads=figure(CUDACore.DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
        blocks=figure(CUDACore.DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
        registers=figure(CUDACore.DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
        megahertz=figure(CUDACore.DEVICE_ATTRIBUTE_CLOCK_RATE) ÷ 1000, gigabytes_per_second=bandwidth)
end

optimize(kernel::Kernel) = attempted(kernel) do attempt
    compiled = CUDACore.compile(kernel.job)
    mod = CUDACore.CuModule(compiled.image)
    Optimized(name -> Version(CuFunction(mod, name)), attempt, compiled.entry, describe(CUDACore.device()))
end

const KEPT_ATTRIBUTES = (CUDACore.FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                         CUDACore.FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                         CUDACore.FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH)

"For a kernel that was compiled before GPUIdx was on. The program may have set attributes since."
function optimize_late(kernel::Kernel)
    @lock CUDACore.cufunction_lock begin
        state = @atomic kernel.state
        state === nothing || return state
        state = optimize(kernel)
        for attribute in KEPT_ATTRIBUTES
            state isa Optimized || break
            wanted, have = map((kernel.stock, state.in_place)) do version
                value = Ref{Cint}(0)
                CUDACore.unchecked_cuFuncGetAttribute(value, attribute, version.fun)
                value[]
            end
            wanted == have || (state = with_attribute(state, attribute, wanted))
        end
        @atomic kernel.state = state
    end
end


## Attributes reach every version

function configured(set, state::Optimized)
    all(version -> set(version.fun) == CUDACore.SUCCESS, [state.in_place; state.variants]) ? state :
    GPUIdx.stock("a variant could not take one of its attributes")
end

with_attribute(state::Optimized, attribute, value) =
    attribute in KEPT_ATTRIBUTES[1:2] ?
    configured(fun -> CUDACore.unchecked_cuFuncSetAttribute(fun, attribute, value), state) :
    GPUIdx.stock("it has the attribute $attribute")

function reconfigure(change, fun::CuFunction)
    kernel = find_kernel(fun)
    kernel === nothing || @lock CUDACore.cufunction_lock begin
        state = @atomic kernel.state
        state isa Optimized && @atomic kernel.state = change(state)
    end
    nothing
end

function CUDACore.cuFuncSetAttribute(fun::CuFunction, attribute, value)
    invoke(CUDACore.cuFuncSetAttribute, NTuple{3,Any}, fun, attribute, value)
    reconfigure(state -> with_attribute(state, attribute, value), fun)
end

function CUDACore.cuFuncSetCacheConfig(fun::CuFunction, config)
    invoke(CUDACore.cuFuncSetCacheConfig, NTuple{2,Any}, fun, config)
    reconfigure(state -> configured(f -> CUDACore.unchecked_cuFuncSetCacheConfig(f, config), state), fun)
end
