//===- Stock.cpp - Asking the stock compiler what it fuses ----------------===//
//
// The answer depends on unrolling, vectorizing, the back end's sinking and its
// splitting of blocks, so no rule of ours could give it. A copy goes through
// all of those instead.
//
//===----------------------------------------------------------------------===//

#include "Stock.h"
#include "Trail.h"
#include "gpuidx/Float/Pow.h"
#include "gpuidx/Target/Fusing.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;

Instruction *gpuidx::productIn(Value *V) {
  while (isa<UnaryOperator, FPExtInst, ExtractElementInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  auto *I = dyn_cast<Instruction>(V);
  return I && I->getOpcode() == Instruction::FMul ? I : nullptr;
}

namespace {

class Preparer final : public FunctionPass {
public:
  explicit Preparer(Trail &Path) : FunctionPass(ID), Path(Path) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    Path.prepareSelection(F);
    return false;
  }

private:
  static inline char ID;
  Trail &Path;
};

/// Reads the choices off the machine instructions, just after their selection.
class Reader final : public MachineFunctionPass {
public:
  Reader(const Trail &Path, StockChoices &Result, BitVector &Unread)
      : MachineFunctionPass(ID), Path(Path), Result(Result), Unread(Unread) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

protected:
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  bool comesFrom(const MachineOperand &Operand, Instruction *Product,
                 unsigned Depth = 0) const;
  std::optional<int> fusedOperand(const MachineInstr &Fma,
                                  Instruction &Sum) const;

  static inline char ID;
  const Trail &Path;
  StockChoices &Result;
  /// The final sums that no instruction has accounted for.
  BitVector &Unread;
};

/// A back end's passes with a Reader among them. Those that follow it are left
/// out unless the assembly is wanted.
class ReadingPasses final : public legacy::PassManager {
public:
  ReadingPasses(Trail &Path, std::unique_ptr<Reader> Read, bool ToTheEnd)
      : Path(Path), Read(std::move(Read)), ToTheEnd(ToTheEnd) {}

  void add(Pass *Next) override {
    if (!Read && !ToTheEnd && !Next->getAsImmutablePass())
      return Unused.emplace_back(Next), void();
    if (Next->getPassID() == &StackProtector::ID) // The last one on IR.
      PassManager::add(new Preparer(Path));
    bool Selected = Read && Next->getPassID() == &FinalizeISelID;
    PassManager::add(Next);
    if (Selected)
      PassManager::add(Read.release());
  }

private:
  Trail &Path;
  std::unique_ptr<Reader> Read;
  bool ToTheEnd;
  std::vector<std::unique_ptr<Pass>> Unused;
};

} // namespace

static StringRef nameOf(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

static bool isRegisterUse(const MachineOperand &Operand) {
  return Operand.isReg() && Operand.getReg().isVirtual();
}

bool Reader::comesFrom(const MachineOperand &Operand, Instruction *Product,
                       unsigned Depth) const {
  constexpr unsigned LongestChain = 6;
  const MachineInstr *Def =
      isRegisterUse(Operand) && Depth < LongestChain
          ? Operand.getParent()->getMF()->getRegInfo().getVRegDef(
                Operand.getReg())
          : nullptr;
  if (!Def)
    return false;
  static const Regex Passing("^(COPY|REG_SEQUENCE|INSERT_SUBREG)$|NEG|XOR|CVT");
  if (!Passing.match(nameOf(*Def)))
    return is_contained(Path.originsOf(Def->getDebugLoc()).Input, Product);
  return any_of(Def->explicit_uses(), [&](const MachineOperand &Source) {
    return comesFrom(Source, Product, Depth + 1);
  });
}

std::optional<int> Reader::fusedOperand(const MachineInstr &Fma,
                                        Instruction &Sum) const {
  Instruction *Left = productIn(Sum.getOperand(0)),
              *Right = productIn(Sum.getOperand(1));
  auto Inputs =
      to_vector(make_filter_range(Fma.explicit_uses(), isRegisterUse));
  // One that writes half of a register takes the other half last.
  if (static const Regex Half("MIX(LO|HI)"); Half.match(nameOf(Fma)))
    Inputs.pop_back();
  if ((!Left && !Right) || Inputs.empty())
    return std::nullopt;
  // Two lanes or two signs of one product cannot be told apart.
  if (Left == Right && (Sum.getOperand(0) != Sum.getOperand(1) ||
                        Sum.getOpcode() == Instruction::FSub))
    return std::nullopt;
  if (Left && Right && Left != Right) {
    bool AddsLeft = comesFrom(Inputs.back(), Left);
    if (AddsLeft == comesFrom(Inputs.back(), Right))
      return std::nullopt;
    return AddsLeft;
  }
  // A sum of 16-bit values may itself be spelled fma(x, 1, y).
  Instruction *Only = Left ? Left : Right;
  if (Only->getType()->getScalarSizeInBits() == 16 &&
      any_of(Inputs, [&](auto &Input) { return comesFrom(Input, Only); }))
    return std::nullopt;
  if (Left != Right && !isa<Constant>(Sum.getOperand(Left ? 1 : 0)) &&
      comesFrom(Inputs.back(), Only))
    return std::nullopt;
  return !Left;
}

bool Reader::runOnMachineFunction(MachineFunction &MF) {
  // AMDGPU's `mad` and `mac` round their product.
  static const Regex Fuses("FMA([^X]|$)"), Rounds("ADD|SUB|MAD|MAC");
  DenseMap<Instruction *, std::optional<int>> Seen;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block) {
      const Trail::Origins &From = Path.originsOf(MI.getDebugLoc());
      if (From.Input.empty() || !isTargetSpecificOpcode(MI.getOpcode()))
        continue;
      bool IsFma = Fuses.match(nameOf(MI));
      if (!IsFma && !Rounds.match(nameOf(MI)))
        continue;
      for (unsigned Final : From.Final)
        Unread.reset(Final);
      for (Instruction *Sum : From.Input) {
        if (!isSum(*Sum))
          continue;
        std::optional<int> Choice =
            IsFma ? fusedOperand(MI, *Sum) : StockChoices::Apart;
        if (auto [Entry, IsNew] = Seen.try_emplace(Sum, Choice);
            Entry->second != Choice)
          Entry->second.reset();
      }
    }
  for (auto [Sum, Choice] : Seen)
    if (Choice)
      Result.Fused[Sum] = *Choice;
    else
      Result.Fused.erase(Sum);
  return false;
}

static void optimize(Module &Copy, Trail &Path, const StockCompiler &Stock) {
  PassInstrumentationCallbacks Callbacks;
  auto AroundSLP = [&](void (Trail::*Step)(Function &)) {
    return [&Path, Step](StringRef Pass, const Any &IR, auto &&...) {
      if (Pass == "SLPVectorizerPass")
        (Path.*Step)(const_cast<Function &>(*any_cast<const Function *>(IR)));
    };
  };
  Callbacks.registerBeforeNonSkippedPassCallback(AroundSLP(&Trail::annotate));
  Callbacks.registerAfterPassCallback(AroundSLP(&Trail::readAnnotations));

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(Stock.BackEnd, Stock.Tuning, std::nullopt, &Callbacks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Modules.invalidate(Copy, ReleasePowPass().run(Copy, Modules));
  for (Function &F : Copy)
    Path.disownInlined(F);
  if (Stock.Level != OptimizationLevel::O0)
    Builder
        .buildModuleOptimizationPipeline(Stock.Level, ThinOrFullLTOPhase::None)
        .run(Copy, Modules);
}

/// Returns the assembly, if T's assembler fuses.
static SmallString<0> select(Module &Copy, const gpuidx::Target &T,
                             TargetMachine &BackEnd, Trail &Path,
                             std::unique_ptr<Reader> Read) {
  // `opt` asks for no optimization of machine code, since it makes none.
  CodeGenOptLevel Level = BackEnd.getOptLevel();
  if (Level == CodeGenOptLevel::None)
    BackEnd.setOptLevel(CodeGenOptLevel::Aggressive);
  Copy.setDataLayout(BackEnd.createDataLayout());
  SmallString<0> Assembly;
  raw_svector_ostream Stream(Assembly);
  {
    ReadingPasses Passes(Path, std::move(Read), T.fusing().assemblerFuses());
    Passes.add(new TargetLibraryInfoWrapperPass(BackEnd.getTargetTriple()));
    if (!BackEnd.addPassesToEmitFile(Passes, Stream, nullptr,
                                     CodeGenFileType::AssemblyFile))
      Passes.run(Copy);
  }
  BackEnd.setOptLevel(Level);
  return Assembly;
}

StockChoices gpuidx::askStock(ArrayRef<Function *> Functions,
                              const gpuidx::Target &T,
                              const StockCompiler &Stock) {
  // What LLVM has to say about the copy is not for the user.
  struct Silence final : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };
  LLVMContext &Context = Functions.front()->getContext();
  std::unique_ptr<DiagnosticHandler> Outer = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<Silence>());

  ValueToValueMapTy Map;
  std::unique_ptr<Module> Copy = copyApart(Functions, Map);
  Trail Path(Functions, Map, *Copy);
  SmallVector<Function *> Twins;
  for (Function *F : Functions)
    Twins.push_back(cast<Function>(Map[F]));
  Map.clear();
  optimize(*Copy, Path, Stock);
  makeSelectable(*Copy, T);

  StockChoices Result;
  for (auto [F, Twin] : zip(Functions, Twins)) {
    Path.finish(*Twin, *F);
    // These may vanish without a trace, and no harm is done.
    for (Instruction &I : instructions(F))
      if (isSum(I) && none_of(I.operands(), productIn))
        Result.Fused[&I] = StockChoices::Apart;
  }
  BitVector Unread(Path.finalSums().size(), true);
  SmallString<0> Assembly =
      select(*Copy, T, *Stock.BackEnd, Path,
             std::make_unique<Reader>(Path, Result, Unread));
  // A sum is not known while one of its copies is not.
  for (unsigned Final : Unread.set_bits())
    for (Instruction *Sum : Path.finalSums()[Final].Input)
      if (auto Read = Result.Fused.find(Sum);
          Read != Result.Fused.end() && any_of(Sum->operands(), productIn)) {
        Result.Likely.insert(*Read);
        Result.Fused.erase(Read);
      }
  SmallPtrSet<Instruction *, 16> Seen;
  for (const Trail::Origins &Final : Path.finalSums())
    for (Instruction *Sum : Final.Input)
      if (!Seen.insert(Sum).second)
        Result.Repeated.insert(Sum);
  for (auto [F, Twin] : zip(Functions, Twins))
    if (T.fusing().assemblerMayFuse(Assembly, Twin->getName()))
      Result.LeftToAssembler.insert(F);
  Context.setDiagnosticHandler(std::move(Outer));
  return Result;
}
