# Loads the real Metal.jl on the stand-in of test/StandIns/MetalFramework.cpp.

const STAND_IN = Libc.Libdl.dlopen("libMetal", Libc.Libdl.RTLD_GLOBAL)
setting(name) = Ptr{Cint}(Libc.Libdl.dlsym(STAND_IN, name))

function with_setting(f, name, value)
    before = unsafe_load(setting(name))
    unsafe_store!(setting(name), value)
    try f() finally unsafe_store!(setting(name), before) end
end

using Metal

# Off a Mac, Metal.jl's __init__ logs an error and stops before it freezes the world.
Metal.device!(reinterpret(MTL.MTLDevice, ccall(:objc_getClass, Metal.id{MTL.MTLDevice}, (Cstring,), "")))
Metal.initialization_world[] = Base.get_world_counter()
