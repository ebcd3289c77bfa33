// Compiles the module on the standard input with a plan, and lists its kernels.

#include <gpuidx/compile.h>
#include <gpuidx/runtime.h>
#include <stdio.h>

int main(void) {
  static char Bytes[1 << 20];
  gpuidx_input Input = {"input", Bytes, fread(Bytes, 1, sizeof Bytes, stdin)};
  const char *Options[] = {"--emit=asm", "--plan"};
  gpuidx_result *Result = gpuidx_compile(&Input, 1, Options, 2);
  size_t Size;
  const char *PlanBytes = gpuidx_result_part(Result, GPUIDX_PART_PLAN, &Size);
  gpuidx_plan *Plan;
  if (gpuidx_plan_load(PlanBytes, Size, &Plan, NULL, 0) != GPUIDX_PLAN_OK)
    return 1;
  for (size_t I = 0; I < gpuidx_plan_kernel_count(Plan); ++I)
    puts(gpuidx_kernel_name(gpuidx_plan_kernel(Plan, I)));
  gpuidx_plan_free(Plan);
  gpuidx_result_free(Result);
  return 0;
}
