//===- Launches.cpp - The driver's launches, through the router -----------===//

#include "../CUDAAttributes.h"
#include "Handlers.h"

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

/// CUlaunchConfig.
struct layer::LaunchConfig {
  Dim3 Grid, Block;
  unsigned SharedBytes;
  Stream On;
  const LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

/// Points Arguments into the buffer that Extra names. False unless that is all
/// there is to Extra, and the buffer fits the kernel.
static bool unpack(const Binding &B, void **Extra, void **Arguments) {
  enum { BufferPointer = 1, BufferSize = 2 }; // Of CU_LAUNCH_PARAM.
  char *Buffer = nullptr;
  const size_t *Size = nullptr;
  for (; *Extra; Extra += 2) {
    const auto Key = reinterpret_cast<uintptr_t>(*Extra);
    if (Key == BufferPointer)
      Buffer = static_cast<char *>(Extra[1]);
    else if (Key == BufferSize)
      Size = static_cast<const size_t *>(Extra[1]);
    else
      return false;
  }
  constexpr size_t MostPadding = 15;
  if (!Buffer || !Size || B.Offsets.empty() ||
      B.Offsets.size() > GPUIDX_MAX_ARGS || *Size < B.Offsets.back() ||
      *Size > B.Offsets.back() + MostPadding)
    return false;
  for (size_t I = 0; I + 1 < B.Offsets.size(); ++I)
    Arguments[I] = Buffer + B.Offsets[I];
  return true;
}

/// Launch takes a handle, a Request for its shape and arguments, and Extra.
template <typename Callable>
static Status routeLaunch(Default Null, Handle H, const LaunchConfig &Config,
                          bool IsCooperative, void **Arguments, void **Extra,
                          Callable Launch) {
  const Request Given{H, Config.Grid, Config.Block, Arguments};
  Circumstances C{Null == Default::PerThread ? perThread(Config.On) : Config.On,
                  IsCooperative};
  C.SharedBytes = Config.SharedBytes;
  noteAttributes(C, Config.Attributes, Config.AttributeCount);

  Request Original = Given;
  void *Unpacked[GPUIDX_MAX_ARGS];
  if (const Binding *B = bindingOf(H)) {
    Original.Handle = B->routerHandle();
    if (Extra && !Arguments && unpack(*B, Extra, Unpacked))
      Original.Arguments = Unpacked;
    else if (Extra)
      C.NeedsOriginal = ArgumentsArePacked;
    if (B->CopiedBytes && !C.NeedsOriginal) {
      Unpacked[0] = Original.Arguments ? Original.Arguments[0] : nullptr;
      Unpacked[1] = copyOfBlock(Unpacked[0], B->CopiedBytes);
      Original.Arguments = Unpacked;
      if (!Unpacked[1])
        C.NeedsOriginal = "the copy to its block of arguments was not seen";
    }
  }
  return route(Driver, Original, C, [&](const Request &R) {
    return R.Handle == Original.Handle ? Launch(H, Given, Extra)
                                       : Launch(inCell(R.Handle), R, nullptr);
  });
}

template <Default Null>
Status layer::launchKernel(Launcher<void **> Launch, Handle H, unsigned GridX,
                           unsigned GridY, unsigned GridZ, unsigned X,
                           unsigned Y, unsigned Z, unsigned SharedBytes,
                           Stream On, void **Arguments, void **Extra) {
  return routeLaunch(Null, H,
                     {{GridX, GridY, GridZ}, {X, Y, Z}, SharedBytes, On},
                     /*IsCooperative=*/false, Arguments, Extra,
                     [&](Handle Chosen, const Request &R, void **Packed) {
                       return Launch(Chosen, R.Grid.X, R.Grid.Y, R.Grid.Z,
                                     R.Block.X, R.Block.Y, R.Block.Z,
                                     SharedBytes, On, R.Arguments, Packed);
                     });
}

template <Default Null>
Status layer::launchCooperative(Launcher<> Launch, Handle H, unsigned GridX,
                                unsigned GridY, unsigned GridZ, unsigned X,
                                unsigned Y, unsigned Z, unsigned SharedBytes,
                                Stream On, void **Arguments) {
  return routeLaunch(
      Null, H, {{GridX, GridY, GridZ}, {X, Y, Z}, SharedBytes, On},
      /*IsCooperative=*/true, Arguments, /*Extra=*/nullptr,
      [&](Handle Chosen, const Request &R, void **) {
        return Launch(Chosen, R.Grid.X, R.Grid.Y, R.Grid.Z, R.Block.X,
                      R.Block.Y, R.Block.Z, SharedBytes, On, R.Arguments);
      });
}

template <Default Null>
Status layer::launchKernelEx(
    Real<const LaunchConfig *, Handle, void **, void **> Launch,
    const LaunchConfig *Config, Handle H, void **Arguments, void **Extra) {
  if (!Config)
    return Launch(Config, H, Arguments, Extra);
  return routeLaunch(
      Null, H, *Config, /*IsCooperative=*/false, Arguments, Extra,
      [&](Handle Chosen, const Request &R, void **Packed) {
        LaunchConfig Own = *Config;
        Own.Grid = R.Grid;
        Own.Block = R.Block;
        return Launch(Chosen == H ? Config : &Own, Chosen, R.Arguments, Packed);
      });
}

namespace gpuidx::layer {
#define INSTANTIATE(Null)                                                      \
  template Status launchKernel<Null>(                                          \
      Launcher<void **>, Handle, unsigned, unsigned, unsigned, unsigned,       \
      unsigned, unsigned, unsigned, Stream, void **, void **);                 \
  template Status launchCooperative<Null>(                                     \
      Launcher<>, Handle, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, unsigned, Stream, void **);                                    \
  template Status launchKernelEx<Null>(                                        \
      Real<const LaunchConfig *, Handle, void **, void **>,                    \
      const LaunchConfig *, Handle, void **, void **);
INSTANTIATE(Default::Legacy)
INSTANTIATE(Default::PerThread)
} // namespace gpuidx::layer
