//===- Lifted.cpp - What a module that came as assembly carries -----------===//

#include "gpuidx/Options/Options.h"
#include "gpuidx/Toolchain/Utilities.h"

using namespace llvm;
using namespace gpuidx;

static constexpr StringLiteral TextMetadata = "gpuidx.assembly",
                               CodeMetadata = "gpuidx.binary";

static StringRef stored(const Module &M, StringRef Name, unsigned Index = 0) {
  const NamedMDNode *List = M.getNamedMetadata(Name);
  const MDNode *Node = List && List->getNumOperands() > Index
                           ? List->getOperand(Index)
                           : nullptr;
  auto *Text = Node && Node->getNumOperands()
                   ? dyn_cast_or_null<MDString>(Node->getOperand(0))
                   : nullptr;
  return Text ? Text->getString() : "";
}

static void store(Module &M, StringRef Name, StringRef Text) {
  M.getOrInsertNamedMetadata(Name)->addOperand(
      MDNode::get(M.getContext(), MDString::get(M.getContext(), Text)));
}

StringRef driver::liftedText(const Module &M) {
  return stored(M, TextMetadata);
}

void driver::setLiftedText(Module &M, StringRef Text) {
  store(M, TextMetadata, Text);
}

StringRef driver::originalCode(const Module &M) {
  return stored(M, CodeMetadata);
}

StringRef driver::whyIncomplete(const Module &M) {
  return stored(M, CodeMetadata, 1);
}

void driver::setOriginalCode(Module &M, StringRef Code,
                             StringRef WhyIncomplete) {
  store(M, CodeMetadata, Code);
  store(M, CodeMetadata, WhyIncomplete);
}

void driver::forgetAssembly(Module &M) {
  for (StringRef Name : {TextMetadata, CodeMetadata})
    if (NamedMDNode *List = M.getNamedMetadata(Name))
      List->eraseFromParent();
  for (Function &F : M)
    F.removeFnAttr(LiftedAttribute);
}

void driver::leaveAlone(Function &Kernel, const Twine &Reason) {
  if (Kernel.hasFnAttribute(SkipAttribute))
    return;
  Kernel.addFnAttr(SkipAttribute);
  Kernel.addFnAttr(WhySkippedAttribute, Reason.str());
}
