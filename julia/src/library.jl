# Finding gpuidx's shared libraries.

"The named folder, else the installation on the PATH, else the loader's own search."
function locate(file)
    folder = get(ENV, "GPUIDX_LIBRARY_DIR", "")
    isempty(folder) || return abspath(folder, file)
    driver = Sys.which("gpuidx-opt")
    driver === nothing && return file
    prefix = dirname(dirname(realpath(driver)))
    places = [joinpath(prefix, lib, file) for lib in ("lib", "lib64", "lib/$(Sys.ARCH)-linux-gnu")]
    get(filter(isfile, places), 1, file)
end

function load(file)
    try
        dlopen(locate(file))
    catch e
        throw(GPUIdxError("cannot load $file: put gpuidx-opt on the PATH, or name the library's " *
                          "folder with GPUIDX_LIBRARY_DIR ($(sprint(showerror, e)))"))
    end
end

const COMPILER = OncePerProcess(() -> load("libgpuidx_compile.so.0"))
const RUNTIME = OncePerProcess(() -> load("libgpuidx_rt.so.0"))

compiler(name::Symbol) = dlsym(COMPILER(), name)
runtime(name::Symbol) = dlsym(RUNTIME(), name)
