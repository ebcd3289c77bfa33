gpuidx_add_library(GPUIdxPlan
  SOURCES
    Evaluator.cpp
    Explain.cpp
    Format.cpp
    Lower.cpp
    Printer.cpp
    Schedule.cpp
    Validate.cpp)
# A vector load of values that were just stored one by one has to wait for them.
set_source_files_properties(Evaluator.cpp Runtime.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")

# Both forms of libgpuidx_rt hold the code above, so that each stands alone.
add_library(GPUIdxRuntimeObjects OBJECT Runtime.cpp)
gpuidx_configure_target(GPUIdxRuntimeObjects)
set_target_properties(GPUIdxPlan GPUIdxRuntimeObjects PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

set(objects $<TARGET_OBJECTS:GPUIdxRuntimeObjects> $<TARGET_OBJECTS:GPUIdxPlan>)
add_library(gpuidx_rt SHARED ${objects})
add_library(gpuidx_rt_static STATIC ${objects})
foreach(library gpuidx_rt gpuidx_rt_static)
  gpuidx_configure_target(${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gpuidx_rt LINKER_LANGUAGE CXX)
endforeach()
set_target_properties(gpuidx_rt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
