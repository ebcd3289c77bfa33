target_sources(GPUIdxTarget PRIVATE
  Atomics.cpp
  Builtins.cpp
  SPIRVFusing.cpp
  SPIRVMath.cpp
  SPIRVTarget.cpp)

target_sources(GPUIdxToolchain PRIVATE
  SPIRVToolchain.cpp)
