# What is built, and the settings of this folder. None reaches a parent project.
include(CMakeDependentOption)

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" GPUIDX_IS_TOP_LEVEL)
option(GPUIDX_BUILD_PLUGIN "Build the plugin for clang and opt" ON)
option(GPUIDX_BUILD_C_API "Build libgpuidx_compile" ON)
option(GPUIDX_BUILD_TOOLS "Build gpuidx-opt, gpuidx-plan and gpuidx-run" ON)
option(GPUIDX_LIBRARIES_ONLY "Build only libgpuidx_compile and libgpuidx_rt" ${APPLE})
if(GPUIDX_LIBRARIES_ONLY)
  set(GPUIDX_BUILD_PLUGIN OFF)
  set(GPUIDX_BUILD_TOOLS OFF)
elseif(APPLE)
  message(FATAL_ERROR
    "On macOS gpuidx has only libgpuidx_compile and libgpuidx_rt. Set GPUIDX_LIBRARIES_ONLY to ON.")
endif()
cmake_dependent_option(GPUIDX_BUILD_MLIR "Build the plugin for mlir-opt, if MLIR is there"
  ${GPUIDX_IS_TOP_LEVEL} GPUIDX_BUILD_PLUGIN OFF)
cmake_dependent_option(GPUIDX_BUILD_BENCHMARK "Build the benchmark's launcher"
  ${GPUIDX_IS_TOP_LEVEL} GPUIDX_BUILD_TOOLS OFF)
cmake_dependent_option(GPUIDX_BUILD_TESTS "Build what the tests need"
  ${GPUIDX_IS_TOP_LEVEL} "GPUIDX_BUILD_PLUGIN;GPUIDX_BUILD_C_API;GPUIDX_BUILD_BENCHMARK" OFF)
cmake_dependent_option(GPUIDX_WHEEL "Build for the wheel, which needs no libLLVM" OFF
  "SKBUILD;GPUIDX_BUILD_C_API;GPUIDX_BUILD_TOOLS" OFF)
option(GPUIDX_INSTALL "Give gpuidx install rules" ${GPUIDX_IS_TOP_LEVEL})

if(GPUIDX_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# A parent's choice of these would hide the plugin's entry point, or join files whose names clash.
unset(CMAKE_CXX_VISIBILITY_PRESET)
set(CMAKE_UNITY_BUILD OFF)
