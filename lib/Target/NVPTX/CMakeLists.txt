target_sources(GPUIdxTarget PRIVATE
  AnnotationCache.cpp
  InlinePTX.cpp
  NVPTXFusing.cpp
  NVPTXMath.cpp
  NVPTXTarget.cpp
  Ptxas.cpp
  RaisePTX.cpp)

target_sources(GPUIdxToolchain PRIVATE
  Cuda.cpp
  LineTables.cpp
  NVPTXToolchain.cpp)
set_property(TARGET GPUIdxToolchain APPEND PROPERTY LLVM_COMPONENTS NVPTXCodeGen)
