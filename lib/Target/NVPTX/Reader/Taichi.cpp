//===- Taichi.cpp - Launch values for Taichi's loops ----------------------===//
//
//   loop(context)       -->   loop(context, copy)
//                               if (the thread has no work) return;
//                               if (a word in memory is not as predicted)
//                                 goto the original's text;
//                               the body, with predictions for those loads
//
// A word of the block of arguments is predicted to be that of the copy. A
// temporary is predicted to be what an earlier serial task computes from the
// block. A wrong prediction only costs time. What must hold is that no word
// changes while the task runs: then all threads go the same way, and a later
// load would read what was compared. Runtime/Taichi.h says why that is so.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Runtime/Taichi.h"
#include "../NVPTX.h"
#include "Lifter.h"
#include "Tasks.h"
#include "gpuidx/Options/Options.h"
#include "gpuidx/Rewrite/Cleanup.h"
#include "gpuidx/Rewrite/Copying.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::ptx;

/// The instructions around the comparisons: two addresses, a branch, and a
/// second test for work.
static constexpr unsigned FixedOverhead = 5;

namespace {

/// What the tasks so far have left in the temporaries.
class Predictor {
public:
  /// Takes T to run next.
  void run(const Task &T);
  /// A value of a serial task that `emit` takes, or null.
  Value *temporary(Bytes Part) const;
  /// Computes such a value from Copy.
  Value *emit(Value *V, Value *Copy, IRBuilderBase &B,
              ValueToValueMapTy &Made) const;

private:
  bool follows(Instruction &I) const;

  SmallVector<std::pair<Bytes, Value *>> Stored;
  /// The values of serial tasks that follow from the block. Some are loads: of
  /// the block, or of what was stored.
  SmallPtrSet<Value *, 32> Known;
  DenseMap<Value *, int64_t> Arguments;
  DenseMap<Value *, Value *> Reloaded;
};

/// Whether any of some words in memory differs from its prediction.
class Comparison {
public:
  explicit Comparison(IRBuilderBase &B) : B(B), Bits(B.getInt32(0)) {}
  void add(Value *Base, Bytes Part, Value *Predicted);
  Value *differs() const;
  unsigned words() const { return Seen.size(); }

private:
  IRBuilderBase &B;
  Value *Bits;
  DenseSet<std::pair<Value *, int64_t>> Seen;
};

} // namespace

/// Whether I is a plain load of whole words.
static bool loadsWords(Instruction *I, Bytes Part) {
  auto *Load = dyn_cast<LoadInst>(I);
  return Load && Load->isSimple() && Part.Offset >= 0 && Part.Offset % 4 == 0 &&
         Part.Size % 4 == 0;
}

static bool loadsCopiedWords(Instruction *I, Bytes Part) {
  return loadsWords(I, Part) && Part.end() <= taichi::LargestCopy;
}

static bool isDivision(Value *V) {
  StringRef Name = opcodeOf(V).split('.').first;
  return V->getType()->isIntegerTy() && (Name == "div" || Name == "rem");
}

/// Told of a larger alignment, LLVM would widen loads past the block's end.
static Value *loadAt(IRBuilderBase &B, Type *T, Value *Base, int64_t Offset) {
  return B.CreateAlignedLoad(T, B.CreatePtrAdd(Base, B.getInt64(Offset)),
                             commonAlignment(Align(8), Offset));
}

static User::op_range inputsOf(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->args() : I.operands();
}

bool Predictor::follows(Instruction &I) const {
  return I.getType()->isIntegerTy() &&
         (isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst,
              MinMaxIntrinsic>(I) ||
          isDivision(&I)) &&
         all_of(inputsOf(I), [&](Value *V) {
           return isa<ConstantInt>(V) || Known.contains(V);
         });
}

Value *Predictor::temporary(Bytes Part) const {
  const auto *Found =
      find_if(Stored, [&](const auto &Each) { return Each.first == Part; });
  return Found == Stored.end() ? nullptr : Found->second;
}

void Predictor::run(const Task &T) {
  if (T.Temporaries.Escapes)
    return Stored.clear();
  bool IsSerial = T.F->getName().ends_with(taichi::Serial);
  PostDominatorTree PDT(*T.F);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(T.F))
    for (Instruction &I : *Block) {
      bool Counts = IsSerial && PDT.dominates(Block, &T.F->getEntryBlock());
      bool IsLoad = isa<LoadInst>(I),
           Gives = Counts && I.getType()->isIntegerTy();
      if (T.Temporaries.At.count(&I)) {
        Bytes Part = T.Temporaries.At.lookup(&I);
        if (Value *Old = temporary(Part); IsLoad && Gives && Old)
          Known.insert(&I), Reloaded[&I] = Old;
        if (!IsLoad)
          erase_if(Stored,
                   [&](const auto &Each) { return Each.first.overlap(Part); });
        if (Value *New = I.getOperand(0);
            Counts && isa<StoreInst>(I) &&
            (isa<ConstantInt>(New) || Known.contains(New)))
          Stored.emplace_back(Part, New);
      } else if (Gives && T.Block.At.count(&I)) {
        if (Bytes Part = T.Block.At.lookup(&I); loadsCopiedWords(&I, Part))
          Known.insert(&I), Arguments[&I] = Part.Offset;
      } else if (Gives && follows(I)) {
        Known.insert(&I);
      }
    }
}

Value *Predictor::emit(Value *V, Value *Copy, IRBuilderBase &B,
                       ValueToValueMapTy &Made) const {
  if (isa<ConstantInt>(V))
    return V;
  if (Value *Before = Made.lookup(V))
    return Before;
  if (Value *Old = Reloaded.lookup(V))
    return emit(Old, Copy, B, Made);
  if (Arguments.contains(V))
    return Made[V] = loadAt(B, V->getType(), Copy, Arguments.lookup(V));
  Instruction *New = cast<Instruction>(V)->clone();
  New->setDebugLoc({});
  for (Use &U : inputsOf(*New))
    U.set(emit(U, Copy, B, Made));
  return Made[V] = B.Insert(New);
}

void Comparison::add(Value *Base, Bytes Part, Value *Predicted) {
  Type *Word = B.getInt32Ty();
  Value *Whole =
      B.CreateBitOrPointerCast(Predicted, B.getIntNTy(8 * Part.Size));
  for (int64_t At = Part.Offset; At < Part.end(); At += 4)
    if (Seen.insert({Base, At}).second)
      Bits = B.CreateOr(
          B.CreateXor(
              loadAt(B, Word, Base, At),
              B.CreateTrunc(B.CreateLShr(Whole, 8 * (At - Part.Offset)), Word)),
          Bits);
}

// If LLVM saw the equalities, it could put the loads back.
Value *Comparison::differs() const {
  Type *Word = B.getInt32Ty();
  return B.CreateIsNotNull(B.CreateCall(
      InlineAsm::get(FunctionType::get(Word, Word, false), "mov.b32 $0, $1;",
                     "=r,r", /*hasSideEffects=*/false),
      Bits));
}

/// Of the branch that ends Entry, the way on which a thread ends at once.
static std::optional<unsigned> idleWay(BasicBlock &Entry) {
  auto *Branch = dyn_cast<BranchInst>(Entry.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      any_of(Entry, std::mem_fn(&Instruction::mayHaveSideEffects)))
    return std::nullopt;
  for (unsigned Way : {0, 1}) {
    // The reader gives each way of a branch a block.
    BasicBlock *To = Branch->getSuccessor(Way);
    if (To->size() == 1 && To->getSingleSuccessor())
      To = To->getSingleSuccessor();
    if (isa<ReturnInst>(To->front()))
      return Way;
  }
  return std::nullopt;
}

/// Returns a new block, without an end, that the threads with work reach before
/// the old entry. Taichi's grids have a million threads, however small the
/// loop.
static BasicBlock *prependTestForWork(Function &F, unsigned IdleWay) {
  BasicBlock &Old = F.getEntryBlock();
  BasicBlock *Entry = BasicBlock::Create(F.getContext(), "", &F, &Old),
             *Working = BasicBlock::Create(F.getContext(), "compare", &F, &Old);
  ValueToValueMapTy Map;
  for (Instruction &I : make_early_inc_range(Old))
    if (isa<AllocaInst>(I))
      I.moveBefore(*Entry, Entry->end());
    else
      cast<Instruction>(Map[&I] = I.clone())->insertInto(Entry, Entry->end());
  remapInstructionsInBlocks(Entry, Map);
  Entry->getTerminator()->setSuccessor(!IdleWay, Working);
  return Working;
}

/// Makes F use the text's variables in shared memory, and not the reader's
/// copies: a variant that holds the original's body would have both. False if
/// one is declared inside a body.
static bool shareVariables(Function &F, const Listing &L) {
  Module &M = *F.getParent();
  SmallVector<std::pair<GlobalVariable *, StringRef>> Copies;
  for (GlobalVariable *Copy : sharedVariablesOf(F))
    if (Copy->hasLocalLinkage()) {
      const Item *Own = L.find(Copy->getName().rsplit("__gpuidx").first);
      if (!Own)
        return false;
      Copies.emplace_back(Copy, Own->Name);
    }
  for (auto [Copy, Name] : Copies) {
    GlobalVariable *Own = M.getNamedGlobal(Name);
    if (!Own) {
      Own = new GlobalVariable(M, Copy->getValueType(), false,
                               GlobalValue::ExternalLinkage, nullptr, Name,
                               nullptr, GlobalValue::NotThreadLocal, Shared);
      Own->setAlignment(Copy->getAlign());
    }
    Copy->replaceAllUsesWith(Own);
  }
  return true;
}

static void predictLoads(const Task &T, const Predictor &Earlier,
                         const Listing &L) {
  SmallVector<std::pair<Instruction *, Bytes>> Arguments, Temporaries;
  for (auto [I, Part] : T.Block.At)
    if (loadsCopiedWords(I, Part) && !T.Block.mayWrite(Part))
      Arguments.emplace_back(I, Part);
  for (auto [I, Part] : T.Temporaries.At)
    if (loadsWords(I, Part) && I->getType()->isIntegerTy() &&
        T.keepsTemporary(Part) && Earlier.temporary(Part))
      Temporaries.emplace_back(I, Part);
  // A loop with fixed bounds is better off with a grain, unless it divides.
  bool Gains = !Temporaries.empty() ||
               any_of(make_first_range(Arguments), [](Instruction *I) {
                 return any_of(I->users(), isDivision);
               });
  std::optional<unsigned> IdleWay = idleWay(T.F->getEntryBlock());
  if (!Gains || !IdleWay || !shareVariables(*T.F, L))
    return;

  Argument *Copy = getNVPTXTarget().addExtraParameter(*T.F, 0);
  Copy->setName(taichi::CopyParameter);
  Function &F = *Copy->getParent();
  BasicBlock *Body = &F.getEntryBlock();
  IRBuilder<> B(prependTestForWork(F, *IdleWay));
  Type *Address = B.getPtrTy(Global);
  Value *Block = loadAt(B, Address, F.getArg(0), taichi::BlockAt),
        *Runtime = loadAt(B, Address, F.getArg(0), taichi::RuntimeAt),
        *Left = loadAt(B, Address, Runtime, taichi::TemporariesAt);

  Comparison Compare(B);
  for (auto [Load, Part] : Arguments) {
    Value *Predicted = loadAt(B, Load->getType(), Copy, Part.Offset);
    Compare.add(Block, Part, Predicted);
    Load->replaceAllUsesWith(Predicted);
  }
  ValueToValueMapTy Made;
  for (auto [Load, Part] : Temporaries) {
    Value *Predicted = Earlier.emit(Earlier.temporary(Part), Copy, B, Made);
    Compare.add(Left, Part, Predicted);
    Load->replaceAllUsesWith(Predicted);
  }
  BasicBlock *Fallback = BasicBlock::Create(F.getContext(), "original", &F);
  B.CreateCondBr(Compare.differs(), Fallback, Body);
  B.SetInsertPoint(Fallback);
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                              ("bra " + OriginalLabel + ";").str(), "~{memory}",
                              /*hasSideEffects=*/true));
  B.CreateRetVoid();
  removeDeadCode(F);

  int64_t Size = 1;
  for (auto [Load, Part] : accessesFrom(Copy).At)
    Size = std::max(Size, Part.end());
  Copy->addAttr(Attribute::getWithByValType(
      F.getContext(), ArrayType::get(B.getInt8Ty(), Size)));
  F.addFnAttr(OverheadAttribute, utostr(FixedOverhead + Compare.words()));
  removeDeadCode(*recoverPointers(F));
}

void ptx::predictTaichiLoads(const Listing &L, Module &M) {
  Predictor Earlier;
  for (Function *F : tasksOf(M)) {
    F->addFnAttr(UnbasedAttribute);
    Task T(*F);
    // Afterwards, only what a loop does not write is still known.
    Earlier.run(T);
    if (F->getName().ends_with(taichi::Loop) && !optsOut(*F))
      predictLoads(T, Earlier, L);
  }
}
