# A .deb and a tarball of all that is installed.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gpuidx developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Optimizer for the index arithmetic of GPU kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "An LLVM pass plugin, a driver and a launch harness for NVPTX, AMDGPU, Apple AIR and SPIR-V.")
set(CPACK_PACKAGE_FILE_NAME
  gpuidx-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps can miss this one, as the run path leads it to a link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}")
include(CPack)
