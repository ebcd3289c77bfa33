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
  LibNVVM.cpp
  LineTables.cpp
  NVPTXToolchain.cpp
  Reader/Append.cpp
  Reader/Arithmetic.cpp
  Reader/Control.cpp
  Reader/Divisions.cpp
  Reader/Estimates.cpp
  Reader/Fusions.cpp
  Reader/Lexer.cpp
  Reader/Magic.cpp
  Reader/Memory.cpp
  Reader/Module.cpp
  Reader/Offsets.cpp
  Reader/Operands.cpp
  Reader/Pointers.cpp
  Reader/Shield.cpp
  Reader/Syntax.cpp
  Reader/Taichi.cpp
  Reader/Tasks.cpp
  TaichiDump.cpp)
set_property(TARGET GPUIdxToolchain APPEND PROPERTY LLVM_COMPONENTS NVPTXCodeGen)
