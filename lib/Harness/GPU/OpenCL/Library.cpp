//===- Library.cpp - OpenCL's loader, loaded late -------------------------===//

#include "Library.h"
#include "CrashGuard.h"
#include <dlfcn.h>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::opencl;

Expected<Library> Library::open() {
  // It is never closed: drivers leave threads running.
  void *File = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (!File)
    return createStringError(dlerror());
  Library Result(File);
  if (Result.Missing)
    return createStringError(Twine("libOpenCL.so.1 is too old: it lacks ") +
                             Result.Missing);
  return Result;
}

void *Library::find(const char *Name) {
  void *Symbol = dlsym(File, Name);
  if (!Symbol && !Missing)
    Missing = Name;
  return Symbol;
}

Object Library::own(Handle New, int (*Release)(Handle)) {
  return Object(New, [Release](Handle Old) {
    if (!crashSignal())
      Release(Old);
  });
}

Error opencl::check(int Status, const char *Name) {
  // Those that a launch or a module can cause.
  static constexpr std::pair<int, const char *> Names[] = {
      {-3, "COMPILER_NOT_AVAILABLE"},
      {-4, "MEM_OBJECT_ALLOCATION_FAILURE"},
      {-5, "OUT_OF_RESOURCES"},
      {-6, "OUT_OF_HOST_MEMORY"},
      {-11, "BUILD_PROGRAM_FAILURE"},
      {-14, "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
      {-30, "INVALID_VALUE"},
      {-42, "INVALID_BINARY"},
      {-46, "INVALID_KERNEL_NAME"},
      {-49, "INVALID_ARG_INDEX"},
      {InvalidArgumentValue, "INVALID_ARG_VALUE"},
      {-51, "INVALID_ARG_SIZE"},
      {-52, "INVALID_KERNEL_ARGS"},
      {-54, "INVALID_WORK_GROUP_SIZE"},
      {-55, "INVALID_WORK_ITEM_SIZE"},
      {-56, "INVALID_GLOBAL_OFFSET"},
      {-59, "INVALID_OPERATION"},
      {-63, "INVALID_GLOBAL_WORK_SIZE"}};
  if (Status == 0)
    return Error::success();
  for (auto [Known, Text] : Names)
    if (Known == Status)
      return createStringError(Twine(Name) + " failed with CL_" + Text);
  return createStringError(Twine(Name) + " failed with " + Twine(Status));
}
