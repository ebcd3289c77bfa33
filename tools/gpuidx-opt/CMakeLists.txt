gpuidx_add_tool(gpuidx-opt SOURCES gpuidx-opt.cpp LINK GPUIdxDriver)
