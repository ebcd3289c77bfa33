//===- SPIRVFusing.cpp - What an OpenCL driver may fuse -------------------===//
//
// SPIR-V allows or forbids contraction for a whole kernel. Where it is allowed,
// one driver fuses a sum that another leaves apart.
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"

using namespace llvm;
using namespace gpuidx;

namespace {

class SPIRVFusing final : public Fusing {
  bool hidesSum(const Instruction &) const override { return false; }
  bool mayBecomeDot(const Instruction &) const override { return false; }
  bool sharesReciprocals() const override { return false; }
  bool heedsAccuracy() const override { return false; }
  bool assemblerFuses() const override { return false; }
  bool isLeftToDriver() const override { return true; }

  std::optional<bool> joinsRoot(const Instruction &) const override {
    return std::nullopt;
  }

  // The native functions are a few instructions, of which a multiply is last.
  bool callHidesProduct(const CallInst &Call) const override {
    StringRef Stem = spirv::calledStem(Call);
    return Call.getType()->isFPOrFPVectorTy() &&
           (Stem.starts_with("llvm.") ? Fusing::callHidesProduct(Call)
                                      : Stem.contains("native_"));
  }

  void keepRounded(Instruction &I, bool) const override { dropFusingFlags(I); }
};

} // namespace

const Fusing &spirv::fusing() {
  static const SPIRVFusing Instance;
  return Instance;
}
