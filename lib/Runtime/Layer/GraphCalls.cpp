//===- GraphCalls.cpp - The driver's executable graphs --------------------===//
//
// ../Graphs.cpp does the work. It is spared until some image has variants.
//
//===----------------------------------------------------------------------===//

#include "Handlers.h"

using namespace gpuidx;
using namespace gpuidx::launch;
using namespace gpuidx::layer;

/// The binding of a node's function in the current context, or null.
static const Binding *bindingOfNode(const KernelNode &N) {
  static DriverFunction<Handle *, Handle> GetFunction("cuKernelGetFunction");
  const Binding *B = bindingOf(N.Function);
  if (B)
    return B->What == Kind::Function ? B : nullptr;
  // The program may know a library's kernel by no function.
  Handle Function = nullptr;
  if (!bindingOf(N.Kernel) || GetFunction(&Function, N.Kernel))
    return nullptr;
  bindFunction(Function, N.Kernel);
  return bindingOf(Function);
}

static const void *handleOf(GraphNode, const KernelNode &N) {
  const Binding *B = bindingOfNode(N);
  // A node lacks the copy of Taichi's block.
  return B && !B->CopiedBytes ? B->routerHandle() : nullptr;
}

/// Never destroyed, for graphs outside `main`.
static Graphs &graphs() {
  static constexpr GraphAPI API{fromDriver, handleOf, inCell};
  static auto *const All = new Graphs(Driver, API);
  return *All;
}

static Status instantiated(Status Failure, const GraphExec *Exec, Graph From,
                           const uint64_t *Flags = nullptr) {
  if (!Failure && hasPlans())
    graphs().instantiated(*Exec, From, Flags ? *Flags : 0);
  return Failure;
}

Status
layer::graphInstantiate(Real<GraphExec *, Graph, void *, char *, size_t> Make,
                        GraphExec *Exec, Graph From, void *Culprit, char *Log,
                        size_t LogSize) {
  return instantiated(Make(Exec, From, Culprit, Log, LogSize), Exec, From);
}

Status layer::graphInstantiateWithFlags(Real<GraphExec *, Graph, uint64_t> Make,
                                        GraphExec *Exec, Graph From,
                                        uint64_t Flags) {
  return instantiated(Make(Exec, From, Flags), Exec, From);
}

// The parameters begin with the flags.
Status
layer::graphInstantiateWithParams(Real<GraphExec *, Graph, uint64_t *> Make,
                                  GraphExec *Exec, Graph From,
                                  uint64_t *Parameters) {
  return instantiated(Make(Exec, From, Parameters), Exec, From, Parameters);
}

template <typename... Result>
Status layer::graphExecUpdate(Real<GraphExec, Graph, void *, Result...> Update,
                              GraphExec Exec, Graph With, void *Info,
                              Result... Outcome) {
  auto Use = [&](Graph Chosen) {
    return Update(Exec, Chosen, Info, Outcome...);
  };
  return hasPlans() ? graphs().update(Exec, With, Use) : Use(With);
}

Status
layer::graphExecSetNode(Real<GraphExec, GraphNode, const KernelNode *> Set,
                        GraphExec Exec, GraphNode Node, const KernelNode *N) {
  const Binding *B = N && N->Function && !N->PackedArguments
                         ? bindingOf(N->Function)
                         : nullptr;
  if (!B || B->What != Kind::Function || B->CopiedBytes)
    return Set(Exec, Node, N);
  return graphs().setNode(
      Node, {B->routerHandle(), N->Grid, N->Block, N->Arguments},
      N->SharedBytes, [&](const Request &R) {
        const KernelNode Variant{inCell(R.Handle), R.Grid, R.Block,
                                 N->SharedBytes, R.Arguments};
        return Set(Exec, Node, R.Handle == B->routerHandle() ? N : &Variant);
      });
}

Status layer::graphLaunch(Real<GraphExec, Stream> Launch, GraphExec Exec,
                          Stream On) {
  if (hasPlans())
    graphs().launched(Exec);
  return Launch(Exec, On);
}

namespace gpuidx::layer {
template Status graphExecUpdate(Real<GraphExec, Graph, void *>, GraphExec,
                                Graph, void *);
template Status graphExecUpdate(Real<GraphExec, Graph, void *, void *>,
                                GraphExec, Graph, void *, void *);
} // namespace gpuidx::layer
