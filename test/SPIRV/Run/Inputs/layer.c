// A layer for OpenCL's loader, which makes PoCL pass for other drivers.
//
//   LAYER_GPU=N      device N is a GPU of 64 MiB that is named "Pretend GPU"
//   LAYER_NO_SVM=1   no device has shared virtual memory
//   LAYER_NO_IL=1    no device takes SPIR-V
//   LAYER_LOG=TEXT   each build has this log, and fails if it starts with
//   "error" LAYER_SAVE=FILE  gets the first module that is loaded

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_icd_dispatch Own;
static const struct _cl_icd_dispatch *Next;

static cl_int answer(const void *Value, size_t Size, void *Out, size_t *Told) {
  if (Out)
    memcpy(Out, Value, Size);
  if (Told)
    *Told = Size;
  return CL_SUCCESS;
}

static int isGPU(cl_device_id Device) {
  cl_platform_id Platform;
  cl_device_id All[2] = {0};
  Next->clGetDeviceInfo(Device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        (void *)&Platform, 0);
  Next->clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 2, All, 0);
  return getenv("LAYER_GPU") && Device == All[*getenv("LAYER_GPU") - '0'];
}

static cl_int deviceInfo(cl_device_id Device, cl_device_info What, size_t Size,
                         void *Out, size_t *Told) {
  if (What == CL_DEVICE_TYPE && isGPU(Device))
    return answer(&(cl_ulong){CL_DEVICE_TYPE_GPU}, 8, Out, Told);
  if (What == CL_DEVICE_GLOBAL_MEM_SIZE && isGPU(Device))
    return answer(&(cl_ulong){64 << 20}, 8, Out, Told);
  if (What == CL_DEVICE_NAME && isGPU(Device))
    return answer("Pretend GPU", sizeof("Pretend GPU"), Out, Told);
  if ((What == CL_DEVICE_SVM_CAPABILITIES && getenv("LAYER_NO_SVM")) ||
      (What == CL_DEVICE_IL_VERSION && getenv("LAYER_NO_IL")))
    return CL_INVALID_VALUE;
  return Next->clGetDeviceInfo(Device, What, Size, Out, Told);
}

static cl_program create(cl_context Context, const void *IL, size_t Size,
                         cl_int *Status) {
  FILE *File = getenv("LAYER_SAVE") ? fopen(getenv("LAYER_SAVE"), "wx") : 0;
  if (File) {
    fwrite(IL, 1, Size, File);
    fclose(File);
  }
  return Next->clCreateProgramWithIL(Context, IL, Size, Status);
}

static cl_int build(cl_program Program, cl_uint Count,
                    const cl_device_id *Devices, const char *Options,
                    void (*Notify)(cl_program, void *), void *Data) {
  const char *Log = getenv("LAYER_LOG");
  if (Log && !strncmp(Log, "error", 5))
    return CL_BUILD_PROGRAM_FAILURE;
  return Next->clBuildProgram(Program, Count, Devices, Options, Notify, Data);
}

static cl_int buildInfo(cl_program Program, cl_device_id Device,
                        cl_program_build_info What, size_t Size, void *Out,
                        size_t *Told) {
  const char *Log = getenv("LAYER_LOG");
  if (Log && What == CL_PROGRAM_BUILD_LOG)
    return answer(Log, strlen(Log) + 1, Out, Told);
  return Next->clGetProgramBuildInfo(Program, Device, What, Size, Out, Told);
}

cl_int clGetLayerInfo(cl_layer_info What, size_t Size, void *Out,
                      size_t *Told) {
  if (What != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return answer(&(cl_uint){CL_LAYER_API_VERSION_100}, 4, Out, Told);
}

cl_int clInitLayer(cl_uint Entries, const struct _cl_icd_dispatch *Target,
                   cl_uint *OwnEntries, const struct _cl_icd_dispatch **Table) {
  Next = Target;
  Own.clGetDeviceInfo = deviceInfo;
  Own.clCreateProgramWithIL = create;
  Own.clBuildProgram = build;
  Own.clGetProgramBuildInfo = buildInfo;
  *OwnEntries = sizeof(Own) / sizeof(void *);
  *Table = &Own;
  return CL_SUCCESS;
}
