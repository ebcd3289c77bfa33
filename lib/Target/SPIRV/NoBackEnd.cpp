//===- NoBackEnd.cpp - Writing .spv with an LLVM that cannot --------------===//

#include "Binary.h"
#include "gpuidx/Compat.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpuidx;

void spirv::initializeWriter() {}

/// The translator would copy from such a table too, but leave it out of the
/// kernel's list of variables, which SPIR-V 1.4 wants whole.
static void copyFromTable(MemSetInst &Fill) {
  constexpr unsigned ConstantAddressSpace = 2;
  auto *Byte = dyn_cast<ConstantInt>(Fill.getValue());
  auto *Length = dyn_cast<ConstantInt>(Fill.getLength());
  if (!Byte || !Length)
    return;
  std::vector<uint8_t> Values(Length->getZExtValue(), Byte->getZExtValue());
  Constant *Bytes = ConstantDataArray::get(Fill.getContext(), Values);
  auto *Table = new GlobalVariable(
      *Fill.getModule(), Bytes->getType(), /*isConstant=*/true,
      GlobalValue::InternalLinkage, Bytes, "fill", nullptr,
      GlobalValue::NotThreadLocal, ConstantAddressSpace);
  Table->setAlignment(Fill.getDestAlign());
  IRBuilder<>(&Fill).CreateMemCpy(Fill.getRawDest(), Fill.getDestAlign(), Table,
                                  Fill.getDestAlign(), Length,
                                  Fill.isVolatile());
  Fill.eraseFromParent();
}

Expected<std::string> spirv::runWriter(Module &M, const Allowance &Allowed) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      // A hint would become a loop's merge block, which few loops have.
      I.setMetadata(LLVMContext::MD_loop, nullptr);
      if (auto *Fill = dyn_cast<MemSetInst>(&I))
        copyFromTable(*Fill);
    }
  M.setTargetTriple(compat::asArgument(Triple("spir64-unknown-unknown")));
  return translateToBinary(M, Allowed);
}
