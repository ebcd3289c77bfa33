# Both forms of libgpuidx_rt hold lib/Plan, so that each stands alone.
add_library(GPUIdxRuntimeObjects OBJECT Runtime.cpp)
gpuidx_configure_target(GPUIdxRuntimeObjects)
# As for lib/Plan/Evaluator.cpp.
target_compile_options(GPUIdxRuntimeObjects PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
set_target_properties(GPUIdxRuntimeObjects PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

set(objects $<TARGET_OBJECTS:GPUIdxRuntimeObjects> $<TARGET_OBJECTS:GPUIdxPlan>)
add_library(gpuidx_rt SHARED ${objects})
gpuidx_configure_target(gpuidx_rt)
set_target_properties(gpuidx_rt PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)
if(GPUIDX_LIBRARIES_ONLY)
  return()
endif()

add_library(gpuidx_rt_static STATIC ${objects})
gpuidx_configure_target(gpuidx_rt_static)
set_target_properties(gpuidx_rt_static PROPERTIES OUTPUT_NAME gpuidx_rt LINKER_LANGUAGE CXX)

# Static only: each executable or shared library gets a copy, which calls the GPU
# runtime that it was linked with. The linker takes just the vendor's file in use.
# It holds the objects above too, since it uses parts that the shared libgpuidx_rt hides.
gpuidx_add_library(gpuidx_launch
  SOURCES
    CUDA.cpp
    Devices.cpp
    FatBinary.cpp
    Graphs.cpp
    HIP.cpp
    Registry.cpp
    Router.cpp
    Tuning/Print.cpp
    Tuning/Shapes.cpp
    Tuning/Stopwatch.cpp
    Tuning/Table.cpp
    Tuning/Trial.cpp
    Tuning/Tuner.cpp
    ${objects}
  LINK gpuidx_rt_static)
set_target_properties(gpuidx_launch PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# It calls the OpenCL loader that the program has, and so names none. A driver's
# thread may call it back at any time, so it is never unloaded.
add_library(gpuidx_opencl SHARED
  OpenCL/API.cpp
  OpenCL/Arguments.cpp
  OpenCL/Device.cpp
  OpenCL/Kernel.cpp
  OpenCL/Profiler.cpp)
gpuidx_configure_target(gpuidx_opencl)
target_link_libraries(gpuidx_opencl PRIVATE gpuidx_launch)
target_link_options(gpuidx_opencl PRIVATE LINKER:--exclude-libs,ALL,-z,nodelete)
set_target_properties(gpuidx_opencl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
