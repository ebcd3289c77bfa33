gpuidx_add_command(gpuidx-opt SOURCES gpuidx-opt.cpp LINK GPUIdxDriver)
