# What is loaded beside each of stock's kernels, in a module of its own.

# An entry keeps stock's module loaded, so its handle is not given out again.
const KERNELS = Base.Lockable(Dict{HIP.hipFunction_t,Kernel}())

find_kernel(fun::HIP.HIPFunction) = @lock KERNELS get(KERNELS[], fun.handle, nothing)

function max_threads(handle::HIP.hipFunction_t)
    value = Ref{Cint}()
    HIP.hipFuncGetAttribute(value, HIP.HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle)
    Int(value[])
end

function add_kernel(job::Job, fun::HIP.HIPFunction)
    kernel = Kernel("AMDGPU.jl", Stock(fun, AMDGPU.device(), max_threads(fun.handle)), job)
    @lock KERNELS KERNELS[][fun.handle] = kernel
end

"Called with each function that AMDGPU.jl has just loaded."
function add_and_optimize(job::Job, fun::HIP.HIPFunction)
    Base.generating_output() && return fun
    kernel = add_kernel(job, fun)
    # Not at the first launch: AMDGPU.jl loads a module only while no kernel runs, as now.
    GPUIdx.isenabled() && optimize!(kernel)
    fun
end

"As describeHIP in gpuidx/Runtime/Device.h."
function describe(device::HIP.HIPDevice)
    card = HIP.properties(device)
    units = card.warpSize == 32 && card.maxThreadsPerMultiProcessor > 1280 ? 2 : 1
    GPUIdx.Device(multiprocessors=max(card.multiProcessorCount * units, 0),
                  threads=max(card.maxThreadsPerMultiProcessor ÷ units, 0), megahertz=max(card.clockRate ÷ 1000, 0))
end

late_state(_, kernel::Kernel) = optimize!(kernel)

@noinline optimize!(kernel::Kernel) = @lock Compiler.hipfunction_lock begin
    state = @atomic kernel.state
    state === nothing || return state
    @atomic kernel.state = attempted(kernel) do attempt
        isempty(kernel.stock.fun.global_hostcalls) || throw(GPUIdx.Declined("it makes hostcalls, to print or allocate"))
        AMDGPU.device!(() -> load(attempt, kernel.job, kernel.stock.device), kernel.stock.device)
    end
end

function load(attempt::GPUIdx.Attempt, job::Job, device::HIP.HIPDevice)
    object, entry = GPUCompiler.JuliaContext() do _
        object, meta = GPUCompiler.compile_unhooked(:obj, job)
        object, LLVM.name(meta.entry)
    end
    # Not a HIPModule, whose constructor would throw an earlier kernel's exception into the attempt.
    # Like stock's, the module stays loaded.
    mod = Ref{HIP.hipModule_t}()
    HIP.hipModuleLoadData(mod, Compiler.create_executable(codeunits(object)))
    Optimized(attempt, entry, describe(device)) do name
        handle = Ref{HIP.hipFunction_t}()
        HIP.hipModuleGetFunction(handle, mod[], name)
        Version(handle[], max_threads(handle[]))
    end
end
