//===- CUDAKernels.cpp - The modules and launches of libcuda's stand-in ---===//
//
// A handle is the lowest place that is free, so it soon comes again.
//
//   STANDIN_EXECUTE=FILE    run kernels on the CPU device, with this build of
//                           ExecutePTX.cpp
//   STANDIN_NO_VARIANTS=1   refuse an image with variants; a library's PTX only
//                           once a context needs it
//
//===----------------------------------------------------------------------===//

#include "CUDADriver.h"
#include "Graphs.h"
#include "Image.h"
#include "Record.h"
#include <algorithm>
#include <cstdio>
#include <deque>
#include <dlfcn.h>
#include <elf.h>
#include <fstream>
#include <mutex>
#include <sstream>

using namespace standin;

extern "C" {
/// If a test sets this, it sees each launch first, and may refuse it.
// NOLINTNEXTLINE(readability-identifier-naming)
CUresult (*standinOnLaunch)(const char *Name, const CUlaunchConfig *,
                            void **Arguments);
/// The function of this thread's latest launch, also during standinOnLaunch.
CUfunction standinLaunched();
/// If this is set, it is given each launch that STANDIN_EXECUTE is to run, and
/// must call Run. That is false if its PTX is not known.
// NOLINTNEXTLINE(readability-identifier-naming)
void (*standinRecorder)(const Record *, bool (*Run)(const Record *));
}

// NOLINTBEGIN(readability-identifier-naming)
/// A library is one without a context.
struct CUmod_st {
  bool IsAlive = false;
  std::string Code;
  Module *Loaded;
  CUcontext Context;
  CUmodule Library;
};

/// A kernel is one whose module is a library.
struct CUfunc_st {
  bool IsAlive = false;
  Function Own;
  CUmodule In;
  std::vector<Placement> Parameters;
  /// Of a kernel.
  std::map<CUdevice, std::map<int, int>> ByDevice;
};
// NOLINTEND(readability-identifier-naming)

static std::recursive_mutex Lock;
static auto &Modules = *new std::deque<CUmod_st>;
static auto &Functions = *new std::deque<CUfunc_st>;
/// The oldest first.
static auto &Allocations = *new std::vector<Span>;

#define LOCK std::lock_guard Guard(Lock)
#define REQUIRE(Handle)                                                        \
  if (!(Handle) || !(Handle)->IsAlive)                                         \
  return CUDA_ERROR_INVALID_HANDLE

template <typename T> static T *place(std::deque<T> &All, T New) {
  auto Free = std::find_if(All.begin(), All.end(),
                           [](const T &Each) { return !Each.IsAlive; });
  return &((Free == All.end() ? All.emplace_back() : *Free) = std::move(New));
}

void standin::noteAllocation(void *Address, size_t Bytes) {
  LOCK;
  auto IsFreed = [&](const Span &Each) { return Each.Start == Address; };
  Allocations.erase(
      std::remove_if(Allocations.begin(), Allocations.end(), IsFreed),
      Allocations.end());
  if (Address && Bytes)
    Allocations.push_back({static_cast<char *>(Address), Bytes});
}

static bool isELF(const char *Image) {
  return std::strncmp(Image, ELFMAG, SELFMAG) == 0;
}

static std::string copyOf(const char *Image) {
  if (!isELF(Image))
    return Image;
  const auto H = readAt<Elf64_Ehdr>(Image, 0);
  return {Image, std::max(H.e_shoff + size_t{H.e_shnum} * H.e_shentsize,
                          H.e_phoff + size_t{H.e_phnum} * H.e_phentsize)};
}

static bool isRefused(const std::string &Code) {
  return !setting("STANDIN_NO_VARIANTS").empty() &&
         Code.find("__gpuidx_") != std::string::npos;
}

static CUresult refuse(long Status, unsigned Count, CUjit_option *Options,
                       void **Values) {
  std::map<CUjit_option, void **> Given;
  for (unsigned I = 0; I < Count; ++I)
    Given[Options[I]] = Values + I;
  if (void **Size = Given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES])
    *Size = reinterpret_cast<void *>(
        std::snprintf(static_cast<char *>(*Given[CU_JIT_ERROR_LOG_BUFFER]),
                      reinterpret_cast<size_t>(*Size),
                      "ptxas application ptx input, line 5; fatal : Refused\n"
                      "ptxas fatal : Ptx assembly aborted due to errors\n"));
  return static_cast<CUresult>(Status);
}

static CUresult loadInto(CUcontext Context, CUmodule *Result, const void *Bytes,
                         unsigned Count, CUjit_option *Options, void **Values) {
  LOCK;
  if (const char *Status = std::getenv("STANDIN_REFUSE"))
    return refuse(std::strtol(Status, nullptr, 10), Count, Options, Values);
  std::string Code = copyOf(static_cast<const char *>(Bytes));
  if (isRefused(Code) && (Context || isELF(Code.c_str())))
    return refuse(CUDA_ERROR_INVALID_PTX, Count, Options, Values);
  Module *Loaded = load(Bytes, EM_CUDA);
  if (!Loaded)
    return CUDA_ERROR_INVALID_IMAGE;
  *Result = place(Modules, {true, std::move(Code), Loaded, Context, nullptr});
  return CUDA_SUCCESS;
}

static void drop(CUmod_st &M) {
  for (CUfunc_st &F : Functions)
    F.IsAlive &= F.In != &M;
  for (CUmod_st &Other : Modules)
    if (Other.IsAlive && Other.Library == &M)
      drop(Other);
  if (!M.Library)
    unload(M.Loaded);
  M.IsAlive = false;
}

void standin::unloadModulesOf(CUcontext Context) {
  LOCK;
  for (CUmod_st &M : Modules)
    if (M.IsAlive && M.Context == Context)
      drop(M);
}

static std::string contentsOf(const char *Path) {
  std::ostringstream Bytes;
  Bytes << std::ifstream(Path).rdbuf();
  return Bytes.str();
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  ENTER(Current);
  return loadInto(Current, Module, Image, Count, Options, Values);
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Image) {
  return cuModuleLoadDataEx(Module, Image, 0, nullptr, nullptr);
}

CUresult cuModuleLoad(CUmodule *Module, const char *Path) {
  const std::string Image = contentsOf(Path);
  return Image.empty() ? CUDA_ERROR_FILE_NOT_FOUND
                       : cuModuleLoadData(Module, Image.c_str());
}

CUresult cuModuleUnload(CUmodule M) {
  ENTER(Current);
  LOCK;
  REQUIRE(M);
  if (M->Library)
    return CUDA_ERROR_NOT_PERMITTED;
  drop(*M);
  return CUDA_SUCCESS;
}

static CUresult find(CUfunction *Result, CUmodule M, const std::string &Name) {
  LOCK;
  REQUIRE(M);
  for (CUfunc_st &F : Functions)
    if (F.IsAlive && F.In == M && F.Own.Name == Name) {
      *Result = &F;
      return CUDA_SUCCESS;
    }
  const Function *F = function(M->Loaded, Name.c_str());
  if (!F)
    return CUDA_ERROR_NOT_FOUND;
  *Result =
      place(Functions, {true, *F, M, parametersOf(M->Code.c_str(), Name), {}});
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Result, CUmodule M, const char *Name) {
  ENTER(Current);
  return find(Result, M, Name);
}

CUresult cuModuleGetFunctionCount(unsigned *Count, CUmodule M) {
  REQUIRE(M);
  *Count = kernelsOf(M->Code.c_str()).size();
  return CUDA_SUCCESS;
}

/// The last by name comes first, which is a variant if there is one.
CUresult cuModuleEnumerateFunctions(CUfunction *Result, unsigned Room,
                                    CUmodule M) {
  REQUIRE(M);
  const Kernels All = kernelsOf(M->Code.c_str());
  for (auto Each = All.rbegin(); Each != All.rend() && Room--; ++Each)
    find(Result++, M, Each->first);
  return CUDA_SUCCESS;
}

CUresult cuLibraryLoadData(CUlibrary *Library, const void *Image,
                           CUjit_option *Options, void **Values, unsigned Count,
                           CUlibraryOption *, void **, unsigned) {
  ENTER(true);
  return loadInto(nullptr, reinterpret_cast<CUmodule *>(Library), Image, Count,
                  Options, Values);
}

CUresult cuLibraryLoadFromFile(CUlibrary *Library, const char *Path,
                               CUjit_option *Options, void **Values,
                               unsigned Count, CUlibraryOption *, void **,
                               unsigned) {
  return cuLibraryLoadData(Library, contentsOf(Path).c_str(), Options, Values,
                           Count, nullptr, nullptr, 0);
}

CUresult cuLibraryUnload(CUlibrary Library) {
  LOCK;
  REQUIRE(as<CUmodule>(Library));
  drop(*as<CUmodule>(Library));
  return CUDA_SUCCESS;
}

static CUresult moduleOf(CUmodule *Result, CUmodule Library, CUcontext In) {
  LOCK;
  REQUIRE(Library);
  if (!In)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (isRefused(Library->Code))
    return CUDA_ERROR_INVALID_PTX;
  for (CUmod_st &M : Modules)
    if (M.IsAlive && M.Library == Library && M.Context == In) {
      *Result = &M;
      return CUDA_SUCCESS;
    }
  *Result = place(Modules, {true, Library->Code, Library->Loaded, In, Library});
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *Result, CUlibrary Library) {
  return moduleOf(Result, as<CUmodule>(Library), Current);
}

CUresult cuLibraryGetKernel(CUkernel *Kernel, CUlibrary Library,
                            const char *Name) {
  return find(reinterpret_cast<CUfunction *>(Kernel), as<CUmodule>(Library),
              Name);
}

CUresult cuLibraryGetKernelCount(unsigned *Count, CUlibrary Library) {
  return cuModuleGetFunctionCount(Count, as<CUmodule>(Library));
}

CUresult cuLibraryEnumerateKernels(CUkernel *Result, unsigned Room,
                                   CUlibrary Library) {
  return cuModuleEnumerateFunctions(reinterpret_cast<CUfunction *>(Result),
                                    Room, as<CUmodule>(Library));
}

/// Turns a kernel into its function in a context, and leaves a function.
static CUresult resolve(CUfunction &F, CUcontext In = Current) {
  LOCK;
  REQUIRE(F);
  if (F->In->Context)
    return CUDA_SUCCESS;
  CUmodule M = nullptr;
  const CUresult Failure = moduleOf(&M, F->In, In);
  return Failure ? Failure : find(&F, M, F->Own.Name);
}

CUresult cuKernelGetFunction(CUfunction *Result, CUkernel Kernel) {
  return resolve(*Result = as<CUfunction>(Kernel));
}

CUresult cuFuncGetModule(CUmodule *Result, CUfunction F) {
  const CUresult Failure = resolve(F);
  *Result = Failure ? nullptr : F->In;
  return Failure;
}

CUresult cuFuncGetName(const char **Name, CUfunction F) {
  REQUIRE(F);
  *Name = F->Own.Name.c_str();
  return CUDA_SUCCESS;
}

CUresult cuKernelGetName(const char **Name, CUkernel Kernel) {
  return cuFuncGetName(Name, as<CUfunction>(Kernel));
}

CUresult cuFuncGetParamInfo(CUfunction F, size_t Index, size_t *Offset,
                            size_t *Size) {
  ENTER(true);
  REQUIRE(F);
  if (Index >= F->Parameters.size())
    return CUDA_ERROR_INVALID_VALUE;
  *Offset = F->Parameters[Index].Offset;
  if (Size)
    *Size = F->Parameters[Index].Size;
  return CUDA_SUCCESS;
}

CUresult cuKernelGetParamInfo(CUkernel Kernel, size_t Index, size_t *Offset,
                              size_t *Size) {
  return cuFuncGetParamInfo(as<CUfunction>(Kernel), Index, Offset, Size);
}

/// What is set for a function overrules what is set for its kernel.
static int attribute(CUfunction F, int Which) {
  LOCK;
  if (F->Own.Attributes.count(Which))
    return F->Own.Attributes[Which];
  if (CUfunction Kernel; F->In->Library &&
                         !find(&Kernel, F->In->Library, F->Own.Name) &&
                         Kernel->ByDevice[F->In->Context->Device].count(Which))
    return Kernel->ByDevice[F->In->Context->Device][Which];
  switch (Which) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return F->Own.Name.find("__gpuidx_") == std::string::npos
               ? maxThreads()
               : cardField("variant_threads", maxThreads());
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return Registers;
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return FirstSharedLimit;
  default:
    return 0;
  }
}

static CUresult set(std::map<int, int> &Attributes, int Which, int Value) {
  LOCK;
  if (Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
      Value > LastSharedLimit)
    return CUDA_ERROR_INVALID_VALUE;
  Attributes[Which] = Value;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Which,
                            CUfunction F) {
  ENTER(Current);
  const CUresult Failure = resolve(F);
  *Value = Failure ? 0 : attribute(F, Which);
  return Failure;
}

CUresult cuFuncSetAttribute(CUfunction F, CUfunction_attribute Which,
                            int Value) {
  ENTER(Current);
  const CUresult Failure = resolve(F);
  return Failure ? Failure : set(F->Own.Attributes, Which, Value);
}

/// A test reads it back as the attribute after the last.
CUresult cuFuncSetCacheConfig(CUfunction F, CUfunc_cache Config) {
  const CUresult Failure = resolve(F);
  return Failure ? Failure
                 : set(F->Own.Attributes, CU_FUNC_ATTRIBUTE_MAX, Config);
}

CUresult cuKernelGetAttribute(int *Value, CUfunction_attribute Which,
                              CUkernel Kernel, CUdevice Device) {
  auto *F = as<CUfunction>(Kernel);
  const CUresult Failure = resolve(F, primaryContext(Device));
  *Value = Failure ? 0 : attribute(F, Which);
  return Failure;
}

CUresult cuKernelSetAttribute(CUfunction_attribute Which, int Value,
                              CUkernel Kernel, CUdevice Device) {
  LOCK;
  REQUIRE(as<CUfunction>(Kernel));
  return set(as<CUfunction>(Kernel)->ByDevice[Device], Which, Value);
}

static void execute(const CUfunc_st &F, std::array<unsigned, 3> Grid,
                    std::array<unsigned, 3> Block, unsigned SharedBytes,
                    void **Arguments) {
  static const std::string Library = setting("STANDIN_EXECUTE");
  if (Library.empty())
    return;
  static auto *const Run = reinterpret_cast<decltype(&standinExecute)>(
      dlsym(dlopen(Library.c_str(), RTLD_LAZY), "standinExecute"));
  std::vector<Span> Values;
  Values.reserve(F.Parameters.size());
  for (const Placement &P : F.Parameters)
    Values.push_back({static_cast<char *>(*Arguments++), P.Size});
  const Record Launch{{F.In->Code.data(), F.In->Code.size()},
                      F.Own.Name.c_str(),
                      Grid,
                      Block,
                      SharedBytes,
                      {Values.data(), Values.size()},
                      {Allocations.data(), Allocations.size()}};
  if (standinRecorder)
    standinRecorder(&Launch, Run);
  else
    Run(&Launch);
}

static thread_local CUfunction Launched;
CUfunction standinLaunched() { return Launched; }

/// False unless Extra holds just a buffer that fits F.
static bool unpack(const CUfunc_st &F, void **Extra,
                   std::vector<void *> &Into) {
  std::map<void *, void *> Given;
  for (; *Extra != CU_LAUNCH_PARAM_END; Extra += 2)
    Given[Extra[0]] = Extra[1];
  auto *Buffer = static_cast<char *>(Given[CU_LAUNCH_PARAM_BUFFER_POINTER]);
  const auto *Size = static_cast<size_t *>(Given[CU_LAUNCH_PARAM_BUFFER_SIZE]);
  if (!Buffer || !Size || Given.size() != 2)
    return false;
  for (const Placement &P : F.Parameters) {
    if (P.Offset + P.Size > *Size)
      return false;
    Into.push_back(Buffer + P.Offset);
  }
  return true;
}

static CUresult run(const CUlaunchConfig &C, CUfunction F, void **Arguments,
                    void **Extra) {
  if (CUresult Failure = resolve(F))
    return Failure;
  if (F->In->Context != Current)
    return CUDA_ERROR_INVALID_HANDLE;
  std::vector<void *> Unpacked;
  if (Extra && (Arguments || !unpack(*F, Extra, Unpacked)))
    return CUDA_ERROR_INVALID_VALUE;
  Arguments = Extra ? Unpacked.data() : Arguments;
  const std::array Grid{C.gridDimX, C.gridDimY, C.gridDimZ},
      Block{C.blockDimX, C.blockDimY, C.blockDimZ};
  if (int(C.sharedMemBytes) >
          attribute(F, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) ||
      uint64_t{Block[0]} * Block[1] * Block[2] > 1024)
    return CUDA_ERROR_INVALID_VALUE;
  Launched = F;
  if (standinOnLaunch)
    if (CUresult Refusal = standinOnLaunch(F->Own.Name.c_str(), &C, Arguments))
      return Refusal;
  LOCK;
  if (void *Graph = Arguments ? captureOf(C.hStream) : nullptr)
    captureNode(Graph, {F, Grid, Block, C.sharedMemBytes, Arguments});
  else
    execute(*F, Grid, Block, C.sharedMemBytes, Arguments);
  launch(F->Own, Grid, Block, Arguments);
  return CUDA_SUCCESS;
}

FunctionFacts standin::factsOf(void *Handle) {
  const auto *F = as<CUfunction>(Handle);
  FunctionFacts Facts{F->In->Context};
  for (const Placement &P : F->Parameters)
    Facts.ParameterSizes.push_back(P.Size);
  return Facts;
}

int standin::runNode(const KernelNode &N) {
  return run({N.Grid[0], N.Grid[1], N.Grid[2], N.Block[0], N.Block[1],
              N.Block[2], N.SharedBytes},
             as<CUfunction>(N.Function), N.Arguments, nullptr);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction F,
                          void **Arguments, void **Extra) {
  ENTER(Current && Config);
  return run(*Config, F, Arguments, Extra);
}

CUresult cuLaunchKernel(CUfunction F, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                        unsigned SharedBytes, CUstream Stream, void **Arguments,
                        void **Extra) {
  ENTER(Current);
  return run({GridX, GridY, GridZ, X, Y, Z, SharedBytes, Stream}, F, Arguments,
             Extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction F, unsigned GridX, unsigned GridY,
                                   unsigned GridZ, unsigned X, unsigned Y,
                                   unsigned Z, unsigned SharedBytes,
                                   CUstream Stream, void **Arguments) {
  ENTER(Current);
  return run({GridX, GridY, GridZ, X, Y, Z, SharedBytes, Stream}, F, Arguments,
             nullptr);
}

extern "C" CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *Config,
                                          CUfunction F, void **Arguments,
                                          void **Extra) {
  CUlaunchConfig Own = *Config;
  Own.hStream = perThread(Own.hStream);
  return cuLaunchKernelEx(&Own, F, Arguments, Extra);
}

extern "C" CUresult cuLaunchKernel_ptsz(CUfunction F, unsigned GridX,
                                        unsigned GridY, unsigned GridZ,
                                        unsigned X, unsigned Y, unsigned Z,
                                        unsigned SharedBytes, CUstream Stream,
                                        void **Arguments, void **Extra) {
  return cuLaunchKernel(F, GridX, GridY, GridZ, X, Y, Z, SharedBytes,
                        perThread(Stream), Arguments, Extra);
}

extern "C" CUresult
cuLaunchCooperativeKernel_ptsz(CUfunction F, unsigned GridX, unsigned GridY,
                               unsigned GridZ, unsigned X, unsigned Y,
                               unsigned Z, unsigned SharedBytes,
                               CUstream Stream, void **Arguments) {
  return cuLaunchCooperativeKernel(F, GridX, GridY, GridZ, X, Y, Z, SharedBytes,
                                   perThread(Stream), Arguments);
}

extern "C" CUresult cuGraphLaunch_ptsz(CUgraphExec Graph, CUstream Stream) {
  return cuGraphLaunch(Graph, perThread(Stream));
}
