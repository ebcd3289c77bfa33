//===- Calls.cpp - Calls, and the intrinsics that all targets share -------===//

#include "Translator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

Value *Translator::barrier(Value *Vote, bool Aligned) {
  return callWaiting(cpu::barrier,
                     {Vote ? Vote : B.getFalse(), B.getInt32(Aligned)});
}

Value *Translator::warp(WarpOp Op, Value *Mask, Value *V, Value *Operand) {
  return callWaiting(warpOperation,
                     {B.getInt32(uint32_t(Op)), Mask ? Mask : B.getInt64(0),
                      toWord(V), Operand ? Operand : B.getInt32(0)});
}

Value *Translator::shuffle(Value *Mask, Value *V, Value *Source) {
  return fromWord(warp(WarpOp::Read, Mask, V, Source), V->getType());
}

Value *Translator::reduce(WarpOp Op, Value *Mask, Value *V) {
  bool Signed = Op == WarpOp::SMin || Op == WarpOp::SMax;
  return fromWord(warp(Op, Mask, Signed ? B.CreateSExt(V, B.getInt64Ty()) : V),
                  V->getType());
}

Scalars Translator::callDefined(const CallInst &Call, const Function &Callee) {
  SmallVector<Value *> Args{ThisThread};
  for (const Value *Arg : Call.args())
    for (Scalar S : get(Arg))
      Args.append({S.Bits, S.Shadow});
  Value *Returned = B.CreateCall(hostFunction(Callee), Args);
  Scalars Result(leaves(Call.getType(), Layout).size());
  for (auto [Index, S] : enumerate(Result))
    S = {B.CreateExtractValue(Returned, 2 * Index),
         B.CreateExtractValue(Returned, 2 * Index + 1)};
  return Result;
}

/// What libdevice asks about its surroundings, answered as LLVM answers it.
static uint64_t reflect(const CallInst &Call, const Function &Kernel) {
  auto *Text =
      dyn_cast<GlobalVariable>(Call.getOperand(0)->stripPointerCasts());
  auto *Data = Text && Text->hasInitializer()
                   ? dyn_cast<ConstantDataArray>(Text->getInitializer())
                   : nullptr;
  StringRef Question = Data && Data->isCString() ? Data->getAsCString() : "";
  if (Question == "__CUDA_FTZ") {
    auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
        Call.getModule()->getModuleFlag("nvvm-reflect-ftz"));
    return Flag && !Flag->isZero();
  }
  if (Question != "__CUDA_ARCH")
    return 0;
  StringRef Processor = Kernel.getFnAttribute("target-cpu").getValueAsString();
  uint64_t Version = 90;
  if (Processor.consume_front("sm_"))
    Processor.consumeInteger(10, Version);
  return Version * 10;
}

Scalars Translator::translateCall(const CallInst &Call) {
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (Asm->getAsmString().empty() && Asm->getConstraintString() == "=v,0")
      return get(Call.getArgOperand(0));
    std::optional<Scalars> Result = Target == Family::NVPTX
                                        ? translateInlinePTX(*this, Call)
                                        : std::nullopt;
    return Result ? *Result : cannotRun("this inline assembly", Call.getType());
  }
  auto *Callee = dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
  if (!Callee)
    return cannotRun("an indirect call", Call.getType());
  StringRef Name = Callee->getName();
  if (Callee->getFunctionType() != Call.getFunctionType() || Callee->isVarArg())
    return cannotRun("a variadic or mistyped call to '" + Name + "'",
                     Call.getType());
  if (!Callee->isDeclaration())
    return callDefined(Call, *Callee);

  if (Name == "__nvvm_reflect" || Name == "llvm.nvvm.reflect")
    return {{B.getInt32(reflect(Call, Kernel)), clean()}};
  if (Name == MarkFunction) {
    callHost(mark, {get(Call.getArgOperand(0)).front().Bits});
    return {};
  }
  if (Name == "__assertfail") {
    stopIf(B.getTrue(), Incident::Fault, "an assertion failed");
    return {};
  }
  std::optional<Scalars> Result = translateIntrinsic(Call);
  if (!Result)
    Result = Target == Family::SPIRV && !Callee->isIntrinsic()
                 ? translateOpenCL(*this, Call)
                 : translateLanes(Call);
  return Result ? *Result
                : cannotRun("a call to '" + Name + "'", Call.getType());
}

static Value *reductionStep(IRBuilder<> &B, Intrinsic::ID Id, Value *X,
                            Value *Y) {
  unsigned Opcode = getArithmeticReductionInstruction(Id);
  if (Instruction::isBinaryOp(Opcode))
    return B.CreateBinOp(Instruction::BinaryOps(Opcode), X, Y);
  return B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(Id), X, Y);
}

/// The intrinsics that do not simply work lane by lane.
std::optional<Scalars> Translator::translateIntrinsic(const CallInst &Call) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
    Scalar Size = get(Fill->getLength()).front();
    use(Size.Shadow);
    if (isa<MemTransferInst>(Call))
      callHost(copyBytes,
               {address(Arg(0)), address(Arg(1)), Size.Bits, site()});
    else
      callHost(setBytes,
               {address(Arg(0)), get(Arg(1)).front().Bits, Size.Bits, site()});
    return Scalars();
  }

  switch (Intrinsic::ID Id = Call.getIntrinsicID()) {
  case Intrinsic::assume: {
    Scalar Condition = get(Arg(0)).front();
    use(poisonIf(B.CreateNot(Condition.Bits), Condition.Shadow));
    return Scalars();
  }
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    stopIf(B.getTrue(), Incident::Fault, "trap");
    return Scalars();
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::canonicalize:
    return get(Arg(0));
  case Intrinsic::is_constant:
  case Intrinsic::invariant_start:
    return Scalars{{Constant::getNullValue(hostType(Call.getType())), clean()}};
  case Intrinsic::ptrmask: {
    Scalars Result = get(Arg(0));
    for (auto [S, Mask] : zip(Result, get(Arg(1))))
      S = {B.CreateAnd(S.Bits, Mask.Bits), either(S.Shadow, Mask.Shadow)};
    return Result;
  }
  case Intrinsic::donothing:
  case Intrinsic::prefetch:
    return Scalars();
  default:
    break;
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_umin:
  case Intrinsic::vector_reduce_umax:
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
  case Intrinsic::vector_reduce_fmin:
  case Intrinsic::vector_reduce_fmax:
  case Intrinsic::vector_reduce_fminimum:
  case Intrinsic::vector_reduce_fmaximum: {
    Scalar Total;
    for (const Value *Operand : Call.args())
      for (Scalar S : get(Operand))
        Total = Total.Bits ? Scalar{reductionStep(B, Id, Total.Bits, S.Bits),
                                    either(Total.Shadow, S.Shadow)}
                           : S;
    return Scalars{Total};
  }
  }

  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.starts_with("llvm.nvvm.ldg.global") ||
      Name.starts_with("llvm.nvvm.ldu.global"))
    return loadValue(Call.getType(), address(Arg(0)),
                     Layout.getABITypeAlign(Call.getType()));
  auto *Marker = dyn_cast<IntrinsicInst>(&Call);
  if (Marker && Marker->isAssumeLikeIntrinsic() && Call.getType()->isVoidTy())
    return Scalars();
  return std::nullopt;
}

/// The host's own form of a pure, target-independent intrinsic.
static Value *sameIntrinsic(IRBuilder<> &B, const CallInst &Call, Operands Args,
                            ArrayRef<Type *> Results) {
  const Function &Callee = *Call.getCalledFunction();
  if (!Callee.getIntrinsicID() || Callee.isTargetIntrinsic() ||
      !Callee.doesNotAccessMemory() || Args.empty() || Results.empty() ||
      Callee.getName().contains(".vector.") ||
      any_of(Call.args(),
             [](const Value *V) { return V->getType()->isPtrOrPtrVectorTy(); }))
    return nullptr;
  // Every GPU fuses a multiply-add that it may.
  Intrinsic::ID Id = Callee.getIntrinsicID() == Intrinsic::fmuladd
                         ? Intrinsic::ID(Intrinsic::fma)
                         : Callee.getIntrinsicID();
  return B.CreateIntrinsic(Results.size() == 1
                               ? Results.front()
                               : StructType::get(B.getContext(), Results),
                           Id, Args);
}

BuiltinResult Translator::translateLane(const CallInst &Call, Operands Args,
                                        Value *&Shadow) {
  SmallVector<Type *, 2> Results;
  if (auto *Struct = dyn_cast<StructType>(Call.getType()))
    for (Type *Member : Struct->elements())
      Results.push_back(hostType(Member->getScalarType()));
  else if (auto *Packed = dyn_cast<FixedVectorType>(Call.getType());
           Packed && none_of(Call.args(), [](const Value *Arg) {
             return Arg->getType()->isVectorTy();
           }))
    Results.assign(Packed->getNumElements(), hostType(Packed->getScalarType()));
  else if (!Call.getType()->isVoidTy())
    Results.push_back(hostType(Call.getType()->getScalarType()));

  // A last argument of true makes one input poison.
  Intrinsic::ID Id = Call.getIntrinsicID();
  SmallVector<Value *, 4> Safe(Args);
  if ((Id == Intrinsic::abs || Id == Intrinsic::ctlz ||
       Id == Intrinsic::cttz) &&
      Safe[1] == B.getTrue()) {
    unsigned Width = Args[0]->getType()->getIntegerBitWidth();
    APInt Bad = Id == Intrinsic::abs ? APInt::getSignedMinValue(Width)
                                     : APInt::getZero(Width);
    Shadow = poisonIf(B.CreateICmpEQ(Args[0], B.getInt(Bad)), Shadow);
    Safe[1] = B.getFalse();
  }
  // The host may take either zero, while to a GPU the negative one is less.
  if (Target == Family::NVPTX &&
      (Id == Intrinsic::minnum || Id == Intrinsic::maxnum) &&
      (Results[0]->isFloatTy() || Results[0]->isDoubleTy()))
    return resultOf(translatePTXFloat(
        *this, {Id == Intrinsic::minnum ? "fmin" : "fmax", Args, Results[0]}));
  if (Target == Family::SPIRV && Id == Intrinsic::sqrt)
    if (Value *Root = estimateInOpenCL(*this, FloatOp::Sqrt, Args))
      return resultOf(Root);
  if (Value *Same = sameIntrinsic(B, Call, Safe, Results))
    return Results.size() == 1 ? resultOf(Same)
                               : BuiltinResult({B.CreateExtractValue(Same, 0),
                                                B.CreateExtractValue(Same, 1)});

  BuiltinCall Builtin{Call.getCalledOperand()->getName(), Args,
                      Results.empty() ? B.getVoidTy() : Results.front()};
  BuiltinResult Result = resultOf(translateMath(*this, Builtin));
  if (!Result && Builtin.Name.consume_front("llvm.nvvm."))
    Result = translateNVVM(*this, Builtin);
  else if (!Result && Builtin.Name.consume_front("llvm.amdgcn."))
    Result = translateAMDGCN(*this, Builtin);
  else if (!Result && Builtin.Name.consume_front("air."))
    Result = translateAIR(*this, Builtin);
  // A module may declare a builtin with any type.
  if (Result &&
      !equal(map_range(*Result, std::mem_fn(&Value::getType)), Results))
    return std::nullopt;
  return Result;
}

std::optional<Scalars> Translator::translateLanes(const CallInst &Call) {
  SmallVector<Scalars, 4> Inputs;
  size_t NumLanes = 1;
  for (const Value *Arg : Call.args()) {
    if (Arg->getType()->isAggregateType() || Arg->getType()->isMetadataTy())
      return std::nullopt;
    Scalars &Input = Inputs.emplace_back(get(Arg));
    if (Arg->getType()->isPointerTy())
      Input[0].Bits =
          generic(Input[0].Bits, Arg->getType()->getPointerAddressSpace());
    if (Input.empty() ||
        (Input.size() > 1 && NumLanes > 1 && Input.size() != NumLanes))
      return std::nullopt;
    NumLanes = std::max(NumLanes, Input.size());
  }

  Scalars Result(leaves(Call.getType(), Layout).size());
  for (size_t Lane = 0; Lane < NumLanes; ++Lane) {
    SmallVector<Value *, 4> Args;
    Value *Shadow = clean();
    for (const Scalars &Input : Inputs) {
      Scalar S = Input[Input.size() == 1 ? 0 : Lane];
      Args.push_back(S.Bits);
      Shadow = either(Shadow, S.Shadow);
    }
    BuiltinResult Parts = translateLane(Call, Args, Shadow);
    if (!Parts || Parts->size() * NumLanes != Result.size())
      return std::nullopt;
    // What a lane gets from a warp operation is not what it gave.
    if (Call.isConvergent() && Call.getIntrinsicID())
      Shadow = clean();
    for (auto [Member, Bits] : enumerate(*Parts))
      Result[Member * NumLanes + Lane] = {Bits, Shadow};
  }
  return Result;
}
