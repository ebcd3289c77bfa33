gpuidx_add_command(gpuidx-run
  SOURCES
    Report.cpp
    Run.cpp
    Source.cpp
    Versions.cpp
    gpuidx-run.cpp
  LINK GPUIdxCPUDevice GPUIdxGPU GPUIdxDriver)
set_source_files_properties(Source.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUIDX_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
