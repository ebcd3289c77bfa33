//===- Legalize.cpp - From optimized IR to what can be written ------------===//
//
// Both writers were made for a front end's IR. Given what an optimizer makes,
// they fail, write what no driver takes, or change its meaning.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::spirv;

Error spirv::inexpressible(const Instruction &I) {
  std::string Text;
  raw_string_ostream(Text) << I;
  return driver::moduleError(
      *I.getModule(), "SPIR-V cannot express '" + StringRef(Text).trim() +
                          "' of " + I.getFunction()->getName());
}

static bool isVectorLength(unsigned Lanes) {
  return is_contained({2U, 3U, 4U, 8U, 16U}, Lanes);
}

static bool hasOddVector(const Instruction &I) {
  auto IsOdd = [](const Value *V) {
    auto *T = dyn_cast<FixedVectorType>(V->getType());
    return T && !isVectorLength(T->getNumElements());
  };
  return IsOdd(&I) || any_of(I.operand_values(), IsOdd);
}

/// SPIR-V has no `freeze`, so nothing that it guards may be poison.
static Value *thaw(FreezeInst &I) {
  SmallSetVector<Value *, 16> Sources;
  Sources.insert(I.getOperand(0));
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    if (auto *Source = dyn_cast<Instruction>(Sources[Next]);
        Source && !isa<LoadInst>(Source)) {
      Source->dropPoisonGeneratingAnnotations();
      Sources.insert(Source->value_op_begin(), Source->value_op_end());
    }
  return isa<UndefValue>(I.getOperand(0)) ? Constant::getNullValue(I.getType())
                                          : I.getOperand(0);
}

static void adjust(Instruction &I) {
  IRBuilder<> B(&I);
  // The writers take `reassoc` for all the flags at once.
  if (isa<FPMathOperator>(I) && !I.isFast())
    I.setHasAllowReassoc(false);
  if (auto *Call = dyn_cast<CallInst>(&I);
      Call && Call->getCallingConv() == CallingConv::Fast)
    Call->setCallingConv(CallingConv::SPIR_FUNC);
  // Intel's older drivers take SPIR-V 1.4, but not its OpPtrEqual.
  if (isa<ICmpInst>(I))
    for (Use &Side : I.operands())
      if (Side->getType()->isPointerTy())
        Side = B.CreatePtrToInt(Side, B.getInt64Ty());
  // Before SPIR-V 1.4, each lane needs its condition.
  if (auto *Vector = dyn_cast<VectorType>(I.getType());
      Vector && isa<SelectInst>(I) && !I.getOperand(0)->getType()->isVectorTy())
    I.setOperand(
        0, B.CreateVectorSplat(Vector->getElementCount(), I.getOperand(0)));
}

static void legalizeInstructions(Function &F) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Hint = dyn_cast<IntrinsicInst>(&I);
    if (Value *New =
            isa<FreezeInst>(I) ? thaw(cast<FreezeInst>(I)) : expand(I)) {
      I.replaceAllUsesWith(New);
    } else if (!Hint || !Hint->isAssumeLikeIntrinsic() || !I.use_empty()) {
      Unused.emplace_back(&I);
      continue;
    }
    Unused.append(I.value_op_begin(), I.value_op_end());
    I.eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  for_each(instructions(F), adjust);
}

/// LLVM reads the low half of a `long3`'s lane from a vector of six.
static void legalizeVectors(Function &F) {
  if (none_of(instructions(F), hasOddVector))
    return;
  FunctionAnalysisManager Analyses;
  PassBuilder().registerFunctionAnalyses(Analyses);
  ScalarizerPass Scalarizer;
  Scalarizer.setScalarizeLoadStore(true);
  Scalarizer.run(F, Analyses);
}

/// Variables must come first, and a block after those that dominate it.
static void legalizeBlocks(Function &F) {
  FunctionAnalysisManager Analyses;
  PassBuilder().registerFunctionAnalyses(Analyses);
  LowerSwitchPass().run(F, Analyses);
  EliminateUnreachableBlocks(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)) &&
        &I != &F.front().front())
      I.moveBefore(F.front(), F.front().begin());
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Block != &F.back())
      Block->moveAfter(&F.back());
}

/// SPIR-V 1.4 has only the strong exchange, which can stand for the weak one.
static void strengthenExchange(Function &F) {
  std::string Stem = stem(F.getName()).str();
  StringRef Parameters = F.getName().split(Stem).second;
  for (auto [Weak, Strong] :
       {std::pair<StringRef, StringRef>("atomic_compare_exchange_weak",
                                        "atomic_compare_exchange_strong"),
        {"__spirv_AtomicCompareExchangeWeak", "__spirv_AtomicCompareExchange"}})
    if (StringRef(Stem).starts_with(Weak)) {
      Stem.replace(0, Weak.size(), Strong);
      std::string Name = ("_Z" + Twine(Stem.size()) + Stem + Parameters).str();
      if (Function *Other = F.getParent()->getFunction(Name))
        F.replaceAllUsesWith(Other);
      else
        F.setName(Name);
      return;
    }
}

/// The type that OpenCL C calls Name, if it is a number or a vector.
static Type *typeNamed(StringRef Name, LLVMContext &Context) {
  StringRef Lane = Name.take_until(isDigit);
  unsigned Lanes = 0;
  Name.drop_front(Lane.size()).getAsInteger(10, Lanes);
  Lane.consume_front("u");
  Type *T = StringSwitch<Type *>(Lane)
                .Case("char", Type::getInt8Ty(Context))
                .Case("short", Type::getInt16Ty(Context))
                .Case("int", Type::getInt32Ty(Context))
                .Case("long", Type::getInt64Ty(Context))
                .Case("float", Type::getFloatTy(Context))
                .Case("double", Type::getDoubleTy(Context))
                .Default(nullptr);
  if (!T || none_of(Name, isDigit))
    return T;
  return isVectorLength(Lanes) ? FixedVectorType::get(T, Lanes) : nullptr;
}

/// A host can ask what a parameter points to. The writers guess that from its
/// uses, so it gets just one, of the type that the front end gave.
static void statePointees(Function &Kernel) {
  MDNode *Names = Kernel.getMetadata("kernel_arg_type");
  if (!Names)
    return;
  IRBuilder<> B(&Kernel.front(), Kernel.front().getFirstNonPHIOrDbgOrAlloca());
  for (auto [A, Entry] : zip(Kernel.args(), Names->operands())) {
    auto *Text = dyn_cast_or_null<MDString>(Entry);
    StringRef Name = Text ? Text->getString() : "";
    if (!A.getType()->isPointerTy() || !Name.consume_back("*"))
      continue;
    if (Type *T = typeNamed(Name, Kernel.getContext())) {
      Instruction *Typed =
          B.Insert(GetElementPtrInst::Create(T, &A, B.getInt64(0)));
      A.replaceUsesWithIf(Typed, [&](Use &U) { return U.getUser() != Typed; });
    }
  }
}

Error spirv::legalize(Module &M) {
  StripDebugInfo(M);
  for (StringRef List :
       {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *Variable = M.getNamedGlobal(List))
      Variable->eraseFromParent();
  SmallVector<Constant *> Variables;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getSection() != "llvm.metadata")
      Variables.push_back(&Variable);
    else if (Variable.removeDeadConstantUsers(), Variable.use_empty())
      Variable.eraseFromParent();
  convertUsersOfConstantsToInstructions(Variables);

  for (Function &F : M) {
    if (F.isDeclaration()) {
      strengthenExchange(F);
      continue;
    }
    if (F.getCallingConv() == CallingConv::Fast)
      F.setCallingConv(CallingConv::SPIR_FUNC);
    legalizeBlocks(F);
    legalizeVectors(F);
    legalizeInstructions(F);
    if (Error E = legalizeIntegers(F))
      return E;
    for (Instruction &I : instructions(F))
      if (hasOddVector(I) || (isa<LoadInst, StoreInst>(I) && I.isAtomic()))
        return inexpressible(I);
    statePointees(F);
  }
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();

  std::string Problems;
  raw_string_ostream Stream(Problems);
  if (verifyModule(M, &Stream))
    return driver::moduleError(M, "internal error: legalizing made invalid "
                                  "IR: " +
                                      StringRef(Problems).trim());
  return Error::success();
}
