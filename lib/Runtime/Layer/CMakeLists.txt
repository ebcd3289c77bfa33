# What gpuidx-exec and the Python package load into a program.
add_library(gpuidx_exec MODULE
  Bindings.cpp
  Compiler.cpp
  Cubin.cpp
  Driver.cpp
  GraphCalls.cpp
  Hooks.cpp
  Kernels.cpp
  Launches.cpp
  Loading.cpp
  NVRTC.cpp
  Preload.cpp
  Python.cpp
  Rebind.cpp
  Report.cpp
  Symbols.cpp
  Taichi.cpp
  Warp.cpp)
gpuidx_configure_target(gpuidx_exec)
find_package(Threads REQUIRED)
target_link_libraries(gpuidx_exec PRIVATE gpuidx_launch Threads::Threads ${CMAKE_DL_LIBS})
# In every kind of build, our dlsym must end in a jump.
set_source_files_properties(Preload.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-lto;-fno-sanitize=all")
# It is loaded first, and the system's libstdc++ may be older than the program's own.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(gpuidx_exec PRIVATE -static-libstdc++ -static-libgcc
  -Wl,--version-script=${exports}
  LINKER:-Bsymbolic,--exclude-libs,ALL,--gc-sections,--no-undefined,-z,nodelete)
set_target_properties(gpuidx_exec PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINK_DEPENDS ${exports})
