gpuidx_add_library(GPUIdxGPU
  SOURCES
    GPUDevice.cpp
    GPUMemory.cpp
    Requirements.cpp
    Timer.cpp
    VendorLibrary.cpp
  LINK GPUIdxHarness ${CMAKE_DL_LIBS})
