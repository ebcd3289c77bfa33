gpuidx_add_library(GPUIdxTarget
  SOURCES
    AIR.cpp
    AMDGPU.cpp
    MathLibrary.cpp
    NVPTX.cpp
    Target.cpp
  LINK GPUIdxLLVMHeaders)
