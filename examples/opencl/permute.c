// Swaps the two outer axes of an array on the first OpenCL device: with plain
// OpenCL, and through gpuidx. It checks each result and prints the times.
//
// usage: permute permute.spv permute.plan [D0 D1 D2]

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <gpuidx/opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// With GPUIDX_TUNE=1, the warm-up is long enough for a trial of every variant.
enum { WARM_UP = 100, ROUNDS = 21 };
enum { ORIGINAL, MODEL, TUNED, WAYS };

static void check(cl_int error, const char *what) {
  if (error == CL_SUCCESS)
    return;
  fprintf(stderr, "permute: error: %s failed with %d\n", what, error);
  exit(2);
}
#define CHECK(call) check(call, #call)

static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  long end = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
  void *bytes = end >= 0 ? malloc(end + 1) : NULL;
  if (!bytes || fseek(file, 0, SEEK_SET) ||
      fread(bytes, 1, end, file) != (size_t)end) {
    perror(path);
    exit(2);
  }
  fclose(file);
  *size = end;
  return bytes;
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int rising(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static cl_kernel original;
static gpuidx_cl_kernel planned;
static cl_command_queue queues[WAYS];

static void set_argument(cl_uint index, size_t size, const void *value) {
  CHECK(clSetKernelArg(original, index, size, value));
  CHECK(gpuidx_clSetKernelArg(planned, index, size, value));
}

// Returns the time until it has ended.
static double launch(int way, size_t n) {
  const double start = milliseconds();
  if (way == ORIGINAL)
    CHECK(clEnqueueNDRangeKernel(queues[way], original, 1, NULL, &n, NULL, 0,
                                 NULL, NULL));
  else
    CHECK(gpuidx_clEnqueueNDRangeKernel(queues[way], planned, 1, NULL, &n, NULL,
                                        0, NULL, NULL));
  CHECK(clFinish(queues[way]));
  return milliseconds() - start;
}

int main(int argc, char **argv) {
  cl_long d[] = {200, 160, 125};
  for (int i = 0; argc == 6 && i < 3; ++i)
    d[i] = strtol(argv[3 + i], NULL, 10);
  if ((argc != 3 && argc != 6) || d[0] < 1 || d[1] < 1 || d[2] < 1 ||
      (double)d[0] * (double)d[1] * (double)d[2] > 1e9) {
    fputs("usage: permute permute.spv permute.plan [D0 D1 D2]\n", stderr);
    return 2;
  }
  const cl_long n = d[0] * d[1] * d[2];
  const cl_long sizes[] = {n, d[0], d[1], 1, d[0] * d[2], d[0]};

  cl_platform_id platforms[16];
  cl_uint count;
  cl_device_id device = NULL;
  CHECK(clGetPlatformIDs(16, platforms, &count));
  for (cl_uint i = 0; i < count && i < 16 && !device; ++i)
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  char name[256];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  printf("device: %s\n", name);
  cl_int error;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "clCreateContext");
  // Only launches on a queue with profiling are tuned.
  const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_PROFILING_ENABLE, 0};
  const char *tune = getenv("GPUIDX_TUNE");
  const int ways = tune && *tune && strcmp(tune, "0") != 0 ? WAYS : TUNED;
  for (int way = 0; way < ways; ++way) {
    queues[way] = clCreateCommandQueueWithProperties(
        context, device, way == TUNED ? profiling : NULL, &error);
    check(error, "clCreateCommandQueueWithProperties");
  }

  size_t code_size, plan_size;
  void *code = read_file(argv[1], &code_size);
  void *plan = read_file(argv[2], &plan_size);
  cl_program program = clCreateProgramWithIL(context, code, code_size, &error);
  check(error, "clCreateProgramWithIL");
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  original = clCreateKernel(program, "permute", &error);
  check(error, "clCreateKernel");
  planned = gpuidx_clCreateKernel(program, "permute", plan, plan_size, &error);
  check(error, "gpuidx_clCreateKernel");
  free(code);
  free(plan);

  const size_t bytes = n * sizeof(float);
  float *host = malloc(bytes);
  check(host ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "malloc");
  for (cl_long i = 0; i < n; ++i)
    host[i] = (float)(i % 9999991);
  cl_mem src =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, &error);
  check(error, "clCreateBuffer");
  cl_mem dst = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  check(error, "clCreateBuffer");
  set_argument(0, sizeof(cl_mem), (const void *)&dst);
  set_argument(1, sizeof(cl_mem), (const void *)&src);
  for (cl_uint i = 0; i < 6; ++i)
    set_argument(2 + i, sizeof(cl_long), &sizes[i]);

  for (int round = 0; ways == WAYS && round < WARM_UP; ++round)
    launch(TUNED, n);
  for (int way = 0; way < ways; ++way) {
    const float unwritten = -1;
    CHECK(clEnqueueFillBuffer(queues[way], dst, &unwritten, sizeof unwritten, 0,
                              bytes, 0, NULL, NULL));
    launch(way, n);
    CHECK(clEnqueueReadBuffer(queues[way], dst, CL_TRUE, 0, bytes, host, 0,
                              NULL, NULL));
    for (cl_long i = 0; i < n; ++i) {
      const cl_long x = i % d[0], y = i / d[0] % d[1], z = i / d[0] / d[1];
      if (host[i] != (float)(((y * d[2] + z) * d[0] + x) % 9999991)) {
        fprintf(stderr, "permute: error: element %ld is wrong\n", (long)i);
        return 1;
      }
    }
  }
  printf("all %ld elements are right\n", (long)n);

  // They take turns, so that a busy moment costs all of them alike.
  double times[WAYS][ROUNDS];
  for (int round = 0; round < ROUNDS; ++round)
    for (int way = 0; way < ways; ++way)
      times[way][round] = launch(way, n);
  const char *labels[] = {"original", "gpuidx", "gpuidx, tuned"};
  for (int way = 0; way < ways; ++way) {
    qsort(times[way], ROUNDS, sizeof(double), rising);
    printf("%-14s %9.3f ms %6.2fx  (median of %d; %.3f to %.3f)\n", labels[way],
           times[way][ROUNDS / 2],
           times[ORIGINAL][ROUNDS / 2] / times[way][ROUNDS / 2], ROUNDS,
           times[way][0], times[way][ROUNDS - 1]);
  }

  free(host);
  CHECK(gpuidx_clReleaseKernel(planned));
  CHECK(clReleaseKernel(original));
  CHECK(clReleaseProgram(program));
  CHECK(clReleaseMemObject(src));
  CHECK(clReleaseMemObject(dst));
  for (int way = 0; way < ways; ++way)
    CHECK(clReleaseCommandQueue(queues[way]));
  CHECK(clReleaseContext(context));
  return 0;
}
