//===- SPIRVToolchain.cpp - Optimizing for any OpenCL device --------------===//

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
                   {},
                   {{".spv", Format::Object}},
                   Format::Object}) {}

private:
  bool hasArch(StringRef Arch) const override { return Arch == "spirv"; }

  bool owns(const Module &M) const override {
    return gpuidx::Target::of(M) == &getSPIRVTarget();
  }

  Expected<std::unique_ptr<TargetMachine>>
  createBackEnd(const Module &, const BackEndRequest &) const override {
    return nullptr;
  }

  Expected<std::string> emit(Module &M, const Machine &For,
                             const CompileOptions &Options) const override {
    if (Options.Output >= Format::Assembly)
      return moduleError(M, "use --emit=llvm or --emit=bc");
    return Toolchain::emit(M, For, Options);
  }
};

} // namespace

const Toolchain &driver::getSPIRVToolchain() {
  static const SPIRVToolchain Instance;
  return Instance;
}
