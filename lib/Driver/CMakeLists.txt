# Without LLVM's library, since the C API links a private copy of that.
gpuidx_add_library(GPUIdxDriverCore
  SOURCES
    Compile.cpp
    Literals.cpp
    Optimize.cpp
    Read.cpp
    Registers.cpp
    Report.cpp
  LINK GPUIdxPasses GPUIdxPlan GPUIdxToolchain)

add_library(GPUIdxDriver INTERFACE)
target_link_libraries(GPUIdxDriver INTERFACE GPUIdxDriverCore GPUIdxLLVM)
