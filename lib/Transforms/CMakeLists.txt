gpuidx_add_library(GPUIdxTransforms
  SOURCES
    Options.cpp
    Pipeline.cpp
    Pow/Accurate.cpp
    Pow/Approximate.cpp
    Pow/Calls.cpp
    Pow/Exponent.cpp
    Pow/Hold.cpp
    Pow/Pow.cpp
  LINK GPUIdxAnalysis)
