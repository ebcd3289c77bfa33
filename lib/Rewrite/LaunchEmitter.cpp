//===- LaunchEmitter.cpp - Launch values and guards as IR -----------------===//

#include "gpuidx/Rewrite/LaunchEmitter.h"
#include "gpuidx/Analysis/LaunchValues.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

template <typename Fn> Value *LaunchEmitter::atTop(Fn Build) {
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      Kernel.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Last = I; }));
  B.SetInsertPoint(&Top, Last ? std::next(Last->getIterator())
                              : Top.getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
  return Build(B);
}

Value *LaunchEmitter::read(Builtin Which) {
  Value *&Known = Builtins[{Which.What, Which.Dim}];
  if (!Known)
    Known = atTop(
        [&](IRBuilderBase &B) { return G.program().target().read(B, Which); });
  return Known;
}

Value *LaunchEmitter::loadArgument(IRBuilderBase &B, const plan::Node &N) {
  const Target &T = G.program().target();
  if (N.A == LaunchProgram::HiddenParameter)
    return T.readHidden(B, N.Immediate, N.Bits);
  const DataLayout &DL = Kernel.getDataLayout();
  Value *Whole = nullptr;
  Align Aligned;
  NodeId Position = 0;
  for (Argument &A : Kernel.args())
    if (T.isSupplied(A) && Position++ == N.A) {
      Whole = &A;
      Aligned = A.getParamAlign().valueOrOne();
      // A launch supplies bits, so branching on them is never undefined.
      A.addAttr(Attribute::NoUndef);
    }

  if (Whole->getType()->isPointerTy()) {
    Value *At = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Whole, N.Immediate);
    LoadInst *Load = B.CreateAlignedLoad(B.getIntNTy(N.Bits), At,
                                         commonAlignment(Aligned, N.Immediate));
    Load->setMetadata(LLVMContext::MD_noundef, MDNode::get(B.getContext(), {}));
    return Load;
  }
  SmallVector<unsigned> Path;
  Type *Part = Whole->getType();
  APInt Offset(64, N.Immediate);
  while (Part->isAggregateType())
    Path.push_back(DL.getGEPIndexForOffset(Part, Offset)->getZExtValue());
  Value *Field = Path.empty() ? Whole : B.CreateExtractValue(Whole, Path);
  return Part->isVectorTy()
             ? B.CreateExtractElement(Field, Offset.getZExtValue() * 8 / N.Bits)
             : Field;
}

Value *LaunchEmitter::compute(IRBuilderBase &B, NodeId Id,
                              MutableArrayRef<Value *> In) {
  const plan::Node &N = G.program()[Id];
  IntegerType *Ty = B.getIntNTy(N.Bits);
  Value *X = nullptr, *Y = nullptr;
  if (In.size() == 2) {
    unsigned Bits =
        std::max({In[0]->getType()->getIntegerBitWidth(),
                  In[1]->getType()->getIntegerBitWidth(), unsigned(N.Bits)});
    for (auto [Operand, Of] : zip(In, G.program().operands(Id))) {
      // The guard tests such a factor too, so its high half need not be read.
      if (N.Op == Opcode::ExactMul && Unsigned32.contains(G.range(Of)) &&
          Operand->getType()->isIntegerTy(64))
        Operand = B.CreateZExt(B.CreateTrunc(Operand, B.getInt32Ty()), Ty);
      Operand = B.CreateSExt(Operand, B.getIntNTy(Bits));
    }
    X = In[0], Y = In[1];
  }
  auto Shift = [&](Instruction::BinaryOps Op) {
    return B.CreateSelect(B.CreateICmpULT(Y, ConstantInt::get(Ty, N.Bits)),
                          B.CreateBinOp(Op, X, Y), ConstantInt::get(Ty, 0));
  };
  switch (N.Op) {
  case Opcode::Argument:
    return loadArgument(B, N);
  case Opcode::Convert:
  case Opcode::LowBits:
    return B.CreateIntCast(In[0], Ty, N.Op == Opcode::Convert);
  case Opcode::Select:
    return B.CreateSelect(In[0], B.CreateSExt(In[1], Ty),
                          B.CreateSExt(In[2], Ty));
  case Opcode::Add:
  case Opcode::ExactAdd:
    return B.CreateAdd(X, Y);
  case Opcode::Sub:
    return B.CreateSub(X, Y);
  case Opcode::Mul:
  case Opcode::ExactMul:
    return B.CreateMul(X, Y);
  case Opcode::Shl:
    return Shift(Instruction::Shl);
  case Opcode::LShr:
    return Shift(Instruction::LShr);
  case Opcode::AShr:
    return Shift(Instruction::AShr);
  case Opcode::And:
    return B.CreateAnd(X, Y);
  case Opcode::Or:
    return B.CreateOr(X, Y);
  case Opcode::Xor:
    return B.CreateXor(X, Y);
  case Opcode::SMin:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
  case Opcode::SMax:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
  case Opcode::UMin:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  case Opcode::UMax:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
  case Opcode::Equal:
    return B.CreateICmpEQ(X, Y);
  case Opcode::SignedLess:
    return B.CreateICmpSLT(X, Y);
  case Opcode::UnsignedLess:
    return B.CreateICmpULT(X, Y);
  case Opcode::Constant:
  case Opcode::Grid:
  case Opcode::Block:
    llvm_unreachable("emit makes these itself");
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
  case Opcode::ExactMin:
  case Opcode::ExactMax:
  case Opcode::ExactDiv:
  case Opcode::MagicShift:
  case Opcode::MagicMultiplier:
  case Opcode::Resident:
  case Opcode::PopCount:
  case Opcode::LeadingZeros:
  case Opcode::WideMultiplier:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::FloatOf:
  case Opcode::FloatResize:
    break;
  }
  llvm_unreachable("only the host evaluates this");
}

Value *LaunchEmitter::emit(NodeId Id) {
  if (Value *Known = Emitted.lookup(Id))
    return Known;
  const plan::Node &N = G.program()[Id];
  IntegerType *Ty = IntegerType::get(Kernel.getContext(), N.Bits);
  Interval Range = G.range(Id);
  Value *Result;
  if (N.Op == Opcode::Constant || (G.onHost() && Range.Lo == Range.Hi)) {
    Result = ConstantInt::getSigned(Ty, int64_t(Range.Lo));
  } else if (G.onHost()) {
    Result = atTop([&](IRBuilderBase &B) {
      return LaunchNodes::placeholder(B, Id, N.Bits);
    });
  } else if (std::optional<Builtin> Size = G.program().sizeOf(Id)) {
    Result = atTop([&](IRBuilderBase &B) {
      return G.program().target().readWide(B, *Size);
    });
  } else {
    SmallVector<Value *, 3> In;
    for (NodeId Operand : G.program().operands(Id))
      In.push_back(emit(Operand));
    Result = atTop([&](IRBuilderBase &B) { return compute(B, Id, In); });
  }
  return Emitted[Id] = Result;
}

Value *LaunchEmitter::emitTest(ArrayRef<Guard::Condition> Conditions) {
  for (const Guard::Condition &C : Conditions)
    emit(C.Value);
  // In every launch, or whenever the conditions on its operands hold.
  Guard Always(G.program());
  auto HasOnlyLowHalf = [&](NodeId Id) {
    const plan::Node &N = G.program()[Id];
    return Unsigned32.contains(Always.range(Id)) ||
           (N.Op == Opcode::ExactAdd &&
            Unsigned32.contains(G.range(N.A) + G.range(N.B)));
  };
  return atTop([&](IRBuilderBase &B) {
    // One word gathers all that must be zero, and one all that must not be
    // negative. That spares most conditions a comparison of their own.
    Value *Zero = B.getInt32(0), *Sign = Zero, *Test = B.getTrue();
    for (const Guard::Condition &C : Conditions) {
      Value *V = Emitted[C.Value];
      unsigned Bits = V->getType()->getIntegerBitWidth();
      Interval R = C.Range.intersect(Interval::ofType(Bits, true));
      if (Bits >= 32 && Unsigned32.contains(R)) {
        if (Bits > 32 && !HasOnlyLowHalf(C.Value))
          Zero = B.CreateOr(B.CreateTrunc(B.CreateLShr(V, 32), B.getInt32Ty()),
                            Zero);
        V = B.CreateTrunc(V, B.getInt32Ty());
        // With V - Lo below a power of two, a shift does for a comparison. It
        // may refuse Hi. Proof: test/Proofs/guard-tests.smt2.
        if (Int Count = R.Hi - R.Lo + 1;
            R.Lo <= 1 && Count > UINT16_MAX && R.Hi < Unsigned31.Hi &&
            uint64_t(Count) - bit_floor(uint64_t(Count)) <= 1) {
          V = B.CreateSub(V, B.getInt32(R.Lo));
          Zero = B.CreateOr(B.CreateLShr(V, Log2_64(Count), "excess"), Zero);
          continue;
        }
        if (R.Lo <= 1 && R.Hi >= Unsigned31.Hi) {
          if (R.Lo == 1)
            Sign = B.CreateOr(B.CreateSub(V, B.getInt32(1)), Sign);
          if (R.Hi < Unsigned32.Hi)
            Sign = B.CreateOr(V, Sign);
          continue;
        }
      }
      auto Number = [&](Int N) {
        return B.getInt(
            APInt(64, uint64_t(N)).trunc(V->getType()->getIntegerBitWidth()));
      };
      Test = B.CreateAnd(
          B.CreateICmpULE(B.CreateSub(V, Number(R.Lo)), Number(R.Hi - R.Lo)),
          Test);
    }
    Zero = B.CreateOr(B.CreateAnd(Sign, B.getInt32(INT32_MIN)), Zero);
    return B.CreateAnd(B.CreateIsNull(Zero), Test, "guard");
  });
}

Guard gpuidx::initialGuard(Function &Kernel, LaunchProgram &Program) {
  Guard G(Program);
  DominatorTree Unused(Kernel);
  LaunchNodes Nodes(Kernel, Program, Unused);
  auto Know = [&](const Value *V, const ConstantRange &Range) {
    std::optional<NodeId> Id =
        V->getType()->isIntegerTy() ? Nodes.node(V) : std::nullopt;
    if (Id && Program[*Id].Op == Opcode::Argument && !Range.isEmptySet())
      G.know(*Id, {Range.getSignedMin().getSExtValue(),
                   Range.getSignedMax().getSExtValue()});
  };
  for (Argument &A : Kernel.args())
    if (std::optional<ConstantRange> Range = A.getRange())
      if (A.hasAttribute(Attribute::NoUndef))
        Know(&A, *Range);
  for (Instruction &I : Kernel.getEntryBlock()) {
    Value *Condition;
    const APInt *Limit;
    if (match(&I, m_Intrinsic<Intrinsic::assume>(m_Value(Condition))))
      if (auto *Compare = dyn_cast<ICmpInst>(Condition);
          Compare && match(Compare->getOperand(1), m_APInt(Limit)))
        Know(Compare->getOperand(0), ConstantRange::makeExactICmpRegion(
                                         Compare->getPredicate(), *Limit));
    if (!isGuaranteedToTransferExecutionToSuccessor(&I))
      break;
  }
  return G;
}
