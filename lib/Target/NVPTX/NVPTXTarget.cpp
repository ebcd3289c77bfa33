//===- NVPTXTarget.cpp - NVIDIA kernels -----------------------------------===//

#include "NVPTX.h"
#include "gpuidx/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace gpuidx;
using nvptx::architecture;

namespace {

constexpr StringLiteral Annotations = "nvvm.annotations";
constexpr uint64_t LargestBlock = 1024;

/// Indexed by Builtin::Kind and dimension.
constexpr Intrinsic::ID Registers[4][3] = {
    {Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
     Intrinsic::nvvm_read_ptx_sreg_tid_z},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_ctaid_z},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
     Intrinsic::nvvm_read_ptx_sreg_ntid_z},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
     Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
     Intrinsic::nvvm_read_ptx_sreg_nctaid_z}};

/// A kernel property in the older spelling, a key and a value in metadata.
std::optional<uint64_t> annotation(const Function &F, const Twine &Key) {
  for (const MDNode *Entry : entriesOf(F, Annotations))
    for (unsigned I = 1; I + 1 < Entry->getNumOperands(); I += 2) {
      auto *Name = dyn_cast_or_null<MDString>(Entry->getOperand(I));
      auto *Number =
          mdconst::dyn_extract_or_null<ConstantInt>(Entry->getOperand(I + 1));
      if (Name && Number && Name->getString() == Key.str())
        return Number->getZExtValue();
    }
  return std::nullopt;
}

/// The most threads a block that "maxntid" or "reqntid" allows; 0 if absent.
uint64_t threadBound(const Function &F, StringRef Key) {
  uint64_t Product = 0;
  auto Multiply = [&](uint64_t N) { Product = Product ? Product * N : N; };
  StringRef List = F.getFnAttribute(("nvvm." + Key).str()).getValueAsString();
  for (StringRef Part : split(List, ','))
    if (uint64_t N; !Part.trim().getAsInteger(0, N))
      Multiply(N);
  if (!Product)
    for (const char *Dim : {"x", "y", "z"})
      if (std::optional<uint64_t> N = annotation(F, Key + Dim))
        Multiply(*N);
  return Product;
}

/// A kernel property in either spelling; 0 if absent.
uint64_t property(const Function &F, StringRef Key) {
  return F.getFnAttributeAsParsedInteger(("nvvm." + Key).str(),
                                         annotation(F, Key).value_or(0));
}

class NVPTXTarget final : public Target {
  bool owns(const Module &M) const override {
    Triple TT = compat::triple(M);
    // Triton leaves the triple out.
    return TT.getArch() == Triple::nvptx64 ||
           (TT.str().empty() && any_of(M, [](const Function &F) {
              return F.getCallingConv() == CallingConv::PTX_Kernel;
            }));
  }

  const Fusing &fusing() const override { return nvptx::fusing(); }
  const MathLibrary &math() const override { return nvptx::math(); }
  void registerCallbacks(PassBuilder &PB) const override {
    nvptx::avoidAnnotationCache(PB);
  }
  StringRef kernelList() const override { return Annotations; }

  bool isKernel(const Function &F) const override {
    return F.getCallingConv() == CallingConv::PTX_Kernel ||
           annotation(F, "kernel") == 1U;
  }

  CallingConv::ID kernelConvention() const override {
    return CallingConv::PTX_Kernel;
  }

  LaunchLimits limits(const Function &Kernel) const override {
    LaunchLimits Limits{{LargestBlock, LargestBlock, 64},
                        {INT32_MAX, 65535, 65535},
                        {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    // Only the product of a launch bound's sizes binds a launch.
    for (StringRef Key : {"maxntid", "reqntid"})
      if (uint64_t Threads = threadBound(Kernel, Key))
        for (uint64_t &Size : Limits.Block)
          Size = std::min(Size, Threads);
    applyRequiredSize(Kernel, Limits);
    return Limits;
  }

  unsigned warpSize(const Function &) const override { return 32; }

  std::optional<Builtin> builtin(const Value &V) const override {
    if (auto *Call = dyn_cast<IntrinsicInst>(&V))
      for (unsigned What = 0; What < std::size(Registers); ++What)
        for (unsigned Dim = 0; Dim < 3; ++Dim)
          if (Registers[What][Dim] == Call->getIntrinsicID())
            return Builtin{Builtin::Kind(What), Dim};
    return std::nullopt;
  }

  bool canRead(const Function &, Builtin Which) const override {
    return Which.What < std::size(Registers);
  }

  Value *read(IRBuilderBase &B, Builtin Which) const override {
    return B.CreateIntrinsic(B.getInt32Ty(), Registers[Which.What][Which.Dim],
                             {});
  }

  bool hasWholeBlocks(const Function &) const override { return true; }
  bool blockSizeMayVary() const override { return false; }
  bool countsOnlyWholeBlocks() const override { return false; }
  bool isSupplied(const Argument &) const override { return true; }
  bool takesOnlyBuffers() const override { return false; }
  // Without `cvta.param`, a choice between two such reads makes the back end
  // copy the parameter to the stack.
  bool hidesParameterOffsets(const Function &Kernel) const override {
    unsigned SM = architecture(processor(Kernel)), PTX = 0;
    Kernel.getFnAttribute("target-features")
        .getValueAsString()
        .rsplit("+ptx")
        .second.consumeInteger(10, PTX);
    return LLVM_VERSION_MAJOR >= 22 && (SM >= 89 || (SM >= 70 && PTX >= 77));
  }
  uint64_t maxParameterBytes() const override { return 4096; }

  uint64_t constantBytes(const Argument &A) const override {
    return isUnchangedCopy(A) ? suppliedBytes(A) : 0;
  }

  plan::Card largestCard(StringRef Processor) const override {
    // By the major version, since a cubin runs on all of its later minor ones.
    switch (architecture(Processor) / 10) {
    case 5:
    case 6:
      return plan::cards::P100;
    case 7:
      return plan::cards::V100;
    case 8:
      return plan::cards::A100; // An L40 has 142 multiprocessors of 1536.
    case 9:
      return plan::cards::H100;
    case 12:
      return plan::cards::RTXPro6000;
    default:
      return plan::cards::B300;
    }
  }

  unsigned registerBudget(const Function &Kernel) const override {
    if (uint64_t Stated = property(Kernel, "maxnreg"))
      return Stated;
    uint64_t Threads = threadBound(Kernel, "reqntid");
    if (!Threads)
      Threads = threadBound(Kernel, "maxntid");
    // Warps are dealt to four register files, in steps of 8 registers.
    uint64_t Resident = alignTo(
        alignTo(Threads ? Threads : LargestBlock, 32) *
            (Threads ? std::max<uint64_t>(property(Kernel, "minctasm"), 1) : 1),
        128);
    return std::clamp<uint64_t>(alignDown(65536 / Resident, 8), 16, 255);
  }

  StringRef whyNotPlainGrid(const Function &Kernel) const override {
    return Kernel.hasFnAttribute("nvvm.blocksareclusters")
               ? "its grid is counted in clusters"
               : "";
  }

  bool launchesInClusters(const Function &Kernel) const override {
    return Kernel.hasFnAttribute("nvvm.cluster_dim") ||
           annotation(Kernel, "cluster_dim_x");
  }

  bool allowsSmallerBlocks(const Function &Kernel) const override {
    return !threadBound(Kernel, "reqntid") &&
           !Kernel.getMetadata("reqd_work_group_size");
  }

  std::optional<Cooperation> cooperation(const Value &V) const override {
    auto *Call = dyn_cast<IntrinsicInst>(&V);
    StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
    if (!Name.consume_front("llvm.nvvm."))
      return std::nullopt;
    auto Is = [&](unsigned Operand, int64_t Number) {
      auto *C = dyn_cast<ConstantInt>(Call->getArgOperand(Operand));
      return C && C->getSExtValue() == Number;
    };
    if (Name == "barrier0" ||
        (Name == "barrier.cta.sync.aligned.all" && Is(0, 0)))
      return Cooperation{Cooperation::Barrier};
    if (Name == "read.ptx.sreg.laneid")
      return Cooperation{Cooperation::LaneId};
    if (Name == "read.ptx.sreg.warpsize")
      return Cooperation{Cooperation::WarpSize};
    // Only shuffles of all 32 lanes, as one segment, with no predicate result.
    if (Name.consume_front("shfl.sync.") && Name.ends_with("32") && Is(0, -1) &&
        Is(3, 31))
      for (auto [Mode, What] : {std::pair("down.", Cooperation::ShuffleDown),
                                {"bfly.", Cooperation::ShuffleXor},
                                {"idx.", Cooperation::ShuffleFrom}})
        if (Name.starts_with(Mode))
          return Cooperation{What, Call->getArgOperand(1),
                             Call->getArgOperand(2)};
    if (Call->isConvergent())
      return Cooperation{Cooperation::Other};
    return std::nullopt;
  }

  /// Earlier GPUs may be compiled for a version of PTX without shfl.sync.
  bool canShuffle(const Function &Kernel) const override {
    return architecture(processor(Kernel)) >= 70;
  }

  Value *shuffleXor(IRBuilderBase &B, Value *Data, Value *,
                    unsigned Mask) const override {
    return shuffleInRuns(B, {Cooperation::ShuffleXor, Data, B.getInt32(Mask)},
                         /*Width=*/32, /*Together=*/true);
  }

  Value *shuffleInRuns(IRBuilderBase &B, Cooperation How, unsigned Width,
                       bool Together) const override {
    Value *Members = B.getInt32(UINT32_MAX);
    if (!Together)
      Members =
          B.CreateShl(B.getInt32(maskTrailingOnes<uint32_t>(Width)),
                      B.CreateAnd(B.CreateIntrinsic(
                                      B.getInt32Ty(),
                                      Intrinsic::nvvm_read_ptx_sreg_laneid, {}),
                                  32 - Width));
    return B.CreateIntrinsic(
        B.getInt32Ty(),
        How.What == Cooperation::ShuffleXor ? Intrinsic::nvvm_shfl_sync_bfly_i32
        : How.What == Cooperation::ShuffleDown
            ? Intrinsic::nvvm_shfl_sync_down_i32
            : Intrinsic::nvvm_shfl_sync_idx_i32,
        {Members, How.Data, How.Selector, B.getInt32((32 - Width) << 8 | 31)});
  }

  Assembly classify(const CallBase &Call) const override {
    return nvptx::classify(Call);
  }
  void raiseAssembly(Function &F, bool Shuffles) const override {
    nvptx::raiseAssembly(F, Shuffles);
  }
  void lowerCacheHints(Function &F) const override {
    nvptx::lowerCacheHints(F);
  }

  Value *mulHigh(IRBuilderBase &B, Value *X, Value *Y) const override {
    bool Wide = X->getType()->isIntegerTy(64);
    return B.CreateIntrinsic(
        X->getType(),
        Wide ? Intrinsic::nvvm_mulhi_ull : Intrinsic::nvvm_mulhi_ui, {X, Y});
  }

  bool isMulHigh(const Value &V) const override {
    auto *Call = dyn_cast<IntrinsicInst>(&V);
    return Call &&
           is_contained({Intrinsic::nvvm_mulhi_ui, Intrinsic::nvvm_mulhi_ull},
                        Call->getIntrinsicID());
  }

  Value *estimateReciprocal(IRBuilderBase &B, Value *D) const override {
    Type *Float = B.getFloatTy();
    Value *Above = B.CreateIntrinsic(Float, Intrinsic::nvvm_ui2f_rp, {D});
    Value *Reciprocal =
        B.CreateIntrinsic(Float, Intrinsic::nvvm_rcp_approx_ftz_f, {Above});
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_f2ui_rz_ftz,
                             {scaleReciprocal(B, Reciprocal, 2)});
  }

  bool prefersAddToOr() const override { return true; }
  bool hasInexact24BitDivision() const override { return false; }
  bool allowsChainedByteOffsets() const override { return true; }
  bool allowsRangeAttributes() const override { return true; }
  bool allowsSideEffectMarker() const override { return true; }
  unsigned genericAddressSpace() const override { return 0; }

  bool asksAddressSpace(const CallInst &Call) const override {
    StringRef Name = Call.getCalledOperand()->getName();
    return Name.consume_front("llvm.nvvm.isspacep.") && !Name.contains('.');
  }

  OffsetRange immediateOffsets(unsigned) const override {
    return {-(1 << 23), (1 << 23) - 1};
  }

  Argument *addExtraParameter(Function &Kernel, uint64_t Bytes) const override {
    LLVMContext &Context = Kernel.getContext();
    Argument *Extra =
        appendParameter(Kernel, PointerType::get(Context, 0), "plan");
    Extra->addAttr(Attribute::getWithByValType(
        Context, ArrayType::get(Type::getInt8Ty(Context), Bytes)));
    Extra->addAttr(Attribute::getWithAlignment(Context, Align(8)));
    return Extra;
  }
};

} // namespace

unsigned nvptx::architecture(StringRef Processor) {
  unsigned Version = 0;
  if (Processor.consume_front("sm_"))
    Processor.consumeInteger(10, Version);
  return Version;
}

const Target &gpuidx::getNVPTXTarget() {
  static const NVPTXTarget Instance;
  return Instance;
}
