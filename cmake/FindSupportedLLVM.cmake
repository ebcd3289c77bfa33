# Finds LLVM and refuses a major version that gpuidx is not tested with.
set(GPUIDX_SUPPORTED_LLVM 19 22)
set(GPUIDX_LLVM_MAJOR 22 CACHE STRING "LLVM major to look for when LLVM_DIR is not set")
if(APPLE)
  # Homebrew keeps LLVM off the PATH. Its `llvm` is the newest major, and so the last resort.
  set(brew $ENV{HOMEBREW_PREFIX} /opt/homebrew /usr/local)
  list(TRANSFORM brew APPEND /opt/llvm OUTPUT_VARIABLE newest)
  list(TRANSFORM newest APPEND @${GPUIDX_LLVM_MAJOR} OUTPUT_VARIABLE wanted)
  find_package(LLVM QUIET CONFIG HINTS ${wanted} PATHS ${newest})
  set(GPUIDX_GET_LLVM "brew install llvm@${GPUIDX_LLVM_MAJOR} zstd")
else()
  find_package(LLVM QUIET CONFIG HINTS /usr/lib/llvm-${GPUIDX_LLVM_MAJOR})
  set(GPUIDX_GET_LLVM "apt install llvm-${GPUIDX_LLVM_MAJOR}-dev libzstd-dev zlib1g-dev")
endif()

if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST GPUIDX_SUPPORTED_LLVM)
  list(JOIN GPUIDX_SUPPORTED_LLVM " and " supported)
  set(found "none")
  if(LLVM_FOUND)
    set(found "${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")
  endif()
  unset(LLVM_DIR CACHE) # So that the next run looks again.
  message(FATAL_ERROR
    "gpuidx supports LLVM ${supported}, but found ${found}. Run `${GPUIDX_GET_LLVM}`, "
    "or set LLVM_DIR to the lib/cmake/llvm folder of a supported one.")
endif()

# LLVM's headers without its library: the plugin borrows that from the process
# that loads it.
add_library(GPUIdxLLVMHeaders INTERFACE)
target_include_directories(GPUIdxLLVMHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(GPUIdxLLVMHeaders INTERFACE -fno-rtti)
endif()

# The tools' LLVM. In the wheel they are a part of libgpuidx_compile, and add to its libraries.
add_library(GPUIdxLLVM INTERFACE)
set(libraries LLVM)
if(GPUIDX_WHEEL)
  llvm_map_components_to_libnames(libraries nativecodegen OrcJIT)
endif()
target_link_libraries(GPUIdxLLVM INTERFACE ${libraries})

# gpuidx_link_private_llvm(TARGET [COMPONENT...])
# Gives a target that links GPUIdxDriverCore its own LLVM, for a process that may load another.
function(gpuidx_link_private_llvm name)
  # Debian's package of LLVM does not bring these, and LLVM's own CMake files go on without them.
  get_target_property(needs LLVMSupport INTERFACE_LINK_LIBRARIES)
  foreach(need IN LISTS needs)
    if(need MATCHES "^(ZLIB|zstd)::" AND NOT TARGET ${need})
      message(FATAL_ERROR "LLVM's static libraries need the development files of "
        "${CMAKE_MATCH_1}, which were not found. Run `${GPUIDX_GET_LLVM}`.")
    endif()
  endforeach()

  get_target_property(back_ends GPUIdxToolchain LLVM_COMPONENTS)
  llvm_map_components_to_libnames(libraries ${back_ends} BitWriter IRReader Linker Passes ${ARGN})
  # Through a target of their own they come after our libraries, as GNU ld needs.
  add_library(${name}-llvm INTERFACE)
  target_link_libraries(${name}-llvm INTERFACE ${libraries})
  target_link_libraries(${name} PRIVATE ${name}-llvm)
  if(NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:--gc-sections,--as-needed)
    # GNU ld takes several times as long over this much code.
    if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/ld.lld)
      target_link_options(${name} PRIVATE -fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR})
    endif()
  endif()
endfunction()
