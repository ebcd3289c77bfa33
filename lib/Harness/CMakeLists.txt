# Uses LLVM's Support library and nothing else of LLVM, so that a launcher can
# link it statically. The executable chooses which LLVM library to link.
gpuidx_add_library(GPUIdxHarness
  SOURCES
    Argument.cpp
    Card.cpp
    Check.cpp
    Compare.cpp
    Device.cpp
    Launch.cpp
    LaunchFile.cpp
    NDRange.cpp
    Plans.cpp
    Scalar.cpp
    Timing.cpp
  LINK GPUIdxLLVMHeaders GPUIdxPlan)

add_subdirectory(CPU)
add_subdirectory(GPU)
