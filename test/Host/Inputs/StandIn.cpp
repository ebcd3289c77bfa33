//===- StandIn.cpp - The entry points of CUDA's and HIP's runtimes --------===//

#include "StandIn.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

using namespace standin;

namespace {

enum Status {
  Success = 0,
  InvalidValue = 1,
  InvalidConfiguration = 9,
  InvalidDeviceFunction = 98,
  InvalidHandle = 400,
};

/// Streams are small numbers. Those below this one always exist.
constexpr uintptr_t PerThreadStream = 2, FirstCreatedStream = 3;

struct Kernel {
  std::string Name;
  const char *Wrapper;
  int SharedLimit = 48 * 1024;
};

struct State {
  std::mutex Lock;
  std::map<const void *, Kernel> Kernels;
  Allocations Memory;
  std::set<uintptr_t> Capturing;
  uintptr_t NextStream = FirstCreatedStream;
};

/// Made on first use and never destroyed, for launches outside `main`.
State &state() {
  static auto *S = new State;
  return *S;
}

struct Configuration {
  Dim3 Grid, Block;
  size_t SharedBytes;
  uintptr_t Stream;
};

thread_local Status LastError = Success;
thread_local Configuration Pushed;

Status fail(Status Error) { return LastError = Error; }

template <typename T> T readAt(const char *Bytes, size_t At) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), Bytes + At, sizeof(T));
  return Value;
}

/// The bytes of a fat binary or of an offload bundle.
std::string_view wholeImage(const char *Image) {
  if (Image[0] != '_')
    return {Image, readAt<uint16_t>(Image, 6) + readAt<uint64_t>(Image, 8)};
  uint64_t End = 0, At = 32;
  for (auto Count = readAt<uint64_t>(Image, 24); Count; --Count) {
    End = std::max(End, readAt<uint64_t>(Image, At) +
                            readAt<uint64_t>(Image, At + 8));
    At += 24 + readAt<uint64_t>(Image, At + 16);
  }
  return {Image, End};
}

void registerFunction(const char *Wrapper, const void *Handle,
                      const char *Name) {
  const char *Image = readAt<const char *>(Wrapper, 8);
  const bool IsCompressed = Image[0] == 'C';
  if (!IsCompressed && wholeImage(Image).find({Name, std::strlen(Name) + 1}) ==
                           std::string_view::npos) {
    std::fprintf(stderr, "stand-in: the image has no kernel %s\n", Name);
    std::abort();
  }
  std::lock_guard Guard(state().Lock);
  state().Kernels.try_emplace(Handle, Kernel{Name, Wrapper});
}

void unregisterImage(const char *Wrapper) {
  std::lock_guard Guard(state().Lock);
  auto &Kernels = state().Kernels;
  for (auto It = Kernels.begin(); It != Kernels.end();)
    It = It->second.Wrapper == Wrapper ? Kernels.erase(It) : std::next(It);
}

Status launch(const char *Entry, const void *Handle, const Configuration &C,
              void **Arguments) {
  State &S = state();
  std::lock_guard Guard(S.Lock);
  auto Found = S.Kernels.find(Handle);
  if (Found == S.Kernels.end())
    return fail(InvalidDeviceFunction);
  if (C.Stream >= S.NextStream)
    return fail(InvalidHandle);
  uint64_t Threads = uint64_t{C.Block[0]} * C.Block[1] * C.Block[2];
  if (Threads == 0 || Threads > 1024 || !C.Grid[0] || !C.Grid[1] || !C.Grid[2])
    return fail(InvalidConfiguration);
  const Kernel &K = Found->second;
  if (C.SharedBytes > size_t(K.SharedLimit))
    return fail(InvalidValue);

  std::printf("%s %s grid=%u,%u,%u block=%u,%u,%u shared=%zu stream=%zu\n",
              Entry, K.Name.c_str(), C.Grid[0], C.Grid[1], C.Grid[2],
              C.Block[0], C.Block[1], C.Block[2], C.SharedBytes, C.Stream);
  if (const char *IR = std::getenv("STAND_IN_IR"))
    execute(IR, {K.Name, C.Grid, C.Block, C.SharedBytes, Arguments}, S.Memory);
  std::fflush(stdout);
  return Success;
}

Status setAttribute(const void *Handle, int Attribute, int Value) {
  constexpr int MaxDynamicSharedMemorySize = 8, DeviceLimit = 227 * 1024;
  std::lock_guard Guard(state().Lock);
  auto Found = state().Kernels.find(Handle);
  if (Found == state().Kernels.end())
    return fail(InvalidDeviceFunction);
  if (Attribute != MaxDynamicSharedMemorySize)
    return Success;
  if (Value > DeviceLimit)
    return fail(InvalidValue);
  Found->second.SharedLimit = Value;
  return Success;
}

Status allocate(char **Address, size_t Size) {
  std::lock_guard Guard(state().Lock);
  *Address =
      static_cast<char *>(std::aligned_alloc(256, Size / 256 * 256 + 256));
  std::memset(*Address, 0, Size);
  state().Memory[*Address] = Size;
  return Success;
}

Status release(char *Address) {
  std::lock_guard Guard(state().Lock);
  state().Memory.erase(Address);
  std::free(Address);
  return Success;
}

Status isCapturing(uintptr_t Stream, int *Answer) {
  std::lock_guard Guard(state().Lock);
  *Answer = state().Capturing.count(Stream);
  return Stream < state().NextStream ? Success : fail(InvalidHandle);
}

uintptr_t perThread(uintptr_t Stream) {
  return Stream ? Stream : PerThreadStream;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define LAUNCH(Name, SizeType, TheStream)                                      \
  Status Name(const void *Handle, Dim3 Grid, Dim3 Block, void **Arguments,     \
              SizeType Shared, uintptr_t Stream) {                             \
    return launch(#Name, Handle, {Grid, Block, Shared, TheStream}, Arguments); \
  }

#define COMMON(Api, PerThread, CooperativeSize)                                \
  const char *__##Api##RegisterFatBinary(const char *Wrapper) {                \
    return Wrapper;                                                            \
  }                                                                            \
  void __##Api##UnregisterFatBinary(const char *Wrapper) {                     \
    unregisterImage(Wrapper);                                                  \
  }                                                                            \
  void __##Api##RegisterVar() {}                                               \
  void __##Api##RegisterManagedVar() {}                                        \
  void __##Api##RegisterSurface() {}                                           \
  void __##Api##RegisterTexture() {}                                           \
  void __##Api##RegisterFunction(const char *Wrapper, const void *Handle,      \
                                 const char *, const char *Name) {             \
    registerFunction(Wrapper, Handle, Name);                                   \
  }                                                                            \
  Status __##Api##PushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,  \
                                        uintptr_t Stream) {                    \
    Pushed = {Grid, Block, Shared, Stream};                                    \
    return Success;                                                            \
  }                                                                            \
  Status __##Api##PopCallConfiguration(Dim3 *Grid, Dim3 *Block,                \
                                       size_t *Shared, uintptr_t *Stream) {    \
    *Grid = Pushed.Grid;                                                       \
    *Block = Pushed.Block;                                                     \
    *Shared = Pushed.SharedBytes;                                              \
    *Stream = Pushed.Stream;                                                   \
    return Success;                                                            \
  }                                                                            \
  LAUNCH(Api##LaunchKernel, size_t, Stream)                                    \
  LAUNCH(Api##LaunchKernel##PerThread, size_t, perThread(Stream))              \
  LAUNCH(Api##LaunchCooperativeKernel, CooperativeSize, Stream)                \
  LAUNCH(Api##LaunchCooperativeKernel##PerThread, CooperativeSize,             \
         perThread(Stream))                                                    \
  Status Api##PeekAtLastError() { return LastError; }                          \
  Status Api##GetLastError() { return std::exchange(LastError, Success); }     \
  const char *Api##GetErrorString() { return "an error"; }                     \
  Status Api##FuncSetAttribute(const void *Handle, int Attribute, int Value) { \
    return setAttribute(Handle, Attribute, Value);                             \
  }                                                                            \
  Status Api##FuncSetCacheConfig() { return Success; }                         \
  Status Api##FuncSetSharedMemConfig() { return Success; }                     \
  Status Api##DeviceSynchronize() { return Success; }                          \
  Status Api##Malloc(char **Address, size_t Size) {                            \
    return allocate(Address, Size);                                            \
  }                                                                            \
  Status Api##Free(char *Address) { return release(Address); }                 \
  Status Api##Memcpy(void *To, const void *From, size_t Size) {                \
    std::memcpy(To, From, Size);                                               \
    return Success;                                                            \
  }                                                                            \
  Status Api##Memset(void *To, int Byte, size_t Size) {                        \
    std::memset(To, Byte, Size);                                               \
    return Success;                                                            \
  }                                                                            \
  Status Api##StreamCreate(uintptr_t *Stream) {                                \
    *Stream = state().NextStream++;                                            \
    return Success;                                                            \
  }                                                                            \
  Status Api##StreamBeginCapture(uintptr_t Stream) {                           \
    state().Capturing.insert(Stream);                                          \
    return Success;                                                            \
  }                                                                            \
  Status Api##StreamEndCapture(uintptr_t Stream) {                             \
    state().Capturing.erase(Stream);                                           \
    return Success;                                                            \
  }                                                                            \
  Status Api##StreamIsCapturing(uintptr_t Stream, int *Answer) {               \
    return isCapturing(Stream, Answer);                                        \
  }

extern "C" {

COMMON(cuda, _ptsz, size_t)
COMMON(hip, _spt, unsigned)
LAUNCH(hipExtLaunchKernel, size_t, Stream)

void __cudaRegisterFatBinaryEnd() {}

Status cudaStreamBeginCapture_ptsz(uintptr_t Stream) {
  return cudaStreamBeginCapture(perThread(Stream));
}

Status cudaStreamEndCapture_ptsz(uintptr_t Stream) {
  return cudaStreamEndCapture(perThread(Stream));
}

Status cudaLaunchKernelExC(const Configuration *C, const void *Handle,
                           void **Arguments) {
  return launch(__func__, Handle, *C, Arguments);
}

Status cudaLaunchKernelExC_ptsz(const Configuration *C, const void *Handle,
                                void **Arguments) {
  return launch(__func__, Handle,
                {C->Grid, C->Block, C->SharedBytes, perThread(C->Stream)},
                Arguments);
}

// A node runs at once, which is enough to see what it holds.
Status cudaGraphAddKernelNode(void *, void *, void *, size_t,
                              const char *Node) {
  return launch(__func__, readAt<void *>(Node, 0),
                {readAt<Dim3>(Node, 8), readAt<Dim3>(Node, 20),
                 readAt<unsigned>(Node, 32)},
                readAt<void **>(Node, 40));
}

Status hipGraphAddKernelNode(void *, void *, void *, size_t, const char *Node) {
  return launch(__func__, readAt<void *>(Node, 24),
                {readAt<Dim3>(Node, 32), readAt<Dim3>(Node, 0),
                 readAt<unsigned>(Node, 56)},
                readAt<void **>(Node, 48));
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
