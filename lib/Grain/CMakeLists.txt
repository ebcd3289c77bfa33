gpuidx_add_library(GPUIdxGrain
  SOURCES
    Accesses.cpp
    Combiner.cpp
    Cut.cpp
    Elementwise.cpp
    Jam.cpp
    LaneValues.cpp
    Lanes.cpp
    Neighbours.cpp
    Reduction.cpp
    Rounds.cpp
    Shuffles.cpp
    Symbols.cpp
    Threads.cpp
    Tree.cpp
  LINK GPUIdxRewrite)
