// Launches kernels.cl through libgpuidx_opencl, and compares each error and
// each result with those of plain OpenCL.
//
// usage: host SPIR-V PLAN launches|disabled|tuning

#include "driver.h"
#include <gpuidx/opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                      \
  ((condition) ? (void)0                                                       \
               : (fprintf(stderr, "line %d: not %s\n", __LINE__, #condition),  \
                  exit(1)))
#define OK(call) EXPECT((call) == CL_SUCCESS)
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

enum { ROWS = 768, COLUMNS = 512, N = ROWS * COLUMNS };
enum outcome { FAILS, ORIGINAL, VARIANT };

static char code[1 << 22], plan[1 << 16];
static size_t plan_size;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem src, dst;
static cl_long expected[N], actual[N];

// The kernel under test, both ways.
static cl_kernel stock;
static gpuidx_cl_kernel planned;

static size_t read_file(const char *path, char *bytes, size_t room) {
  FILE *file = fopen(path, "rb");
  EXPECT(file);
  size_t size = fread(bytes, 1, room, file);
  EXPECT(size < room && !fclose(file));
  return size;
}

static cl_command_queue make_queue(cl_queue_properties bits) {
  const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, 0};
  return clCreateCommandQueueWithProperties(context, device, list, NULL);
}

static cl_int set(cl_uint index, size_t size, const void *value) {
  cl_int error = clSetKernelArg(stock, index, size, value);
  EXPECT(gpuidx_clSetKernelArg(planned, index, size, value) == error);
  return error;
}

static void set_shape(cl_long rows, cl_long columns) {
  OK(set(2, sizeof rows, &rows));
  OK(set(3, sizeof columns, &columns));
}

static void release(void) {
  OK(clReleaseKernel(stock));
  OK(gpuidx_clReleaseKernel(planned));
  EXPECT(seen.live_kernels == 0);
}

static void create(const char *name, const void *bytes, size_t size) {
  if (stock)
    release();
  pretend = (struct pretence){0};
  cl_int error = 1;
  stock = clCreateKernel(program, name, NULL);
  planned = gpuidx_clCreateKernel(program, name, bytes, size, &error);
  EXPECT(planned && !error);
  OK(set(0, sizeof(cl_mem), (const void *)&dst));
  if (!strcmp(name, "plain"))
    return;
  OK(set(1, sizeof(cl_mem), (const void *)&src));
  set_shape(ROWS, COLUMNS);
}

static void use(const char *name) { create(name, plan, plan_size); }

// Reads `dst`, and clears it.
static void take(cl_long *into) {
  const cl_long unwritten = -1;
  OK(clFinish(queue));
  await_callbacks();
  OK(clEnqueueReadBuffer(queue, dst, CL_TRUE, 0, sizeof actual, into, 0, NULL,
                         NULL));
  OK(clEnqueueFillBuffer(queue, dst, &unwritten, sizeof unwritten, 0,
                         sizeof actual, 0, NULL, NULL));
  OK(clFinish(queue));
}

static enum outcome launch(cl_uint dimensions, const size_t *offset,
                           const size_t *global, const size_t *local) {
  cl_int error = clEnqueueNDRangeKernel(queue, stock, dimensions, offset,
                                        global, local, 0, NULL, NULL);
  take(expected);
  const unsigned before = seen.launches;
  EXPECT(gpuidx_clEnqueueNDRangeKernel(queue, planned, dimensions, offset,
                                       global, local, 0, NULL, NULL) == error);
  take(actual);
  EXPECT(seen.launches == before + !error);
  EXPECT(!memcmp(expected, actual, sizeof actual));
  if (error)
    return FAILS;
  EXPECT(seen.was_variant || seen.local == (local ? local[0] : 0));
  return seen.was_variant ? VARIANT : ORIGINAL;
}

static enum outcome usual(void) { return launch(1, NULL, SIZES(N), SIZES(64)); }

static void ranges(void) {
  use("loose");
  EXPECT(usual() == VARIANT && actual[1] == COLUMNS + 1);
  EXPECT(launch(1, SIZES(0), SIZES(N), SIZES(64)) == VARIANT);
  EXPECT(launch(1, NULL, SIZES(N), NULL) == VARIANT);
  EXPECT(launch(1, SIZES(128), SIZES(N), SIZES(64)) == ORIGINAL);
  EXPECT(launch(1, NULL, SIZES(100003), NULL) == ORIGINAL);
  set_shape(COLUMNS, ROWS);
  EXPECT(usual() == VARIANT && actual[1] == ROWS + 1);

  // The driver shows with the first that it takes partial groups.
  EXPECT(launch(1, NULL, SIZES(N), SIZES(100)) == FAILS);
  EXPECT(launch(1, NULL, SIZES(N), SIZES(100)) == FAILS);
  pretend.allows_partial = 1;
  EXPECT(launch(1, NULL, SIZES(N), SIZES(100)) == ORIGINAL);
  EXPECT(launch(1, NULL, SIZES(N), SIZES(100)) == VARIANT);

  use("grouped");
  OK(set(4, 64 * sizeof(cl_long), NULL));
  EXPECT(usual() == VARIANT && actual[63] == 1);
  EXPECT(launch(3, NULL, SIZES(N, 1, 1), SIZES(64, 1, 1)) == VARIANT);
  EXPECT(actual[63] == 3);
  OK(set(4, 4096 * sizeof(cl_long), NULL));
  EXPECT(launch(1, NULL, SIZES(N), NULL) == ORIGINAL);
}

static void errors(void) {
  cl_int error = 0;
  EXPECT(!gpuidx_clCreateKernel(program, "absent", plan, plan_size, &error));
  EXPECT(error == CL_INVALID_KERNEL_NAME);
  EXPECT(gpuidx_clSetKernelArg(NULL, 0, 0, NULL) == CL_INVALID_KERNEL);
  use("grouped");
  EXPECT(usual() == FAILS);
  use("loose");
  EXPECT(launch(0, NULL, SIZES(N), NULL) == FAILS);
  EXPECT(launch(4, NULL, SIZES(N, 1, 1, 1), NULL) == FAILS);
  EXPECT(launch(1, NULL, SIZES(N), SIZES(8192)) == FAILS);
  EXPECT(gpuidx_clEnqueueNDRangeKernel(NULL, planned, 1, NULL, SIZES(N), NULL,
                                       0, NULL,
                                       NULL) == CL_INVALID_COMMAND_QUEUE);
  pretend.refuses_all = 1;
  EXPECT(usual() == FAILS);
  pretend.refuses_all = 0;
  // That was no fault of the variant's, and the original has no such argument.
  EXPECT(set(4, sizeof(cl_long), actual) == CL_INVALID_ARG_INDEX);
  EXPECT(usual() == VARIANT);
  EXPECT(set(2, 0, actual) == CL_INVALID_ARG_SIZE);
  EXPECT(usual() == ORIGINAL);
  set_shape(ROWS, COLUMNS);
  EXPECT(usual() == VARIANT);
}

static void fallbacks(void) {
  int *const faults[] = {&pretend.lacks_variants, &pretend.small_variants,
                         &pretend.hungry_variants, &pretend.refuses_extra,
                         &pretend.refuses_variants};
  for (int i = 0; i < 5; ++i) {
    use("loose");
    *faults[i] = 1;
    EXPECT(usual() == ORIGINAL && usual() == ORIGINAL);
  }
  EXPECT(seen.refusals == 1);
  create("loose", NULL, 0);
  EXPECT(usual() == ORIGINAL);
  create("loose", plan, plan_size - 1);
  EXPECT(usual() == ORIGINAL);
  use("plain");
  EXPECT(usual() == ORIGINAL);
}

static void events(void) {
  use("loose");
  cl_event gate = clCreateUserEvent(context, NULL), done = NULL;
  OK(gpuidx_clEnqueueNDRangeKernel(queue, planned, 1, NULL, SIZES(N), SIZES(64),
                                   1, &gate, &done));
  EXPECT(seen.was_variant);
  cl_int state;
  OK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                    &state, NULL));
  EXPECT(state > CL_RUNNING);
  // A launch that waits keeps its own arguments.
  set_shape(COLUMNS, ROWS);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(1, &done));
  take(actual);
  EXPECT(actual[1] == COLUMNS + 1);
  OK(clReleaseEvent(gate));
  OK(clReleaseEvent(done));
}

static void shared_memory(void) {
  use("loose");
  cl_long *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof actual, 0);
  const cl_long five = 5;
  OK(clEnqueueSVMMemFill(queue, shared, &five, sizeof five, sizeof actual, 0,
                         NULL, NULL));
  OK(clSetKernelArgSVMPointer(stock, 1, shared));
  OK(gpuidx_clSetKernelArgSVMPointer(planned, 1, shared));
  OK(gpuidx_clSetKernelExecInfo(planned, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                sizeof(void *), (const void *)&shared));
  EXPECT(usual() == VARIANT && actual[1] == 6);
  EXPECT(seen.variants_with_exec_info == 1);
  cl_uint count;
  OK(clGetKernelInfo(gpuidx_cl_original(planned), CL_KERNEL_NUM_ARGS,
                     sizeof count, &count, NULL));
  EXPECT(count == 4);
  clSVMFree(context, shared);
}

// Launches until one is not timed.
static enum outcome settle(const size_t *local) {
  enum outcome last = launch(1, NULL, SIZES(N), local);
  for (int before = -1; before != seen.samples;) {
    before = seen.samples;
    last = launch(1, NULL, SIZES(N), local);
  }
  return last;
}

static void tuning(void) {
  const cl_queue_properties untuned[] = {
      0, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  use("loose");
  for (int i = 0; i < 2; ++i) {
    queue = make_queue(untuned[i]);
    EXPECT(settle(SIZES(64)) == VARIANT && seen.samples == 0);
  }
  queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
  pretend = (struct pretence){.nanoseconds = {20000, 40000}};
  EXPECT(settle(SIZES(64)) == ORIGINAL);
  // An equal kernel finds the trial ended.
  use("loose");
  const int samples = seen.samples;
  EXPECT(usual() == ORIGINAL && seen.samples == samples);
  // Another shape has another trial.
  pretend = (struct pretence){.nanoseconds = {80000, 40000}};
  set_shape(COLUMNS, ROWS);
  EXPECT(settle(SIZES(64)) == VARIANT && seen.samples > samples);

  // The real clock may prefer any version.
  use("grouped");
  OK(set(4, 64 * sizeof(cl_long), NULL));
  EXPECT(settle(SIZES(64)) != FAILS);
  use("plain");
  EXPECT(usual() == ORIGINAL);
}

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  cl_platform_id platform;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = make_queue(0);
  program = clCreateProgramWithIL(context, code,
                                  read_file(argv[1], code, sizeof code), NULL);
  OK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  plan_size = read_file(argv[2], plan, sizeof plan);
  for (int i = 0; i < N; ++i)
    actual[i] = i;
  src = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof actual, actual,
                       NULL);
  dst = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof actual, NULL, NULL);
  take(actual);

  if (!strcmp(argv[3], "launches")) {
    ranges();
    errors();
    fallbacks();
    events();
    shared_memory();
  } else if (!strcmp(argv[3], "disabled")) {
    use("loose");
    EXPECT(usual() == ORIGINAL);
  } else {
    tuning();
  }
  release();
  return 0;
}
