# Builds NAME.cpp, whose RUN line has lit run it.
function(add_unit_test name)
  add_executable(${name} ${name}.cpp)
  gpuidx_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_unit_test(CostModelTest GPUIdxRewrite LLVM)
add_unit_test(GuardTest GPUIdxAnalysis LLVM)
add_unit_test(PolynomialTest GPUIdxAnalysis LLVM)

add_unit_test(HostFloatsTest GPUIdxPlan GPUIdxLLVMHeaders LLVM)
add_unit_test(NDRangeTest GPUIdxPlan)
add_unit_test(TimeTest GPUIdxPlan)

add_unit_test(DeviceTest gpuidx_launch gpuidx_stand_in GPUIdxHarness LLVM)
add_unit_test(GraphTest gpuidx_launch gpuidx_stand_in)
add_unit_test(TuningTest gpuidx_launch gpuidx_stand_in)

add_unit_test(PlanTest GPUIdxPlan)
target_sources(PlanTest PRIVATE ../Plan/Inputs/Plans.cpp)
target_compile_definitions(PlanTest PRIVATE
  GPUIDX_SAMPLE_PLANS="${PROJECT_SOURCE_DIR}/test/Plan/Inputs")
