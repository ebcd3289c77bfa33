# An OpenCL host that launches its kernel through gpuidx:
#
#   cmake -S examples/opencl -B out -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build out && out/permute out/permute.spv out/permute.plan
cmake_minimum_required(VERSION 3.20)
project(permute LANGUAGES C)

find_package(OpenCL REQUIRED)
find_package(gpuidx REQUIRED COMPONENTS opencl opt)
find_program(CLANG NAMES clang-22 clang REQUIRED)

set(source ${CMAKE_CURRENT_SOURCE_DIR}/permute.cl)
add_custom_command(OUTPUT permute.spv permute.plan BYPRODUCTS permute.bc
  DEPENDS ${source} gpuidx::opt VERBATIM
  COMMAND ${CLANG} --target=spirv64 -O2 -c -emit-llvm ${source} -o permute.bc
  COMMAND gpuidx::opt permute.bc --plan=permute.plan -o permute.spv)

add_executable(permute permute.c permute.spv)
target_link_libraries(permute PRIVATE gpuidx::opencl OpenCL::OpenCL)
