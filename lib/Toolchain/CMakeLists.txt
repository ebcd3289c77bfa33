# Each folder of lib/Target adds its sources, and to the property LLVM_COMPONENTS the libraries
# of its back end. LLVM itself is left out, since the C API links a private copy of it.
gpuidx_add_library(GPUIdxToolchain
  SOURCES
    Diagnostics.cpp
    Libraries.cpp
    Lifted.cpp
    Machine.cpp
    Programs.cpp
    Toolchain.cpp
    Untuned.cpp
  LINK GPUIdxOptions GPUIdxRewrite GPUIdxSupport GPUIdxTarget)
target_compile_definitions(GPUIdxToolchain PRIVATE GPUIDX_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
