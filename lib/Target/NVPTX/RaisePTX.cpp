//===- RaisePTX.cpp - Between inline assembly and IR ----------------------===//
//
// The toolkit's headers write loads with cache hints, the lane's id and CUB's
// shuffles as assembly. As IR they can be narrowed and joined into vectors. The
// back end has no spelling for the hints, so those accesses go back at the end.
//
//===----------------------------------------------------------------------===//

#include "InlinePTX.h"
#include "NVPTX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::nvptx;

static InlineAsm &codeOf(CallInst &Call) {
  return *cast<InlineAsm>(Call.getCalledOperand());
}

static void replace(Instruction &Old, Value *New) {
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

static CallInst *emit(IRBuilderBase &B, Type *Result, ArrayRef<Value *> Inputs,
                      const Twine &Text, const Twine &Constraints) {
  SmallVector<Type *> Types(
      map_range(Inputs, [](Value *V) { return V->getType(); }));
  CallInst *Call = B.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Types, false), Text.str(),
                     Constraints.str(), /*hasSideEffects=*/true),
      Inputs);
  Call->setDoesNotThrow();
  return Call;
}

/// The input that Text names, for a call with one output at most.
static Value *input(CallInst &Call, StringRef Text) {
  unsigned Number, Outputs = !Call.getType()->isVoidTy();
  if (uint32_t Literal; !Text.getAsInteger(0, Literal))
    return ConstantInt::get(Type::getInt32Ty(Call.getContext()), Literal);
  if (!Text.consume_front("$") || Text.getAsInteger(10, Number) ||
      Number < Outputs || Number - Outputs >= Call.arg_size())
    return nullptr;
  return Call.getArgOperand(Number - Outputs);
}

static Value *laneId(IRBuilderBase &B) {
  return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_read_ptx_sreg_laneid,
                           {});
}

static void raiseAccess(CallInst &Call, const Statement &S) {
  static const Regex Form(
      "^(ld|st)(\\.global(\\.(nc|ca|cs|lu|wb|wt))*)\\.[bsuf](16|32|64)$");
  SmallVector<StringRef> Parts;
  if (!Form.match(S.Opcode, &Parts) || S.Operands.size() != 2)
    return;
  bool Loads = Parts[1] == "ld";
  Value *Pointer = input(Call, S.Operands[Loads].trim("[] "));
  Value *Data = !Loads                  ? input(Call, S.Operands[1])
                : S.Operands[0] == "$0" ? &Call
                                        : nullptr;
  if (!Pointer || !Data || !Pointer->getType()->isPointerTy() ||
      Pointer->getType()->getPointerAddressSpace() > 1 ||
      Loads == Call.getType()->isVoidTy() || Data->getType()->isVectorTy() ||
      utostr(Data->getType()->getScalarSizeInBits()) != Parts[5])
    return;
  IRBuilder<> B(&Call);
  Align Natural(Data->getType()->getScalarSizeInBits() / 8);
  Instruction *Access = Loads ? static_cast<Instruction *>(B.CreateAlignedLoad(
                                    Data->getType(), Pointer, Natural))
                              : B.CreateAlignedStore(Data, Pointer, Natural);
  Access->setMetadata(
      CacheHintMetadata,
      MDNode::get(B.getContext(), MDString::get(B.getContext(), Parts[2])));
  replace(Call, Access);
}

/// `shfl.sync.down.b32 r|p, ...` of a whole warp, and then arithmetic. That
/// stays assembly, with the shuffle's two results as inputs.
static void raiseShuffle(CallInst &Call, ArrayRef<Statement> All) {
  auto *S = find_if(
      All, [](const Statement &Of) { return !Of.Opcode.starts_with(".reg"); });
  if (S == All.end() || S->Opcode != "shfl.sync.down.b32" ||
      !S->Predicate.empty() || S->Operands.size() != 5 ||
      Call.getType()->getScalarSizeInBits() != 32 ||
      StringRef(codeOf(Call).getConstraintString()).contains('~'))
    return;
  auto Number = [&](unsigned N) {
    auto *C = dyn_cast_or_null<ConstantInt>(input(Call, S->Operands[N]));
    return C ? C->getZExtValue() : UINT64_MAX;
  };
  Value *Data = input(Call, S->Operands[1]);
  if (!Data || Data->getType()->getPrimitiveSizeInBits() != 32 ||
      Number(2) > 31 || Number(3) != 31 || Number(4) != UINT32_MAX)
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Inputs(Call.args());
  auto [Result, InRange] = S->Operands[0].split('|');
  std::string Moves =
      ("mov.b32 " + Result + ", $" + Twine(Inputs.size() + 1)).str();
  if (!InRange.empty())
    Moves +=
        ("; setp.ne.u32 " + InRange + ", $" + Twine(Inputs.size() + 2) + ", 0")
            .str();
  Inputs.push_back(B.CreateIntrinsic(
      B.getInt32Ty(), Intrinsic::nvvm_shfl_sync_down_i32,
      {B.getInt32(UINT32_MAX), B.CreateBitCast(Data, B.getInt32Ty()),
       B.getInt32(Number(2)), B.getInt32(31)}));
  Inputs.push_back(B.CreateZExt(
      B.CreateICmpULT(laneId(B), B.getInt32(32 - Number(2))), B.getInt32Ty()));
  StringRef Old = codeOf(Call).getAsmString();
  std::string Text =
      Old.str().replace(S->Text.data() - Old.data(), S->Text.size(), Moves);
  CallInst *Rest = emit(B, Call.getType(), Inputs, Text,
                        Twine(codeOf(Call).getConstraintString()) + ",r,r");
  Rest->setConvergent();
  replace(Call, Rest);
}

static SmallVector<CallInst *> callsOf(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);
  return Calls;
}

/// A load by way of the texture cache promises that nothing writes its memory,
/// so ptxas may move it above a wait.
static void makeCoherent(CallInst &Call) {
  InlineAsm &Old = codeOf(Call);
  SmallVector<StringRef> Parts;
  StringRef(Old.getAsmString()).split(Parts, ".nc.");
  Call.setCalledOperand(InlineAsm::get(Old.getFunctionType(), join(Parts, "."),
                                       Old.getConstraintString(),
                                       /*hasSideEffects=*/true));
  Call.removeFnAttr(Attribute::Memory);
}

void nvptx::raiseAssembly(Function &F, bool Shuffles) {
  bool Waits = any_of(callsOf(F), [](CallInst *Call) {
    return classify(*Call) == Assembly::Wait;
  });
  for (CallInst *Call : callsOf(F)) {
    if (Waits && classify(*Call) == Assembly::Access)
      makeCoherent(*Call);
    IRBuilder<> B(Call);
    SmallVector<Statement, 1> All = statementsOf(*Call);
    bool Lone = All.size() == 1 && All[0].Predicate.empty();
    // LLVM lets accesses cross its own intrinsic for it.
    if (Waits && classify(*Call) == Assembly::Wait)
      replace(*Call,
              emit(B, B.getVoidTy(), {}, "griddepcontrol.wait;", "~{memory}"));
    else if (Lone && All[0].Opcode == "mov.u32" &&
             Call->getType()->isIntegerTy(32) &&
             ArrayRef(All[0].Operands).equals({"$0", "%laneid"}))
      replace(*Call, laneId(B));
    else if (Lone && !All[0].Opcode.starts_with("shfl"))
      raiseAccess(*Call, All[0]);
    else if (Shuffles)
      raiseShuffle(*Call, All);
  }
  // A piece that is not known may take the carry that another one leaves.
  if (any_of(callsOf(F), [](CallInst *Call) {
        return Call->isInlineAsm() && classify(*Call) == Assembly::Unknown;
      }))
    return;
  for (CallInst *Call : callsOf(F))
    if (classify(*Call) == Assembly::Arithmetic &&
        !Call->getType()->isVoidTy()) {
      InlineAsm &Old = codeOf(*Call);
      Call->setCalledOperand(
          InlineAsm::get(Old.getFunctionType(), Old.getAsmString(),
                         Old.getConstraintString(), /*hasSideEffects=*/false));
      Call->setDoesNotAccessMemory();
      Call->setNotConvergent();
      Call->setDoesNotThrow();
      Call->addFnAttr(Attribute::WillReturn);
    }
}

/// One instruction for each 16 bytes that are aligned.
static void lowerAccess(Instruction &Access, StringRef Hint) {
  IRBuilder<> B(&Access);
  Type *Ty = getLoadStoreType(&Access);
  uint64_t Bits = Ty->getPrimitiveSizeInBits(),
           Piece = std::min<uint64_t>(
               {Bits, 128, 8 * getLoadStoreAlignment(&Access).value()});
  if (!isPowerOf2_64(Bits) || Piece < 16)
    return;
  unsigned Word = std::min<uint64_t>(Piece,
                                     Ty->getScalarSizeInBits() == 64 ? 64 : 32),
           Count = Piece / Word;
  bool Loads = isa<LoadInst>(Access);
  SmallVector<std::string> Names,
      Constraints(Count, std::string(Loads, '=') + "hrl"[Log2_32(Word / 16)]);
  for (unsigned N = 0; N < Count; ++N)
    Names.push_back("$" + utostr(N));
  std::string List = Count > 1 ? "{" + join(Names, ", ") + "}" : Names[0],
              Place = "[$" + utostr(Count) + "]";
  std::string Text = (Loads ? "ld" : "st") + Hint.str() +
                     (Count > 1 ? ".v" + utostr(Count) : "") + ".b" +
                     utostr(Word) + " " +
                     (Loads ? List + ", " + Place : Place + ", " + List) + ";";
  Type *Element = B.getIntNTy(Word),
       *Words = FixedVectorType::get(Element, Bits / Word);
  Type *Result = !Loads ? B.getVoidTy()
                 : Count == 1
                     ? Element
                     : StructType::get(B.getContext(),
                                       SmallVector<Type *>(Count, Element));
  Value *All = Loads ? PoisonValue::get(Words)
                     : B.CreateBitCast(Access.getOperand(0), Words);
  for (unsigned First = 0; First < Bits / Word; First += Count) {
    SmallVector<Value *> Inputs;
    for (unsigned N = 0; !Loads && N < Count; ++N)
      Inputs.push_back(B.CreateExtractElement(All, First + N));
    Inputs.push_back(B.CreateConstGEP1_32(
        Element, getLoadStorePointerOperand(&Access), First));
    Value *Got =
        emit(B, Result, Inputs, Text, join(Constraints, ",") + ",l,~{memory}");
    for (unsigned N = 0; Loads && N < Count; ++N)
      All = B.CreateInsertElement(
          All, Count > 1 ? B.CreateExtractValue(Got, N) : Got, First + N);
  }
  replace(Access, Loads ? B.CreateBitCast(All, Ty) : nullptr);
}

void nvptx::lowerCacheHints(Function &F) {
  unsigned Kind = F.getContext().getMDKindID(CacheHintMetadata);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (MDNode *Hint = I.getMetadata(Kind)) {
      I.setMetadata(Kind, nullptr);
      lowerAccess(I, cast<MDString>(Hint->getOperand(0))->getString());
    }
}
