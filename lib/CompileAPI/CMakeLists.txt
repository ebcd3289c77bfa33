# libgpuidx_compile links LLVM's static libraries and exports only its own
# functions, so that it neither sees nor disturbs another LLVM in the process.
add_library(gpuidx_compile SHARED CompileAPI.cpp)
gpuidx_configure_target(gpuidx_compile)
target_compile_definitions(gpuidx_compile PRIVATE GPUIDX_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpuidx_compile PRIVATE GPUIdxDriverCore)
gpuidx_link_private_llvm(gpuidx_compile)
if(APPLE)
  # The list also keeps dyld from merging our inline functions and templates with those of
  # the other LLVM, which it does by name for every weak definition that is exported.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)
  target_link_options(gpuidx_compile PRIVATE
    -Wl,-exported_symbols_list,${exports} LINKER:-dead_strip,-dead_strip_dylibs)
  # conda's zlib and zstd are found only through a run path.
  set_target_properties(gpuidx_compile PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(gpuidx_compile PRIVATE
    -Wl,--version-script=${exports} LINKER:--no-undefined,-z,nodelete)
endif()
set_target_properties(gpuidx_compile PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
