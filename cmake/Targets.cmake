# Settings shared by the project's own targets.

function(gpuidx_configure_target name)
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wno-unused-parameter
                         -Wno-missing-field-initializers)
  if(APPLE)
    # On arm64 clang would fuse our own arithmetic, and costs would differ from those on x86-64.
    target_compile_options(${name} PRIVATE -ffp-contract=off)
  endif()
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
endfunction()

# gpuidx_add_library(NAME SOURCES file... [LINK target...])
function(gpuidx_add_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  gpuidx_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# gpuidx_add_tool(NAME SOURCES file... [LINK target...])
function(gpuidx_add_tool name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  gpuidx_configure_target(${name})
  target_compile_definitions(${name} PRIVATE GPUIDX_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# gpuidx_add_command(NAME SOURCES file... [LINK target...])
# A tool that is installed and needs LLVM. Its code is the target NAME-objects, which
# tools/wheel can put into a library.
function(gpuidx_add_command name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name}-objects OBJECT ${ARG_SOURCES})
  gpuidx_configure_target(${name}-objects)
  target_compile_definitions(${name}-objects PRIVATE GPUIDX_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name}-objects PUBLIC ${ARG_LINK})
  if(GPUIDX_WHEEL)
    gpuidx_add_tool(${name} SOURCES ${PROJECT_SOURCE_DIR}/tools/wheel/Main.c LINK gpuidx_compile)
    string(REPLACE "-" "_command_" function ${name})
    target_compile_definitions(${name} PRIVATE COMMAND=${function})
    set_target_properties(${name} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  else()
    gpuidx_add_tool(${name} LINK ${name}-objects)
    # LLVM need not be where the dynamic loader looks.
    set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${LLVM_LIBRARY_DIR}")
  endif()
endfunction()
