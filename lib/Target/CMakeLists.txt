# A folder each. If two claim a module, the later one has it: AIR may carry any triple.
set(targets NVPTX AMDGPU SPIRV AIR)

gpuidx_add_library(GPUIdxTarget
  SOURCES
    Fusing.cpp
    MathLibrary.cpp
    Target.cpp
  LINK GPUIdxLLVMHeaders GPUIdxOptions)

set(rows "")
foreach(target IN LISTS targets)
  add_subdirectory(${target})
  string(APPEND rows "TARGET(${target})\n")
endforeach()
file(CONFIGURE OUTPUT include/gpuidx/Target/Targets.def CONTENT "${rows}#undef TARGET\n")
target_include_directories(GPUIdxTarget PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
