# For gpuidx's developers, so it is not installed.
gpuidx_add_tool(gpuidx-fuzz
  SOURCES
    Assembly.cpp
    Builtins.cpp
    Covering.cpp
    Divisions.cpp
    Driver.cpp
    Emitter.cpp
    Expressions.cpp
    Floats.cpp
    Kernels.cpp
    Lanes.cpp
    Launches.cpp
    OpenCL.cpp
    Reading.cpp
    Reductions.cpp
    Rows.cpp
    Tally.cpp
    Tamper.cpp
    Trial.cpp
    Windows.cpp
    gpuidx-fuzz.cpp
  LINK GPUIdxCPUDevice GPUIdxGPU GPUIdxDriverCore)
# As for gpuidx-run: an OpenCL driver may bring another LLVM.
if(NOT GPUIDX_WHEEL)
  gpuidx_link_private_llvm(gpuidx-fuzz nativecodegen OrcJIT)
endif()
