//===- Tasks.cpp - What a task of Taichi's reads and writes ---------------===//

#include "Tasks.h"
#include "../NVPTX.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Runtime/Taichi.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::ptx;

Task::Task(Function &F) : F(&F) {
  FixedAccesses Context = accessesFrom(F.getArg(0));
  // One that was not read has no uses.
  Context.Escapes |= F.getArg(0)->use_empty() && optsOut(F);
  Block = accessesThrough(Context, taichi::BlockAt);
  Runtime = accessesThrough(Context, taichi::RuntimeAt);
  Temporaries = accessesThrough(Runtime, taichi::TemporariesAt);
}

SmallVector<Function *> ptx::tasksOf(Module &M) {
  const Target &T = getNVPTXTarget();
  std::multimap<uint64_t, Function *> InOrder;
  for (Function &F : M) {
    uint64_t Number;
    if (StringRef Rest = F.getName().rsplit(taichi::TaskInfix).second;
        !F.isDeclaration() && T.isKernel(F) &&
        !Rest.consumeInteger(10, Number) && F.arg_size() == 1 &&
        F.getArg(0)->hasByValAttr() &&
        T.suppliedBytes(*F.getArg(0)) == taichi::ContextSize)
      InOrder.emplace(Number, &F);
  }
  return to_vector(make_second_range(InOrder));
}
