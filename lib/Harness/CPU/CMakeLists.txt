find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(Threads REQUIRED)

gpuidx_add_library(GPUIdxCPUDevice
  SOURCES
    AIR.cpp
    AMDGCN.cpp
    Accesses.cpp
    Arithmetic.cpp
    Buffers.cpp
    CPUDevice.cpp
    Calls.cpp
    Checks.cpp
    Constants.cpp
    FloatOperation.cpp
    Fused.cpp
    Halves.cpp
    InlinePTX.cpp
    Math.cpp
    NVVM.cpp
    OpenCL.cpp
    OpenCLGroups.cpp
    OpenCLMath.cpp
    PTXArithmetic.cpp
    PTXBits.cpp
    Run.cpp
    Signature.cpp
    Translator.cpp
    Worker.cpp
  LINK GPUIdxDriverCore GPUIdxHarness Boost::context Threads::Threads)
set_source_files_properties(FloatOperation.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
