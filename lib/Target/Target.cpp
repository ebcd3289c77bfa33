//===- Target.cpp - What the targets share --------------------------------===//

#include "Common.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;

static ArrayRef<const Target *> allTargets() {
  static const Target *const All[] = {
#define TARGET(Name) &get##Name##Target(),
#include "gpuidx/Target/Targets.def"
  };
  return All;
}

const Target *Target::of(const Module &M) {
  for (const Target *T : reverse(allTargets()))
    if (T->owns(M))
      return T;
  return nullptr;
}

void Target::adjustPipelines(PassBuilder &PB) {
  for (const Target *T : allTargets())
    T->registerCallbacks(PB);
}

uint64_t LaunchLimits::largest(Builtin Which) const {
  unsigned Dim = Which.Dim;
  if (Which.What == Builtin::GlobalId && Which.Loose)
    return UINT64_MAX;
  uint64_t Size =
      std::min(Global[Dim], SaturatingMultiply(Block[Dim], Grid[Dim]));
  if (Which.What == Builtin::ThreadId || Which.What == Builtin::BlockSize)
    Size = Block[Dim];
  if (Which.What == Builtin::BlockId || Which.What == Builtin::GridSize)
    Size = Grid[Dim];
  return Which.isSize() ? Size : Size - 1;
}

uint64_t Target::suppliedBytes(const Argument &A) const {
  Type *InMemory = A.getPointeeInMemoryValueType();
  return A.getParent()->getDataLayout().getTypeAllocSize(
      InMemory ? InMemory : A.getType());
}

Value *Target::mulHigh(IRBuilderBase &B, Value *X, Value *Y) const {
  unsigned Bits = X->getType()->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Bits);
  Value *Product = B.CreateNUWMul(B.CreateZExt(X, Wide), B.CreateZExt(Y, Wide));
  return B.CreateTrunc(B.CreateLShr(Product, Bits), X->getType(), "mulhi");
}

Value *gpuidx::scaleReciprocal(IRBuilderBase &B, Value *Reciprocal,
                               unsigned UnitsLower) {
  constexpr uint32_t ExponentOf2To32 = 32U << 23;
  Value *Bits = B.CreateBitCast(Reciprocal, B.getInt32Ty());
  Bits = B.CreateAdd(Bits, B.getInt32(ExponentOf2To32 - UnitsLower));
  return B.CreateBitCast(Bits, B.getFloatTy());
}

static bool describes(const MDNode &Entry, const Function &F) {
  return Entry.getNumOperands() &&
         mdconst::dyn_extract_or_null<Function>(Entry.getOperand(0)) == &F;
}

SmallVector<MDNode *, 2> gpuidx::entriesOf(const Function &F, StringRef List) {
  SmallVector<MDNode *, 2> Entries;
  if (!F.isUsedByMetadata())
    return Entries;
  if (NamedMDNode *Named = F.getParent()->getNamedMetadata(List))
    for (MDNode *Entry : Named->operands())
      if (describes(*Entry, F))
        Entries.push_back(Entry);
  return Entries;
}

void gpuidx::applyRequiredSize(const Function &Kernel, LaunchLimits &Limits) {
  const MDNode *Required = Kernel.getMetadata("reqd_work_group_size");
  if (!Required || Required->getNumOperands() != 3)
    return;
  // A kernel's body, which Clang makes a function with the same metadata, may
  // be called by a kernel with another size.
  if (!Target::of(*Kernel.getParent())->isKernel(Kernel) ||
      any_of(Kernel.users(), IsaPred<CallBase>))
    return;
  for (unsigned Dim = 0; Dim < 3; ++Dim)
    if (auto *Size =
            mdconst::dyn_extract<ConstantInt>(Required->getOperand(Dim)))
      Limits.Block[Dim] =
          std::clamp<uint64_t>(Size->getZExtValue(), 1, Limits.Block[Dim]);
}

/// Whether the memory behind Pointer is only ever read through it.
static bool isOnlyRead(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const User *By = U.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(By))
      return isOnlyRead(*By);
    if (auto *Call = dyn_cast<CallBase>(By))
      return Call->isArgOperand(&U) &&
             Call->onlyReadsMemory(U.getOperandNo()) &&
             Call->doesNotCapture(U.getOperandNo());
    return isa<LoadInst>(By);
  });
}

bool gpuidx::isUnchangedCopy(const Argument &A) {
  return A.hasByValAttr() && (A.onlyReadsMemory() || isOnlyRead(A));
}

Function *Target::cloneKernel(Function &Kernel, const Twine &Name) const {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  Copy->setName(Name);
  registerCopy(Kernel, *Copy);
  return Copy;
}

void Target::registerCopy(Function &Kernel, Function &Copy) const {
  for (MDNode *Entry : entriesOf(Kernel, kernelList())) {
    SmallVector<Metadata *> Operands(Entry->operands());
    Operands[0] = ConstantAsMetadata::get(&Copy);
    Kernel.getParent()
        ->getNamedMetadata(kernelList())
        ->addOperand(MDNode::get(Kernel.getContext(), Operands));
  }
}

void Target::eraseKernel(Function &Kernel) const {
  if (NamedMDNode *List = Kernel.getParent()->getNamedMetadata(kernelList())) {
    SmallVector<MDNode *> Entries(List->operands());
    List->clearOperands();
    for (MDNode *Entry : Entries)
      if (!describes(*Entry, Kernel))
        List->addOperand(Entry);
  }
  Kernel.eraseFromParent();
}

Function *Target::withParameters(Function &Kernel, ArrayRef<Type *> Types) {
  Function *New =
      Function::Create(FunctionType::get(Kernel.getReturnType(), Types, false),
                       Kernel.getLinkage(), Kernel.getAddressSpace());
  Kernel.getParent()->getFunctionList().insert(Kernel.getIterator(), New);
  New->copyAttributesFrom(&Kernel);
  New->copyMetadata(&Kernel, 0);
  New->setComdat(Kernel.getComdat());
  New->takeName(&Kernel);
  New->splice(New->begin(), &Kernel);
  IRBuilder<> B(&*New->getEntryBlock().getFirstInsertionPt());
  for (auto [Old, Arg] : zip(Kernel.args(), New->args())) {
    Arg.takeName(&Old);
    Old.replaceAllUsesWith(B.CreateBitOrPointerCast(&Arg, Old.getType()));
  }
  Kernel.replaceAllUsesWith(New);
  Kernel.eraseFromParent();
  return New;
}

Argument *Target::appendParameter(Function &Kernel, Type *Type,
                                  const Twine &Name) {
  SmallVector<llvm::Type *> Types(Kernel.getFunctionType()->params());
  Types.push_back(Type);
  Function *New = withParameters(Kernel, Types);
  // OpenCL describes each parameter; those lists would now be one short.
  for (const char *List :
       {"kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",
        "kernel_arg_base_type", "kernel_arg_type_qual", "kernel_arg_name"})
    New->setMetadata(List, nullptr);
  Argument *Added = New->getArg(Types.size() - 1);
  Added->setName(Name);
  return Added;
}
