/* libgpuidx_rt from C. The argument is the path of sample-v1.plan. */

#include "Check.h"
#include <gpuidx/runtime.h>
#include <pthread.h>
#include <string.h>

static const uint32_t grid[3] = {4, 1, 1}, block[3] = {256, 1, 1};
static const gpuidx_kernel *rows;

struct arguments {
  uint64_t dst;
  int64_t n, shape[2];
};

static void choose(struct arguments *values, gpuidx_launch *launch) {
  void *args[] = {&values->dst, &values->n, values->shape};
  gpuidx_choose(rows, grid, block, args, launch);
  EXPECT((launch->args == args) == (launch->extra_size == 0));
}

static void test_description(const gpuidx_plan *plan) {
  EXPECT(gpuidx_plan_kernel_count(plan) == 2);
  EXPECT(gpuidx_plan_kernel(plan, 0) == rows && !gpuidx_plan_kernel(plan, 2));
  EXPECT(!gpuidx_plan_find(plan, "row"));
  EXPECT(strcmp(gpuidx_kernel_name(rows), "rows") == 0);
  EXPECT(gpuidx_kernel_arg_count(rows) == 3);
  EXPECT(gpuidx_kernel_arg_size(rows, 2) == 16);
  EXPECT(gpuidx_kernel_variant_count(rows) == 2);
  EXPECT(!gpuidx_kernel_variant_name(rows, 2));
  EXPECT(gpuidx_kernel_extra_slot(rows) == -1);
}

static void test_refusals(void) {
  gpuidx_plan *plan;
  char reason[8];
  EXPECT(gpuidx_plan_load("text", 4, &plan, reason, sizeof reason) ==
         GPUIDX_PLAN_NOT_A_PLAN);
  EXPECT(!plan && strcmp(reason, "not a g") == 0);
  EXPECT(gpuidx_plan_load(NULL, 0, &plan, NULL, 0) == GPUIDX_PLAN_TRUNCATED);
  EXPECT(gpuidx_plan_load_file("", &plan, NULL, 0) == GPUIDX_PLAN_UNREADABLE);
  EXPECT(gpuidx_plan_load_file(".", &plan, NULL, 0) == GPUIDX_PLAN_UNREADABLE);
}

static void test_choices(void) {
  gpuidx_launch launch;
  struct arguments dense = {4096, 1000, {7, 7}};
  choose(&dense, &launch);
  EXPECT(launch.name == gpuidx_kernel_variant_name(rows, 0));
  EXPECT(launch.grain == 4 && launch.grid[0] == 4 && launch.block[0] == 64);

  struct arguments padded = {4096, 1000, {7, 9}};
  choose(&padded, &launch);
  EXPECT(launch.variant == 1 && launch.arg_count == 4);
  EXPECT(launch.args[1] == &padded.n && launch.args[3] == launch.extra);
  EXPECT(launch.extra[0] == 0x392492493 && launch.extra[1] == 2);

  /* A launch that counts threads gets a variant only if its blocks are whole.
   */
  void *args[] = {&padded.dst, &padded.n, padded.shape};
  for (unsigned dim = 0; dim < 3; ++dim) {
    const uint32_t shape[3] = {64, 2, 2};
    uint32_t threads[3] = {256, 4, 4};
    gpuidx_choose_threads(rows, threads, shape, args, &launch);
    EXPECT(launch.variant == 1 && launch.grid[0] == 4 && launch.grid[2] == 2);
    --threads[dim];
    gpuidx_choose_threads(rows, threads, shape, args, &launch);
    EXPECT(launch.variant == GPUIDX_ORIGINAL && launch.args == args);
  }

  struct arguments by_zero = {4096, 0, {0, 0}};
  choose(&by_zero, &launch);
  EXPECT(launch.variant == GPUIDX_ORIGINAL && launch.block[0] == 256);

  gpuidx_choose(rows, grid, block, NULL, &launch);
  EXPECT(strcmp(launch.name, "rows") == 0 && !launch.args);
  char text[5];
  EXPECT(gpuidx_explain(rows, grid, block, NULL, text, sizeof text) ==
         strlen("rows runs the original: there is no argument array"));
  EXPECT(strcmp(text, "rows") == 0);
}

static void *launch_often(void *unused) {
  for (int64_t gap = 1; gap < 10000; ++gap) {
    gpuidx_launch launch;
    struct arguments values = {0, 10, {3, 3 + gap}};
    choose(&values, &launch);
    EXPECT(launch.variant == 1 && launch.extra[1] == (uint64_t)gap);
  }
  return unused;
}

static void test_threads(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    EXPECT(pthread_create(&threads[i], NULL, launch_often, NULL) == 0);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], NULL);
}

#ifdef COUNT_ALLOCATIONS
#include <sanitizer/allocator_interface.h>

static void on_malloc(const volatile void *memory, size_t size) {
  EXPECT(!"a launch not to allocate");
}
static void on_free(const volatile void *memory) {}
#endif

int main(int argc, char **argv) {
  gpuidx_plan *plan;
  EXPECT(gpuidx_plan_load_file(argv[1], &plan, NULL, 0) == GPUIDX_PLAN_OK);
  rows = gpuidx_plan_find(plan, "rows");
  if (argc > 2) {
    gpuidx_launch launch;
    struct arguments padded = {4096, 1000, {7, 9}};
    choose(&padded, &launch);
    puts(launch.name);
  } else {
    test_description(plan);
    test_refusals();
    test_choices();
    test_threads();
#ifdef COUNT_ALLOCATIONS
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    launch_often(NULL);
    _Exit(0);
#endif
  }
  gpuidx_plan_free(plan);
  return 0;
}
