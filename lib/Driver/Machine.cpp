//===- Machine.cpp - Choosing the processor and its back end --------------===//

#include "Support.h"
#include "gpuidx/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

using FeatureList = SmallVector<std::string>;

static StringRef familyName(Machine::Family Family) {
  return Family == Machine::NVPTX    ? "NVPTX"
         : Family == Machine::AMDGPU ? "AMDGPU"
                                     : "AIR";
}

static std::optional<Machine::Family> familyOfProcessor(StringRef Processor) {
  if (Processor.starts_with("sm_"))
    return Machine::NVPTX;
  if (Processor.starts_with("gfx"))
    return Machine::AMDGPU;
  if (Processor == "air")
    return Machine::AIR;
  return std::nullopt;
}

/// The family that M says it is for, by its triple or else by its contents.
static Expected<std::optional<Machine::Family>>
familyOfModule(const Module &M) {
  Triple T = compat::triple(M);
  if (T.getArchName().starts_with("air64") || M.getNamedMetadata("air.kernel"))
    return Machine::AIR;
  if (T.getArch() == Triple::nvptx64)
    return Machine::NVPTX;
  if (T.isAMDGCN())
    return Machine::AMDGPU;
  if (!T.str().empty())
    return moduleError(M, "unsupported target '" + T.str() +
                              "'; expected device code for nvptx64, amdgcn or "
                              "air64");
  if (M.getNamedMetadata("nvvm.annotations"))
    return Machine::NVPTX;
  for (const Function &F : M) {
    if (F.getCallingConv() == CallingConv::PTX_Kernel ||
        F.getName().starts_with("llvm.nvvm."))
      return Machine::NVPTX;
    if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
        F.getName().starts_with("llvm.amdgcn."))
      return Machine::AMDGPU;
  }
  return std::nullopt;
}

/// The first function of M that names a processor of the family.
static const Function *firstWithProcessor(const Module &M,
                                          Machine::Family Family) {
  for (const Function &F : M)
    if (!F.isDeclaration() &&
        familyOfProcessor(F.getFnAttribute("target-cpu").getValueAsString()) ==
            Family)
      return &F;
  return nullptr;
}

/// 78 for "7.8", and 0 for what is no version.
static unsigned parsePTXVersion(StringRef Text) {
  auto [Major, Minor] = Text.split('.');
  unsigned Version;
  return Minor.size() == 1 && to_integer((Major + Minor).str(), Version, 10)
             ? Version
             : 0;
}

/// Settings is the part of a target id after the processor.
static Expected<FeatureList>
amdgpuFeatures(const Module &M, StringRef Processor, StringRef Settings) {
  SmallVector<StringRef> List;
  Settings.split(List, ':', -1, /*KeepEmpty=*/false);
  FeatureList Features;
  for (StringRef Setting : List) {
    if (!is_contained({"xnack+", "xnack-", "sramecc+", "sramecc-"}, Setting))
      return createStringError("unknown target feature '" + Setting +
                               "'; expected xnack or sramecc, then + or -");
    Features.push_back((Setting.take_back() + Setting.drop_back()).str());
  }
  auto HasWideWaves = [](const Function &F) {
    return F.getFnAttribute("target-features")
        .getValueAsString()
        .contains("+wavefrontsize64");
  };
  if (none_of(M, HasWideWaves))
    return Features;
  // Library functions name no wave size, and must get that of their callers.
  for (const Function &F : M)
    if (Processor.starts_with("gfx1") &&
        F.getCallingConv() == CallingConv::AMDGPU_KERNEL && !HasWideWaves(F))
      return moduleError(M, "mixes waves of 32 and 64 threads; give kernel '" +
                                F.getName() + "' a module of its own");
  Features.emplace_back("+wavefrontsize64");
  return Features;
}

static const llvm::Target &backEndFor(const Triple &T) {
  static std::once_flag Once;
  std::call_once(Once, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
  });
  std::string Unused;
  return *TargetRegistry::lookupTarget(compat::asArgument(T), Unused);
}

static TargetMachine *createBackEnd(const Module &M, const Triple &T,
                                    StringRef Processor,
                                    const FeatureList &Features, bool Fuse) {
  TargetOptions Settings;
  Settings.MCOptions.AsmVerbose = true;
  if (Fuse)
    Settings.AllowFPOpFusion = FPOpFusion::Fast;
  // Triton has 32-bit shared pointers, and inline asm that depends on it. The
  // back end reads the flag only while it is constructed.
  static std::mutex FlagInUse;
  std::lock_guard Lock(FlagInUse);
  setLLVMFlag("nvptx-short-ptr",
              M.getDataLayout().getPointerSizeInBits(3) == 32);
  return backEndFor(T).createTargetMachine(
      compat::asArgument(T), Processor, join(Features, ","), Settings,
      std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive);
}

/// The oldest PTX version that has the processor, as 78 for 7.8. The back end
/// tells it in no other way than by writing it, and aborts on an older one.
static unsigned oldestPTXVersion(const Module &M, const Triple &T,
                                 StringRef Processor) {
  std::unique_ptr<TargetMachine> BackEnd(
      createBackEnd(M, T, Processor, {}, /*Fuse=*/false));
  Module Empty("", M.getContext());
  Empty.setDataLayout(BackEnd->createDataLayout());
  std::string PTX =
      cantFail(runBackEnd(Empty, *BackEnd, CodeGenFileType::AssemblyFile));
  return parsePTXVersion(
      StringRef(PTX).split(".version ").second.split('\n').first);
}

/// The feature that selects the PTX version; none selects the oldest. Built is
/// a function that says what it was compiled for, if there is one.
static Expected<FeatureList> ptxFeatures(const Module &M,
                                         const MCSubtargetInfo &Subtarget,
                                         StringRef Processor, StringRef Asked,
                                         const Function *Built) {
  unsigned Version = parsePTXVersion(Asked);
  if (Asked.empty() && Built)
    Built->getFnAttribute("target-features")
        .getValueAsString()
        .split("+ptx")
        .second.consumeInteger(10, Version);
  std::string Feature = "ptx" + utostr(Version);
  if (any_of(Subtarget.getAllProcessorFeatures(),
             [&](const auto &Known) { return Feature == Known.Key; }) &&
      Version >= oldestPTXVersion(M, Subtarget.getTargetTriple(), Processor))
    return FeatureList{"+" + Feature};
  if (Asked.empty())
    return FeatureList();
  return createStringError("LLVM " LLVM_VERSION_STRING " has no PTX version '" +
                           Asked + "' for " + Processor);
}

/// For CUDA clang fuses everywhere by default, in libdevice too, and its IR
/// says so only by `contract` flags in the user's own code.
static bool isFusedByClang(const Module &M) {
  // Other front ends get clang's ident from libdevice, but not this flag.
  return compat::triple(M).isNVPTX() && M.getModuleFlag("wchar_size") &&
         M.getModuleFlag("nvvm-reflect-ftz") &&
         !M.getNamedMetadata("opencl.ocl.version") &&
         any_of(M, [](const Function &F) {
           return any_of(instructions(F), [](const Instruction &I) {
             return isa<FPMathOperator>(I) && I.hasAllowContract();
           });
         });
}

static Error unknownArch(StringRef Arch) {
  return createStringError("architecture '" + Arch +
                           "' is unknown to LLVM " LLVM_VERSION_STRING
                           "; expected one such as sm_90, gfx942 or air");
}

Expected<Machine> Machine::create(const Module &M,
                                  const MachineOptions &Options) {
  auto [Processor, Settings] = StringRef(Options.Arch).split(':');
  std::optional<Family> Asked = familyOfProcessor(Processor), Found;
  if ((!Options.Arch.empty() && !Asked) ||
      (!Settings.empty() && Asked != AMDGPU))
    return unknownArch(Options.Arch);
  if (Error E = familyOfModule(M).moveInto(Found))
    return E;
  if (!Asked && !Found)
    return moduleError(M, "has no target triple; name its GPU with --arch");
  if (Asked && Found && Asked != Found)
    return moduleError(M, "is " + familyName(*Found) + " code, but " +
                              Processor + " is an " + familyName(*Asked) +
                              " architecture");

  Machine Result;
  Result.TheFamily = Found ? *Found : *Asked;
  if (Result.TheFamily == AIR) {
    Result.Processor = "air";
    return Result;
  }

  bool IsNVPTX = Result.TheFamily == NVPTX;
  const Function *Built = firstWithProcessor(M, Result.TheFamily);
  StringRef BuiltFor =
      Built ? Built->getFnAttribute("target-cpu").getValueAsString() : "";
  if (Processor.empty())
    Processor = Built ? BuiltFor : IsNVPTX ? "sm_90" : "gfx942";
  Result.Processor = Processor;

  Triple T = compat::triple(M);
  if (T.str().empty())
    T = Triple(IsNVPTX ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa");
  std::unique_ptr<MCSubtargetInfo> Subtarget(
      backEndFor(T).createMCSubtargetInfo(compat::asArgument(T), "", ""));
  if (!Subtarget->isCPUStringValid(Processor))
    return unknownArch(Processor);
  // PTX is portable, but AMDGPU IR has the wave size and more built in.
  if (!IsNVPTX && Built && BuiltFor != Processor)
    return moduleError(M, "was compiled for " + BuiltFor + ", not for " +
                              Processor);

  Expected<FeatureList> Features =
      IsNVPTX ? ptxFeatures(M, *Subtarget, Processor, Options.PTXVersion, Built)
              : amdgpuFeatures(M, Processor, Settings);
  if (!Features)
    return Features.takeError();
  Result.BackEnd.reset(
      createBackEnd(M, T, Processor, *Features,
                    Options.FuseMultiplyAdd.value_or(isFusedByClang(M))));
  return Result;
}
