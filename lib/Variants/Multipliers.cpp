//===- Multipliers.cpp - Divisions by an author's multipliers -------------===//
//
//   (mulhi(x, m) + a * x) >> s   -->   x / d
//
// That is x * M >> k, with M = m + a * 2^width and k = width + s. For x in
// [0, 2^31) it is x / d if 0 <= M * d - 2^k <= 2^(k - 31), which the host
// tests. As a quotient it has bounds, and is shared by a grain's lanes. Proof:
// test/Proofs/multipliers.smt2.
//
//===----------------------------------------------------------------------===//

#include "Specialize.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

/// A divisor is stored within so many bytes of its multiplier.
static constexpr int64_t Nearby = 8;

namespace {
struct Magic {
  Value *Dividend, *Multiplier, *Shift;
  /// The a above; null for 0.
  Value *Times = nullptr;
  bool SignedMultiplier = false;
};
} // namespace

static bool matchHighProduct(Value *V, Magic &M, LaunchValues &Launch,
                             const Target &T) {
  Value *X, *Y;
  unsigned Width = V->getType()->getIntegerBitWidth();
  bool Widened = match(
      V, m_Trunc(m_Shr(m_Mul(m_Value(X), m_Value(Y)), m_SpecificInt(Width))));
  if (!Widened && !T.isMulHigh(*V))
    return false;
  if (!Widened)
    X = cast<User>(V)->getOperand(0), Y = cast<User>(V)->getOperand(1);
  if (Launch.isLaunchValue(X))
    std::swap(X, Y);
  M.SignedMultiplier = Widened && isa<SExtInst>(Y);
  if (Widened && (X->getType()->getIntegerBitWidth() != 2 * Width ||
                  !match(Y, m_ZExtOrSExt(m_Value(Y)))))
    return false;
  // A 32-bit dividend may have been 64 bits wide to begin with.
  if (Widened)
    match(X, m_ZExtOrSExt(m_Value(X)));
  M.Dividend = X, M.Multiplier = Y;
  return IndexAnalysis::isIndexType(X->getType()) &&
         X->getType()->getIntegerBitWidth() >= 32 &&
         Y->getType() == V->getType() && Launch.isLaunchValue(Y) &&
         !Launch.isLaunchValue(X);
}

static std::optional<Magic> asMagic(Instruction &I, LaunchValues &Launch,
                                    const Target &T) {
  Magic M{};
  Value *Sum;
  if (!(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)) ||
      !match(&I, m_Shr(m_Value(Sum), m_Value(M.Shift))) ||
      isa<Constant>(M.Shift) || !Launch.isLaunchValue(M.Shift))
    return std::nullopt;
  if (matchHighProduct(Sum, M, Launch, T))
    return M;
  for (unsigned Side = 0;
       Side < 2 && match(Sum, m_AddLike(m_Value(), m_Value())); ++Side) {
    Value *Other = cast<User>(Sum)->getOperand(!Side);
    if (!matchHighProduct(cast<User>(Sum)->getOperand(Side), M, Launch, T))
      continue;
    M.Times = ConstantInt::get(I.getType(), 1);
    if (match(Other, m_TruncOrSelf(m_Specific(M.Dividend))) ||
        (match(Other, m_c_Mul(m_Specific(M.Dividend), m_Value(M.Times))) &&
         Launch.isLaunchValue(M.Times)))
      return M;
  }
  return std::nullopt;
}

/// The divisor as the kernel has it, so that its remainders are known as such.
static std::optional<NodeId> findDivisor(Function &F, NodeId Multiplier,
                                         NodeId Times,
                                         IndexAnalysis &Analysis) {
  const LaunchProgram &P = Analysis.program();
  const plan::Node &Field = P[Multiplier];
  std::optional<NodeId> Nearest;
  auto Distance = [&](NodeId Id) {
    return std::abs(P[Id].Immediate - Field.Immediate);
  };
  // LLVM may have made q * (pitch - d) of q * pitch - q * d.
  SmallVector<Value *> Factors;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::Mul)
      for (Value *Factor : I.operands()) {
        match(Factor, m_Sub(m_Value(), m_Value(Factor)));
        Factors.push_back(Factor);
      }
  for (Value *Factor : Factors)
    if (std::optional<NodeId> Id = Analysis.node(Factor);
        Id && Field.Op == Opcode::Argument && P[*Id].Op == Opcode::Argument &&
        P[*Id].A == Field.A && P[*Id].Bits == Field.Bits && *Id != Multiplier &&
        *Id != Times && Distance(*Id) <= Nearby &&
        (!Nearest || Distance(*Id) < Distance(*Nearest)))
      Nearest = Id;
  return Nearest;
}

static bool divideInstead(Instruction &I, const Magic &M,
                          IndexAnalysis &Analysis) {
  LaunchProgram &P = Analysis.program();
  Guard &G = Analysis.guard();
  unsigned Width = I.getType()->getIntegerBitWidth();
  std::optional<NodeId> Given = Analysis.node(M.Multiplier),
                        By = Analysis.node(M.Shift),
                        Times =
                            M.Times ? Analysis.node(M.Times) : P.constant(0);
  if (!Given || !By || !Times)
    return false;
  auto Op = [&](Opcode What, NodeId A, NodeId B) {
    return P.binary(What, A, B);
  };
  auto Number = [&](int64_t N) { return P.constant(N); };
  NodeId Shift = P.convert(*By, 64);
  // M, or of a 64-bit M all but the low 32 bits, rounded up.
  NodeId Top = Width == 32
                   ? (M.SignedMultiplier ? P.convert(*Given, 64)
                                         : P.zeroExtend(*Given, 64))
                   : Op(Opcode::Add,
                        Op(M.SignedMultiplier ? Opcode::AShr : Opcode::LShr,
                           *Given, Number(32)),
                        Number(1));
  Top =
      Op(Opcode::Add, Top, Op(Opcode::Shl, P.convert(*Times, 64), Number(32)));
  NodeId Power = Op(Opcode::Shl, Number(int64_t(1) << 32), Shift);
  NodeId Divisor =
      findDivisor(*I.getFunction(), *Given, *Times, Analysis)
          .value_or(Op(Opcode::UDiv,
                       Op(Opcode::Add, Power, Op(Opcode::Sub, Top, Number(1))),
                       Top));
  NodeId Excess =
      Op(Opcode::Sub, Op(Opcode::Mul, Top, P.convert(Divisor, 64)), Power);
  NodeId Right = Op(
      Opcode::And, P.isWithin(Top, {1, powerOfTwo(33) - 1}),
      Op(Opcode::And, P.isWithin(Shift, {0, 31}), P.isWithin(*Times, {0, 1})));
  // With the high half of the excess known to be 0, its low half is all of it.
  Right =
      Op(Opcode::And, Right,
         Width == 32 ? P.negation(Op(Opcode::UnsignedLess,
                                     Op(Opcode::Shl, Number(2), Shift), Excess))
                     : Op(Opcode::And, P.isWithin(Excess, Unsigned31),
                          P.isWithin(Op(Opcode::Mul, *Given, Divisor),
                                     {0, powerOfTwo(33)})));
  // An arithmetic shift must find the sign clear, as it is if M < 2^width.
  if (I.getOpcode() == Instruction::AShr && Width == 32)
    Right = Op(Opcode::And, Right, P.isWithin(Top, Unsigned32));
  if (!Analysis.attempt([&] {
        G.setPurpose(purpose::Division);
        if (!Analysis.isWithin(M.Dividend, Unsigned31, I.getParent()) ||
            !G.require(Polynomial::variable(Divisor), {1, Unsigned31.Hi},
                       Assume::Anything))
          return false;
        G.setPurpose(purpose::Multipliers);
        return G.requireTrue(Right);
      }))
    return false;
  IRBuilder<> B(&I);
  Value *Quotient = B.CreateUDiv(
      B.CreateZExtOrTrunc(M.Dividend, I.getType()),
      LaunchNodes::placeholder(B, P.convert(Divisor, Width), Width));
  // Signed division adds the sum's sign, which is clear.
  for (User *Sign : I.getOperand(0)->users())
    if (Width == 64 &&
        match(Sign, m_LShr(m_Specific(I.getOperand(0)), m_SpecificInt(63))) &&
        cast<Instruction>(Sign)->getParent() == I.getParent())
      Sign->replaceAllUsesWith(B.getInt64(0));
  I.replaceAllUsesWith(Quotient);
  return true;
}

/// Assumes what every made-up launch gives for a choice between integers.
static void resolveSpecialCases(Version &D) {
  DominatorTree DT(D.kernel());
  LaunchProgram &P = D.program();
  LaunchNodes Nodes(D.kernel(), P, DT);
  D.G.setPurpose(purpose::UsualDivisors);
  for (Instruction &I : instructions(D.kernel())) {
    std::optional<NodeId> Id =
        isa<ICmpInst>(I) && isa<ConstantInt>(I.getOperand(1)) ? Nodes.node(&I)
                                                              : std::nullopt;
    auto ChoosesNumber = [&](User *By) {
      return isa<BranchInst>(By)
                 ? any_of(successors(cast<BranchInst>(By)),
                          [](BasicBlock *Next) {
                            return none_of(*Next,
                                           [](Instruction &Then) {
                                             return Then.mayReadOrWriteMemory();
                                           }) &&
                                   !isa<ReturnInst>(Next->getTerminator());
                          })
                 : isa<SelectInst>(By) &&
                       By->getType()->getScalarSizeInBits() >= 32 &&
                       By->getType()->isIntegerTy() && !Nodes.node(By);
    };
    if (!Id || !all_equal(P.samples(*Id)) || none_of(I.users(), ChoosesNumber))
      continue;
    // A limit in between tells small launches from large, and both occur.
    const APInt &Limit = cast<ConstantInt>(I.getOperand(1))->getValue();
    if (int64_t Usual = P.samples(*Id)[0];
        Limit.abs().ule(1) || Limit.abs().ugt(1U << 29))
      D.G.require(Polynomial::variable(*Id), {Usual, Usual}, Assume::Anything);
  }
  replacePinned(D);
}

/// Whether F shifts a high product by a launch value, or a choice with one.
static bool hasMultipliers(Function &F, const Target &T) {
  LaunchValues Launch(F, T);
  return any_of(instructions(F), [&](Instruction &I) {
    Value *X, *Y;
    Magic Unused{};
    return asMagic(I, Launch, T) ||
           (I.getType()->isIntegerTy(32) &&
            match(&I, m_LShr(m_Select(m_Value(), m_Value(X), m_Value(Y)),
                             m_Value())) &&
            (matchHighProduct(X, Unused, Launch, T) ||
             matchHighProduct(Y, Unused, Launch, T)));
  });
}

std::optional<Version> gpuidx::specializeMultipliers(const Version &Base) {
  if (!hasMultipliers(Base.kernel(), Base.target()))
    return std::nullopt;
  Version D = Base.fork("magic");
  Function &F = D.kernel();

  if (D.take(Step::Specialize, [&]() -> Refusal {
        resolveSpecialCases(D);
        simplifyUnderGuard(F, D.G, D.How, D.Report);
        IndexAnalysis Analysis(F, D.G, D.How);
        bool Any = false;
        LaunchValues Launch(F, D.target());
        for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
          for (Instruction &I : *Block)
            if (std::optional<Magic> M = asMagic(I, Launch, D.target()))
              Any |= divideInstead(I, *M, Analysis);
        return Any ? Refusal() : remark::variants::UnknownDividend;
      }))
    return std::nullopt;
  return D;
}
