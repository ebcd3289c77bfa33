# A user's project.
cmake_minimum_required(VERSION 3.20)
project(consumer C CXX)
find_package(gpuidx 0.1 REQUIRED)

set_source_files_properties(kernel.cu PROPERTIES LANGUAGE CXX)
foreach(target optimized switched_off)
  add_library(${target} OBJECT kernel.cu)
  target_compile_options(${target} PRIVATE
    -xcuda --cuda-device-only --offload-arch=sm_80 -nocudainc -nocudalib --cuda-feature=+ptx78 -w -O2 -Rpass=gpuidx)
  # The "object file" is PTX, which needs no CUDA toolkit.
  target_compile_options(${target} PRIVATE -S)
endforeach()
gpuidx_enable(optimized)
gpuidx_enable(switched_off OPTIONS ranges=false narrow=false div=false rebase=false)

add_executable(planner planner.c)
target_link_libraries(planner gpuidx::compile gpuidx::rt)
