//===- AMDGPUToolchain.cpp - From IR to HSA code objects ------------------===//

#include "AMDGPU.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

/// Settings is the part of a target id after the processor.
static Expected<SmallVector<std::string>>
features(const Module &M, StringRef Processor, StringRef Settings) {
  SmallVector<StringRef> List;
  Settings.split(List, ':', -1, /*KeepEmpty=*/false);
  SmallVector<std::string> Features;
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

static Expected<std::string> findLLD() {
  std::string Major = utostr(LLVM_VERSION_MAJOR);
  std::string Rocm = environment("ROCM_PATH");
  if (Rocm.empty())
    Rocm = "/opt/rocm";
  // An older lld may not know the code object version that we write.
  for (const auto &Found :
       {sys::findProgramByName("ld.lld-" + Major),
        sys::findProgramByName("ld.lld", {GPUIDX_LLVM_TOOLS}),
        sys::findProgramByName("ld.lld"),
        sys::findProgramByName("ld.lld", {Rocm + "/llvm/bin"})})
    if (Found)
      return *Found;
  return createStringError("cannot find ld.lld, which links AMDGPU code "
                           "objects; install lld-" +
                           Major);
}

namespace {

class AMDGPUToolchain final : public Toolchain {
public:
  AMDGPUToolchain()
      : Toolchain({"AMDGPU",
                   "amdgcn-amd-amdhsa",
                   "gfx942",
                   {".hip", ".cl"},
                   {{".hsaco", Format::Object}, {".co", Format::Object}},
                   Format::Object}) {}

private:
  bool hasArch(StringRef Arch) const override {
    return Arch.starts_with("gfx");
  }

  bool recognizes(const Module &M) const override {
    return any_of(M, [](const Function &F) {
      return F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
             F.getName().starts_with("llvm.amdgcn.");
    });
  }

  void initialize() const override {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
  }

  Expected<std::unique_ptr<TargetMachine>>
  createBackEnd(const Module &M, const BackEndRequest &Wanted) const override {
    if (Error E = checkProcessor(Wanted))
      return E;
    // The IR has the wave size and more built in.
    if (StringRef Own = Wanted.Built ? gpuidx::Target::processor(*Wanted.Built)
                                     : Wanted.Processor;
        Own != Wanted.Processor)
      return moduleError(M, "was compiled for " + Own + ", not for " +
                                Wanted.Processor);
    auto Features = features(M, Wanted.Processor, Wanted.Settings);
    if (!Features)
      return Features.takeError();
    return makeBackEnd(Wanted, join(*Features, ","),
                       Wanted.Options.FuseMultiplyAdd.value_or(false));
  }

  std::vector<std::string> clangFlags(StringRef Suffix, StringRef Arch,
                                      const SearchPaths &Paths) const override {
    if (Suffix == ".cl")
      return {"-xcl", "--target=" + About.DefaultTriple.str(),
              "-mcpu=" + Arch.str(), "-nogpulib"};
    std::vector<std::string> Flags{"-xhip", "--offload-arch=" + Arch.str(),
                                   "--cuda-device-only"};
    if (!Paths.RocmDeviceLibs.empty())
      Flags.push_back("--rocm-device-lib-path=" + Paths.RocmDeviceLibs);
    return Flags;
  }

  void adopt(Module &M, const Machine &For,
             const CompileOptions &) const override {
    // The device libraries and the back end must agree on this version. Every
    // ROCm since 5.3 loads version 5; the generic processors came with 6.
    constexpr StringLiteral Version = "amdhsa_code_object_version";
    if (!M.getModuleFlag(Version))
      M.addModuleFlag(Module::Error, Version,
                      For.processor().ends_with("-generic") ? 600 : 500);
  }

  Error linkDeviceLibraries(Module &M, const Machine &For,
                            const SearchPaths &Paths) const override {
    return amdgpu::linkRocm(M, For, Paths);
  }

  Expected<std::string> emit(Module &M, const Machine &For,
                             const CompileOptions &Options) const override {
    Expected<std::string> Code = Toolchain::emit(M, For, Options);
    if (!Code || Options.Output != Format::Object || Options.Relocatable)
      return Code;
    Expected<std::string> LLD = findLLD();
    if (!LLD)
      return LLD;
    Expected<Assembled> Linked =
        runProgram(M, *LLD, {"-shared", "--no-undefined"}, *Code, "o");
    if (!Linked)
      return Linked.takeError();
    return std::move(Linked->Code);
  }

  bool canMeasure(const SearchPaths &) const override { return true; }

  /// The back end spills sooner than let a block fail to launch.
  std::optional<Measurement> measure(const Module &, StringRef Assembly,
                                     const Machine &,
                                     const CompileOptions &) const override {
    Usages All;
    StringRef Name;
    for (StringRef Line :
         split(Assembly.rsplit("amdhsa.kernels:").second, '\n')) {
      Line = Line.trim();
      if (Line.consume_front(".symbol:"))
        Name = Line.trim(" '\"").rsplit(".kd").first;
      else if (Line.consume_front(".vgpr_count:"))
        to_integer(Line.trim(), All[Name].Registers);
      else if (Line.consume_front(".vgpr_spill_count:"))
        to_integer(Line.trim(), All[Name].Spills);
    }
    return Measurement{std::move(All)};
  }
};

} // namespace

const Toolchain &driver::getAMDGPUToolchain() {
  static const AMDGPUToolchain Instance;
  return Instance;
}
