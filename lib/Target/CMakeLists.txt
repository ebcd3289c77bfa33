gpuidx_add_library(GPUIdxTarget
  SOURCES
    AIR.cpp
    AMDGPU.cpp
    NVPTX.cpp
    Target.cpp
  LINK GPUIdxLLVMHeaders)
