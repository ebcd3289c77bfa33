//===- SPIRVToolchain.cpp - Optimizing for any OpenCL device --------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

namespace {

class SPIRVToolchain final : public Toolchain {
public:
  SPIRVToolchain()
      : Toolchain({"SPIR-V",
                   "spirv64-unknown-unknown",
                   "spirv",
                   {".clcpp"},
                   {{".spv", Format::Object}},
                   Format::Object}) {}

private:
  bool hasArch(StringRef Arch) const override { return Arch == "spirv"; }

  // Also the kinds that are refused, so that they get a reason.
  bool owns(const Module &M) const override {
    Triple T = compat::triple(M);
    return (T.isSPIR() || T.isSPIRV()) && T.getVendor() != Triple::AMD;
  }

  void initialize() const override { spirv::initializeWriter(); }

  // LLVM's only writes the file. The driver's compiler is the one that counts.
  Expected<std::unique_ptr<TargetMachine>>
  createBackEnd(const Module &M, const BackEndRequest &Wanted) const override {
    if (Wanted.Triple.isSPIRVLogical() ||
        Wanted.Triple.getOS() == Triple::Vulkan)
      return moduleError(M, spirv::IsAShader);
    if (!Wanted.Triple.isArch64Bit())
      return moduleError(M, spirv::Has32BitAddresses);
    return nullptr;
  }

  std::vector<std::string> clangFlags(StringRef Suffix, StringRef,
                                      const SearchPaths &) const override {
    if (Suffix != ".cl" && Suffix != ".clcpp")
      return {};
    return {"-x" + Suffix.drop_front().str(),
            "--target=" + About.DefaultTriple.str()};
  }

  bool canLift(StringRef Bytes) const override {
    return spirv::isBinary(Bytes);
  }

  Expected<std::unique_ptr<Module>>
  lift(MemoryBufferRef Input, LLVMContext &Context,
       const CompileOptions &) const override {
    return spirv::read(Input, Context);
  }

  /// Native widths in the layout keep LLVM from making others.
  void adopt(Module &M, const Machine &,
             const CompileOptions &) const override {
    if (compat::triple(M).str().empty())
      M.setTargetTriple(compat::asArgument(Triple(About.DefaultTriple)));
    std::string Layout = M.getDataLayoutStr();
    if (Layout.empty())
      Layout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
               "v512:512-v1024:1024-G1";
    if (!M.getDataLayout().isLegalInteger(64))
      Layout += "-n8:16:32:64";
    M.setDataLayout(Layout);
  }

  void
  configurePipeline(const Module &M, FunctionAnalysisManager &Analyses,
                    PassInstrumentationCallbacks &Callbacks) const override {
    // SPIR-V loses the flags with which a driver could widen a counter itself.
    leaveTuningToVendor(M, Analyses, Callbacks, /*ShapeLoops=*/true);
  }

  Expected<std::string> emit(Module &M, const Machine &For,
                             const CompileOptions &Options) const override {
    if (Options.Output == Format::Assembly)
      return moduleError(M, "SPIR-V is written only as a binary; use "
                            "--emit=obj, and spirv-dis to read it");
    if (Options.Output != Format::Object)
      return Toolchain::emit(M, For, Options);
    initializeAll();
    return spirv::write(M);
  }
};

} // namespace

const Toolchain &driver::getSPIRVToolchain() {
  static const SPIRVToolchain Instance;
  return Instance;
}
