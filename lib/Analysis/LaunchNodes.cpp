//===- LaunchNodes.cpp - From IR to expressions of launch values ----------===//

#include "gpuidx/Analysis/LaunchValues.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace gpuidx;

static constexpr StringLiteral PlaceholderPrefix = "gpuidx.launch.i";
static constexpr unsigned DeepestExpression = 128;
/// Blocks that may be visited to turn one phi into selects.
static constexpr unsigned PathBudget = 64;

LaunchNodes::LaunchNodes(const Function &F, LaunchProgram &Program,
                         const DominatorTree &DT)
    : Values(F, Program.target()), Program(Program), DT(DT) {}

Value *LaunchNodes::placeholder(IRBuilderBase &B, NodeId Id, unsigned Bits) {
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (PlaceholderPrefix + Twine(Bits)).str(), B.getIntNTy(Bits),
      B.getInt32Ty());
  auto *Declaration = cast<Function>(Callee.getCallee());
  Declaration->setDoesNotAccessMemory();
  Declaration->setDoesNotThrow();
  Declaration->setWillReturn();
  Declaration->setSpeculatable();
  Declaration->addRetAttr(Attribute::NoUndef);
  return B.CreateCall(Callee, B.getInt32(Id));
}

std::optional<NodeId> LaunchNodes::placeholderNode(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  if (!Call ||
      !Call->getCalledOperand()->getName().starts_with(PlaceholderPrefix))
    return std::nullopt;
  return cast<ConstantInt>(Call->getArgOperand(0))->getZExtValue();
}

std::optional<NodeId> LaunchNodes::leaf(const Value *V, unsigned Bits) {
  const Target &T = Program.target();
  if (auto *C = dyn_cast<ConstantInt>(V))
    return Program.constant(C->getSExtValue(), Bits);
  if (std::optional<NodeId> Id = placeholderNode(V))
    return Program.convert(*Id, Bits);
  if (Values.isUniformSize(V))
    return Program.convert(Program.size(*T.builtin(*V)), Bits);
  if (Program.site() == Site::Device)
    if (std::optional<uint64_t> Offset = T.hiddenArgument(*V))
      return Program.argument(LaunchProgram::HiddenParameter, *Offset, Bits);
  // Targets disagree on how they widen an i1 argument to a byte.
  std::optional<ArgumentSlice> Slice = Values.slice(V);
  if (!Slice || Bits < 8 || !isPowerOf2_32(Bits))
    return std::nullopt;
  const Argument *First = Slice->Arg->getParent()->arg_begin();
  unsigned Parameter = std::count_if(
      First, Slice->Arg, [&](const Argument &A) { return T.isSupplied(A); });
  return Program.argument(Parameter, Slice->Offset, Bits);
}

static std::optional<Opcode> opcodeOf(const Instruction &I) {
  static constexpr std::pair<unsigned, Opcode> Operators[] = {
      {Instruction::Add, Opcode::Add},   {Instruction::Sub, Opcode::Sub},
      {Instruction::Mul, Opcode::Mul},   {Instruction::UDiv, Opcode::UDiv},
      {Instruction::SDiv, Opcode::SDiv}, {Instruction::URem, Opcode::URem},
      {Instruction::SRem, Opcode::SRem}, {Instruction::Shl, Opcode::Shl},
      {Instruction::LShr, Opcode::LShr}, {Instruction::AShr, Opcode::AShr},
      {Instruction::And, Opcode::And},   {Instruction::Or, Opcode::Or},
      {Instruction::Xor, Opcode::Xor}};
  for (auto [IR, Op] : Operators)
    if (I.getOpcode() == IR)
      return Op;
  auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
  if (!MinMax)
    return std::nullopt;
  if (ICmpInst::isLT(MinMax->getPredicate()))
    return MinMax->isSigned() ? Opcode::SMin : Opcode::UMin;
  return MinMax->isSigned() ? Opcode::SMax : Opcode::UMax;
}

static NodeId comparison(LaunchProgram &Program, ICmpInst::Predicate Predicate,
                         NodeId A, NodeId B) {
  if (Predicate == ICmpInst::ICMP_EQ)
    return Program.binary(Opcode::Equal, A, B);
  if (ICmpInst::isGT(Predicate))
    return comparison(Program, ICmpInst::getSwappedPredicate(Predicate), B, A);
  if (ICmpInst::isLT(Predicate))
    return Program.binary(ICmpInst::isSigned(Predicate) ? Opcode::SignedLess
                                                        : Opcode::UnsignedLess,
                          A, B);
  return Program.negation(
      comparison(Program, ICmpInst::getInversePredicate(Predicate), A, B));
}

static NodeId countBits(LaunchProgram &Program, Intrinsic::ID Which, NodeId A) {
  if (Which == Intrinsic::cttz) {
    NodeId Ones = Program.constant(-1, Program[A].Bits);
    A = Program.binary(Opcode::And, Program.binary(Opcode::Xor, A, Ones),
                       Program.binary(Opcode::Add, A, Ones));
  }
  return Program.unary(
      Which == Intrinsic::ctlz ? Opcode::LeadingZeros : Opcode::PopCount, A);
}

std::optional<NodeId> LaunchNodes::operation(const Instruction &I,
                                             unsigned Bits) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsAbs = Call && Call->getIntrinsicID() == Intrinsic::abs;
  std::optional<Opcode> Op = opcodeOf(I);
  bool Counts =
      Call && is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz},
                           Call->getIntrinsicID());
  if (!Op && !IsAbs && !Counts &&
      !isa<TruncInst, ZExtInst, SExtInst, PtrToIntInst, BitCastInst, FreezeInst,
           ICmpInst, SelectInst>(I))
    return std::nullopt;
  if ((I.isIntDivRem() || Counts) && Program.site() == Site::Device)
    return std::nullopt;

  SmallVector<NodeId, 3> Ids;
  for (const Use &Operand : Call ? Call->args() : I.operands()) {
    std::optional<NodeId> Id = node(Operand);
    if (!Id)
      return std::nullopt;
    Ids.push_back(*Id);
    if (MayBePoison.contains(Operand))
      MayBePoison.insert(&I);
  }
  if (canCreateUndefOrPoison(cast<Operator>(&I)))
    MayBePoison.insert(&I);
  // Frozen poison is a proper value, but not the one that the node has.
  if (isa<FreezeInst>(I) && MayBePoison.contains(&I))
    return std::nullopt;
  if (Op)
    return Program.binary(*Op, Ids[0], Ids[1]);
  if (Counts)
    return countBits(Program, Call->getIntrinsicID(), Ids[0]);
  if (IsAbs)
    return Program.binary(
        Opcode::SMax, Ids[0],
        Program.binary(Opcode::Sub, Program.constant(0, Bits), Ids[0]));
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return comparison(Program, Compare->getPredicate(), Ids[0], Ids[1]);
  if (isa<SelectInst>(I))
    return Program.select(Ids[0], Ids[1], Ids[2]);
  return isa<SExtInst>(I) ? Program.convert(Ids[0], Bits)
                          : Program.zeroExtend(Ids[0], Bits);
}

/// What Phi becomes on the paths from a block, if launch values alone decide
/// among them. On a path that traps, any value will do.
std::optional<NodeId> LaunchNodes::merged(const PHINode &Phi,
                                          const BasicBlock *From,
                                          unsigned &Budget) {
  auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (!Branch || !Budget)
    return std::nullopt;
  --Budget;
  SmallVector<NodeId, 2> Arms;
  for (const BasicBlock *Next : successors(From)) {
    if (isa<UnreachableInst>(Next->getTerminator()) && Next != Phi.getParent())
      continue;
    std::optional<NodeId> Arm = Next == Phi.getParent()
                                    ? node(Phi.getIncomingValueForBlock(From))
                                    : merged(Phi, Next, Budget);
    if (!Arm)
      return std::nullopt;
    Arms.push_back(*Arm);
  }
  if (Arms.size() < 2)
    return Arms.empty() ? std::nullopt : std::optional(Arms[0]);
  std::optional<NodeId> Condition = node(Branch->getCondition());
  if (!Condition)
    return std::nullopt;
  return Program.select(*Condition, Arms[0], Arms[1]);
}

std::optional<NodeId> LaunchNodes::compute(const Value *V) {
  Type *Ty = V->getType();
  bool OnHost = Program.site() == Site::Host;
  auto *I = dyn_cast<Instruction>(V);
  // Only the host takes the bits of floats and pointers.
  if (!Ty->isIntegerTy()) {
    if (OnHost && isa<IntToPtrInst>(V) &&
        I->getOperand(0)->getType()->isIntegerTy(64) &&
        I->getDataLayout().getTypeSizeInBits(Ty) == 64)
      return node(I->getOperand(0));
    std::optional<ArgumentSlice> Slice = Values.slice(V);
    if (!OnHost || !Slice ||
        !(Ty->isPointerTy() || Ty->isFloatTy() || Ty->isDoubleTy()))
      return std::nullopt;
    // For a pointer to shared memory the host passes a size, and for OpenCL's
    // buffers a handle.
    if (Ty->isPointerTy() &&
        (Ty->getPointerAddressSpace() == Target::SharedAddressSpace ||
         !Program.target().suppliedBytes(*Slice->Arg)))
      return std::nullopt;
    return leaf(V,
                Slice->Arg->getParent()->getDataLayout().getTypeSizeInBits(Ty));
  }
  unsigned Bits = Ty->getIntegerBitWidth();
  if (Bits > 64)
    return std::nullopt;
  if (std::optional<NodeId> Id = leaf(V, Bits))
    return Id;
  if (!I || !DT.isReachableFromEntry(I->getParent()))
    return std::nullopt;
  auto *Phi = dyn_cast<PHINode>(I);
  if (!Phi)
    return operation(*I, Bits);
  if (!OnHost || any_of(Phi->blocks(), [&](const BasicBlock *From) {
        return DT.dominates(Phi->getParent(), From);
      }))
    return std::nullopt;
  unsigned Budget = PathBudget;
  std::optional<NodeId> Id =
      merged(*Phi, DT[Phi->getParent()]->getIDom()->getBlock(), Budget);
  if (any_of(Phi->incoming_values(),
             [&](const Value *In) { return MayBePoison.contains(In); }))
    MayBePoison.insert(Phi);
  return Id;
}

std::optional<NodeId> LaunchNodes::node(const Value *V) {
  if (auto [Entry, IsNew] = Cache.try_emplace(V); !IsNew)
    return Entry->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<NodeId> Result =
      Depth < DeepestExpression ? compute(V) : std::nullopt;
  return Cache[V] = Result;
}

NodeId LaunchNodes::whereReached(const BasicBlock &Block, NodeId Condition) {
  for (const DomTreeNode *Up = DT[&Block] ? DT[&Block]->getIDom() : nullptr; Up;
       Up = Up->getIDom()) {
    auto *Above = dyn_cast<BranchInst>(Up->getBlock()->getTerminator());
    if (!Above || !Above->isConditional())
      continue;
    for (unsigned Way : {0, 1})
      if (std::optional<NodeId> Id = node(Above->getCondition());
          Id &&
          DT.dominates({Up->getBlock(), Above->getSuccessor(Way)}, &Block))
        Condition = Program.binary(Opcode::And, Condition,
                                   Way ? Program.negation(*Id) : *Id);
  }
  return Condition;
}
