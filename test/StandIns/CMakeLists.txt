# Stand-ins for the vendors' libraries.

# The runtimes, which the programs of test/Host link.
add_library(gpuidx_stand_in SHARED Execute.cpp Graphs.cpp Image.cpp Runtime.cpp RuntimeGraphs.cpp)
gpuidx_configure_target(gpuidx_stand_in)
target_link_libraries(gpuidx_stand_in PRIVATE GPUIdxCPUDevice GPUIdxDriver)
target_link_options(gpuidx_stand_in PRIVATE -Wl,--exclude-libs,ALL)

# Apple's frameworks, for Metal.jl.
add_library(gpuidx_stand_in_metal SHARED Execute.cpp MetalFramework.cpp)
gpuidx_configure_target(gpuidx_stand_in_metal)
target_link_libraries(gpuidx_stand_in_metal PRIVATE GPUIdxCPUDevice GPUIdxDriver)
target_link_options(gpuidx_stand_in_metal PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(gpuidx_stand_in_metal PROPERTIES OUTPUT_NAME Metal
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins/metal)

# The drivers, where their headers are at hand. Each is alone in its folder, for LD_LIBRARY_PATH.
function(add_driver folder library source headers)
  set(name GPUIdxStandIn-${folder})
  add_library(${name} SHARED GPU.cpp Image.cpp Timeline.cpp ${source})
  gpuidx_configure_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/kernels)
  target_include_directories(${name} SYSTEM PRIVATE ${headers})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${library}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins/${folder})
endfunction()

find_path(GPUIDX_CUDA_INCLUDE cuda.h HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include)
if(GPUIDX_CUDA_INCLUDE)
  add_driver(cuda cuda CUDADriver.cpp ${GPUIDX_CUDA_INCLUDE})
  target_sources(GPUIdxStandIn-cuda PRIVATE CUDAKernels.cpp Graphs.cpp)
  set_target_properties(GPUIdxStandIn-cuda PROPERTIES SOVERSION 1)
  target_link_libraries(GPUIdxStandIn-cuda PRIVATE ${CMAKE_DL_LIBS})

  add_library(GPUIdxStandIn-cudart SHARED CUDARuntime.cpp)
  gpuidx_configure_target(GPUIdxStandIn-cudart)
  target_include_directories(GPUIdxStandIn-cudart SYSTEM PRIVATE ${GPUIDX_CUDA_INCLUDE})
  target_link_libraries(GPUIdxStandIn-cudart PRIVATE GPUIdxStandIn-cuda)
  set_target_properties(GPUIdxStandIn-cudart PROPERTIES OUTPUT_NAME cudart SOVERSION 13
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins/cudart)

  add_library(gpuidx_keep_assembled MODULE KeepAssembled.cpp)
  gpuidx_configure_target(gpuidx_keep_assembled)
  target_link_options(gpuidx_keep_assembled PRIVATE -Wl,--as-needed)

  # Apart from the driver, since front ends have an LLVM of their own.
  add_library(gpuidx_stand_in_ptx MODULE Execute.cpp ExecutePTX.cpp)
  gpuidx_configure_target(gpuidx_stand_in_ptx)
  target_link_libraries(gpuidx_stand_in_ptx PRIVATE GPUIdxCPUDevice GPUIdxDriver)
  target_link_options(gpuidx_stand_in_ptx PRIVATE -Wl,--exclude-libs,ALL)
endif()

# The harness reads hipDeviceProp_t as ROCm 5 lays it out; later releases keep
# that layout for old callers, but their headers no longer name it.
find_path(GPUIDX_HIP_INCLUDE hip/hip_runtime_api.h)
if(GPUIDX_HIP_INCLUDE AND NOT EXISTS ${GPUIDX_HIP_INCLUDE}/hip/hip_deprecated.h)
  add_driver(hip amdhip64 HIPDriver.cpp ${GPUIDX_HIP_INCLUDE})
  target_compile_definitions(GPUIdxStandIn-hip PRIVATE __HIP_PLATFORM_AMD__)
endif()
