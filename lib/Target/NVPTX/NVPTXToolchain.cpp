//===- NVPTXToolchain.cpp - From NVVM IR to PTX and cubins ----------------===//

#include "NVPTX.h"
#include "Reader/Reader.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

namespace llvm {
/// Only the static libraries, which the C API links, export it.
[[gnu::weak]] void clearAnnotationCache(const Module *);
} // namespace llvm

constexpr StringLiteral Ptxas = "bin/ptxas";

/// 78 for "7.8", and 0 for what is no version.
static unsigned parsePTXVersion(StringRef Text) {
  auto [Major, Minor] = Text.split('.');
  unsigned Version;
  return Minor.size() == 1 && to_integer((Major + Minor).str(), Version, 10)
             ? Version
             : 0;
}

/// For CUDA clang fuses everywhere by default, in libdevice too, and its IR
/// says so only by `contract` flags in the user's own code.
static bool isFusedByClang(const Module &M) {
  // Other front ends get clang's ident from libdevice, but not this flag.
  return M.getModuleFlag("wchar_size") && M.getModuleFlag("nvvm-reflect-ftz") &&
         !M.getNamedMetadata("opencl.ocl.version") &&
         any_of(M, [](const Function &F) {
           return any_of(instructions(F), [](const Instruction &I) {
             return isa<FPMathOperator>(I) && I.hasAllowContract();
           });
         });
}

static Expected<Assembled> runPtxas(const Module &M, StringRef PTX,
                                    StringRef Processor,
                                    const CompileOptions &Options,
                                    ArrayRef<StringRef> More = {}) {
  Expected<std::string> Root = nvptx::findCuda(Options.Paths, Ptxas);
  if (!Root)
    return Root.takeError();
  SmallVector<StringRef> Flags = {"-arch", Processor};
  std::string Limit = std::to_string(Options.Optimize.Passes.MaxRegisters);
  if (Options.Optimize.Passes.MaxRegisters)
    Flags.append({"-maxrregcount", Limit});
  append_range(Flags, Options.AssemblerFlags);
  append_range(Flags, More);
  return runProgram(M, (*Root + "/" + Ptxas).str(), Flags, PTX, "ptx");
}

static unsigned firstNumber(const Regex &Pattern, StringRef Line) {
  SmallVector<StringRef> Found;
  unsigned Number = 0;
  if (Pattern.match(Line, &Found))
    to_integer(Found[1], Number);
  return Number;
}

static Usages readPtxasLog(StringRef Log) {
  static const Regex Spills("([0-9]+) bytes spill stores"),
      Registers("Used ([0-9]+) registers");
  Usages All;
  Usage Other, *Current = &Other;
  for (StringRef Line : split(Log, '\n')) {
    if (StringRef Name = Line.split("Compiling entry function '").second;
        !Name.empty())
      Current = &All[Name.split('\'').first];
    Current->Spills += firstNumber(Spills, Line);
    if (unsigned Count = firstNumber(Registers, Line))
      Current->Registers = Count;
  }
  return All;
}

/// What ptxas prints without -v, unless the user gave that too.
static std::string withoutDetails(StringRef Log,
                                  const CompileOptions &Options) {
  bool Wanted = any_of(Options.AssemblerFlags, [](StringRef Flag) {
    return Flag == "-v" || Flag == "--verbose";
  });
  std::string Kept;
  for (StringRef Line : split(Log, '\n'))
    if (!Line.empty() &&
        (Wanted || (!Line.starts_with("ptxas info") && !Line.starts_with(" "))))
      (Kept += Line) += '\n';
  return Kept;
}

namespace {

class NVPTXToolchain final : public Toolchain {
public:
  // NVIDIA's driver compiles PTX itself, so the toolkit need not be there.
  NVPTXToolchain()
      : Toolchain({"NVPTX",
                   "nvptx64-nvidia-cuda",
                   "sm_90",
                   {".cu"},
                   {{".ptx", Format::Assembly}, {".cubin", Format::Object}},
                   Format::Assembly}) {}

private:
  bool hasArch(StringRef Arch) const override {
    return Arch.starts_with("sm_") && !Arch.contains(':');
  }

  bool recognizes(const Module &M) const override {
    return M.getNamedMetadata("nvvm.annotations") ||
           any_of(M, [](const Function &F) {
             return F.getCallingConv() == CallingConv::PTX_Kernel ||
                    F.getName().starts_with("llvm.nvvm.");
           });
  }

  void initialize() const override {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  }

  static std::unique_ptr<TargetMachine> backEndFor(const Module &M,
                                                   const BackEndRequest &Wanted,
                                                   StringRef Features,
                                                   bool Fuse) {
    // Triton has 32-bit shared pointers, and inline asm that depends on it. The
    // back end reads the flag only while it is constructed.
    static std::mutex FlagInUse;
    std::lock_guard Lock(FlagInUse);
    setLLVMFlag("nvptx-short-ptr",
                M.getDataLayout().getPointerSizeInBits(3) == 32);
    return makeBackEnd(Wanted, Features, Fuse);
  }

  /// Whether the processor can be had in a PTX version, such as 78 for 7.8.
  bool hasVersion(const Module &M, const BackEndRequest &Wanted,
                  unsigned Version) const {
    if (!Version)
      return false;
    std::unique_ptr<TargetMachine> BackEnd =
        backEndFor(M, Wanted, "", /*Fuse=*/false);
    if (none_of(BackEnd->getMCSubtargetInfo()->getAllProcessorFeatures(),
                [&](const auto &Known) {
                  return "ptx" + utostr(Version) == Known.Key;
                }))
      return false;
    // The back end tells the oldest in no other way than by writing it, and
    // aborts on an older one.
    Module Empty("", M.getContext());
    Empty.setDataLayout(BackEnd->createDataLayout());
    std::string PTX =
        cantFail(runBackEnd(Empty, *BackEnd, CodeGenFileType::AssemblyFile));
    return Version >=
           parsePTXVersion(
               StringRef(PTX).split(".version ").second.split('\n').first);
  }

  /// Variants stand under the `.target` and the `.version` of their text, of
  /// which LLVM may know neither. What is older will do, and after sm_90 LLVM
  /// would add pairs of floats in a way that ptxas fuses.
  Expected<std::unique_ptr<TargetMachine>>
  backEndForLifted(const Module &M, BackEndRequest Wanted) const {
    auto Header = ptx::Listing::parse({liftedText(M), M.getModuleIdentifier()},
                                      /*OnlyHeader=*/true);
    if (!Header)
      return Header.takeError();
    for (unsigned N = std::min(nvptx::architecture(Header->Target), 90U);
         N >= 20; --N) {
      std::string Name = "sm_" + utostr(N);
      Wanted.Processor = Name;
      if (errorToBool(checkProcessor(Wanted)))
        continue;
      for (unsigned Version = std::min(Header->Version, 199U); Version >= 32;
           --Version)
        if (hasVersion(M, Wanted, Version))
          return backEndFor(M, Wanted, "+ptx" + utostr(Version),
                            /*Fuse=*/false);
    }
    Wanted.Processor = "sm_20";
    return backEndFor(M, Wanted, "", /*Fuse=*/false);
  }

  Expected<std::unique_ptr<TargetMachine>>
  createBackEnd(const Module &M, const BackEndRequest &Wanted) const override {
    if (!liftedText(M).empty())
      return backEndForLifted(M, Wanted);
    if (Error E = checkProcessor(Wanted))
      return E;
    StringRef Asked = Wanted.Options.PTXVersion;
    unsigned Version = parsePTXVersion(Asked);
    if (Asked.empty() && Wanted.Built)
      Wanted.Built->getFnAttribute("target-features")
          .getValueAsString()
          .split("+ptx")
          .second.consumeInteger(10, Version);
    // Without a feature, the version is the oldest.
    std::string Feature =
        hasVersion(M, Wanted, Version) ? "+ptx" + utostr(Version) : "";
    if (Feature.empty() && !Asked.empty())
      return createStringError("LLVM " LLVM_VERSION_STRING
                               " has no PTX version '" +
                               Asked + "' for " + Wanted.Processor);
    return backEndFor(
        M, Wanted, Feature,
        Wanted.Options.FuseMultiplyAdd.value_or(isFusedByClang(M)));
  }

  std::vector<std::string> clangFlags(StringRef Suffix, StringRef Arch,
                                      const SearchPaths &Paths) const override {
    if (Suffix == ".cl")
      return {};
    std::vector<std::string> Flags{"-xcuda", "--offload-arch=" + Arch.str(),
                                   "--cuda-device-only",
                                   "-Wno-unknown-cuda-version"};
    if (std::string Root = nvptx::cudaForClang(Paths); !Root.empty())
      Flags.push_back("--cuda-path=" + Root);
    return Flags;
  }

  bool canLift(StringRef Text) const override {
    Text = Text.ltrim();
    return Text.starts_with("//") || Text.starts_with(".version") ||
           Text.starts_with(".target") ||
           // IR may start with such a comment too.
           (Text.starts_with("/*") && Text.contains(".version"));
  }

  Expected<std::unique_ptr<Module>>
  lift(MemoryBufferRef Input, LLVMContext &Context,
       const CompileOptions &Options) const override {
    // NVRTC counts the zero that ends its text.
    Input = {Input.getBuffer().rtrim('\0'), Input.getBufferIdentifier()};
    Expected<ptx::Listing> Text = ptx::Listing::parse(Input);
    if (!Text)
      return Text.takeError();
    auto M = std::make_unique<Module>(Input.getBufferIdentifier(), Context);
    M->setTargetTriple(compat::asArgument(Triple(About.DefaultTriple)));
    setLiftedText(*M, Input.getBuffer());
    Expected<Machine> For = Machine::create(*M, Options.Target);
    if (!For)
      return For.takeError();
    M->setDataLayout(For->backEnd()->createDataLayout());
    auto Assemble = [&](StringRef PTX) -> Expected<std::string> {
      Expected<Assembled> Cubin = runPtxas(*M, PTX, For->processor(), Options);
      if (!Cubin)
        return Cubin.takeError();
      return std::move(Cubin->Code);
    };
    // PTX that is shipped as such meets an assembler that cannot be asked.
    bool Asks = Options.Output != Format::Assembly && canMeasure(Options.Paths);
    if (Error E = ptx::liftModule(*Text, *M, Options.Optimize.Passes.Budget,
                                  Asks ? Assemble : ptx::Assembler()))
      return E;
    // ptxas might fuse otherwise in the original's text once a variant has it.
    if (Options.Taichi && Options.Output != Format::Object)
      ptx::predictTaichiLoads(*Text, *M);
    return M;
  }

  StringRef liftedProcessor(const Module &M) const override {
    auto Header = expectedToStdOptional(
        ptx::Listing::parse({liftedText(M), ""}, /*OnlyHeader=*/true));
    return Header ? Header->Target : "";
  }

  void recoverSource(Module &M) const override {
    for (Function &F : M)
      if (!F.isDeclaration() && !optsOut(F)) {
        ptx::markFoldedEstimates(F);
        ptx::recoverDivisions(F);
      }
  }

  void adopt(Module &M, const Machine &,
             const CompileOptions &Options) const override {
    if (Options.LibNVVM.IsFor && liftedText(M).empty())
      nvptx::readAsLibNVVM(M, Options.LibNVVM);
    if (Options.Taichi && liftedText(M).empty())
      ptx::adoptTaichiDump(M);
    nvptx::useLineDirectives(M);
  }

  Error linkDeviceLibraries(Module &M, const Machine &,
                            const SearchPaths &Paths) const override {
    return nvptx::linkLibdevice(M, Paths);
  }

  Expected<std::string> emit(Module &M, const Machine &For,
                             const CompileOptions &Options) const override {
    if (Options.Output < Format::Assembly)
      return Toolchain::emit(M, For, Options);
    auto Write = [&] {
      return runBackEnd(M, *For.backEnd(), CodeGenFileType::AssemblyFile);
    };
    Expected<std::string> PTX =
        liftedText(M).empty() ? Write() : ptx::appendVariants(M, Write);
    if (!PTX || Options.Output == Format::Assembly)
      return PTX;
    Expected<Assembled> Cubin = runPtxas(M, *PTX, For.processor(), Options);
    if (!Cubin)
      return Cubin.takeError();
    return std::move(Cubin->Code);
  }

  /// The back end caches annotations by the module's address until it has
  /// written the assembly. If it never does, a later module would inherit them.
  void forget(const Module &M) const override {
    if (clearAnnotationCache)
      clearAnnotationCache(&M);
  }

  bool canMeasure(const SearchPaths &Paths) const override {
    return !errorToBool(nvptx::findCuda(Paths, Ptxas).takeError());
  }

  std::optional<Measurement>
  measure(const Module &M, StringRef PTX, const Machine &For,
          const CompileOptions &Options) const override {
    auto Cubin =
        expectedToOptional(runPtxas(M, PTX, For.processor(), Options, {"-v"}));
    // It may call functions of another module.
    if (!Cubin && Options.Output != Format::Object)
      Cubin = expectedToOptional(
          runPtxas(M, PTX, For.processor(), Options, {"-v", "-c"}));
    if (!Cubin)
      return std::nullopt;
    return Measurement{readPtxasLog(Cubin->Log), std::move(Cubin->Code),
                       withoutDetails(Cubin->Log, Options)};
  }
};

} // namespace

const Toolchain &driver::getNVPTXToolchain() {
  static const NVPTXToolchain Instance;
  return Instance;
}
