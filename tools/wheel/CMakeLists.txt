# What only the wheel has. It carries one LLVM, that of libgpuidx_compile, which exports nothing of
# it. So the commands' code is in that library too, and each executable only calls it.
add_library(GPUIdxCommands STATIC Commands.c)
gpuidx_configure_target(GPUIdxCommands)
foreach(name IN ITEMS nvcc opt plan run)
  set(objects $<TARGET_OBJECTS:gpuidx-${name}-objects>)
  add_custom_command(OUTPUT ${name}.o DEPENDS gpuidx-${name}-objects ${objects}
    COMMAND ${CMAKE_LINKER} -r ${objects} -o ${name}.o
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym main=${name}_main
      --rename-section .init_array=${name}_init ${name}.o
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(GPUIdxCommands PRIVATE ${name}.o)
  get_target_property(libraries gpuidx-${name}-objects LINK_LIBRARIES)
  target_link_libraries(GPUIdxCommands PRIVATE ${libraries})
  target_link_options(gpuidx_compile PRIVATE LINKER:-u,gpuidx_command_${name})
endforeach()
target_link_libraries(gpuidx_compile PRIVATE GPUIdxCommands)
target_link_options(gpuidx_compile PRIVATE LINKER:-z,start-stop-visibility=hidden)

foreach(target IN ITEMS gpuidx_compile gpuidx-exec-compile)
  target_sources(${target} PRIVATE Random.c)
endforeach()

foreach(name IN ITEMS exec nvcc opt plan run)
  set(launcher gpuidx-${name}-launcher)
  gpuidx_add_tool(${launcher} SOURCES Launcher.c)
  target_compile_definitions(${launcher} PRIVATE GPUIDX_COMMAND="gpuidx-${name}")
  set_target_properties(${launcher} PROPERTIES
    OUTPUT_NAME gpuidx-${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  install(TARGETS ${launcher} DESTINATION ${SKBUILD_SCRIPTS_DIR})
endforeach()

# A wheel holds no links, and a copy would double its size. Linkers take a script instead.
foreach(library IN ITEMS gpuidx_compile gpuidx_opencl gpuidx_rt)
  set_target_properties(${library} PROPERTIES SUFFIX .so.0)
  set_property(TARGET ${library} PROPERTY VERSION)
  set_property(TARGET ${library} PROPERTY SOVERSION)
  file(CONFIGURE OUTPUT lib${library}.so CONTENT "INPUT(lib${library}.so.0)\n")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lib${library}.so DESTINATION lib)
endforeach()
