# It borrows MLIR and LLVM from the process that loads it, so it needs only their headers.
find_path(GPUIDX_MLIR_INCLUDE_DIR mlir/Tools/Plugins/PassPlugin.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH DOC "The headers of MLIR, of the same release as LLVM")
if(NOT GPUIDX_MLIR_INCLUDE_DIR OR LLVM_VERSION_MAJOR LESS 22)
  message(STATUS "gpuidx: no plugin for mlir-opt, which needs LLVM 22 and libmlir-22-dev")
  return()
endif()

add_library(GPUIdxMLIR MODULE Plugin.cpp Serialize.cpp ../plugin/VersionCheck.cpp)
gpuidx_configure_target(GPUIdxMLIR)
target_compile_definitions(GPUIdxMLIR PRIVATE GPUIDX_VERSION="${PROJECT_VERSION}")
target_include_directories(GPUIdxMLIR SYSTEM PRIVATE ${GPUIDX_MLIR_INCLUDE_DIR})
target_link_libraries(GPUIdxMLIR PRIVATE GPUIdxDriverCore)
set_target_properties(GPUIdxMLIR PROPERTIES PREFIX "" OUTPUT_NAME GPUIdxMLIR-${LLVM_VERSION_MAJOR})
