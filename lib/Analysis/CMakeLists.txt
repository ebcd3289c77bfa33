gpuidx_add_library(GPUIdxAnalysis
  SOURCES
    ChoiceBounds.cpp
    DivisionForms.cpp
    Guard.cpp
    GuardRanges.cpp
    IndexAnalysis.cpp
    IndexBounds.cpp
    IndexFacts.cpp
    IndexForms.cpp
    InductionBounds.cpp
    LaunchNodes.cpp
    LaunchProgram.cpp
    LaunchValues.cpp
    OperationBounds.cpp
    Polynomial.cpp
    TripCounts.cpp
  LINK GPUIdxTarget GPUIdxPlan)
