# Stand-ins for the vendors' driver libraries, where their headers are at hand.
# Each is alone in its folder, for LD_LIBRARY_PATH.

function(add_stand_in folder file source headers)
  set(name GPUIdxStandIn-${folder})
  add_library(${name} MODULE Inputs/StandIn.cpp ${source})
  gpuidx_configure_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/kernels)
  target_include_directories(${name} SYSTEM PRIVATE ${headers})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins/${folder})
endfunction()

find_path(GPUIDX_CUDA_INCLUDE cuda.h HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include)
if(GPUIDX_CUDA_INCLUDE)
  add_stand_in(cuda libcuda.so.1 Inputs/CUDA.cpp ${GPUIDX_CUDA_INCLUDE})
endif()

# The harness reads hipDeviceProp_t as ROCm 5 lays it out; later releases keep
# that layout for old callers, but their headers no longer name it.
find_path(GPUIDX_HIP_INCLUDE hip/hip_runtime_api.h)
if(GPUIDX_HIP_INCLUDE AND NOT EXISTS ${GPUIDX_HIP_INCLUDE}/hip/hip_deprecated.h)
  add_stand_in(hip libamdhip64.so Inputs/HIP.cpp ${GPUIDX_HIP_INCLUDE})
  target_compile_definitions(GPUIdxStandIn-hip PRIVATE __HIP_PLATFORM_AMD__)
endif()
