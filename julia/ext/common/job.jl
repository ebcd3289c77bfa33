# GPUCompiler's jobs. An extension includes this file with `GPUCompiler` in scope.

"Pairs each result in a package's `cache`, if it `is_wanted`, with the job that made it."
function cached_jobs(is_wanted, cache)
    # GPUCompiler files a result under (code instance, config), and under (id, world, config).
    entries = @lock GPUCompiler.cache_lock filter(is_wanted ∘ last, cache)
    worlds = IdDict(result => key[2] for (key, result) in entries if length(key) == 3)
    [result => GPUCompiler.CompilerJob(key[1].def, key[2], worlds[result])
     for (key, result) in entries if length(key) == 2 && haskey(worlds, result)]
end

"""
The same for GPUCompiler 2, whose cache cannot be listed: the `Results` that each of `configs` has for the
package's `kernel`, whose type's parameters are those of its function and its arguments.
"""
function cached_jobs(::Type{Results}, kernel, configs) where {Results}
    F, Types = typeof(kernel).parameters
    Core._hasmethod(Tuple{F,Types.parameters...}) || return []
    jobs = [GPUCompiler.CompilerJob(GPUCompiler.methodinstance(F, Types), config) for config in unique(configs)]
    filter(!isnothing ∘ first, [GPUCompiler.cached_results(Results, job) => job for job in jobs])
end

"`GPUCompiler.code_native` of what runs, where an attempt goes through `mcgen`."
function print_native(io::IO, job; options...)
    print_code(; more...) =
        invoke(GPUCompiler.code_native, Tuple{IO,GPUCompiler.CompilerJob}, io, job; options..., more...)
    (GPUIdx.isenabled() && job.config.kernel) || return print_code()
    # Without its callees, the kernel would be optimized otherwise.
    why = GPUIdx.attempt(_ -> (print_code(; dump_module=true); nothing), nothing)
    why === nothing && return
    println(io, "// GPUIdx runs ", GPUIdx.stock(why))
    print_code()
end
