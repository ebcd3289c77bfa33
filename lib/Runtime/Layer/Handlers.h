//===- Handlers.h - What the layer does in place of each call ---*- C++ -*-===//
//
// A handler takes the function that the program would have called, and then
// that function's arguments. The types are declared here, so that the layer
// builds without a toolkit.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_RUNTIME_LAYER_HANDLERS_H
#define GPUIDX_LIB_RUNTIME_LAYER_HANDLERS_H

#include "../Graphs.h"
#include "Bindings.h"
#include "gpuidx/Runtime/Warp.h"

namespace gpuidx::layer {

using launch::Graph, launch::GraphExec, launch::GraphNode, launch::KernelNode;

template <typename... Arguments> using Real = Status (*)(Arguments...);

// Loading.cpp

Status moduleLoad(Real<Owner *, const char *>, Owner *, const char *Path);
Status moduleLoadData(Real<Owner *, const void *>, Owner *, const void *Image);
Status moduleLoadDataEx(Real<Owner *, const void *, unsigned, int *, void **>,
                        Owner *, const void *Image, unsigned Count,
                        int *Options, void **Values);
template <typename Source>
using LibraryLoader =
    Real<Owner *, Source, int *, void **, unsigned, int *, void **, unsigned>;
Status libraryLoadFromFile(LibraryLoader<const char *>, Owner *,
                           const char *Path, int *Options, void **Values,
                           unsigned Count, int *, void **, unsigned);
Status libraryLoadData(LibraryLoader<const void *>, Owner *, const void *Image,
                       int *Options, void **Values, unsigned Count, int *,
                       void **, unsigned);
Status unload(Real<Owner>, Owner);

// Kernels.cpp

template <Kind>
Status lookUp(Real<Handle *, Owner, const char *>, Handle *, Owner,
              const char *Name);
template <Kind> Status count(Real<unsigned *, Owner>, unsigned *, Owner);
template <Kind>
Status enumerate(Real<Handle *, unsigned, Owner>, Handle *, unsigned, Owner);
Status libraryGetModule(Real<Owner *, Owner>, Owner *Module, Owner Library);
Status kernelGetFunction(Real<Handle *, Handle>, Handle *, Handle Kernel);

Status funcSetAttribute(Real<Handle, int, int>, Handle, int Attribute,
                        int Value);
Status kernelSetAttribute(Real<int, int, Handle, int>, int Attribute, int Value,
                          Handle, int Device);
template <typename... Device>
Status setConfig(Real<Handle, int, Device...>, Handle, int Config, Device...);

// Launches.cpp

/// What the null stream stands for.
enum class Default { Legacy, PerThread };
struct LaunchConfig;
template <typename... Packed>
using Launcher = Real<Handle, unsigned, unsigned, unsigned, unsigned, unsigned,
                      unsigned, unsigned, Stream, void **, Packed...>;

template <Default>
Status launchKernel(Launcher<void **>, Handle, unsigned, unsigned, unsigned,
                    unsigned, unsigned, unsigned, unsigned SharedBytes, Stream,
                    void **Arguments, void **Extra);
template <Default>
Status launchCooperative(Launcher<>, Handle, unsigned, unsigned, unsigned,
                         unsigned, unsigned, unsigned, unsigned SharedBytes,
                         Stream, void **Arguments);
template <Default>
Status launchKernelEx(Real<const LaunchConfig *, Handle, void **, void **>,
                      const LaunchConfig *, Handle, void **Arguments,
                      void **Extra);

// GraphCalls.cpp

Status graphInstantiate(Real<GraphExec *, Graph, void *, char *, size_t>,
                        GraphExec *, Graph, void *, char *, size_t);
Status graphInstantiateWithFlags(Real<GraphExec *, Graph, uint64_t>,
                                 GraphExec *, Graph, uint64_t);
Status graphInstantiateWithParams(Real<GraphExec *, Graph, uint64_t *>,
                                  GraphExec *, Graph, uint64_t *);
template <typename... Result>
Status graphExecUpdate(Real<GraphExec, Graph, void *, Result...>, GraphExec,
                       Graph, void *, Result...);
Status graphExecSetNode(Real<GraphExec, GraphNode, const KernelNode *>,
                        GraphExec, GraphNode, const KernelNode *);
Status graphLaunch(Real<GraphExec, Stream>, GraphExec, Stream);

// NVRTC.cpp

using Program = void *;
Status compileProgram(Real<Program, int, const char *const *>, Program,
                      int Count, const char *const *Options);
Status destroyProgram(Real<Program *>, Program *);
Status getCubinSize(Real<Program, size_t *>, Program, size_t *);
Status getCubin(Real<Program, char *>, Program, char *);

// Taichi.cpp

/// Whether the PTX may have loops of Taichi's, from a release that is known.
bool isFromKnownTaichi(std::string_view PTX);
Status copyToDevice(Real<uint64_t, const void *, size_t, Stream>, uint64_t To,
                    const void *From, size_t Size, Stream);
/// What this thread last copied to the block of a task's context, or null if
/// that is not known for Size bytes.
void *copyOfBlock(const void *Context, size_t Size);

// Warp.cpp

/// Whether the function at Address is a WarpCompiler.
bool isKnownWarp(const void *Address);
size_t warpCompile(WarpCompiler, const char *, const char *, int, const char *,
                   const char *, int, const char **, bool, int, bool, bool,
                   bool, bool, bool, bool, bool, const char *, const char *,
                   size_t, char **, size_t *, int *);

} // namespace gpuidx::layer

#endif
