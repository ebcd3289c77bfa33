gpuidx_add_command(gpuidx-plan SOURCES Main.cpp LINK GPUIdxHarness GPUIdxPlan GPUIdxSupport GPUIdxLLVM)
