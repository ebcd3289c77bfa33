//===- Stock.cpp - Asking the stock compiler what it fuses ----------------===//
//
// The answer depends on unrolling, vectorizing, the back end's sinking and its
// splitting of blocks, so no rule of ours could give it. A copy goes through
// all of those instead. Each float operation has a source line of its own
// there, which stands for it through every pass and in the machine code.
//
//===----------------------------------------------------------------------===//

#include "Stock.h"
#include "gpuidx/Target/Fusing.h"
#include "gpuidx/Transforms/Pipeline.h"
#include "gpuidx/Transforms/Pow.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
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

static bool isFollowed(const Instruction &I) {
  return isSum(I) || I.getOpcode() == Instruction::FMul;
}

namespace {

/// Sums and products of the input.
using Origins = SmallVector<Instruction *, 2>;

/// Knows which operations of the input those of the copy stand for.
class Trail {
public:
  Trail(ArrayRef<Function *> Functions, ValueToValueMapTy &Map, Module &Copy);

  Origins originsOf(const DebugLoc &At) const {
    // An inlined pow is judged by its own copy.
    return At && !At.getInlinedAt() ? Lines[At.getLine()] : Origins();
  }
  /// Renews F's lines, which hoisting drops and merging mixes up.
  void renew(Function &F);
  /// A vector gets the line of one of its lanes, but the union of their memory
  /// model annotations. These two move the origins there and back.
  void annotate(Function &F);
  void readAnnotations(Function &F);

private:
  void setOrigins(Instruction &I, Origins From);

  std::vector<Origins> Lines{{}};
  DenseMap<const Function *, std::vector<std::pair<WeakTrackingVH, unsigned>>>
      Successors;
};

/// Reads the choices off the machine instructions, just after their selection.
class Reader final : public MachineFunctionPass {
public:
  Reader(const Trail &Path, StockChoices &Result)
      : MachineFunctionPass(ID), Path(Path), Result(Result) {}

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
};

/// A back end's passes with a Reader among them. Those that follow it are left
/// out unless the assembly is wanted.
class ReadingPasses final : public legacy::PassManager {
public:
  ReadingPasses(std::unique_ptr<Reader> Read, bool ToTheEnd)
      : Read(std::move(Read)), ToTheEnd(ToTheEnd) {}

  void add(Pass *Next) override {
    if (!Read && !ToTheEnd && !Next->getAsImmutablePass())
      return Unused.emplace_back(Next), void();
    bool Selected = Read && Next->getPassID() == &FinalizeISelID;
    PassManager::add(Next);
    if (Selected)
      PassManager::add(Read.release());
  }

private:
  std::unique_ptr<Reader> Read;
  bool ToTheEnd;
  std::vector<std::unique_ptr<Pass>> Unused;
};

} // namespace

Trail::Trail(ArrayRef<Function *> Functions, ValueToValueMapTy &Map,
             Module &Copy) {
  DIBuilder Debug(Copy);
  DIFile *File = Debug.createFile("copy", "");
  Debug.createCompileUnit(dwarf::DW_LANG_C, File, "", /*isOptimized=*/true, "",
                          0, "", DICompileUnit::NoDebug);
  for (Function *F : Functions) {
    auto *Twin = cast<Function>(Map[F]);
    Twin->setSubprogram(Debug.createFunction(
        File, "", "", File, 0,
        Debug.createSubroutineType(Debug.getOrCreateTypeArray({})), 0,
        DINode::FlagZero, DISubprogram::SPFlagDefinition));
    for (Instruction &I : instructions(F)) {
      auto *Own = cast<Instruction>(Map[&I]);
      setOrigins(*Own, isFollowed(I) ? Origins{&I} : Origins());
      if (isFollowed(I))
        Successors[Twin].emplace_back(Own, Lines.size() - 1);
    }
  }
  Debug.finalize();
}

void Trail::setOrigins(Instruction &I, Origins From) {
  unsigned Line = From.empty() ? 0 : Lines.size();
  if (Line)
    Lines.push_back(std::move(From));
  I.setDebugLoc(DILocation::get(I.getContext(), Line, 0,
                                I.getFunction()->getSubprogram()));
}

static void unite(Origins &Into, const Origins &More) {
  for (Instruction *I : More)
    if (!is_contained(Into, I))
      Into.push_back(I);
}

void Trail::renew(Function &F) {
  for (auto &[Now, Line] : Successors[&F])
    if (auto *I = dyn_cast_or_null<Instruction>(Now); I && isFollowed(*I)) {
      Origins All = originsOf(I->getDebugLoc());
      unite(All, Lines[Line]);
      setOrigins(*I, All);
    }
  // An instruction that is selected along with these may get their line.
  for (Instruction &I : instructions(F))
    if (isa<UnaryOperator, FPTruncInst, InsertElementInst, ExtractElementInst>(
            I)) {
      Origins All;
      for (Value *Operand : I.operands())
        if (auto *From = dyn_cast<Instruction>(Operand))
          unite(All, originsOf(From->getDebugLoc()));
      setOrigins(I, All);
    }
}

void Trail::annotate(Function &F) {
  renew(F);
  for (Instruction &I : instructions(F))
    if (const DebugLoc &At = I.getDebugLoc(); isFollowed(I))
      I.setMetadata(LLVMContext::MD_mmra,
                    MMRAMetadata::getTagMD(
                        F.getContext(), "line",
                        utostr(originsOf(At).empty() ? 0 : At.getLine())));
}

void Trail::readAnnotations(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isFollowed(I))
      continue;
    Origins All;
    for (auto [Prefix, Text] :
         MMRAMetadata(I.getMetadata(LLVMContext::MD_mmra)))
      if (unsigned Line; to_integer(Text, Line))
        unite(All, Lines[Line]);
    I.setMetadata(LLVMContext::MD_mmra, nullptr);
    setOrigins(I, All);
  }
}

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
    return is_contained(Path.originsOf(Def->getDebugLoc()), Product);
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
    for (MachineInstr &MI : Block)
      for (Instruction *Sum : Path.originsOf(MI.getDebugLoc())) {
        bool IsFma = Fuses.match(nameOf(MI));
        if (!isSum(*Sum) || !isTargetSpecificOpcode(MI.getOpcode()) ||
            !(IsFma || Rounds.match(nameOf(MI))))
          continue;
        std::optional<int> Choice =
            IsFma ? fusedOperand(MI, *Sum) : StockChoices::Apart;
        if (auto [Entry, IsNew] = Seen.try_emplace(Sum, Choice);
            Entry->second != Choice)
          Entry->second.reset();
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
  ModulePassManager Passes;
  Passes.addPass(ReleasePowPass());
  if (Stock.Level != OptimizationLevel::O0)
    Passes.addPass(Builder.buildModuleOptimizationPipeline(
        Stock.Level, ThinOrFullLTOPhase::None));
  Passes.run(Copy, Modules);
}

/// Returns the assembly, if T's assembler fuses.
static SmallString<0> select(Module &Copy, const gpuidx::Target &T,
                             TargetMachine &BackEnd,
                             std::unique_ptr<Reader> Read) {
  // `opt` asks for no optimization of machine code, since it makes none.
  CodeGenOptLevel Level = BackEnd.getOptLevel();
  if (Level == CodeGenOptLevel::None)
    BackEnd.setOptLevel(CodeGenOptLevel::Aggressive);
  Copy.setDataLayout(BackEnd.createDataLayout());
  SmallString<0> Assembly;
  raw_svector_ostream Stream(Assembly);
  {
    ReadingPasses Passes(std::move(Read), assemblerFuses(T));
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
    Path.renew(*Twin);
    // These may vanish without a trace, and no harm is done.
    for (Instruction &I : instructions(F))
      if (isSum(I) && none_of(I.operands(), productIn))
        Result.Fused[&I] = StockChoices::Apart;
  }
  SmallString<0> Assembly =
      select(*Copy, T, *Stock.BackEnd, std::make_unique<Reader>(Path, Result));
  StringRef Rest = Assembly;
  for (auto [F, Twin] : zip(Functions, Twins))
    if (assemblerFuses(T) &&
        assemblerMayFuse(Rest.rsplit((Twin->getName() + "(").str())
                             .second.split("\n.visible ")
                             .first))
      Result.LeftToAssembler.insert(F);
  Context.setDiagnosticHandler(std::move(Outer));
  return Result;
}
