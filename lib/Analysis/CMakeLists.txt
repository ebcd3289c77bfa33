gpuidx_add_library(GPUIdxAnalysis
  SOURCES
    Guard.cpp
    GuardRanges.cpp
    LaunchNodes.cpp
    LaunchProgram.cpp
    LaunchValues.cpp
    Polynomial.cpp
  LINK GPUIdxTarget GPUIdxPlan)
