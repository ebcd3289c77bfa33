//===- Scales.cpp - Coordinates that are scaled as floats -----------------===//
//
//   int(x / zoom), int(floor(x * shrink))   -->   x >> s
//
// if the launch's factor is 2^s or 2^-s, and x is in [0, 2^24). Every step is
// then exact. Proof: test/Proofs/scales.smt2.
//
//===----------------------------------------------------------------------===//

#include "Specialize.h"
#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/Marks.h"
#include "gpuidx/Rewrite/Simplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr Interval ExactInFloat = Interval::ofType(24, false);
static constexpr Int LargestShift = 24;

namespace {
struct Scaling {
  Value *Coordinate, *Factor;
  bool Divides;
};
} // namespace

static std::optional<Scaling> asScaling(Instruction &I, LaunchValues &Launch) {
  if (!isa<FPToSIInst, FPToUIInst>(I) ||
      !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
    return std::nullopt;
  Value *Scaled = I.getOperand(0);
  match(Scaled, m_Intrinsic<Intrinsic::floor>(m_Value(Scaled)));
  Scaling S{};
  auto Whole = m_CombineOr(m_SIToFP(m_Value(S.Coordinate)),
                           m_UIToFP(m_Value(S.Coordinate)));
  S.Divides = match(Scaled, m_FDiv(Whole, m_Value(S.Factor)));
  if ((!S.Divides && !match(Scaled, m_c_FMul(Whole, m_Value(S.Factor)))) ||
      !(Scaled->getType()->isFloatTy() || Scaled->getType()->isDoubleTy()) ||
      !(S.Coordinate->getType()->isIntegerTy(32) ||
        S.Coordinate->getType()->isIntegerTy(64)) ||
      !Launch.slice(S.Factor) || Launch.isLaunchValue(S.Coordinate))
    return std::nullopt;
  return S;
}

static bool shiftInstead(Instruction &I, const Scaling &S,
                         IndexAnalysis &Analysis) {
  LaunchProgram &P = Analysis.program();
  Guard &G = Analysis.guard();
  std::optional<NodeId> Factor = Analysis.node(S.Factor);
  if (!Factor)
    return false;
  const fltSemantics &Type = S.Factor->getType()->getFltSemantics();
  unsigned Fraction = APFloat::semanticsPrecision(Type) - 1;
  NodeId Bits = P.convert(*Factor, 64),
         Bias = P.constant(APFloat::semanticsMaxExponent(Type)),
         Exponent = P.binary(Opcode::LShr, Bits, P.constant(Fraction));
  NodeId Shift = S.Divides ? P.binary(Opcode::Sub, Exponent, Bias)
                           : P.binary(Opcode::Sub, Bias, Exponent);
  NodeId Rest =
      P.binary(Opcode::And, Bits, P.constant(int64_t(maxUIntN(Fraction))));
  if (!Analysis.attempt([&] {
        G.setPurpose(purpose::Index);
        if (!Analysis.isWithin(S.Coordinate, ExactInFloat, I.getParent()))
          return false;
        G.setPurpose(purpose::Scales);
        return G.require(Polynomial::variable(Rest), {0, 0},
                         Assume::Anything) &&
               G.require(Polynomial::variable(Shift), {0, LargestShift},
                         Assume::Anything);
      }))
    return false;
  IRBuilder<> B(&I);
  Value *Low = B.CreateTrunc(S.Coordinate, B.getInt32Ty());
  I.replaceAllUsesWith(B.CreateZExt(
      B.CreateLShr(Low, LaunchNodes::placeholder(B, P.convert(Shift, 32), 32),
                   "scaled"),
      I.getType()));
  return true;
}

std::optional<Version> gpuidx::specializeScales(const Version &Base) {
  LaunchValues Launch(Base.kernel(), Base.target());
  if (none_of(instructions(Base.kernel()),
              [&](Instruction &I) { return asScaling(I, Launch); }))
    return std::nullopt;
  Version D = Base.fork("scale");
  if (D.take(Step::Specialize, [&] {
        simplifyUnderGuard(D.kernel(), D.G, D.How, D.Report);
        IndexAnalysis Analysis(D.kernel(), D.G, D.How);
        LaunchValues Own(D.kernel(), D.target());
        bool Any = false;
        for (Instruction &I : instructions(D.kernel()))
          if (std::optional<Scaling> S = asScaling(I, Own))
            Any |= shiftInstead(I, *S, Analysis);
        return Any ? Refusal() : remark::variants::UnknownScale;
      }))
    return std::nullopt;
  return D;
}
