# Static only: each executable or shared library gets a copy, which calls the GPU
# runtime that it was linked with. The linker takes just the vendor's file in use.
gpuidx_add_library(gpuidx_launch
  SOURCES
    CUDA.cpp
    HIP.cpp
    Registry.cpp
    Router.cpp
  LINK gpuidx_rt_static)
set_target_properties(gpuidx_launch PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
