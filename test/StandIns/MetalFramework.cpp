//===- MetalFramework.cpp - A stand-in for Metal and Objective-C ----------===//
//
// It answers the messages that Metal.jl sends to allocate, copy and launch, and
// aborts on any other. A dispatch runs at once, on the CPU device. A test may
// set the variables named standIn* at any time.
//
//===----------------------------------------------------------------------===//

#include "Execute.h"
#include "Image.h"
#include "gpuidx/Harness/Signature.h"
#include "llvm/ADT/StringMap.h"
#include <cstdarg>

using namespace llvm;
using namespace gpuidx::harness;
using namespace standin;

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

/// An object of any class. None is ever freed, but a buffer's memory is.
struct Object {
  /// A string's or a library's contents, or a function's name.
  std::string Text;
  /// The queue of a command buffer, or the pipeline of an encoder.
  Object *Link = nullptr;
  std::shared_ptr<Loaded> Library;
  char *Memory = nullptr;
  uint64_t Length = 0, Options = 0, Status = 0, MaxThreads = 0;
  int References = 1;
  std::vector<Dispatch::Value> Slots;
};

struct Size {
  uint64_t Width, Height, Depth;
};

/// The arguments of a message.
struct Message {
  template <typename T = uint64_t> T next() { return va_arg(List, T); }
  Dim3 nextSize() {
    auto [Width, Height, Depth] = next<Size>();
    return {uint32_t(Width), uint32_t(Height), uint32_t(Depth)};
  }
  va_list List;
};

using Method = uint64_t (*)(Object &, Message &);

} // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
#pragma GCC visibility push(default)
extern "C" {
/// Whether a dispatch runs.
int standInExecutes = 1;
/// The largest threadgroup of a variant's new pipeline; 0 refuses the pipeline.
int standInVariantThreads = 1024;
/// How many pipelines have been asked for.
int standInPipelines = 0;
char _dispatch_main_q;
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

static Object Shared;
static Allocations Buffers;

static uint64_t id(const void *Address) { return uint64_t(Address); }

static void require(bool Holds, const Twine &Otherwise) {
  if (!Holds)
    report_fatal_error("stand-in: " + Otherwise, /*gen_crash_diag=*/false);
}

static uint64_t newBuffer(const void *Contents, Message &M) {
  auto *Buffer = new Object;
  Buffer->Length = M.next();
  Buffer->Options = M.next();
  // With room to spare, so that one buffer's end is not in the next.
  Buffer->Memory = static_cast<char *>(std::calloc(Buffer->Length + 1, 1));
  if (Contents)
    std::memcpy(Buffer->Memory, Contents, Buffer->Length);
  Buffers[Buffer->Memory] = Buffer->Length;
  return id(Buffer);
}

static uint64_t release(Object &Self, Message &) {
  if (Self.Memory && --Self.References == 0) {
    Buffers.erase(Self.Memory);
    std::free(Self.Memory);
  }
  return 0;
}

static uint64_t newLibrary(Object &, Message &M) {
  // The header of a library has the offset and the size of its bitcode here.
  const char *File = M.next<Object *>()->Text.c_str();
  StringRef Bitcode(File + readAt<uint64_t>(File, 72),
                    readAt<uint64_t>(File, 80));
  auto *Library = new Object;
  Library->Library = std::make_shared<Loaded>(MemoryBufferRef(Bitcode, "air"));
  const NamedMDNode *Kernels =
      Library->Library->Source->getNamedMetadata("air.kernel");
  require(Kernels && Kernels->getNumOperands() == 1 &&
              Kernels->getOperand(0)->getOperand(0),
          "a function's module must describe that kernel alone");
  return id(Library);
}

static uint64_t newFunction(Object &Library, Message &M) {
  auto *Function = new Object(Library);
  Function->Text = M.next<Object *>()->Text;
  return Library.Library->Source->getFunction(Function->Text) ? id(Function)
                                                              : 0;
}

static uint64_t newPipeline(Object &, Message &M) {
  ++standInPipelines;
  auto *Pipeline = new Object(*M.next<Object *>());
  bool IsVariant = StringRef(Pipeline->Text).contains("__gpuidx_");
  Pipeline->MaxThreads = IsVariant ? standInVariantThreads : 1024;
  if (Pipeline->MaxThreads)
    return id(Pipeline);
  *M.next<Object **>() = new Object{"the stand-in refuses this function"};
  return 0;
}

static uint64_t bind(Object &Encoder, uint64_t Slot, const void *From,
                     size_t Length, bool IsPointer) {
  require(Slot < 31 && Length <= 4096, "a slot or a size is too large");
  Encoder.Slots.resize(31);
  const auto *Bytes = static_cast<const uint8_t *>(From);
  Encoder.Slots[Slot].Bytes.assign(Bytes, Bytes + Length);
  Encoder.Slots[Slot].IsPointer = IsPointer;
  return 0;
}

static uint64_t setBytes(Object &Encoder, Message &M) {
  const void *Bytes = M.next<void *>();
  uint64_t Length = M.next();
  return bind(Encoder, M.next(), Bytes, Length, /*IsPointer=*/false);
}

static uint64_t setBuffer(Object &Encoder, Message &M) {
  char *Address = M.next<Object *>()->Memory;
  Address += M.next();
  return bind(Encoder, M.next(), static_cast<void *>(&Address), sizeof(Address),
              /*IsPointer=*/true);
}

static uint64_t dispatch(Object &Encoder, Message &M) {
  const Object &Pipeline = *Encoder.Link;
  Dim3 Grid = M.nextSize(), Block = M.nextSize();
  require(volume(Block) <= Pipeline.MaxThreads, "the threadgroup is too large");
  if (!standInExecutes)
    return 0;
  // Metal.jl gives its arguments the slots from 0 up, in order.
  Dispatch Work{Pipeline.Text, Grid, Block};
  for (const Parameter &P :
       parameters(*Pipeline.Library->Source->getFunction(Pipeline.Text)))
    if (P.Kind == Parameter::AIRBuffer) {
      Dispatch::Value &Slot = Encoder.Slots.at(Work.Arguments.size());
      require(Slot.IsPointer || Slot.Bytes.size() >= P.ElementSize,
              "an argument is missing or short");
      Work.Arguments.push_back(std::exchange(Slot, {}));
    }
  Pipeline.Library->run(Work, Buffers);
  return 0;
}

static uint64_t copy(Object &, Message &M) {
  char *From = M.next<Object *>()->Memory;
  From += M.next();
  char *To = M.next<Object *>()->Memory;
  To += M.next();
  return id(std::memmove(To, From, M.next()));
}

#define ANSWER(Value) [](Object &Self, Message &M) -> uint64_t { return Value; }

static StringMap<Method> Methods = {
    {"alloc", ANSWER(id(&Shared))},
    {"init", ANSWER(id(&Self))},
    {"drain", ANSWER(0)},
    {"retain", ANSWER((++Self.References, id(&Self)))},
    {"release", release},
    {"hash", ANSWER(id(&Self))},
    {"isEqual:", ANSWER(M.next<Object *>() == &Self)},
    {"setLabel:", ANSWER(0)},
    {"stringWithUTF8String:", ANSWER(id(new Object{M.next<char *>()}))},
    {"UTF8String", ANSWER(id(Self.Text.c_str()))},
    {"localizedDescription", ANSWER(id(&Self))},
    {"localizedFailureReason", ANSWER(0)},
    {"localizedRecoveryOptions", ANSWER(0)},
    {"localizedRecoverySuggestion", ANSWER(0)},
    {"domain", ANSWER(id(&Self))},
    {"code", ANSWER(1)},

    {"device", ANSWER(id(&Shared))},
    {"name", ANSWER(id(new Object{"Stand-in"}))},
    {"supportsFamily:", ANSWER(1)},
    {"maxBufferLength", ANSWER(1ULL << 36)},
    {"recommendedMaxWorkingSetSize", ANSWER(1ULL << 36)},
    {"currentAllocatedSize", ANSWER(0)},
    {"maxThreadgroupMemoryLength", ANSWER(32768)},

    {"newBufferWithLength:options:", ANSWER(newBuffer(nullptr, M))},
    {"newBufferWithBytes:length:options:",
     ANSWER(newBuffer(M.next<void *>(), M))},
    {"contents", ANSWER(id(Self.Memory))},
    {"gpuAddress", ANSWER(id(Self.Memory))},
    {"length", ANSWER(Self.Memory ? Self.Length : Self.Text.size())},
    {"storageMode", ANSWER(Self.Options >> 4 & 15)},

    {"newLibraryWithData:error:", newLibrary},
    {"newFunctionWithName:", newFunction},
    {"newComputePipelineStateWithFunction:error:", newPipeline},
    {"maxTotalThreadsPerThreadgroup", ANSWER(Self.MaxThreads)},
    {"staticThreadgroupMemoryLength", ANSWER(0)},
    {"threadExecutionWidth", ANSWER(32)},

    {"newCommandQueue", ANSWER(id(new Object))},
    {"commandBuffer", ANSWER(id(new Object{"", &Self}))},
    {"commandQueue", ANSWER(id(Self.Link))},
    {"commit", ANSWER(Self.Status = /*completed*/ 4)},
    {"status", ANSWER(Self.Status)},
    {"computeCommandEncoder", ANSWER(id(new Object))},
    {"blitCommandEncoder", ANSWER(id(&Shared))},
    {"endEncoding", ANSWER(0)},
    {"useResource:usage:", ANSWER(0)},
    {"setComputePipelineState:", ANSWER(id(Self.Link = M.next<Object *>()))},
    {"setBytes:length:atIndex:", setBytes},
    {"setBuffer:offset:atIndex:", setBuffer},
    {"dispatchThreadgroups:threadsPerThreadgroup:", dispatch},
    {"copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", copy}};

using Selector = StringMapEntry<Method>;

// NOLINTBEGIN(readability-identifier-naming)
EXPORT Selector *sel_registerName(const char *Name) {
  return &*Methods.try_emplace(Name).first;
}

/// Every class, and the device.
EXPORT void *objc_getClass(const char *) { return &Shared; }

/// Callers pass no floats, and on x86-64 the rest arrive as if variadic.
EXPORT uint64_t objc_msgSend(Object *Self, Selector *Which, ...) {
  require(Which->second, "no method " + Which->first());
  Message M;
  va_start(M.List, Which);
  uint64_t Result = Self ? Which->second(*Self, M) : 0;
  va_end(M.List);
  return Result;
}

EXPORT Size objc_msgSend_stret(Object *, Selector *Which) {
  require(Which->first() == "maxThreadsPerThreadgroup",
          "no method " + Which->first());
  return {1024, 1024, 1024};
}

EXPORT void *dispatch_data_create(const char *Bytes, size_t Length) {
  return new Object{std::string(Bytes, Length)};
}

EXPORT void *os_log_create() { return &Shared; }
EXPORT int os_signpost_enabled() { return 0; }

/// Every version is that of macOS.
EXPORT int sysctlbyname(const char *, char *Value, size_t *Length) {
  static constexpr char Version[] = "15.0";
  *Length = sizeof(Version);
  if (Value)
    std::memcpy(Value, Version, sizeof(Version));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
