//===- HostFloats.cpp - Float arithmetic on launch values -----------------===//
//
//   a / b   -->   host's != NoFloat ? host's : a / b
//
// So a value that the host declines, such as an infinity, costs no variant.
// Other operations are as cheap as reading their result.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Rewrite/HostFloats.h"
#include "gpuidx/Analysis/LaunchValues.h"
#include "gpuidx/Plan/Arithmetic.h"
#include "gpuidx/Rewrite/Quotients.h"
#include "gpuidx/Target/Fusing.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

static constexpr unsigned DeepestExpression = 8;

static bool isRoot(const Value *V) { return match(V, m_Sqrt(m_Value())); }

/// Whether I is rounded once and to nearest, whatever is around it.
static bool isExact(const Instruction &I, const Fusing &Target) {
  if (I.hasMetadata(LLVMContext::MD_fpmath) || Target.joinsRoot(I))
    return false;
  if (isRoot(&I) && any_of(I.users(), [&](const User *By) {
        return Target.joinsRoot(*cast<Instruction>(By)).has_value();
      }))
    return false;
  if (!isa<FPMathOperator>(I))
    return true;
  FastMathFlags Flags = I.getFastMathFlags();
  bool Sums =
      I.getOpcode() == Instruction::FAdd || I.getOpcode() == Instruction::FSub;
  if (Sums)
    return !Flags.any() && none_of(I.operands(), [](Value *V) {
      return match(V, m_FMul(m_Value(), m_Value()));
    });
  Flags.setAllowContract(false);
  return !Flags.any();
}

static std::optional<NodeId> bitsOf(Value *V, LaunchNodes &Nodes,
                                    LaunchProgram &P, unsigned Depth = 0) {
  if (!V->getType()->isFloatTy() && !V->getType()->isDoubleTy())
    return std::nullopt;
  unsigned Bits = V->getType()->getScalarSizeInBits();
  if (auto *C = dyn_cast<ConstantFP>(V))
    return P.constant(C->getValue().bitcastToAPInt().getSExtValue(), Bits);
  auto *I = dyn_cast<Instruction>(V);
  if (std::optional<NodeId> Argument = Nodes.node(V); Argument || !I)
    return Argument;
  if (Depth > DeepestExpression || !isExact(*I, P.target().fusing()))
    return std::nullopt;
  if (isa<SIToFPInst, UIToFPInst>(I)) {
    std::optional<NodeId> Whole = Nodes.node(I->getOperand(0));
    if (!Whole || (isa<UIToFPInst>(I) && P[*Whole].Bits == 64))
      return std::nullopt;
    return P.unary(Opcode::FloatOf,
                   isa<UIToFPInst>(I) ? P.zeroExtend(*Whole, 64) : *Whole,
                   Bits);
  }
  if (!isa<BinaryOperator, UnaryOperator, FPExtInst, FPTruncInst>(I) &&
      !isRoot(I))
    return std::nullopt;
  std::optional<NodeId> X = bitsOf(I->getOperand(0), Nodes, P, Depth + 1),
                        Y = X && isa<BinaryOperator>(I)
                                ? bitsOf(I->getOperand(1), Nodes, P, Depth + 1)
                                : X;
  if (!Y)
    return std::nullopt;
  auto Negated = [&](NodeId Id) {
    return P.binary(Opcode::Xor, Id, P.constant(minIntN(Bits), Bits));
  };
  switch (I->getOpcode()) {
  case Instruction::FNeg:
    return Negated(*X);
  case Instruction::FAdd:
    return P.binary(Opcode::FloatAdd, *X, *Y);
  case Instruction::FSub:
    return P.binary(Opcode::FloatAdd, *X, Negated(*Y));
  case Instruction::FMul:
    return P.binary(Opcode::FloatMul, *X, *Y);
  case Instruction::FDiv:
    return P.binary(Opcode::FloatDiv, *X, *Y);
  case Instruction::FRem:
    return std::nullopt;
  default:
    return P.unary(isRoot(I) ? Opcode::FloatSqrt : Opcode::FloatResize, *X,
                   Bits);
  }
}

void gpuidx::planFloats(Function &F, LaunchProgram &Program) {
  if (!Program.target().fusing().roundsDivisions(F))
    return;
  SmallVector<std::pair<Instruction *, NodeId>> Planned;
  {
    DominatorTree DT(F);
    LaunchNodes Nodes(F, Program, DT);
    for (Instruction &I : instructions(F))
      if (I.getOpcode() == Instruction::FDiv || isRoot(&I))
        if (std::optional<NodeId> Id = bitsOf(&I, Nodes, Program))
          Planned.emplace_back(&I, *Id);
  }
  for (auto [I, Id] : Planned) {
    IRBuilder<> B(I);
    unsigned Bits = Program[Id].Bits;
    Value *Given = LaunchNodes::placeholder(B, Id, Bits);
    Value *Known = B.CreateICmpNE(
        Given, ConstantInt::getSigned(Given->getType(), plan::NoFloat));
    PHINode *Result = bypass(B, I, Known);
    Result->addIncoming(B.CreateBitCast(Given, I->getType()),
                        B.GetInsertBlock());
    // Or both ways become one again, with a select.
    IRBuilder<>(I).CreateIntrinsic(B.getVoidTy(), Intrinsic::sideeffect, {});
  }
}
