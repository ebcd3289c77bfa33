//===- Translator.cpp - Functions, control flow and shadows ---------------===//

#include "Translator.h"
#include "Halves.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

static unsigned warpSizeOf(const Function &Kernel, Family Target) {
  if (const MDNode *Node = Kernel.getMetadata("intel_reqd_sub_group_size"))
    for (const MDOperand &Op : Node->operands())
      if (auto *Size = mdconst::dyn_extract_or_null<ConstantInt>(Op))
        return Size->getLimitedValue(UINT16_MAX);
  if (Target == Family::SPIRV)
    return 0;
  StringRef Features =
      Kernel.getFnAttribute("target-features").getValueAsString();
  if (Target != Family::AMDGPU || Features.contains("+wavefrontsize32"))
    return 32;
  bool IsRDNA = Kernel.getFnAttribute("target-cpu")
                    .getValueAsString()
                    .starts_with("gfx1");
  return IsRDNA && !Features.contains("+wavefrontsize64") ? 32 : 64;
}

Translation cpu::translateKernel(const Function &Kernel, Family Target,
                                 Module &Host) {
  Translation Result;
  Result.Target = Target;
  Result.WarpSize = warpSizeOf(Kernel, Target);
  Translator T(Kernel, Target, Host, Result);
  T.translate();
  widenHalves(T, Host);
  return Result;
}

Translator::Translator(const Function &Kernel, Family Target, Module &Host,
                       Translation &Out)
    : B(Host.getContext()), Target(Target), Kernel(Kernel),
      Layout(Kernel.getParent()->getDataLayout()), Host(Host), Out(Out) {}

void Translator::translate() {
  translateEntry();
  while (!Pending.empty())
    translateFunction(*Pending.pop_back_val());
}

uint64_t Translator::implicitArguments() const {
  return slotAddress(Static, ParameterSlot) + Out.ParameterBytes;
}

Type *Translator::hostType(Type *T) {
  if (T->isIntOrPtrTy())
    return B.getIntNTy(Layout.getTypeSizeInBits(T));
  return Type::getPrimitiveType(B.getContext(), T->getTypeID());
}

Scalars Translator::get(const Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return translateConstant(*C);
  return Values.lookup(V);
}

Value *Translator::readId(unsigned Index) {
  return B.CreateLoad(B.getInt32Ty(),
                      B.CreateConstGEP1_32(B.getInt32Ty(), ThisThread, Index));
}

Value *Translator::laneId() {
  return B.CreateAnd(readId(FlatId), warpSize() - 1);
}

Value *Translator::callHost(uintptr_t Callee, FunctionType *Type,
                            Operands Args) {
  SmallVector<Value *> Fitted;
  if (Type->getParamType(0)->isPointerTy())
    Fitted.push_back(ThisThread);
  for (Value *Arg : Args) {
    llvm::Type *Wanted = Type->getParamType(Fitted.size());
    Fitted.push_back(Wanted->isIntegerTy() ? B.CreateZExtOrTrunc(Arg, Wanted)
                                           : Arg);
  }
  return B.CreateCall(Type, B.CreateIntToPtr(B.getInt64(Callee), B.getPtrTy()),
                      Fitted);
}

Value *Translator::site(const Twine &What) {
  std::string Text = What.str();
  if (Out.Sites.back().Where != Current || Out.Sites.back().What != Text)
    Out.Sites.push_back({Current, std::move(Text)});
  return B.getInt32(Out.Sites.size() - 1);
}

static bool isZero(Value *V) {
  auto *C = dyn_cast<Constant>(V);
  return C && C->isNullValue();
}

void Translator::stopIf(Value *Condition, Incident::Kind What,
                        const Twine &Why) {
  if (!isZero(Condition))
    callHost(cpu::stopIf, {Condition, B.getInt32(What), site(Why)});
}

Scalars Translator::cannotRun(const Twine &What, Type *Result) {
  stopIf(B.getTrue(), Incident::CannotRun, What);
  Scalars Zeros;
  for (const Leaf &L : leaves(Result, Layout))
    Zeros.push_back({Constant::getNullValue(hostType(L.Type)), clean()});
  return Zeros;
}

Value *Translator::either(Value *X, Value *Y) {
  if (isZero(X) || X == Y)
    return Y;
  return isZero(Y) ? X : B.CreateSelect(B.CreateIsNull(X), Y, X);
}

Value *Translator::poisonIf(Value *Condition, Value *Shadow) {
  if (isZero(Condition))
    return Shadow;
  return either(Shadow, B.CreateSelect(Condition, site(), clean()));
}

void Translator::use(Value *Shadow) {
  if (!isZero(Shadow))
    callHost(usePoison, {Shadow, site()});
}

void Translator::use(const Scalars &Used) {
  for (Scalar S : Used)
    use(S.Shadow);
}

void Translator::limit(Scalars &Limited, const ConstantRange &Range) {
  if (Range.isFullSet())
    return;
  for (Scalar &S : Limited) {
    Value *Distance = B.CreateSub(S.Bits, B.getInt(Range.getLower()));
    S.Shadow = poisonIf(B.CreateICmpUGE(Distance, B.getInt(Range.getUpper() -
                                                           Range.getLower())),
                        S.Shadow);
  }
}

/// A host function takes the thread, then each scalar and its shadow. It
/// returns its results in the same way, as a struct.
Function *Translator::hostFunction(const Function &F) {
  if (Function *Known = Functions.lookup(&F))
    return Known;
  SmallVector<Type *> Params{B.getPtrTy()}, Results;
  for (Type *Param : F.getFunctionType()->params())
    for (const Leaf &L : leaves(Param, Layout))
      Params.append({hostType(L.Type), B.getInt32Ty()});
  for (const Leaf &L : leaves(F.getReturnType(), Layout))
    Results.append({hostType(L.Type), B.getInt32Ty()});
  Type *Result = Results.empty() ? B.getVoidTy()
                                 : StructType::get(B.getContext(), Results);
  Function *New = Function::Create(FunctionType::get(Result, Params, false),
                                   Function::InternalLinkage, "function", Host);
  New->setDoesNotThrow();
  Pending.push_back(&F);
  return Functions[&F] = New;
}

/// SPIR-V's ids may be variables. They are each thread's first local ones.
void Translator::fillBuiltinVariables() {
  uint64_t Slot = 0;
  for (const GlobalVariable &G : Kernel.getParent()->globals()) {
    StringRef Name = G.getName();
    Type *Whole = G.getValueType();
    if (!G.isDeclaration() || G.use_empty() || !Name.consume_front("__spirv_"))
      continue;
    auto Leaves = leaves(Whole, Layout);
    SmallVector<Value *, 3> Ids;
    for (auto [Dim, L] : enumerate(Leaves))
      Ids.push_back(readOpenCLBuiltin(
          *this, Name, Whole->isIntegerTy() ? nullptr : B.getInt32(Dim)));
    if (Ids.empty() || !Ids.front())
      continue;
    Value *Start = callHost(
        allocatePrivate, {B.getInt64(Layout.getTypeAllocSize(Whole)), site()});
    for (auto [L, Id] : zip(Leaves, Ids))
      store(fromWord(Id, hostType(L.Type)),
            B.CreateAdd(Start, B.getInt64(L.Offset)), Align());
    Addresses[&G] = slotAddress(Private, ++Slot);
  }
}

void Translator::translateEntry() {
  Function *Entry = Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
      Function::ExternalLinkage, Translation::EntryName, Host);
  Entry->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Entry));
  ThisThread = Entry->getArg(0);
  Current = &Kernel.front().front();
  if (Target == Family::SPIRV)
    fillBuiltinVariables();

  SmallVector<Value *> Args{ThisThread};
  for (const Parameter &P : parameters(Kernel)) {
    auto Leaves = leaves(P.Formal->getType(), Layout);
    if (P.Kind == Parameter::Builtin) {
      for (auto [Dim, L] : enumerate(Leaves)) {
        Value *Id = L.Type->isIntegerTy() && Dim < 3
                        ? readAIRBuiltin(*this, P.BuiltinName, Dim)
                        : nullptr;
        Args.append({Id ? B.CreateZExtOrTrunc(Id, hostType(L.Type))
                        : cannotRun(P.BuiltinName, L.Type).front().Bits,
                     clean()});
      }
      continue;
    }

    uint64_t Offset = alignTo(Out.ParameterBytes, P.Alignment);
    Out.ParameterBytes = Offset + Layout.getTypeAllocSize(P.Type);
    Out.Parameters.push_back(P);
    Out.Offsets.push_back(Offset);
    for (const Leaf &L : Leaves) {
      Value *Bits =
          P.Kind == Parameter::InMemory
              ? fromGeneric(
                    B.getInt64(slotAddress(Static, ParameterSlot) + Offset),
                    L.Type)
              : B.CreateAlignedLoad(hostType(L.Type),
                                    B.CreateConstGEP1_64(B.getInt8Ty(),
                                                         Entry->getArg(1),
                                                         Offset + L.Offset),
                                    Align(1));
      Args.append({Bits, clean()});
    }
  }
  Out.ParameterBytes = alignTo(Out.ParameterBytes, 8);
  B.CreateCall(hostFunction(Kernel), Args);
  B.CreateRetVoid();
}

/// Reverse post-order, but with each outermost loop before what follows it.
static SmallVector<const BasicBlock *> programOrder(const Function &F) {
  DenseMap<const BasicBlock *, unsigned> Depth;
  unsigned Next = 0;
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component) {
    ++Next;
    for (const BasicBlock *Block : *Component)
      Depth[Block] = Next;
  }
  auto Order = to_vector(ReversePostOrderTraversal<const Function *>(&F));
  stable_sort(Order, [&](const BasicBlock *X, const BasicBlock *Y) {
    return Depth[X] > Depth[Y];
  });
  return Order;
}

void Translator::bindArguments(const Function &F) {
  Function::arg_iterator Next = hostFunction(F)->arg_begin();
  ThisThread = Next++;
  bool Allocates = any_of(instructions(F), IsaPred<AllocaInst>) ||
                   F.getAttributes().hasAttrSomewhere(Attribute::ByVal);
  Value *Mark = callHost(beginFrame, {site()});
  FrameMark = Allocates ? Mark : nullptr;

  for (const llvm::Argument &A : F.args()) {
    Scalars Bound(leaves(A.getType(), Layout).size());
    for (Scalar &S : Bound) {
      S.Bits = Next++;
      S.Shadow = &F == &Kernel && F.use_empty() ? clean() : Next;
      ++Next;
    }
    if (std::optional<ConstantRange> Range = A.getRange())
      limit(Bound, *Range);
    if (A.hasAttribute(Attribute::NoUndef))
      use(Bound);
    if (A.hasByValAttr() && !A.onlyReadsMemory()) {
      unsigned Space = A.getType()->getPointerAddressSpace();
      Value *Size = B.getInt64(A.getPassPointeeByValueCopySize(Layout));
      Value *Copy = allocate(Size, A.getType());
      callHost(copyBytes, {generic(Copy, Space), generic(Bound[0].Bits, Space),
                           Size, site()});
      Bound[0].Bits = Copy;
    }
    Values[&A] = std::move(Bound);
  }
}

void Translator::translateFunction(const Function &F) {
  Values.clear();
  Blocks.clear();
  SmallVector<const BasicBlock *> Order = programOrder(F);
  for (const BasicBlock *Block : Order)
    Blocks[Block] = BasicBlock::Create(B.getContext(), "", hostFunction(F));
  B.SetInsertPoint(Blocks[Order.front()]);
  Current = &F.front().front();
  bindArguments(F);

  for (const BasicBlock *Block : Order) {
    B.SetInsertPoint(Blocks[Block]);
    for (const Instruction &I : *Block) {
      Current = &I;
      if (I.isTerminator())
        translateTerminator(I);
      else
        Values.try_emplace(&I, translateInstruction(I));
    }
  }
  for (const BasicBlock *Block : Order)
    completePhis(*Block);
}

void Translator::completePhis(const BasicBlock &Block) {
  for (const PHINode &Phi : Block.phis()) {
    Current = &Phi;
    // A switch may come twice, and must bring the very same values.
    DenseMap<BasicBlock *, Scalars> Brought;
    for (const Use &Incoming : Phi.incoming_values()) {
      BasicBlock *From = Blocks.lookup(Phi.getIncomingBlock(Incoming));
      if (!From || !is_contained(successors(From), Blocks[&Block]))
        continue;
      B.SetInsertPoint(From->getTerminator());
      if (!Brought.contains(From))
        Brought[From] = get(Incoming);
      for (auto [To, S] : zip(Values[&Phi], Brought[From])) {
        cast<PHINode>(To.Bits)->addIncoming(S.Bits, From);
        cast<PHINode>(To.Shadow)->addIncoming(S.Shadow, From);
      }
    }
  }
}

Scalars Translator::translateInstruction(const Instruction &I) {
  if (isa<PHINode>(I)) {
    Scalars Phis;
    for (const Leaf &L : leaves(I.getType(), Layout))
      Phis.push_back(
          {B.CreatePHI(hostType(L.Type), 2), B.CreatePHI(B.getInt32Ty(), 2)});
    return Phis;
  }
  if (auto *Cast = dyn_cast<BitCastInst>(&I))
    return translateBitCast(*Cast);
  if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
          FreezeInst, GetElementPtrInst>(I))
    return translateElementwise(I);
  if (isa<ExtractValueInst, InsertValueInst, ExtractElementInst,
          InsertElementInst, ShuffleVectorInst>(I))
    return translateRearrangement(I);

  auto *Call = dyn_cast<CallInst>(&I);
  Scalars Result = Call ? translateCall(*Call) : translateAccess(I);
  if (const MDNode *Range = I.getMetadata(LLVMContext::MD_range))
    limit(Result, getConstantRangeFromMetadata(*Range));
  if (auto Range = Call ? Call->getRange() : std::nullopt)
    limit(Result, *Range);
  if (I.hasMetadata(LLVMContext::MD_noundef) ||
      (Call && Call->hasRetAttr(Attribute::NoUndef)))
    use(Result);
  return Result;
}

void Translator::translateReturn(const ReturnInst &Return) {
  if (FrameMark)
    callHost(endFrame, {FrameMark});
  Type *Result = B.getCurrentFunctionReturnType();
  if (Result->isVoidTy()) {
    B.CreateRetVoid();
    return;
  }
  SmallVector<Value *> Members;
  for (Scalar S : get(Return.getReturnValue()))
    Members.append({S.Bits, S.Shadow});
  B.CreateAggregateRet(Members.data(), Members.size());
}

void Translator::translateTerminator(const Instruction &I) {
  if (auto *Return = dyn_cast<ReturnInst>(&I))
    return translateReturn(*Return);
  // Every cycle has an edge to a block that is already written.
  if (any_of(successors(&I), [&](const BasicBlock *To) {
        return To == I.getParent() || Blocks[To]->getTerminator();
      }))
    callHost(countIteration, {site()});

  if (auto *Branch = dyn_cast<BranchInst>(&I)) {
    if (Branch->isUnconditional()) {
      B.CreateBr(Blocks[Branch->getSuccessor(0)]);
      return;
    }
    Scalar Condition = get(Branch->getCondition()).front();
    use(Condition.Shadow);
    B.CreateCondBr(Condition.Bits, Blocks[Branch->getSuccessor(0)],
                   Blocks[Branch->getSuccessor(1)]);
  } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
    Scalar Condition = get(Switch->getCondition()).front();
    use(Condition.Shadow);
    SwitchInst *New =
        B.CreateSwitch(Condition.Bits, Blocks[Switch->getDefaultDest()]);
    for (auto Case : Switch->cases())
      New->addCase(B.getInt(Case.getCaseValue()->getValue()),
                   Blocks[Case.getCaseSuccessor()]);
  } else {
    if (isa<UnreachableInst>(I))
      stopIf(B.getTrue(), Incident::Fault, "'unreachable' was reached");
    else
      Values[&I] = cannotRun(
          "the instruction '" + Twine(I.getOpcodeName()) + "'", I.getType());
    B.CreateUnreachable();
  }
}
