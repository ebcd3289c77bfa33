//===- SPIRVMath.cpp - OpenCL's pow and float operations ------------------===//

#include "SPIRV.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

namespace {

class SPIRVMath final : public MathLibrary {
  bool hasDoubles() const override { return true; }
  bool mayRoundTowardZero() const override { return false; }
  bool estimatesRootsAndQuotients() const override { return true; }
  bool isPreciseAmidFastMath(const CallInst &) const override { return false; }
  Value *isolate(IRBuilderBase &, Value *X) const override { return X; }
  StringRef fallbackPow(bool, bool) const override { return ""; }

  PowKind powNamed(StringRef Name) const override {
    return is_contained({"__spirv_ocl_pow", "__spirv_ocl_pown"},
                        spirv::stem(Name))
               ? PowKind::Accurate
               : PowKind::None;
  }

  StringRef functionFor(MathOp Op, bool Double,
                        const Function &F) const override {
    if (Op != MathOp::ReciprocalSqrt)
      return "";
    Type *Ty = Double ? Type::getDoubleTy(F.getContext())
                      : Type::getFloatTy(F.getContext());
    return spirv::declare(const_cast<Module &>(*F.getParent()),
                          Double ? "_Z5rsqrtd" : "_Z5rsqrtf",
                          Double ? "_Z17__spirv_ocl_rsqrtd"
                                 : "_Z17__spirv_ocl_rsqrtf",
                          FunctionType::get(Ty, Ty, false))
        ->getName();
  }
};

} // namespace

const MathLibrary &spirv::math() {
  static const SPIRVMath Instance;
  return Instance;
}
