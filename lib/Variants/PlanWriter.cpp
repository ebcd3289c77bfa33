//===- PlanWriter.cpp - Splitting a variant between host and device -------===//
//
// Each launch value that per-thread code uses becomes a field of one extra
// parameter. Plain arguments are copied there too: the device then reads all of
// its integers from one place, with a few wide loads.
//
// A grain's tail seldom runs, but it is a loop, and ptxas has all threads fetch
// what a loop reads. So the tail reads its fields at an offset that ptxas
// cannot know: its counter, masked by one more field, which is 0.
//
//===----------------------------------------------------------------------===//

#include "PlanWriter.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Plan/Format.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace gpuidx;

/// Where a tail reads fewer fields, hiding them costs more than it saves.
static constexpr unsigned FewestHiddenFields = 8;

/// An estimate of a huge kernel may pass what a plan can hold.
static plan::Work clamped(plan::Work W) {
  for (float *Amount : {&W.Instructions, &W.Bytes, &W.Waits})
    *Amount = std::min(*Amount, plan::MaxWork);
  W.Registers = std::min(W.Registers, uint32_t(plan::MaxWork));
  return W;
}

PlanWriter::PlanWriter(Engine &E, const plan::Work &Cost)
    : Original(E.Original), Program(E.Program) {
  const LaunchLimits &Limits = Program.limits();
  Result.Name = Original.getName();
  Result.Parameters = Program.parameters();
  Result.ExtraSlot = Program.target().extraSlot(Original).value_or(-1);
  Result.IgnoresBlocks = Program.target().ignoresBlocks(Original);
  Result.On = E.Card;
  Result.Cost = clamped(Cost);
  Result.Legal = {
      Limits.Block, Limits.Grid, Limits.Global,
      uint32_t(*max_element(Program.target().limits(Original).Block))};
}

NodeId PlanWriter::place(NodeId Id) {
  if (auto Found = Placed.find(Id); Found != Placed.end())
    return Found->second;
  plan::Node N = Program[Id];
  // A plan holds every value sign-extended already.
  if (N.Op == Opcode::Convert && N.Bits >= Program[N.A].Bits)
    return place(N.A);
  SmallVector<NodeId, 3> Operands = Program.operands(Id);
  for (unsigned Side = 0; N.Op == Opcode::Add && Side < 2; ++Side)
    if (const plan::Node &Term = Program[Operands[Side]];
        Term.Op == Opcode::Mul && Term.Bits == N.Bits &&
        Program.constantValue(Term.B) == -1) {
      N.Op = Opcode::Sub;
      Operands = {Operands[!Side], Term.A};
    }
  for (auto [Field, Operand] : zip(std::array{&N.A, &N.B, &N.C}, Operands))
    *Field = place(Operand);
  Result.Nodes.push_back(N);
  return Placed[Id] = Result.Nodes.size() - 1;
}

using Frontier = MapVector<NodeId, SmallVector<Use *, 2>>;

/// The uses of launch values by instructions that stay on the device.
static Frontier findFrontier(Function &F, LaunchProgram &Program,
                             bool WithArguments) {
  DominatorTree DT(F);
  LaunchNodes Nodes(F, Program, DT);
  // An extension stays, so that the back end can fold it into a wide multiply.
  auto Moves = [&](Value *V) {
    bool Extends =
        isa<ZExtInst, SExtInst>(V) && V->getType()->isIntegerTy(64) &&
        cast<Instruction>(V)->getOperand(0)->getType()->isIntegerTy(32);
    if (isa<Constant>(V) || !V->getType()->isIntegerTy() || !Nodes.node(V))
      return false;
    bool IsArgument = Program[*Nodes.node(V)].Op == Opcode::Argument &&
                      isa<Argument, LoadInst, ExtractValueInst>(V);
    return !Extends && (WithArguments || !IsArgument);
  };
  Frontier Uses;
  for (Instruction &I : instructions(F))
    if (!Moves(&I))
      for (Use &U : I.operands())
        if (Moves(U))
          Uses[Program.convert(*Nodes.node(U),
                               U->getType()->getIntegerBitWidth())]
              .push_back(&U);
  return Uses;
}

static unsigned fieldSize(const LaunchProgram &Program, NodeId Id) {
  return Program[Id].Bits > 32 ? 8 : 4;
}

static bool isInTail(Use *U, PHINode *Counter, const DominatorTree &DT) {
  auto *By = cast<Instruction>(U->getUser());
  return Counter && !isa<PHINode>(By) && DT.dominates(Counter, By);
}

/// The counter of a grain's tail, if its fields are worth hiding.
static PHINode *findTail(Function &F, const Frontier &Uses) {
  auto Found = find_if(instructions(F), [](Instruction &I) {
    return I.hasMetadata(TailMetadata);
  });
  if (Found == inst_end(F))
    return nullptr;
  auto *Counter = dyn_cast<PHINode>(&*Found);
  DominatorTree DT(F);
  unsigned Fields = count_if(make_second_range(Uses), [&](ArrayRef<Use *> At) {
    return any_of(At, [&](Use *U) { return isInTail(U, Counter, DT); });
  });
  return Fields >= FewestHiddenFields ? Counter : nullptr;
}

static Value *loadField(IRBuilderBase &B, Value *Extra, const plan::Field &Of,
                        Type *Wanted) {
  LoadInst *Load = B.CreateAlignedLoad(
      B.getIntNTy(8 * Of.Size),
      B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Extra, Of.Offset),
      commonAlignment(Align(8), Of.Offset), "planned");
  MDNode *Empty = MDNode::get(B.getContext(), {});
  Load->setMetadata(LLVMContext::MD_noundef, Empty);
  // A back end may copy a by-value parameter, and an invariant load would then
  // be free to come before the copy.
  if (!cast<Argument>(getUnderlyingObject(Extra))->hasByValAttr())
    Load->setMetadata(LLVMContext::MD_invariant_load, Empty);
  return Wanted->isIntegerTy(1) ? B.CreateIsNotNull(Load)
                                : B.CreateTrunc(Load, Wanted);
}

static uint64_t roomForExtra(const Function &Kernel, const Target &T) {
  uint64_t Used = 0;
  if (!T.takesOnlyBuffers())
    for (const Argument &A : Kernel.args()) {
      Align Needed = A.hasPointeeInMemoryValueAttr()
                         ? A.getParamAlign().valueOrOne()
                         : Kernel.getDataLayout().getABITypeAlign(A.getType());
      Used = alignTo(Used, Needed) + alignTo(T.suppliedBytes(A), 8);
    }
  if (!T.extraSlot(Kernel) || Used >= T.maxParameterBytes())
    return 0;
  return alignDown(
      std::min<uint64_t>(T.maxParameterBytes() - Used, plan::MaxExtraSize), 8);
}

Refusal PlanWriter::add(Version &D, const plan::Work &Cost) {
  const Target &T = Program.target();
  removeDeadCode(D.kernel());
  Frontier Uses;
  uint64_t Size = 0, Room = roomForExtra(Original, T);
  for (bool WithArguments : {true, false}) {
    Uses = findFrontier(D.kernel(), Program, WithArguments);
    Size = 0;
    for (const auto &[Id, At] : Uses)
      Size += Program.constantValue(Id) ? 0 : fieldSize(Program, Id);
    if (Size <= Room)
      break;
  }
  if (Size > Room)
    return remark::variants::NoRoomForParameters;
  plan::Field Zero{0, uint32_t(Size), 4};
  PHINode *Tail = T.hidesParameterOffsets(D.kernel()) &&
                          !D.options().OtherCompiler && Size + Zero.Size <= Room
                      ? findTail(D.kernel(), Uses)
                      : nullptr;
  Size = alignTo(Size + (Tail ? Zero.Size : 0), 8);

  plan::Variant Variant;
  Variant.Grain = D.Grain;
  Variant.Cost = clamped(Cost);
  Variant.ExtraSize = Size;
  DenseMap<NodeId, NodeId> Replaced;
  auto Place = [&](NodeId Id) {
    return place(D.Stretched ? Program.replace(Id, Replaced) : Id);
  };
  auto Require = [&](NodeId Placed, const Guard::Condition &C) {
    Variant.Conditions.push_back(
        {Placed, int64_t(C.Range.Lo), int64_t(C.Range.Hi), C.Purpose.str()});
  };
  if (D.Stretched) {
    Replaced[Program.size({Builtin::GridSize, 0})] = D.Stretched->Grid;
    Require(place(D.Stretched->Needed.Value), D.Stretched->Needed);
  }
  for (const Guard::Condition &C : D.G.conditions())
    Require(Place(C.Value), C);
  for (unsigned Dim = 0; Dim < 3; ++Dim) {
    Variant.Grid[Dim] = Place(D.Grid[Dim]);
    Variant.Block[Dim] = place(D.Block[Dim]);
  }

  Function *F = D.release();
  Argument *Extra = Size ? T.addExtraParameter(*F, Size) : nullptr;
  D.Home = F = Extra ? Extra->getParent() : F;
  IRBuilder<> B(F->getContext());
  B.SetInsertPointPastAllocas(F);
  B.SetCurrentDebugLocation({});
  DominatorTree DT(*F);
  Value *Hidden = nullptr;
  if (Tail) {
    Zero.Value = place(Program.constant(0));
    IRBuilder<> At(Tail->getParent(), Tail->getParent()->getFirstInsertionPt());
    Hidden = At.CreateInBoundsGEP(
        At.getInt64Ty(), Extra,
        At.CreateAnd(Tail, loadField(B, Extra, Zero, Tail->getType())));
  }
  uint32_t Offset = 0;
  for (uint8_t Bytes : {8, 4})
    for (const auto &[Id, At] : Uses) {
      if (fieldSize(Program, Id) != Bytes)
        continue;
      Type *Wanted = At.front()->get()->getType();
      if (std::optional<int64_t> Constant = Program.constantValue(Id)) {
        for (Use *U : At)
          U->set(ConstantInt::getSigned(Wanted, *Constant));
        continue;
      }
      // A field is the node's low bytes, so the host need not truncate.
      bool Truncates =
          Program[Id].Op == Opcode::Convert && Program[Id].Bits == 32;
      plan::Field Field{Place(Truncates ? Program[Id].A : Id), Offset, Bytes};
      Variant.Extra.push_back(Field);
      Offset += Bytes;
      Value *Early = loadField(B, Extra, Field, Wanted);
      for (Use *U : At) {
        IRBuilder<> Late(cast<Instruction>(U->getUser()));
        U->set(isInTail(U, Tail, DT) ? loadField(Late, Hidden, Field, Wanted)
                                     : Early);
      }
    }
  if (Tail)
    Variant.Extra.push_back(Zero);

  for (Instruction &I : instructions(*F))
    for (StringRef Mark : {HeadroomMetadata, TailMetadata})
      I.setMetadata(Mark, nullptr);
  removeDeadCode(*F);
  tidy(*F, D.engine().FAM, /*Thorough=*/true);
  F->setName(Original.getName() + plan::VariantInfix + D.Suffix);
  F->addFnAttr(VariantAttribute);
  F->removeFnAttr(KeepIndicesAttribute);
  copySharedVariables(*F, T, D.AlignsSharedMemory);
  Variant.Name = F->getName();
  Result.Variants.push_back(std::move(Variant));
  return std::nullopt;
}

// A variant is right only with the conditions and the fields that it was made
// with. With their hash in its name, no other plan finds it, and the copies of
// a template kernel that a linker merges agree on their plan.
plan::Kernel PlanWriter::finish() {
  Module &M = *Original.getParent();
  std::string Hash = utohexstr(xxh3_64bits(plan::encode({{Result}})),
                               /*LowerCase=*/true, /*Width=*/16);
  for (plan::Variant &V : Result.Variants) {
    Function *F = M.getFunction(V.Name);
    F->setName(V.Name + "_" + Hash);
    V.Name = F->getName();
    // In the original's group, it would be discarded along with the original.
    if (F->hasComdat())
      F->setComdat(M.getOrInsertComdat(V.Name));
    if (F->isDiscardableIfUnused())
      appendToCompilerUsed(M, F);
  }
  return Result;
}
