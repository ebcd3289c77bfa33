gpuidx_add_command(gpuidx-run
  SOURCES
    Report.cpp
    Run.cpp
    Source.cpp
    Versions.cpp
    gpuidx-run.cpp
  LINK GPUIdxCPUDevice GPUIdxGPU GPUIdxDriverCore)
# Many OpenCL drivers bring an LLVM, whose symbols must not be bound to ours.
if(NOT GPUIDX_WHEEL)
  gpuidx_link_private_llvm(gpuidx-run nativecodegen OrcJIT)
endif()
set_source_files_properties(Source.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUIDX_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
