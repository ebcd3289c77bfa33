//===- AIRTarget.cpp - Apple Metal kernels --------------------------------===//
//
// An entry of !air.kernel is (function, stages, arguments). An argument's node
// holds its position, then "air.buffer" and properties, or a builtin's name.
//
//===----------------------------------------------------------------------===//

#include "AIR.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

namespace {

constexpr StringLiteral Kernels = "air.kernel";
constexpr StringLiteral WholeBlocks = "gpuidx-whole-blocks";
constexpr unsigned ConstantAddressSpace = 2;
constexpr int BufferSlots = 31;

/// Indexed by Builtin::Kind.
constexpr StringLiteral BuiltinNames[] = {
    "air.thread_position_in_threadgroup", "air.threadgroup_position_in_grid",
    "air.threads_per_threadgroup",        "air.threadgroups_per_grid",
    "air.thread_position_in_grid",        "air.threads_per_grid"};

const MDNode *argumentList(const Function &F) {
  for (const MDNode *Entry : entriesOf(F, Kernels))
    if (Entry->getNumOperands() >= 3)
      return dyn_cast_or_null<MDNode>(Entry->getOperand(2));
  return nullptr;
}

std::optional<uint64_t> numberAt(const MDNode &Node, unsigned Position) {
  if (Position < Node.getNumOperands())
    if (auto *N = mdconst::dyn_extract_or_null<ConstantInt>(
            Node.getOperand(Position)))
      return N->getZExtValue();
  return std::nullopt;
}

/// The metadata of one parameter.
class Description {
public:
  explicit Description(const Argument &A) {
    if (const MDNode *List = argumentList(*A.getParent()))
      for (const MDOperand &Operand : List->operands())
        if (auto *Candidate = dyn_cast_or_null<MDNode>(Operand))
          if (numberAt(*Candidate, 0) == A.getArgNo())
            Node = Candidate;
  }

  bool is(StringRef Kind) const { return find(Kind) == 1; }
  bool has(StringRef Key) const { return find(Key); }
  std::optional<uint64_t> number(StringRef Key) const {
    return has(Key) ? numberAt(*Node, find(Key) + 1) : std::nullopt;
  }

private:
  unsigned find(StringRef Key) const {
    for (unsigned I = 1; Node && I < Node->getNumOperands(); ++I)
      if (Node->getOperand(I).equalsStr(Key))
        return I;
    return 0;
  }

  const MDNode *Node = nullptr;
};

/// The 32-bit parameter that holds a builtin. `ushort` ones may be truncated.
Argument *parameterFor(const Function &Kernel, Builtin Which) {
  for (const Argument &A : Kernel.args()) {
    auto *Vector = dyn_cast<FixedVectorType>(A.getType());
    if (A.getType()->isIntOrIntVectorTy(32) &&
        Which.Dim < (Vector ? Vector->getNumElements() : 1) &&
        Description(A).is(BuiltinNames[Which.What]))
      return const_cast<Argument *>(&A);
  }
  return nullptr;
}

/// GPUCompiler lists its kernels in !julia.kernel. It marks as `air.read` only
/// values that are copied into a buffer of their own, never an array. Apple's
/// front end marks a `const device` array so too, with its element's size.
bool readsOnlyValues(const Module &M) {
  return M.getNamedMetadata("julia.kernel");
}

class AIRTarget final : public Target {
  bool owns(const Module &M) const override {
    // The triple is no help: stock tools accept AIR only with it overwritten.
    return M.getNamedMetadata(Kernels);
  }

  const Fusing &fusing() const override { return air::fusing(); }
  const MathLibrary &math() const override { return air::math(); }
  StringRef kernelList() const override { return Kernels; }
  bool isKernel(const Function &F) const override { return argumentList(F); }

  CallingConv::ID kernelConvention() const override { return CallingConv::C; }

  LaunchLimits limits(const Function &) const override {
    return {{1024, 1024, 1024},
            {UINT32_MAX, UINT32_MAX, UINT32_MAX},
            {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
  }

  unsigned warpSize(const Function &) const override { return 32; }
  bool canShuffle(const Function &) const override { return true; }
  StringRef whyNotPlainGrid(const Function &) const override { return {}; }

  // An M3 Ultra has 80 cores; Apple does not say how many threads one holds.
  plan::Card largestCard(StringRef) const override {
    return plan::cards::M3Ultra;
  }

  std::optional<Builtin> builtin(const Value &V) const override {
    const Value *Whole = &V;
    uint64_t Dim = 0;
    if (auto *Extract = dyn_cast<ExtractElementInst>(&V)) {
      Whole = Extract->getVectorOperand();
      if (!match(Extract->getIndexOperand(), m_ConstantInt(Dim)) || Dim > 2)
        return std::nullopt;
    }
    auto *A = dyn_cast<Argument>(Whole);
    if (!A || !V.getType()->isIntegerTy(32))
      return std::nullopt;
    Description About(*A);
    for (unsigned What = 0; What < std::size(BuiltinNames); ++What)
      if (About.is(BuiltinNames[What]))
        return Builtin{Builtin::Kind(What), unsigned(Dim)};
    return std::nullopt;
  }

  bool canRead(const Function &Kernel, Builtin Which) const override {
    return parameterFor(Kernel, Which);
  }

  Value *read(IRBuilderBase &B, Builtin Which) const override {
    Value *A = parameterFor(*B.GetInsertBlock()->getParent(), Which);
    return A->getType()->isVectorTy() ? B.CreateExtractElement(A, Which.Dim)
                                      : A;
  }

  // dispatchThreads makes the last threadgroups smaller.
  bool hasWholeBlocks(const Function &Kernel) const override {
    return Kernel.hasFnAttribute(WholeBlocks);
  }
  void assumeWholeBlocks(Function &Kernel) const override {
    Kernel.addFnAttr(WholeBlocks);
  }
  bool blockSizeMayVary() const override { return true; }
  bool countsOnlyWholeBlocks() const override { return false; }

  bool launchesInClusters(const Function &) const override { return false; }
  bool takesOnlyBuffers() const override { return true; }
  uint64_t maxParameterBytes() const override { return 4096; }
  bool isSupplied(const Argument &A) const override {
    return Description(A).is("air.buffer");
  }

  uint64_t constantBytes(const Argument &A) const override {
    Description About(A);
    if (!A.getType()->isPointerTy() || !About.is("air.buffer") ||
        !About.has("air.read"))
      return 0;
    // A read-only array may be empty or unbound; a reference may not.
    uint64_t Bytes = A.getDereferenceableBytes();
    if (!Bytes && A.getType()->getPointerAddressSpace() == ConstantAddressSpace)
      Bytes = About.number("air.buffer_size").value_or(0);
    if (!Bytes && readsOnlyValues(*A.getParent()->getParent()))
      Bytes = About.number("air.arg_type_size").value_or(0);
    return Bytes <= maxParameterBytes() ? Bytes : 0;
  }

  uint64_t suppliedBytes(const Argument &A) const override {
    return constantBytes(A);
  }

  std::optional<Cooperation> cooperation(const Value &V) const override {
    if (auto *A = dyn_cast<Argument>(&V))
      for (auto [Name, What] :
           {std::pair("air.thread_index_in_simdgroup", Cooperation::LaneId),
            {"air.simdgroup_index_in_threadgroup", Cooperation::WarpId},
            {"air.threads_per_simdgroup", Cooperation::WarpSize}})
        if (Description(*A).is(Name))
          return Cooperation{What};
    auto *Call = dyn_cast<CallInst>(&V);
    StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
    if (Name == "air.wg.barrier")
      return Cooperation{Cooperation::Barrier};
    for (auto [Prefix, What] :
         {std::pair("air.simd_shuffle_down.", Cooperation::ShuffleDown),
          {"air.simd_shuffle_xor.", Cooperation::ShuffleXor}})
      if (Name.starts_with(Prefix) && Call->arg_size() == 2)
        return Cooperation{What, Call->getArgOperand(0),
                           Call->getArgOperand(1)};
    if (Name.starts_with("air.simd") || Name.starts_with("air.quad"))
      return Cooperation{Cooperation::Other};
    return std::nullopt;
  }

  Value *shuffleXor(IRBuilderBase &B, Value *Data, Value *,
                    unsigned Mask) const override {
    FunctionCallee Callee =
        B.GetInsertBlock()->getModule()->getOrInsertFunction(
            "air.simd_shuffle_xor.u.i32", B.getInt32Ty(), B.getInt32Ty(),
            B.getInt16Ty());
    // InstCombine takes the attribute from a call whose callee lacks it.
    cast<Function>(Callee.getCallee())->setConvergent();
    CallInst *Call = B.CreateCall(Callee, {Data, B.getInt16(Mask)});
    Call->setConvergent();
    Call->setDoesNotThrow();
    return Call;
  }

  bool isArithmetic(const Function &Callee) const override {
    return Target::isArithmetic(Callee) || Callee.getName().starts_with("air.");
  }

  Value *mulHigh(IRBuilderBase &B, Value *X, Value *Y) const override {
    Type *Int = X->getType();
    FunctionCallee Callee =
        B.GetInsertBlock()->getModule()->getOrInsertFunction(
            "air.mul_hi.u.i" + std::to_string(Int->getIntegerBitWidth()), Int,
            Int, Int);
    CallInst *Call = B.CreateCall(Callee, {X, Y}, "mulhi");
    Call->setDoesNotAccessMemory();
    Call->setDoesNotThrow();
    Call->addFnAttr(Attribute::WillReturn);
    return Call;
  }

  // Metal's 1 / x is within 1 ULP, but it and the conversion of D may round
  // toward zero, which the proof of the estimate does not cover.
  Value *estimateReciprocal(IRBuilderBase &, Value *) const override {
    return nullptr;
  }

  bool expandsWideConstantDivision() const override { return false; }
  bool allowsChainedByteOffsets() const override { return false; }
  bool hasInexact24BitDivision() const override { return false; }
  bool allowsRangeAttributes() const override { return false; }
  bool allowsSideEffectMarker() const override { return false; }
  // There is none, and a thread's own memory is treated with the same care.
  unsigned genericAddressSpace() const override { return 0; }
  bool allowsUnalignedVectors() const override { return true; }
  // Apple's compiler may know a better way than a call.
  bool prefersOwnConstantDivision() const override { return true; }

  TargetCosts costs() const override {
    TargetCosts Costs;
    // Nothing says that Apple's compiler has a short way.
    Costs.WideDivision = Costs.WideDivisionOfSmall = 80;
    return Costs;
  }

  // The instruction set is not public, so stay within 16 bits.
  OffsetRange immediateOffsets(unsigned) const override {
    return {INT16_MIN, INT16_MAX};
  }

  std::optional<int> extraSlot(const Function &Kernel) const override {
    SmallVector<uint64_t> Taken;
    for (const Argument &A : Kernel.args())
      if (Description About(A);
          About.is("air.buffer") &&
          About.number("air.address_space") != SharedAddressSpace)
        Taken.push_back(About.number("air.location_index").value_or(0));
    for (int Slot = 0; Slot < BufferSlots; ++Slot)
      if (!is_contained(Taken, uint64_t(Slot)))
        return Slot;
    return std::nullopt;
  }

  Argument *addExtraParameter(Function &Kernel, uint64_t Bytes) const override {
    LLVMContext &Context = Kernel.getContext();
    int Slot = *extraSlot(Kernel);
    Argument *Extra = appendParameter(
        Kernel, PointerType::get(Context, ConstantAddressSpace), "plan");
    Extra->addAttr(Attribute::getWithDereferenceableBytes(Context, Bytes));
    Extra->addAttr(Attribute::getWithAlignment(Context, Align(8)));

    auto Number = [&](uint64_t N) -> Metadata * {
      return ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(Context), N));
    };
    auto Text = [&](StringRef S) { return MDString::get(Context, S); };
    SmallVector<Metadata *> Arguments(
        argumentList(*Extra->getParent())->operands());
    Arguments.push_back(MDNode::get(
        Context,
        {Number(Extra->getArgNo()), Text("air.buffer"),
         Text("air.location_index"), Number(Slot), Number(1), Text("air.read"),
         Text("air.address_space"), Number(ConstantAddressSpace),
         Text("air.arg_type_size"), Number(Bytes),
         Text("air.arg_type_align_size"), Number(8), Text("air.arg_type_name"),
         Text("Plan"), Text("air.arg_name"), Text("plan")}));
    entriesOf(*Extra->getParent(), Kernels)
        .front()
        ->replaceOperandWith(2, MDNode::get(Context, Arguments));
    return Extra;
  }
};

} // namespace

const Target &gpuidx::getAIRTarget() {
  static const AIRTarget Instance;
  return Instance;
}
