//===- Spellings.cpp - Divisions as their authors wrote them --------------===//
//
//   x - x / d * d        =  x % d
//   x / ab               =  x / a / b       for constants
//   c ? x >> s : x / d   =  x / d           if c is false or d = 1 << s
//   c ? x & m : x % d    =  x % d           if c is false or d = m + 1 = 2^k
//   the sign of x ^ d    =  the sign of x   if d >= 0
//   x & m ? x & m : m+1  =  ((x - 1) & m) + 1  for m = 2^k - 1
//
// The host tests those conditions, so the author's own test need not be
// understood. Proof: test/Proofs/spellings.smt2.
//
//===----------------------------------------------------------------------===//

#include "Spellings.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static bool isSum(const Instruction &I) {
  return IndexAnalysis::isIndexType(I.getType()) &&
         (I.getOpcode() == Instruction::Add ||
          I.getOpcode() == Instruction::Sub);
}

void gpuidx::restoreRemainders(Function &F, Guard &G) {
  if (none_of(instructions(F), [](Instruction &I) {
        return I.getOpcode() == Instruction::SDiv;
      }))
    return;
  SmallVector<std::pair<Instruction *, Instruction *>> Found;
  {
    IndexAnalysis Analysis(F, G, Assume::Nothing);
    for (Instruction &I : instructions(F)) {
      if (!isSum(I))
        continue;
      Polynomial P = Analysis.form(&I);
      for (Variable V : P.atoms()) {
        auto *Quotient = dyn_cast_or_null<Instruction>(Analysis.atom(V).V);
        if (Quotient && Quotient->getOpcode() == Instruction::SDiv &&
            Quotient->getType() == I.getType() &&
            P == (Analysis.form(Quotient->getOperand(0)) -
                  Polynomial::variable(V) *
                      Analysis.form(Quotient->getOperand(1)))
                     .wrapped(I.getType()->getIntegerBitWidth())) {
          Found.emplace_back(&I, Quotient);
          break;
        }
      }
    }
  }
  for (auto [I, Quotient] : Found)
    I->replaceAllUsesWith(IRBuilder<>(I).CreateSRem(
        Quotient->getOperand(0), Quotient->getOperand(1), "remainder"));
}

/// The constant by which V divides its first operand, or 0.
static uint64_t constantDivisor(Value *V) {
  uint64_t C;
  if (!IndexAnalysis::isIndexType(V->getType()))
    return 0;
  if (match(V, m_LShr(m_Value(), m_ConstantInt(C))))
    return C < std::min(31U, V->getType()->getIntegerBitWidth()) ? 1U << C : 0;
  const APInt *By;
  return match(V, m_IDiv(m_Value(), m_APInt(By))) && !By->isNegative() &&
                 By->isIntN(31)
             ? By->getZExtValue()
             : 0;
}

/// Whether some sum has all the terms of Part, and its atoms in no others.
static bool isInSum(const Polynomial &Part, IndexAnalysis &Analysis) {
  return any_of(instructions(Analysis.function()), [&](Instruction &I) {
    if (!isSum(I))
      return false;
    Polynomial Rest = Analysis.form(&I, 32) - Part;
    return Rest.isValid() && all_of(Part.atoms(), [&](Variable V) {
             return Rest.cofactor(V).isZero();
           });
  });
}

void gpuidx::chainQuotients(Function &F, Guard &G) {
  auto IsSigned = [](Value *V) {
    return match(V, m_SDiv(m_Value(), m_Value()));
  };
  SmallVector<std::tuple<Instruction *, WeakTrackingVH, uint64_t>> Found;
  {
    std::optional<IndexAnalysis> Analysis;
    for (Instruction &Outer : instructions(F)) {
      uint64_t Whole = constantDivisor(&Outer);
      if (!Whole || isa<Constant>(Outer.getOperand(0)))
        continue;
      for (User *Inner : Outer.getOperand(0)->users()) {
        uint64_t Part = constantDivisor(Inner);
        if (!Part || Part >= Whole || Whole % Part ||
            IsSigned(Inner) != IsSigned(&Outer))
          continue;
        if (!Analysis)
          Analysis.emplace(F, G, Assume::Nothing);
        Polynomial Remainder = Analysis->form(Inner, 32) -
                               Analysis->form(&Outer, 32) * Int(Whole / Part);
        if (Remainder.atoms().size() == 2 &&
            Analysis->dominators().dominates(Inner, &Outer) &&
            isInSum(Remainder, *Analysis)) {
          Found.emplace_back(&Outer, Inner, Whole / Part);
          break;
        }
      }
    }
  }
  for (auto &[Outer, Inner, By] : Found) {
    cast<Instruction>(Inner)->dropPoisonGeneratingFlags();
    Outer->replaceAllUsesWith(IRBuilder<>(Outer).CreateBinOp(
        IsSigned(Outer) ? Instruction::SDiv : Instruction::UDiv, Inner,
        ConstantInt::get(Outer->getType(), By), "chained"));
  }
}

namespace {

/// One way of a choice: a division of Dividend by a launch value.
struct Way {
  Value *Dividend;
  bool Signed;
  NodeId Divisor;
  /// A one-bit node: whether the way is that division.
  NodeId Valid;
};

} // namespace

/// A division, or a remainder that is spelled `x - x / d * d`.
static std::optional<Division> spelledDivision(Value *V) {
  Value *X, *Y, *Quotient;
  if (!match(V, m_Sub(m_Value(X),
                      m_c_Mul(m_CombineAnd(m_IDiv(m_Deferred(X), m_Value(Y)),
                                           m_Value(Quotient)),
                              m_Deferred(Y)))))
    return Division::match(V);
  return Division{X, Y, match(Quotient, m_SDiv(m_Value(), m_Value())), true};
}

/// Reads V as an unsigned quotient or remainder. A signed one is that too, if
/// its operands are not negative.
static std::optional<Way> asDivision(Value *V, bool Remainder,
                                     IndexAnalysis &Analysis) {
  LaunchProgram &P = Analysis.program();
  auto *I = dyn_cast<BinaryOperator>(V);
  if (!I)
    return std::nullopt;
  unsigned Bits = I->getType()->getIntegerBitWidth();
  unsigned Side = I->isCommutative() && Analysis.node(I->getOperand(0));
  std::optional<Division> D = spelledDivision(I);
  std::optional<NodeId> By =
      Analysis.node(D ? D->Divisor : I->getOperand(!Side));
  if (!By)
    return std::nullopt;
  NodeId One = P.constant(1, Bits), Zero = P.constant(0, Bits), Divisor = *By,
         Valid = P.constant(-1, 1);
  if (D) {
    if (D->IsRemainder != Remainder)
      return std::nullopt;
  } else if (Remainder && I->getOpcode() == Instruction::And) {
    Divisor = P.binary(Opcode::Add, *By, One);
    Valid = P.binary(Opcode::Equal, P.binary(Opcode::And, *By, Divisor), Zero);
  } else if (!Remainder && match(I, m_Shr(m_Value(), m_Value()))) {
    Divisor = P.binary(Opcode::Shl, One, *By);
  } else {
    return std::nullopt;
  }
  return Way{I->getOperand(Side),
             D ? D->Signed : I->getOpcode() == Instruction::AShr, Divisor,
             P.binary(Opcode::And, Valid,
                      P.binary(Opcode::SignedLess, Zero, Divisor))};
}

/// A select, or the phi at the end of an if and its else, as its condition and
/// its two values.
static std::optional<std::array<Value *, 3>> asChoice(Instruction &I) {
  if (isa<SelectInst>(I))
    return std::array{I.getOperand(0), I.getOperand(1), I.getOperand(2)};
  auto *Phi = dyn_cast<PHINode>(&I);
  BasicBlock *Then, *Else;
  BranchInst *Branch =
      Phi ? GetIfCondition(Phi->getParent(), Then, Else) : nullptr;
  if (!Branch)
    return std::nullopt;
  return std::array{Branch->getCondition(), Phi->getIncomingValueForBlock(Then),
                    Phi->getIncomingValueForBlock(Else)};
}

/// Makes a division of I, if it is a choice between one and its fast path.
static void merge(Instruction &I, IndexAnalysis &Analysis) {
  std::optional<std::array<Value *, 3>> Parts = asChoice(I);
  std::optional<NodeId> Condition =
      Parts ? Analysis.node((*Parts)[0]) : std::nullopt;
  if (!Condition || Analysis.node(&I))
    return;
  auto [Unused, IfTrue, IfFalse] = *Parts;
  std::optional<Division> D = spelledDivision(IfTrue);
  // Between two divisions, a launch may take either divisor.
  if (D && spelledDivision(IfFalse))
    return;
  if (!D)
    D = spelledDivision(IfFalse);
  if (!D)
    return;
  std::optional<Way> X = asDivision(IfTrue, D->IsRemainder, Analysis),
                     Y = asDivision(IfFalse, D->IsRemainder, Analysis);
  Instruction *At =
      isa<PHINode>(I) ? &*I.getParent()->getFirstInsertionPt() : &I;
  if (!X || !Y || X->Dividend != Y->Dividend ||
      !Analysis.dominators().dominates(X->Dividend, At))
    return;
  bool Signed = X->Signed || Y->Signed;
  LaunchProgram &P = Analysis.program();
  std::optional<NodeId> Own = Analysis.node(D->Divisor);
  if (!Own)
    return;
  auto Agrees = [&](const Way &One) {
    return P.binary(Opcode::And, One.Valid,
                    P.binary(Opcode::Equal, One.Divisor, *Own));
  };
  if (!Analysis.attempt([&] {
        return (!Signed ||
                Analysis.isWithin(X->Dividend, Unsigned31, I.getParent())) &&
               Analysis.guard().requireTrue(
                   P.select(*Condition, Agrees(*X), Agrees(*Y)));
      }))
    return;
  IRBuilder<> B(At);
  Value *Divisor =
      LaunchNodes::placeholder(B, *Own, I.getType()->getIntegerBitWidth());
  I.replaceAllUsesWith(D->IsRemainder ? B.CreateURem(X->Dividend, Divisor)
                                      : B.CreateUDiv(X->Dividend, Divisor));
}

void gpuidx::mergeFastPaths(Function &F, Guard &G) {
  G.setPurpose(purpose::Division);
  IndexAnalysis Analysis(F, G, Assume::IfLikely);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64))
        merge(I, Analysis);
}

/// The test of a dividend of Block for its sign, among those that must all be
/// Wanted for Condition to be.
static ICmpInst *findSignTest(Value *Condition, bool Wanted, BasicBlock &Block,
                              unsigned Depth = 0) {
  Value *X, *Y;
  if (Depth < 8 &&
      (Wanted ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
              : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y))))) {
    ICmpInst *Test = findSignTest(X, Wanted, Block, Depth + 1);
    return Test ? Test : findSignTest(Y, Wanted, Block, Depth + 1);
  }
  bool Tests =
      Wanted ? match(Condition, m_SpecificICmp(ICmpInst::ICMP_SGT, m_Value(X),
                                               m_AllOnes()))
             : match(Condition,
                     m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(X), m_Zero()));
  return Tests && any_of(Block,
                         [&](Instruction &I) {
                           std::optional<Division> D = Division::match(&I);
                           return D && D->Signed && D->Dividend == X;
                         })
             ? cast<ICmpInst>(Condition)
             : nullptr;
}

void gpuidx::sinkSignedDivisions(Function &F) {
  for (BasicBlock *Block : SmallVector<BasicBlock *>(make_pointer_range(F))) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional() ||
        Branch->getSuccessor(0) == Branch->getSuccessor(1))
      continue;
    bool Wanted = !match(Branch->getCondition(), m_LogicalOr());
    ICmpInst *Test = findSignTest(Branch->getCondition(), Wanted, *Block);
    BasicBlock *Otherwise = Branch->getSuccessor(Wanted);
    if (!Test || Test == Branch->getCondition())
      continue;
    DominatorTree DT(F);
    if (DT.dominates(Otherwise, Block) ||
        !(impliesPoison(Test, Branch->getCondition()) ||
          isGuaranteedNotToBePoison(Test)))
      continue;
    BasicBlock *Rest = Block->splitBasicBlock(Branch, "not.negative");
    ReplaceInstWithInst(Block->getTerminator(),
                        Wanted ? BranchInst::Create(Rest, Otherwise, Test)
                               : BranchInst::Create(Otherwise, Rest, Test));
    for (PHINode &Phi : Otherwise->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Rest), Block);
    DT.recalculate(F);
    for (Instruction &I : make_early_inc_range(reverse(*Block)))
      if (isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst>(
              I) &&
          all_of(I.uses(), [&](Use &U) {
            return DT.dominates(BasicBlockEdge(Block, Rest), U);
          }))
        I.moveBefore(*Rest, Rest->begin());
  }
}

void gpuidx::assumeSmallSizes(Function &F, Guard &G) {
  DominatorTree DT(F);
  LaunchNodes Nodes(F, G.program(), DT);
  auto Divides = [](BasicBlock *Way) {
    return any_of(*Way, [](Instruction &I) { return I.isIntDivRem(); });
  };
  G.setPurpose(purpose::Division);
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    auto *Test = Branch && Branch->isConditional()
                     ? dyn_cast<ICmpInst>(Branch->getCondition())
                     : nullptr;
    const APInt *Limit;
    if (!Test || Test->isEquality() ||
        !match(Test->getOperand(1), m_APInt(Limit)) ||
        Limit->getBitWidth() != 64 || Limit->slt(INT32_MAX - 1) ||
        none_of(successors(&Block), Divides))
      continue;
    Int Small = ICmpInst::isLT(Test->getPredicate()) ||
                        ICmpInst::isLE(Test->getPredicate())
                    ? -1
                    : 0;
    if (std::optional<NodeId> Id = Nodes.node(Test))
      G.require(Polynomial::variable(*Id), {Small, Small}, Assume::Anything);
  }
}

Value *gpuidx::simplifySignTest(Instruction &I, IndexAnalysis &Analysis) {
  if (!isa<ICmpInst>(I) && !I.isShift())
    return nullptr;
  Value *Of = I.getOperand(0), *X, *Y;
  if (!IndexAnalysis::isIndexType(Of->getType()))
    return nullptr;
  unsigned Top = Of->getType()->getIntegerBitWidth() - 1;
  if (!match(&I, m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(), m_Zero())) &&
      !match(&I, m_SpecificICmp(ICmpInst::ICMP_SGT, m_Value(), m_AllOnes())) &&
      !match(&I, m_Shr(m_Value(), m_SpecificInt(Top))))
    return nullptr;
  auto IsNotNegative = [&](Value *V) {
    return Analysis.isWithin(V, Interval::ofType(Top, false), I.getParent());
  };
  if (I.isShift() && IsNotNegative(Of))
    return Constant::getNullValue(I.getType());
  if (!match(Of, m_Xor(m_Value(X), m_Value(Y))) ||
      (!IsNotNegative(Y) && !IsNotNegative(std::exchange(X, Y))))
    return nullptr;
  Instruction *Simpler = IRBuilder<>(&I).Insert(I.clone());
  Simpler->setOperand(0, X);
  Simpler->dropPoisonGeneratingFlags();
  return Simpler;
}

Value *gpuidx::simplifyExtendingMask(Instruction &I, IndexAnalysis &Analysis) {
  Value *X;
  return I.getType()->isIntegerTy(64) &&
                 match(&I, m_And(m_Value(X), m_SpecificInt(INT32_MAX))) &&
                 Analysis.isWithin(X, Unsigned31, I.getParent())
             ? X
             : nullptr;
}

Value *gpuidx::simplifyMaskFromOne(Instruction &I) {
  Value *Low, *X;
  const APInt *Mask, *Period;
  if (!match(&I,
             m_Select(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(Low), m_Zero()),
                      m_APInt(Period), m_Deferred(Low))) ||
      !match(Low, m_And(m_Value(X), m_LowBitMask(Mask))) ||
      *Period != *Mask + 1)
    return nullptr;
  IRBuilder<> B(&I);
  Value *One = ConstantInt::get(I.getType(), 1), *Before;
  if (!match(X, m_Add(m_Value(Before), m_One())))
    Before = B.CreateSub(X, One);
  return B.CreateAdd(B.CreateAnd(Before, *Mask), One);
}
