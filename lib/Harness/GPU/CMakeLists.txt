gpuidx_add_library(GPUIdxGPU
  SOURCES
    ClockWatch.cpp
    CompileHIP.cpp
    GPUDevice.cpp
    GPUMemory.cpp
    OpenCL/CrashGuard.cpp
    OpenCL/Device.cpp
    OpenCL/Library.cpp
    OpenCL/Queue.cpp
    QueueDevice.cpp
    Requirements.cpp
    Spinner.cpp
    Stopwatch.cpp
    Timer.cpp
    VendorLibrary.cpp
  LINK GPUIdxHarness ${CMAKE_DL_LIBS})
