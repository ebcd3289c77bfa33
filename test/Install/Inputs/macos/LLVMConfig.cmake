# Stands in for an LLVM for macOS: this machine's headers, and libraries that hold nothing.
set(LLVM_VERSION_MAJOR 22)
set(LLVM_ENABLE_RTTI ON)
set(LLVM_TARGETS_TO_BUILD AMDGPU NVPTX SPIRV)
execute_process(COMMAND llvm-config --includedir
  OUTPUT_VARIABLE LLVM_INCLUDE_DIRS OUTPUT_STRIP_TRAILING_WHITESPACE)
add_library(LLVMSupport INTERFACE IMPORTED)
function(llvm_map_components_to_libnames result)
  set(${result} LLVMSupport PARENT_SCOPE)
endfunction()

# These reach only the code that uses LLVM.
add_compile_options(-O0 -include-pch ${CMAKE_BINARY_DIR}/../llvm.pch)
