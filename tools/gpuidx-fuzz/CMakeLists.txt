# For gpuidx's developers, so it is not installed.
gpuidx_add_tool(gpuidx-fuzz
  SOURCES
    Assembly.cpp
    Builtins.cpp
    Covering.cpp
    Divisions.cpp
    Emitter.cpp
    Expressions.cpp
    Floats.cpp
    Kernels.cpp
    Lanes.cpp
    Launches.cpp
    Reading.cpp
    Reductions.cpp
    Rows.cpp
    Tally.cpp
    Tamper.cpp
    Trial.cpp
    Windows.cpp
    gpuidx-fuzz.cpp
  LINK GPUIdxCPUDevice GPUIdxDriver)
