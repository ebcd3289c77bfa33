//===- AMDGPUTarget.cpp - AMD kernels -------------------------------------===//
//
// Ids are intrinsics. Sizes are loads, from the HSA dispatch packet or from the
// hidden arguments that code object version 5 puts after the kernel's own.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "gpuidx/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;

namespace {

constexpr unsigned ConstantAddressSpace = 4;
/// ds_bpermute names a lane by a byte address.
constexpr unsigned BytesPerLane = 4;
constexpr StringLiteral WholeBlocks = "uniform-work-group-size";

/// Indexed by Builtin::Kind and dimension.
constexpr Intrinsic::ID Ids[2][3] = {
    {Intrinsic::amdgcn_workitem_id_x, Intrinsic::amdgcn_workitem_id_y,
     Intrinsic::amdgcn_workitem_id_z},
    {Intrinsic::amdgcn_workgroup_id_x, Intrinsic::amdgcn_workgroup_id_y,
     Intrinsic::amdgcn_workgroup_id_z}};

/// Three consecutive integers, for x, y and z, behind an intrinsic's pointer.
struct Triplet {
  Intrinsic::ID Base;
  uint64_t Offset;
  unsigned Bytes;

  /// The dimension that V loads, if it loads from this triplet.
  std::optional<unsigned> match(const Value &V) const;
};

constexpr Intrinsic::ID Hidden = Intrinsic::amdgcn_implicitarg_ptr;
constexpr Intrinsic::ID Packet = Intrinsic::amdgcn_dispatch_ptr;
constexpr Triplet Remainders{Hidden, 18, 2};
constexpr Triplet GlobalOffsets{Hidden, 40, 8};
constexpr std::pair<Builtin::Kind, Triplet> Sizes[] = {
    {Builtin::GridSize, {Hidden, 0, 4}},
    {Builtin::BlockSize, {Hidden, 12, 2}},
    {Builtin::BlockSize, {Packet, 4, 2}},
    {Builtin::GlobalSize, {Packet, 12, 4}}};

bool hasHiddenSizes(const Module &M) {
  auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(
      M.getModuleFlag("amdhsa_code_object_version"));
  return (!Version || Version->getZExtValue() >= 500) &&
         Triple(M.getTargetTriple()).getOS() == Triple::AMDHSA;
}

/// The offset from Base's pointer that V loads an integer from.
std::optional<uint64_t> loadedOffset(const Value &V, Intrinsic::ID Base) {
  auto *Load = dyn_cast<LoadInst>(&V);
  if (!Load || !Load->isSimple() || !V.getType()->isIntegerTy() ||
      Load->getPointerAddressSpace() != ConstantAddressSpace)
    return std::nullopt;
  APInt Offset(64, 0);
  auto *Call = dyn_cast<IntrinsicInst>(
      Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true));
  if (!Call || Call->getIntrinsicID() != Base ||
      (Base == Hidden && !hasHiddenSizes(*Load->getModule())))
    return std::nullopt;
  return Offset.getZExtValue();
}

std::optional<unsigned> Triplet::match(const Value &V) const {
  std::optional<uint64_t> At = loadedOffset(V, Base);
  for (unsigned Dim = 0; At && Dim < 3; ++Dim)
    if (*At == Offset + Dim * Bytes && V.getType()->isIntegerTy(8 * Bytes))
      return Dim;
  return std::nullopt;
}

/// Calls an intrinsic that reads an input register. The back end leaves such a
/// register undefined in a kernel whose attributes disclaim it.
Value *readInput(IRBuilderBase &B, Type *Type, Intrinsic::ID ID) {
  StringRef Base = Intrinsic::getBaseName(ID);
  std::string Name = Base.drop_front(strlen("llvm.amdgcn.")).str();
  std::replace(Name.begin(), Name.end(), '.', '-');
  // The register reaches a device function through all of its callers.
  SmallSetVector<Function *, 4> Readers;
  Readers.insert(B.GetInsertBlock()->getParent());
  for (size_t Next = 0; Next < Readers.size(); ++Next) {
    Function *F = Readers[Next];
    F->removeFnAttr("amdgpu-no-" + Name);
    if (StringRef(Name).starts_with("workgroup-id"))
      F->removeFnAttr(std::string("amdgpu-no-cluster-id-") + Name.back());
    for (User *By : F->users())
      if (auto *Call = dyn_cast<CallBase>(By))
        Readers.insert(Call->getFunction());
  }
  return B.CreateIntrinsic(Type, ID, {});
}

/// The most threads in a block.
uint64_t flatSize(const Function &Kernel) {
  StringRef Range =
      Kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  uint64_t N;
  return to_integer(Range.split(',').second.trim(), N) && N ? N : 1024;
}

class AMDGPUTarget final : public Target {
  bool owns(const Module &M) const override {
    return compat::triple(M).isAMDGCN();
  }

  const Fusing &fusing() const override { return amdgpu::fusing(); }
  const MathLibrary &math() const override { return amdgpu::math(); }

  bool isKernel(const Function &F) const override {
    return F.getCallingConv() == CallingConv::AMDGPU_KERNEL;
  }

  CallingConv::ID kernelConvention() const override {
    return CallingConv::AMDGPU_KERNEL;
  }

  std::string imageName(const Function &Kernel) const override {
    std::string Id = processor(Kernel).str();
    for (StringRef Feature : split(
             Kernel.getFnAttribute("target-features").getValueAsString(), ','))
      if (is_contained({"+sramecc", "-sramecc", "+xnack", "-xnack"}, Feature))
        Id += Feature;
    return Id;
  }

  LaunchLimits limits(const Function &Kernel) const override {
    uint64_t Threads = flatSize(Kernel);
    // The dispatch packet counts each dimension's threads in 32 bits.
    LaunchLimits Limits{{Threads, Threads, Threads},
                        {UINT32_MAX, UINT32_MAX, UINT32_MAX},
                        {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    applyRequiredSize(Kernel, Limits);
    return Limits;
  }

  unsigned warpSize(const Function &Kernel) const override {
    StringRef CPU = processor(Kernel);
    StringRef Features =
        Kernel.getFnAttribute("target-features").getValueAsString();
    bool RDNA = CPU.starts_with("gfx1");
    return RDNA && !Features.contains("+wavefrontsize64") ? 32 : 64;
  }

  std::optional<Builtin> builtin(const Value &V) const override {
    if (auto *Call = dyn_cast<IntrinsicInst>(&V))
      for (unsigned What = 0; What < std::size(Ids); ++What)
        for (unsigned Dim = 0; Dim < 3; ++Dim)
          if (Ids[What][Dim] == Call->getIntrinsicID())
            return Builtin{Builtin::Kind(What), Dim};
    // Julia divides the grid's threads by the block's to count whole blocks.
    if (Value *Threads, *Block;
        V.getType()->isIntegerTy(32) &&
        match(&V, m_UDiv(m_Value(Threads), m_ZExt(m_Value(Block)))) &&
        isa<Instruction>(V) &&
        hasHiddenSizes(*cast<Instruction>(V).getModule())) {
      std::optional<Builtin> All = builtin(*Threads), Each = builtin(*Block);
      if (All && Each && All->What == Builtin::GlobalSize &&
          Each->What == Builtin::BlockSize && All->Dim == Each->Dim)
        return Builtin{Builtin::GridSize, All->Dim};
    }
    if (isa<LoadInst>(V))
      for (const auto &[What, Where] : Sizes)
        if (std::optional<unsigned> Dim = Where.match(V))
          return Builtin{What, *Dim};
    return std::nullopt;
  }

  bool canRead(const Function &Kernel, Builtin Which) const override {
    return Which.What == Builtin::GridSize ? hasHiddenSizes(*Kernel.getParent())
                                           : Which.What != Builtin::GlobalId;
  }

  Value *read(IRBuilderBase &B, Builtin Which) const override {
    if (!Which.isSize())
      return readInput(B, B.getInt32Ty(), Ids[Which.What][Which.Dim]);
    bool HasHidden = hasHiddenSizes(*B.GetInsertBlock()->getModule());
    const Triplet &Where = find_if(Sizes, [&](const auto &Size) {
                             return Size.first == Which.What &&
                                    (HasHidden || Size.second.Base != Hidden);
                           })->second;
    Value *Base = readInput(B, B.getPtrTy(ConstantAddressSpace), Where.Base);
    Value *At = B.CreateConstInBoundsGEP1_64(
        B.getInt8Ty(), Base, Where.Offset + Which.Dim * Where.Bytes);
    LoadInst *Size = B.CreateAlignedLoad(B.getIntNTy(8 * Where.Bytes), At,
                                         Align(Where.Bytes));
    for (unsigned Kind :
         {LLVMContext::MD_invariant_load, LLVMContext::MD_noundef})
      Size->setMetadata(Kind, MDNode::get(B.getContext(), {}));
    return B.CreateZExt(Size, B.getInt32Ty());
  }

  plan::Card largestCard(StringRef Processor) const override {
    using namespace plan::cards;
    return StringSwitch<plan::Card>(Processor)
        .Case("gfx908", MI100)
        .Case("gfx90a", MI250X)
        .StartsWith("gfx90", MI60)
        .StartsWith("gfx10", RX6900XT)
        .StartsWith("gfx11", RX7900XTX)
        .StartsWith("gfx120", RX9070XT)
        .Default(MI300X);
  }

  unsigned registerBudget(const Function &Kernel) const override {
    // A block's waves share four register files, of at least this many each.
    StringRef CPU = processor(Kernel);
    unsigned File = CPU < "gfx90a" && !CPU.starts_with("gfx1") ? 256 : 512;
    uint64_t Waves = divideCeil(flatSize(Kernel), 4 * 64);
    if (uint64_t Asked; to_integer(Kernel.getFnAttribute("amdgpu-waves-per-eu")
                                       .getValueAsString()
                                       .split(',')
                                       .first,
                                   Asked))
      Waves = std::max(Waves, Asked);
    uint64_t Most = Kernel.getFnAttributeAsParsedInteger("amdgpu-num-vgpr");
    return std::min<uint64_t>(alignDown(File / Waves, 8), Most ? Most : 256);
  }

  StringRef whyNotPlainGrid(const Function &Kernel) const override {
    if (any_of(instructions(Kernel), [](const Instruction &I) {
          return GlobalOffsets.match(I).has_value();
        }))
      return "it may be launched with a global offset";
    // Only OpenCL's usual way to launch counts threads, and not blocks.
    if (Kernel.hasMetadata("kernel_arg_addr_space") && !hasWholeBlocks(Kernel))
      return "its last work-group may not be full";
    return {};
  }

  bool hasWholeBlocks(const Function &Kernel) const override {
    return Kernel.getFnAttribute(WholeBlocks).getValueAsString() == "true";
  }

  bool blockSizeMayVary() const override { return false; }
  bool countsOnlyWholeBlocks() const override { return true; }
  bool isSupplied(const Argument &) const override { return true; }
  bool launchesInClusters(const Function &) const override { return false; }
  bool takesOnlyBuffers() const override { return false; }
  uint64_t maxParameterBytes() const override { return 4096; }

  void assumeWholeBlocks(Function &Kernel) const override {
    Kernel.addFnAttr(WholeBlocks, "true");
    for (Instruction &I : instructions(Kernel)) {
      if (Remainders.match(I))
        I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
      // The device library asks whether this block is a whole one.
      auto *Compare = dyn_cast<ICmpInst>(&I);
      if (!Compare || Compare->getPredicate() != ICmpInst::ICMP_ULT)
        continue;
      std::optional<Builtin> Id = builtin(*I.getOperand(0)),
                             Size = builtin(*I.getOperand(1));
      if (Id && Size && Id->What == Builtin::BlockId &&
          Size->What == Builtin::GridSize && Id->Dim == Size->Dim)
        I.replaceAllUsesWith(ConstantInt::getTrue(I.getType()));
    }
  }

  std::optional<uint64_t> hiddenArgument(const Value &V) const override {
    if (Remainders.match(V) || GlobalOffsets.match(V))
      return loadedOffset(V, Hidden);
    return std::nullopt;
  }

  Value *readHidden(IRBuilderBase &B, uint64_t Offset,
                    unsigned Bits) const override {
    Value *At = B.CreateConstInBoundsGEP1_64(
        B.getInt8Ty(), readInput(B, B.getPtrTy(ConstantAddressSpace), Hidden),
        Offset);
    LoadInst *Load = B.CreateAlignedLoad(B.getIntNTy(Bits), At,
                                         commonAlignment(Align(8), Offset));
    Load->setMetadata(LLVMContext::MD_noundef, MDNode::get(B.getContext(), {}));
    return Load;
  }

  uint64_t constantBytes(const Argument &A) const override {
    return A.hasByRefAttr() &&
                   A.getType()->getPointerAddressSpace() == ConstantAddressSpace
               ? suppliedBytes(A)
               : 0;
  }

  bool allowsSmallerBlocks(const Function &Kernel) const override {
    StringRef Range =
        Kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
    return (Range.empty() || Range.starts_with("1,")) &&
           !Kernel.getMetadata("reqd_work_group_size");
  }

  std::optional<Cooperation> cooperation(const Value &V) const override {
    if (auto *Fence = dyn_cast<FenceInst>(&V)) {
      SmallVector<StringRef> Scopes;
      V.getContext().getSyncScopeNames(Scopes);
      StringRef Scope = Scopes[Fence->getSyncScopeID()];
      bool InBlock =
          Scope.starts_with("workgroup") || Scope.starts_with("wavefront");
      return Cooperation{InBlock ? Cooperation::Fence : Cooperation::Other};
    }
    auto *Call = dyn_cast<IntrinsicInst>(&V);
    if (!Call)
      return std::nullopt;
    auto LowHalf =
        m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>(m_AllOnes(), m_Zero());
    bool Narrow = warpSize(*Call->getFunction()) == 32;
    if (match(Call,
              m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>(m_AllOnes(), LowHalf)) ||
        (Narrow && match(Call, LowHalf)))
      return Cooperation{Cooperation::LaneId};
    switch (Call->getIntrinsicID()) {
    case Intrinsic::amdgcn_s_barrier:
      return Cooperation{Cooperation::Barrier};
    case Intrinsic::amdgcn_wavefrontsize:
      return Cooperation{Cooperation::WarpSize};
    case Intrinsic::amdgcn_ds_bpermute:
      return Cooperation{Cooperation::ShuffleFrom, Call->getArgOperand(1),
                         Call->getArgOperand(0), BytesPerLane};
    default:
      return Call->isConvergent()
                 ? std::optional(Cooperation{Cooperation::Other})
                 : std::nullopt;
    }
  }

  /// ds_bpermute came with gfx8. On RDNA it may stay within 32 lanes.
  bool canShuffle(const Function &Kernel) const override {
    StringRef CPU = processor(Kernel);
    return CPU.starts_with("gfx8") || CPU.starts_with("gfx9") ||
           warpSize(Kernel) == 32;
  }

  Value *shuffleXor(IRBuilderBase &B, Value *Data, Value *Lane,
                    unsigned Mask) const override {
    Value *From =
        B.CreateMul(B.CreateXor(Lane, Mask), B.getInt32(BytesPerLane));
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::amdgcn_ds_bpermute,
                             {From, Data});
  }

  Value *shuffleInRuns(IRBuilderBase &B, Cooperation How, unsigned Width,
                       bool) const override {
    Value *Lane = B.getInt32(0);
    for (Intrinsic::ID Half :
         {Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})
      Lane = B.CreateIntrinsic(B.getInt32Ty(), Half,
                               {B.getInt32(UINT32_MAX), Lane});
    Value *Own = B.CreateAnd(Lane, Width - 1), *From;
    if (How.What == Cooperation::ShuffleXor)
      From = B.CreateXor(Lane, How.Selector);
    else if (How.What == Cooperation::ShuffleFrom)
      From = B.CreateAdd(B.CreateSub(Lane, Own), How.Selector);
    else
      From = B.CreateSelect(
          B.CreateICmpULT(B.CreateAdd(Own, How.Selector), B.getInt32(Width)),
          B.CreateAdd(Lane, How.Selector), Lane);
    return B.CreateIntrinsic(
        B.getInt32Ty(), Intrinsic::amdgcn_ds_bpermute,
        {B.CreateMul(From, B.getInt32(BytesPerLane)), How.Data});
  }

  bool isArithmetic(const Function &Callee) const override {
    return Target::isArithmetic(Callee) && !Callee.getName().contains("mbcnt");
  }

  Value *estimateReciprocal(IRBuilderBase &B, Value *D) const override {
    Value *Nearest = B.CreateUIToFP(D, B.getFloatTy());
    Value *Reciprocal = B.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, Nearest);
    // Rounding D to nearest can cost one more unit than rounding it up. The
    // conversion is out of range for D = 0 alone.
    return B.CreateFreeze(
        B.CreateFPToUI(scaleReciprocal(B, Reciprocal, 3), B.getInt32Ty()));
  }

  bool expandsWideConstantDivision() const override {
    return compat::AMDGPUExpandsWideConstantDivision;
  }
  bool hasInexact24BitDivision() const override { return true; }
  bool prefersByteOffsets() const override { return true; }
  bool allowsChainedByteOffsets() const override { return true; }
  bool allowsRangeAttributes() const override { return true; }
  bool allowsSideEffectMarker() const override { return true; }
  unsigned genericAddressSpace() const override { return 0; }

  TargetCosts costs() const override {
    TargetCosts Costs;
    Costs.WideDivisionOfSmall = 21;
    // The scalar unit has no 64-bit multiply, and branches through a mask.
    Costs.GuardMultiply = 5;
    Costs.GuardBranch = 6;
    // Beside a second copy, the back end does worse than the estimate.
    Costs.LeastShareSavedByGuard = 0.08;
    return Costs;
  }

  bool asksAddressSpace(const CallInst &Call) const override {
    return Call.getCalledOperand()->getName().starts_with("llvm.amdgcn.is.");
  }

  OffsetRange immediateOffsets(unsigned AddressSpace) const override {
    if (AddressSpace == SharedAddressSpace)
      return {0, 65535};
    return {-4096, 4095};
  }

  Argument *addExtraParameter(Function &Kernel, uint64_t Bytes) const override {
    LLVMContext &Context = Kernel.getContext();
    Argument *Extra = appendParameter(
        Kernel, PointerType::get(Context, ConstantAddressSpace), "plan");
    Extra->addAttr(Attribute::getWithByRefType(
        Context, ArrayType::get(Type::getInt8Ty(Context), Bytes)));
    Extra->addAttr(Attribute::getWithAlignment(Context, Align(8)));
    return Extra;
  }
};

} // namespace

const Target &gpuidx::getAMDGPUTarget() {
  static const AMDGPUTarget Instance;
  return Instance;
}
