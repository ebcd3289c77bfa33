gpuidx_add_library(GPUIdxPlan
  SOURCES
    Evaluator.cpp
    Explain.cpp
    Floats.cpp
    Format.cpp
    Lower.cpp
    NDRange.cpp
    Printer.cpp
    Rivals.cpp
    Schedule.cpp
    Time.cpp
    Validate.cpp)
# Whoever switches on an opcode must handle every one.
target_compile_options(GPUIdxPlan PUBLIC -Werror=switch)
# A vector load of values that were just stored one by one has to wait for them.
set_source_files_properties(Evaluator.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
# Their square roots are then instructions.
set_source_files_properties(Floats.cpp Time.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
set_target_properties(GPUIdxPlan PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
