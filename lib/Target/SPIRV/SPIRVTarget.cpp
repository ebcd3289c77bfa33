//===- SPIRVTarget.cpp - OpenCL and SYCL kernels --------------------------===//
//
// The device is not known, so nothing is assumed that OpenCL does not promise:
// ids have 64 bits, a launch may have an offset and partial work-groups, and a
// sub-group may have any size. A "warp" here is only 32 threads in a row.
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;
using namespace gpuidx::spirv;

namespace {

constexpr StringLiteral PlainGrid = "gpuidx-plain-grid";
constexpr unsigned GenericAddressSpace = 4;
/// SPIR-V's numbers for a barrier's scope, and for what it orders.
constexpr unsigned WorkgroupScope = 2, OrdersLocalMemory = 0x110;

static_assert(int(Query::EnqueuedLocalSize) == Builtin::BlockSize &&
              int(Query::GlobalSize) == Builtin::GlobalSize);

struct DescribeBuiltinsPass : PassInfoMixin<DescribeBuiltinsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return Target::of(M) == &getSPIRVTarget() && describeBuiltins(M)
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }
};

struct AvoidDriverFaultsPass : PassInfoMixin<AvoidDriverFaultsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    const Target &T = getSPIRVTarget();
    if (Target::of(M) != &T)
      return PreservedAnalyses::all();
    bool Changed = false;
    for (Function &F : M) {
      if (F.isDeclaration() || !T.isKernel(F) || optsOut(F))
        continue;
      if (F.hasFnAttribute(PlainGrid) || F.hasFnAttribute(GuardedAttribute)) {
        Changed |= defineJoinedValues(F);
        Changed |= separateJoins(F);
      }
      Changed |= testBeforeNests(F);
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// Whether Kernel, or a function that it may call, names a global for which
/// Matches holds.
bool reaches(const Function &Kernel,
             function_ref<bool(const GlobalValue &)> Matches) {
  SmallSetVector<const Constant *, 16> Named;
  Named.insert(&Kernel);
  for (size_t Next = 0; Next < Named.size(); ++Next) {
    const Constant *C = Named[Next];
    auto Add = [&](const User &By) {
      for (const Value *Operand : By.operands())
        if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Operand))
          Named.insert(cast<Constant>(Operand));
    };
    if (isa<GlobalValue>(C) && Matches(*cast<GlobalValue>(C)))
      return true;
    if (auto *F = dyn_cast<Function>(C))
      for_each(instructions(F), Add);
    else
      Add(*C);
  }
  return false;
}

/// Whether a builtin waits for other threads, or orders accesses for them.
bool cooperates(StringRef Stem) {
  return isOfSubGroups(Stem) || Stem.contains_insensitive("barrier") ||
         Stem.contains("work_group_") || Stem.contains("mem_fence");
}

/// Whether F is a builtin that only reads or writes through a pointer.
bool isAccess(const Function &F) {
  static const Regex Names(
      "^(__spirv_Atomic.*|(__spirv_ocl_)?v(load|store)(a?_half)?[0-9n]*(_[rR].*"
      ")?|"
      "atom(ic)?_(fetch_)?(add|sub|inc|dec|min|max|and|or|xor|xchg|cmpxchg|"
      "load|store|exchange|compare_exchange_(weak|strong))(_explicit)?)$");
  return Names.match(stem(F.getName()));
}

class SPIRVTarget final : public Target {
  bool owns(const Module &M) const override {
    Triple TT = compat::triple(M);
    // AMD's flavour has its own intrinsics, and is finished by its own runtime.
    return is_contained({Triple::spirv64, Triple::spir64}, TT.getArch()) &&
           TT.getVendor() != Triple::AMD && TT.getOS() != Triple::Vulkan;
  }

  const Fusing &fusing() const override { return spirv::fusing(); }
  const MathLibrary &math() const override { return spirv::math(); }
  StringRef kernelList() const override { return "spirv.ExecutionMode"; }

  void registerCallbacks(PassBuilder &PB) const override {
    PB.registerPipelineStartEPCallback(
        [](ModulePassManager &MPM, OptimizationLevel) {
          MPM.addPass(DescribeBuiltinsPass());
        });
    PB.registerOptimizerLastEPCallback(
        [](ModulePassManager &MPM, OptimizationLevel, auto...) {
          MPM.addPass(AvoidDriverFaultsPass());
        });
  }

  bool isKernel(const Function &F) const override {
    return F.getCallingConv() == CallingConv::SPIR_KERNEL;
  }

  CallingConv::ID kernelConvention() const override {
    return CallingConv::SPIR_KERNEL;
  }

  // OpenCL sets no limit. No launch of 2^62 threads could end.
  LaunchLimits limits(const Function &Kernel) const override {
    constexpr uint64_t Most = uint64_t(1) << 62;
    LaunchLimits Limits{{INT32_MAX, INT32_MAX, INT32_MAX},
                        {Most, Most, Most},
                        {Most, Most, Most}};
    applyRequiredSize(Kernel, Limits);
    return Limits;
  }

  unsigned warpSize(const Function &) const override { return 32; }
  bool canShuffle(const Function &) const override { return false; }
  Value *shuffleXor(IRBuilderBase &, Value *, Value *,
                    unsigned) const override {
    llvm_unreachable("a sub-group need not be a warp");
  }

  // One stack of Intel's largest.
  plan::Card largestCard(StringRef) const override {
    return plan::cards::Max1550;
  }

  StringRef whyNotPlainGrid(const Function &Kernel) const override {
    if (!Kernel.hasMetadata("intel_reqd_sub_group_size") &&
        reaches(Kernel, [](const GlobalValue &G) {
          return G.isDeclaration() && isOfSubGroups(G.getName());
        }))
      return "the driver may give a copy other sub-groups";
    if (reaches(Kernel, [](const GlobalValue &G) {
          auto *F = dyn_cast<Function>(&G);
          return F && any_of(instructions(*F), hidesQuery);
        }))
      return "it reads a linear id, a sub-group's variable, or an id whose "
             "dimension is not constant";
    return {};
  }

  bool ignoresBlocks(const Function &Kernel) const override {
    auto IsShared = [](const Value &V) {
      return V.getType()->isPointerTy() &&
             V.getType()->getPointerAddressSpace() == SharedAddressSpace;
    };
    return !Kernel.hasMetadata("reqd_work_group_size") &&
           none_of(Kernel.args(), IsShared) &&
           !reaches(Kernel, [&](const GlobalValue &G) {
             if (!G.isDeclaration())
               return IsShared(G);
             if (std::optional<Query> What = queryNamed(G.getName()))
               return !is_contained(
                   {Query::GlobalId, Query::GlobalSize, Query::GlobalOffset},
                   *What);
             auto *F = dyn_cast<Function>(&G);
             if (F && F->isIntrinsic())
               return F->isTargetIntrinsic();
             return !F || !(isPure(*F) || isAccess(*F));
           });
  }

  bool allowsSmallerBlocks(const Function &Kernel) const override {
    return !Kernel.hasMetadata("reqd_work_group_size");
  }

  std::optional<Builtin> builtin(const Value &V) const override {
    auto Asked = answered(V);
    if (!Asked || Asked->first == Query::GlobalOffset)
      return std::nullopt;
    auto [What, Dim] = *Asked;
    bool Loose = (What == Query::GlobalId || What == Query::LocalSize) &&
                 !hasWholeBlocks(*cast<Instruction>(V).getFunction());
    return Builtin{What == Query::LocalSize ? Builtin::BlockSize
                                            : Builtin::Kind(What),
                   Dim, Loose};
  }

  bool canRead(const Function &, Builtin) const override { return true; }

  Value *read(IRBuilderBase &B, Builtin Which) const override {
    return B.CreateTrunc(readWide(B, Which), B.getInt32Ty());
  }

  Value *readWide(IRBuilderBase &B, Builtin Which) const override {
    Value *Answer = ask(B, Query(Which.What), Which.Dim);
    if (Which.What != Builtin::GlobalId ||
        hasWholeBlocks(*B.GetInsertBlock()->getParent()))
      return Answer;
    return B.CreateSub(Answer, ask(B, Query::GlobalOffset, Which.Dim));
  }

  // `uniform-work-group-size` is lost in SPIR-V, so no driver enforces it.
  bool hasWholeBlocks(const Function &Kernel) const override {
    return Kernel.hasFnAttribute(PlainGrid);
  }

  void assumeWholeBlocks(Function &Kernel) const override {
    Kernel.addFnAttr(PlainGrid);
    for (Instruction &I : instructions(Kernel))
      if (hiddenArgument(I))
        I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
  }

  bool blockSizeMayVary() const override { return false; }
  bool countsOnlyWholeBlocks() const override { return false; }
  bool launchesInClusters(const Function &) const override { return false; }

  std::optional<uint64_t> hiddenArgument(const Value &V) const override {
    if (auto Asked = answered(V); Asked && Asked->first == Query::GlobalOffset)
      return 8 * Asked->second;
    return std::nullopt;
  }

  // In a small grid PoCL 7.1 takes any offset to be below 65536, and would fold
  // the test away.
  bool allowsHiddenRanges() const override { return false; }

  Value *readHidden(IRBuilderBase &B, uint64_t Offset,
                    unsigned) const override {
    return ask(B, Query::GlobalOffset, Offset / 8);
  }

  bool takesOnlyBuffers() const override { return false; }
  // The least that a device may allow.
  uint64_t maxParameterBytes() const override { return 1024; }
  bool isSupplied(const Argument &) const override { return true; }

  uint64_t constantBytes(const Argument &A) const override {
    return isUnchangedCopy(A) ? suppliedBytes(A) : 0;
  }

  uint64_t suppliedBytes(const Argument &A) const override {
    bool IsHandle = (A.getType()->isPointerTy() && !A.hasByValAttr()) ||
                    A.getType()->isTargetExtTy();
    return IsHandle ? 0 : Target::suppliedBytes(A);
  }

  std::optional<Cooperation> cooperation(const Value &V) const override {
    StringRef Stem = calledStem(V);
    if (Stem.empty())
      return std::nullopt;
    auto &Call = cast<CallInst>(V);
    if (Stem == "barrier" || Stem == "work_group_barrier" ||
        (Stem == "__spirv_ControlBarrier" && Call.arg_size() &&
         match(Call.getArgOperand(0), m_SpecificInt(WorkgroupScope))))
      return Cooperation{Cooperation::Barrier};
    if (cooperates(Stem))
      return Cooperation{Cooperation::Other};
    return std::nullopt;
  }

  bool reducesInSharedMemory() const override { return true; }

  void barrier(IRBuilderBase &B) const override {
    Module &M = *B.GetInsertBlock()->getModule();
    // CLK_LOCAL_MEM_FENCE is 1.
    SmallVector<Value *, 3> Arguments{B.getInt32(1)};
    if (!speaksOpenCL(M))
      Arguments = {B.getInt32(WorkgroupScope), B.getInt32(WorkgroupScope),
                   B.getInt32(OrdersLocalMemory)};
    SmallVector<Type *, 3> Types(Arguments.size(), B.getInt32Ty());
    call(B,
         declare(M, "_Z7barrierj", "_Z22__spirv_ControlBarrieriii",
                 FunctionType::get(B.getVoidTy(), Types, false)),
         Arguments)
        ->setConvergent();
  }

  void raiseAssembly(Function &F, bool) const override { raiseAtomics(F); }

  bool isArithmetic(const Function &Callee) const override {
    return Callee.isIntrinsic()
               ? Target::isArithmetic(Callee) && !Callee.isTargetIntrinsic()
               : isPure(Callee);
  }

  // SPIR-V has no integer of 128 bits.
  Value *mulHigh(IRBuilderBase &B, Value *X, Value *Y) const override {
    Type *Int = X->getType();
    if (Int->isIntegerTy(32))
      return Target::mulHigh(B, X, Y);
    return call(B,
                declare(*B.GetInsertBlock()->getModule(), "_Z6mul_himm",
                        "_Z20__spirv_ocl_u_mul_himm",
                        FunctionType::get(Int, {Int, Int}, false)),
                {X, Y});
  }

  Value *estimateReciprocal(IRBuilderBase &B, Value *D) const override {
    // The division may be 2.5 ULP off. Proof: Proofs/reciprocal-division.smt2.
    Value *Reciprocal = B.CreateFDiv(ConstantFP::get(B.getFloatTy(), 1),
                                     B.CreateUIToFP(D, B.getFloatTy()));
    return B.CreateFreeze(
        B.CreateFPToUI(scaleReciprocal(B, Reciprocal, 4), B.getInt32Ty()));
  }

  bool expandsWideConstantDivision() const override { return true; }
  bool hasInexact24BitDivision() const override { return false; }
  bool allowsChainedByteOffsets() const override { return false; }
  bool allowsRangeAttributes() const override { return true; }
  bool allowsSideEffectMarker() const override { return false; }
  bool allowsUnalignedVectors() const override { return true; }
  unsigned genericAddressSpace() const override { return GenericAddressSpace; }

  bool asksAddressSpace(const CallInst &Call) const override {
    StringRef Stem = calledStem(Call);
    return Stem.starts_with("__to_") || Stem.starts_with("__spirv_Generic");
  }

  TargetCosts costs() const override {
    TargetCosts Costs;
    // Intel's compiler has no short way.
    Costs.WideDivision = Costs.WideDivisionOfSmall = 80;
    Costs.FlattensBranches = true;
    // A CPU takes one test out of its loop, but not a second behind it.
    Costs.GuardBranch = 6;
    return Costs;
  }

  double costOfCall(const CallInst &Call) const override {
    StringRef Stem = calledStem(Call);
    auto IsAny = [&](std::initializer_list<StringRef> Parts) {
      return any_of(Parts, [&](StringRef Part) { return Stem.contains(Part); });
    };
    if (!Call.getType()->isFPOrFPVectorTy() || IsAny({"copysign", "ldexp"}))
      return 0;
    if (IsAny({"pow", "rootn", "gamma"}))
      return 150;
    if (IsAny({"sin", "cos", "tan", "exp", "log", "erf", "cbrt", "hypot",
               "fmod"}))
      return 40;
    return IsAny({"sqrt", "length", "normalize"}) ? 8 : 0;
  }

  OffsetRange immediateOffsets(unsigned) const override {
    return {INT16_MIN, INT16_MAX};
  }

  // PoCL 7.1 gives wrong results if each side of a branch has a barrier.
  StringRef whyNotGuarded(const Function &Kernel) const override {
    return reaches(Kernel,
                   [](const GlobalValue &G) {
                     return G.isDeclaration() && cooperates(stem(G.getName()));
                   })
               ? "some drivers mishandle a barrier on each side of a guard"
               : "";
  }

  // Drivers take only a struct by value.
  Argument *addExtraParameter(Function &Kernel, uint64_t Bytes) const override {
    LLVMContext &Context = Kernel.getContext();
    Argument *Extra =
        appendParameter(Kernel, PointerType::get(Context, 0), "plan");
    Extra->addAttr(Attribute::getWithByValType(
        Context,
        StructType::get(ArrayType::get(Type::getInt64Ty(Context), Bytes / 8))));
    Extra->addAttr(Attribute::getWithAlignment(Context, Align(8)));
    return Extra;
  }
};

} // namespace

const Target &gpuidx::getSPIRVTarget() {
  static const SPIRVTarget Instance;
  return Instance;
}
