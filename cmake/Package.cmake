# What is installed, the CMake and pkg-config files that describe it, and CPack.
# Nothing holds an absolute path, so a prefix can be moved. The build folder has
# the same layout, and serves as a prefix too.
include(CMakePackageConfigHelpers)

set(tools gpuidx-opt gpuidx-plan gpuidx-run)
set(libraries GPUIdxPlugin gpuidx_compile gpuidx_launch gpuidx_rt gpuidx_rt_static)
set(headers compile.h runtime.h)
set(pkgconfig_files gpuidx gpuidx-compile gpuidx-launch gpuidx-rt)

set_target_properties(GPUIdxPlugin PROPERTIES EXPORT_NAME plugin)
foreach(target IN LISTS tools libraries)
  if(target MATCHES "^gpuidx[-_](.*)")
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${CMAKE_MATCH_1})
  endif()
endforeach()
# LLVM need not be where the dynamic loader looks.
set_target_properties(${tools} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${LLVM_LIBRARY_DIR}")

install(TARGETS ${tools} ${libraries} EXPORT gpuidx
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
  INCLUDES DESTINATION include)
foreach(header IN LISTS headers)
  configure_file(include/gpuidx/${header} include/gpuidx/${header} COPYONLY)
  install(FILES include/gpuidx/${header} DESTINATION include/gpuidx)
endforeach()
install(FILES LICENSE DESTINATION share/doc/gpuidx)
install(DIRECTORY docs DESTINATION share/doc/gpuidx)

set(package lib/cmake/gpuidx)
install(EXPORT gpuidx NAMESPACE gpuidx:: FILE gpuidxTargets.cmake DESTINATION ${package})
export(EXPORT gpuidx NAMESPACE gpuidx:: FILE ${PROJECT_BINARY_DIR}/${package}/gpuidxTargets.cmake)
configure_file(cmake/package/gpuidxConfig.cmake.in ${package}/gpuidxConfig.cmake @ONLY)
write_basic_package_version_file(${package}/gpuidxConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/${package}/gpuidxConfig.cmake
  ${PROJECT_BINARY_DIR}/${package}/gpuidxConfigVersion.cmake
  DESTINATION ${package})

foreach(name IN LISTS pkgconfig_files)
  configure_file(cmake/package/${name}.pc.in lib/pkgconfig/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gpuidx developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Optimizer for the index arithmetic of GPU kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "An LLVM pass plugin, a driver and a launch harness for NVPTX, AMDGPU and Apple AIR.")
set(CPACK_PACKAGE_FILE_NAME
  gpuidx-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps can miss this one, as the run path leads it to a link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}")
include(CPack)
