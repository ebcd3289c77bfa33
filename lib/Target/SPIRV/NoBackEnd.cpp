//===- NoBackEnd.cpp - Writing .spv with an LLVM that cannot --------------===//

#include "Binary.h"
#include "gpuidx/Compat.h"

using namespace llvm;
using namespace gpuidx;

void spirv::initializeWriter() {}

Expected<std::string> spirv::runWriter(Module &M, const Allowance &Allowed) {
  M.setTargetTriple(compat::asArgument(Triple("spir64-unknown-unknown")));
  return translateToBinary(M, Allowed);
}
