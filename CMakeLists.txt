cmake_minimum_required(VERSION 3.20)
project(gpuidx VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/FindSupportedLLVM.cmake)
include(cmake/Targets.cmake)

add_subdirectory(lib/Plan)
add_subdirectory(lib/Target)
add_subdirectory(lib/Analysis)
add_subdirectory(lib/Transforms)
add_subdirectory(lib/Host)
add_subdirectory(lib/Launch)
add_subdirectory(lib/Driver)
add_subdirectory(lib/CompileAPI)
add_subdirectory(lib/Harness)

add_subdirectory(tools/plugin)
add_subdirectory(tools/gpuidx-opt)
add_subdirectory(tools/gpuidx-run)
add_subdirectory(tools/gpuidx-fuzz)
add_subdirectory(tools/gpuidx-plan)

include(cmake/Package.cmake)

add_subdirectory(bench)
add_subdirectory(test)
