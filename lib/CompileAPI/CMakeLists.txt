# libgpuidx_compile links LLVM's static libraries and exports only its own
# functions, so that it neither sees nor disturbs another LLVM in the process.
get_target_property(back_ends GPUIdxToolchain LLVM_COMPONENTS)
llvm_map_components_to_libnames(llvm_libraries ${back_ends} BitWriter IRReader Linker Passes)

# Debian's package of LLVM does not bring these, and LLVM's own CMake files go on without them.
get_target_property(needs LLVMSupport INTERFACE_LINK_LIBRARIES)
foreach(need IN LISTS needs)
  if(need MATCHES "^(ZLIB|zstd)::" AND NOT TARGET ${need})
    message(FATAL_ERROR "LLVM's static libraries need the development files of "
      "${CMAKE_MATCH_1}, which were not found. Run `${GPUIDX_GET_LLVM}`.")
  endif()
endforeach()

add_library(gpuidx_compile SHARED CompileAPI.cpp)
gpuidx_configure_target(gpuidx_compile)
target_compile_definitions(gpuidx_compile PRIVATE GPUIDX_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpuidx_compile PRIVATE GPUIdxDriverCore ${llvm_libraries})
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
    -Wl,--version-script=${exports} LINKER:--gc-sections,--as-needed,--no-undefined,-z,nodelete)
  # GNU ld takes several times as long over this much code.
  if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/ld.lld)
    target_link_options(gpuidx_compile PRIVATE -fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR})
  endif()
endif()
set_target_properties(gpuidx_compile PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
