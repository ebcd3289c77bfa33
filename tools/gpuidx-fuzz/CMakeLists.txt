# For gpuidx's developers, so it is not installed.
gpuidx_add_tool(gpuidx-fuzz
  SOURCES
    Emitter.cpp
    Expressions.cpp
    Floats.cpp
    Kernels.cpp
    Launches.cpp
    Tamper.cpp
    Trial.cpp
    gpuidx-fuzz.cpp
  LINK GPUIdxCPUDevice GPUIdxDriver)
