target_sources(GPUIdxTarget PRIVATE
  Atomics.cpp
  Builtins.cpp
  Joins.cpp
  SPIRVFusing.cpp
  SPIRVMath.cpp
  SPIRVTarget.cpp)

target_sources(GPUIdxToolchain PRIVATE
  Binary.cpp
  Expand.cpp
  Integers.cpp
  Legalize.cpp
  SPIRVToolchain.cpp
  Translator.cpp)

# LLVM 19's back end, where it is built at all, is experimental.
if(SPIRV IN_LIST LLVM_TARGETS_TO_BUILD AND LLVM_VERSION_MAJOR GREATER 19)
  target_sources(GPUIdxToolchain PRIVATE BackEnd.cpp)
  set_property(TARGET GPUIdxToolchain APPEND PROPERTY LLVM_COMPONENTS SPIRVCodeGen)
else()
  target_sources(GPUIdxToolchain PRIVATE NoBackEnd.cpp)
endif()
