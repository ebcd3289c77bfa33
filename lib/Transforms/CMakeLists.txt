gpuidx_add_library(GPUIdxTransforms
  SOURCES
    Options.cpp
    Pipeline.cpp
  LINK GPUIdxAnalysis)
