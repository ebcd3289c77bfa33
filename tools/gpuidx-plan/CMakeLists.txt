gpuidx_add_tool(gpuidx-plan SOURCES Main.cpp LINK GPUIdxHarness GPUIdxPlan GPUIdxSupport LLVM)
