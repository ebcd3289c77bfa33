# One unchanged program, built without gpuidx and with it:
#
#   cmake -S examples/transpose -B out -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build out && out/transpose-stock && out/transpose-gpuidx
cmake_minimum_required(VERSION 3.20)
project(transpose LANGUAGES CXX)

set(GPU_ARCH sm_90 CACHE STRING "The GPU to compile for")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(CUDAToolkit REQUIRED)
find_package(gpuidx REQUIRED)

# clang compiles CUDA as a kind of C++. This way suits every version of CMake
# and of the toolkit; gpuidx_enable works with CMake's CUDA and HIP languages too.
set_source_files_properties(transpose.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
  "-xcuda;--offload-arch=${GPU_ARCH};--cuda-path=${CUDAToolkit_BIN_DIR}/..;-Wno-unknown-cuda-version")
foreach(program transpose-stock transpose-gpuidx)
  add_executable(${program} transpose.cu)
  target_link_libraries(${program} PRIVATE CUDA::cudart_static)
endforeach()

gpuidx_enable(transpose-gpuidx PLANS)
