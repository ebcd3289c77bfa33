# The router that objects carry. It must load into any program, so it needs only the C library.
# Its imports are written after it is loaded, so they are bound at once and stay writable.
add_library(GPUIdxCarriedRouter MODULE Router/Attach.cpp)
gpuidx_configure_target(GPUIdxCarriedRouter)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Router/exports.map)
target_link_libraries(GPUIdxCarriedRouter PRIVATE gpuidx_launch)
target_link_options(GPUIdxCarriedRouter PRIVATE -s -static-libstdc++ -static-libgcc
  -Wl,--version-script=${exports} LINKER:--gc-sections,--wrap=__cxa_atexit,-z,now,-z,norelro)
set_target_properties(GPUIdxCarriedRouter PROPERTIES LINK_DEPENDS ${exports} PREFIX ""
  OUTPUT_NAME router LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)

gpuidx_add_command(gpuidx-nvcc
  SOURCES
    CCache.cpp
    DeviceCode.cpp
    DryRun.cpp
    HostCode.cpp
    Linkage.cpp
    Process.cpp
    RouterFile.cpp
    Steps.cpp
    gpuidx-nvcc.cpp
  LINK GPUIdxHost GPUIdxDriver)
target_include_directories(gpuidx-nvcc-objects PRIVATE ${PROJECT_SOURCE_DIR}/lib/Target/NVPTX)
# The command holds the router, so that one file decides what it makes of a source.
add_dependencies(gpuidx-nvcc-objects GPUIdxCarriedRouter)
set(router ${CMAKE_CURRENT_BINARY_DIR}/router.so)
set_source_files_properties(RouterFile.cpp PROPERTIES
  OBJECT_DEPENDS ${router} COMPILE_DEFINITIONS "GPUIDX_ROUTER_FILE=\"${router}\"")
