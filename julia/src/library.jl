# Finding gpuidx's shared libraries, or else building them.

"The checkout that holds this package, if `Pkg.develop` installed it."
const CHECKOUT = dirname(dirname(@__DIR__))
const SOURCES = ("CMakeLists.txt", "cmake", "include", "lib")

const FILES = map(("compile", "rt")) do name
    Sys.isapple() ? "libgpuidx_$name.0.dylib" : "libgpuidx_$name.so.0"
end

has_libraries(folder) = all(file -> isfile(joinpath(folder, file)), FILES)
is_checkout(folder) = isfile(joinpath(folder, "include", "gpuidx", "runtime.h"))

"The folder that has both libraries, or \"\" for the loader's own search."
function locate()
    named = get(ENV, "GPUIDX_LIBRARY_DIR", "")
    isempty(named) || return abspath(named)

    places = String[]
    driver = Sys.which("gpuidx-opt")
    if driver !== nothing
        prefix = dirname(dirname(realpath(driver)))
        append!(places, joinpath.(prefix, ("lib", "lib64", "lib/$(Sys.ARCH)-linux-gnu")))
    end
    is_checkout(CHECKOUT) && push!(places, joinpath(CHECKOUT, "build", "lib"))
    found = findfirst(has_libraries, places)
    found === nothing || return places[found]

    all(file -> dlopen(file; throw_error=false) !== nothing, FILES) && return ""
    is_checkout(CHECKOUT) || throw(GPUIdxError(
        "gpuidx's libraries are not installed, and Pkg.add does not bring their source. Use " *
        "Pkg.develop(url=URL, subdir=\"julia\"), or install gpuidx and put gpuidx-opt on the PATH"))
    build(CHECKOUT)
end

last_change(path) = maximum(last_change, isdir(path) ? readdir(path; join=true) : (); init=mtime(path))

"Builds the libraries in the depot, unless that was done since `source` changed. Gives their folder."
function build(source)
    folder = mkpath(joinpath(first(DEPOT_PATH), "gpuidx", string(hash(realpath(source)); base=16)))
    stamp, log = joinpath(folder, "built"), joinpath(folder, "build.log")
    changed = string(maximum(last_change, joinpath.(source, SOURCES)))
    is_built() = isfile(stamp) && read(stamp, String) == changed && has_libraries("$folder/lib")

    # Other processes may start at the same time, as under MPI.
    is_built() || mkpidlock(joinpath(folder, "lock"); stale_age=60) do
        is_built() && return
        needs = "building gpuidx's libraries needs CMake, a C++17 compiler, zlib, zstd and LLVM 22 " *
                "(on Debian, run $(joinpath(source, "utils", "setup.sh")) build; on macOS, " *
                "brew install cmake llvm@22 zstd)"
        Sys.which("cmake") === nothing && throw(GPUIdxError("cmake is not on the PATH: $needs"))
        @info "GPUIdx is building its libraries, which takes some minutes. The log is $log"
        open(log, "w") do io
            for step in (`cmake -S $source -B $folder -DGPUIDX_LIBRARIES_ONLY=ON -DCMAKE_BUILD_TYPE=Release`,
                         `cmake --build $folder --parallel $(min(Sys.CPU_THREADS, 16))`)
                success(pipeline(step; stdout=io, stderr=io)) ||
                    throw(GPUIdxError("cmake failed, as $log shows: $needs"))
            end
        end
        write(stamp, changed)
    end
    joinpath(folder, "lib")
end

# A failure is kept as a value, so that it is given again without another build.
const LIBRARIES = OncePerProcess{Union{NTuple{2,Ptr{Cvoid}},GPUIdxError}}() do
    try
        folder = locate()
        map(file -> dlopen(joinpath(folder, file)), FILES)
    catch e
        e isa GPUIdxError ? e : GPUIdxError("cannot load gpuidx's libraries: $(sprint(showerror, e))")
    end
end

function libraries()
    loaded = LIBRARIES()
    loaded isa GPUIdxError ? throw(loaded) : loaded
end

compiler(name::Symbol) = dlsym(libraries()[1], name)
runtime(name::Symbol) = dlsym(libraries()[2], name)
