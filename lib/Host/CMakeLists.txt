gpuidx_add_library(GPUIdxHost
  SOURCES
    DeviceImages.cpp
    EmbedPlan.cpp
    Registration.cpp
    RouteLaunches.cpp
  LINK GPUIdxLLVMHeaders GPUIdxPlan)
