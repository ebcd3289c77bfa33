# The gpuidx:: targets, the CMake and pkg-config files that describe them, and
# what is installed. Nothing holds an absolute path, so a prefix can be moved.
# The build folder has the same layout, and serves as a prefix too.
include(CMakePackageConfigHelpers)

set(package lib/cmake/gpuidx)
set(prefix ${PROJECT_BINARY_DIR})

function(gpuidx_install)
  if(GPUIDX_INSTALL)
    install(${ARGN})
  endif()
endfunction()

# Each part has its own file of targets, so that the package works with those that are installed.
function(gpuidx_add_part part component)
  cmake_parse_arguments(ARG "" "" "TARGETS;HEADERS;PKGCONFIG" ${ARGN})
  foreach(target IN LISTS ARG_TARGETS)
    string(REGEX REPLACE "^(gpuidx[-_]|GPUIdx)" "" name ${target})
    string(TOLOWER ${name} name)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    if(part STREQUAL "tools")
      add_executable(gpuidx::${name} ALIAS ${target})
    else()
      add_library(gpuidx::${name} ALIAS ${target})
    endif()
  endforeach()

  set(loadable ${component})
  if(component STREQUAL "development")
    set(loadable runtime)
  endif()
  gpuidx_install(TARGETS ${ARG_TARGETS} EXPORT gpuidx-${part}
    RUNTIME DESTINATION bin COMPONENT ${component}
    ARCHIVE DESTINATION lib COMPONENT ${component}
    LIBRARY DESTINATION lib COMPONENT ${loadable} NAMELINK_COMPONENT ${component}
    INCLUDES DESTINATION include)
  gpuidx_install(EXPORT gpuidx-${part} NAMESPACE gpuidx:: FILE ${part}Targets.cmake
    DESTINATION ${package} COMPONENT ${component})
  export(TARGETS ${ARG_TARGETS} NAMESPACE gpuidx:: FILE ${prefix}/${package}/${part}Targets.cmake)

  foreach(header IN LISTS ARG_HEADERS)
    configure_file(include/gpuidx/${header} include/gpuidx/${header} COPYONLY)
    gpuidx_install(FILES include/gpuidx/${header} DESTINATION include/gpuidx COMPONENT development)
  endforeach()
  foreach(name IN LISTS ARG_PKGCONFIG)
    configure_file(cmake/package/${name}.pc.in lib/pkgconfig/${name}.pc @ONLY)
    gpuidx_install(FILES ${prefix}/lib/pkgconfig/${name}.pc DESTINATION lib/pkgconfig
      COMPONENT development)
  endforeach()
  set(parts ${parts} ${part} PARENT_SCOPE)
endfunction()

set(parts "")
if(GPUIDX_LIBRARIES_ONLY)
  gpuidx_add_part(runtime development TARGETS gpuidx_rt HEADERS runtime.h PKGCONFIG gpuidx-rt)
else()
  gpuidx_add_part(runtime development TARGETS gpuidx_launch gpuidx_opencl gpuidx_rt gpuidx_rt_static
    HEADERS opencl.h runtime.h tuning.h PKGCONFIG gpuidx-opencl gpuidx-rt)
  gpuidx_install(DIRECTORY docs DESTINATION share/doc/gpuidx COMPONENT docs)
endif()
if(GPUIDX_BUILD_C_API)
  gpuidx_add_part(compile development TARGETS gpuidx_compile HEADERS compile.h PKGCONFIG gpuidx-compile)
endif()
if(GPUIDX_BUILD_PLUGIN)
  gpuidx_add_part(plugin plugin TARGETS GPUIdxPlugin PKGCONFIG gpuidx gpuidx-launch)
  # Ninja compiles a target's sources before it links the libraries that the target depends on,
  # but not before it finishes a custom target.
  add_custom_target(gpuidx-plugin-is-built DEPENDS GPUIdxPlugin)
endif()
if(TARGET GPUIdxMLIR)
  gpuidx_add_part(mlir plugin TARGETS GPUIdxMLIR)
endif()
if(GPUIDX_BUILD_TOOLS)
  gpuidx_add_part(tools tools TARGETS gpuidx-nvcc gpuidx-opt gpuidx-plan gpuidx-run)
  add_custom_target(gpuidx-nvcc-is-built DEPENDS gpuidx-nvcc)
endif()
gpuidx_install(FILES LICENSE DESTINATION share/doc/gpuidx COMPONENT docs)

set(config ${prefix}/${package}/gpuidxConfig)
configure_file(cmake/package/gpuidxConfig.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}Version.cmake COMPATIBILITY SameMajorVersion)
gpuidx_install(FILES ${config}.cmake ${config}Version.cmake DESTINATION ${package} COMPONENT development)

if(NOT GPUIDX_IS_TOP_LEVEL)
  # The parent gets gpuidx_enable at once, and its find_package finds this copy.
  include(${config}.cmake)
  set(gpuidx_DIR ${prefix}/${package} CACHE PATH "The folder of gpuidxConfig.cmake" FORCE)
elseif(GPUIDX_INSTALL AND NOT GPUIDX_LIBRARIES_ONLY)
  include(cmake/CPack.cmake)
endif()
