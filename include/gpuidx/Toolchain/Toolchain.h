//===- Toolchain.h - The driver's side of a target --------------*- C++ -*-===//
//
// Target (gpuidx/Target/Target.h) answers the passes, and is part of the
// plugin. A Toolchain takes a module from a file to machine code, with LLVM's
// back ends and the vendors' programs, which the plugin has no use for. Each
// folder of lib/Target implements both.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TOOLCHAIN_TOOLCHAIN_H
#define GPUIDX_TOOLCHAIN_TOOLCHAIN_H

#include "gpuidx/Options/CompileOptions.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class LLVMContext;
class PassInstrumentationCallbacks;
class Target;
class TargetMachine;
} // namespace llvm

namespace gpuidx::driver {

class Toolchain;

/// The processor that a module is compiled for.
class Machine {
public:
  /// Fails if the processor is unknown or M is not for its target.
  static llvm::Expected<Machine> create(const llvm::Module &M,
                                        const MachineOptions &Options = {});
  /// With the back end of another compiler, which will make the code.
  static llvm::Expected<Machine>
  create(const llvm::Module &M, std::unique_ptr<llvm::TargetMachine> BackEnd);

  const Toolchain &toolchain() const { return *Tools; }
  /// "sm_90", "gfx942", "spirv" or "air".
  llvm::StringRef processor() const { return Processor; }
  /// Null if LLVM has no back end for the target.
  llvm::TargetMachine *backEnd() const { return BackEnd.get(); }

private:
  const Toolchain *Tools = nullptr;
  std::string Processor;
  std::shared_ptr<llvm::TargetMachine> BackEnd;
};

/// The flags with which clang makes device IR of a source file whose suffix is
/// ".cu", ".hip" or ".cl". Without an Arch, the language picks the target.
llvm::Expected<std::vector<std::string>> clangFlags(llvm::StringRef Suffix,
                                                    llvm::StringRef Arch,
                                                    const SearchPaths &Paths);

/// What a kernel's machine code needs, with the functions that it calls.
struct Usage {
  uint64_t Spills = 0;
  unsigned Registers = 0;
};
using Usages = llvm::StringMap<Usage>;

struct Measurement {
  Usages Kernels;
  /// The object, if measuring made one on the way, and what the assembler would
  /// have printed had it not been asked to measure.
  std::string Object, Log;
};

/// What is wanted of a back end, with the defaults filled in.
struct BackEndRequest {
  llvm::Triple Triple;
  /// The two sides of the first colon of --arch.
  llvm::StringRef Processor, Settings;
  /// A function that names a processor of this target, if the module has one.
  const llvm::Function *Built;
  const MachineOptions &Options;
};

class Toolchain {
public:
  struct Description {
    /// For messages: "NVPTX".
    llvm::StringRef Name;
    /// For modules and users that name none.
    llvm::StringRef DefaultTriple, DefaultProcessor;
    /// The suffixes of source files that are for this target unless --arch
    /// says.
    llvm::SmallVector<llvm::StringRef, 2> Languages;
    /// Those of its own kinds of output.
    llvm::SmallVector<std::pair<llvm::StringRef, Format>, 2> Outputs;
    /// What a GPU's driver loads.
    Format Loadable;
  };
  const Description About;

  explicit Toolchain(Description About) : About(std::move(About)) {}
  virtual ~Toolchain() = default;
  static llvm::ArrayRef<const Toolchain *> all();

  /// \name Choosing the machine
  /// @{

  /// Whether a value of --arch has this target's form.
  virtual bool hasArch(llvm::StringRef Arch) const = 0;
  /// Whether M says that it is for this target; by default, with its triple.
  virtual bool owns(const llvm::Module &M) const;
  /// Whether the contents of a module without a triple are this target's.
  virtual bool recognizes(const llvm::Module &M) const { return false; }
  /// Registers the back end with LLVM. It is called once.
  virtual void initialize() const {}
  /// Null if LLVM has no back end for the target.
  virtual llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
  createBackEnd(const llvm::Module &M, const BackEndRequest &Wanted) const = 0;
  /// As driver::clangFlags; empty if clang cannot compile the language for it.
  virtual std::vector<std::string> clangFlags(llvm::StringRef Suffix,
                                              llvm::StringRef Arch,
                                              const SearchPaths &Paths) const {
    return {};
  }
  /// @}

  /// \name The driver's steps, in their order
  /// @{

  /// Whether Text is this target's assembly, of a kind that can be lifted.
  virtual bool canLift(llvm::StringRef Text) const { return false; }
  /// IR that does what the assembly does, and that carries its text. `emit`
  /// gives that text back, with the variants after it. For a binary, see
  /// `originalCode`.
  virtual llvm::Expected<std::unique_ptr<llvm::Module>>
  lift(llvm::MemoryBufferRef Input, llvm::LLVMContext &Context,
       const CompileOptions &Options) const {
    return llvm::createStringError(About.Name + " assembly cannot be read");
  }
  /// The processor that a lifted module's text names.
  virtual llvm::StringRef liftedProcessor(const llvm::Module &M) const {
    return "";
  }
  /// Turns a lifted module into what its source would have given, under
  /// premises that the variants' guards then test.
  virtual void recoverSource(llvm::Module &M) const {}
  /// Adjusts a module that was just read and verified.
  virtual void adopt(llvm::Module &M, const Machine &For,
                     const CompileOptions &Options) const {}
  /// Links, as internal functions, what M uses of the vendor's libraries.
  virtual llvm::Error linkDeviceLibraries(llvm::Module &M, const Machine &For,
                                          const SearchPaths &Paths) const {
    return llvm::Error::success();
  }
  /// Tells the -O3 pipeline what no back end does. It is called before the
  /// standard analyses are registered.
  virtual void
  configurePipeline(const llvm::Module &M,
                    llvm::FunctionAnalysisManager &Analyses,
                    llvm::PassInstrumentationCallbacks &Callbacks) const {}
  /// Returns M, which this may change, in the options' format. By default that
  /// is the IR as it is, or what the back end writes.
  virtual llvm::Expected<std::string> emit(llvm::Module &M, const Machine &For,
                                           const CompileOptions &Options) const;

  /// Whether there is a way to measure.
  virtual bool canMeasure(const SearchPaths &Paths) const { return false; }
  /// The registers of the kernels of Assembly, which was emitted from M. None
  /// if the assembler does not take it.
  virtual std::optional<Measurement>
  measure(const llvm::Module &M, llvm::StringRef Assembly, const Machine &For,
          const CompileOptions &Options) const {
    return std::nullopt;
  }
  /// @}

protected:
  /// Fails if LLVM does not know the processor.
  static llvm::Error checkProcessor(const BackEndRequest &Wanted);
  /// Has every toolchain register its back end, the first time.
  static void initializeAll();
  /// LLVM's back end for a triple that some toolchain has registered.
  static const llvm::Target &registered(const llvm::Triple &T);
  static std::unique_ptr<llvm::TargetMachine>
  makeBackEnd(const BackEndRequest &Wanted, llvm::StringRef Features,
              bool Fuse);

  /// A `configurePipeline` for code that the vendor's compiler optimizes again.
  /// With ShapeLoops, loops are still unswitched and their counters widened.
  static void leaveTuningToVendor(const llvm::Module &M,
                                  llvm::FunctionAnalysisManager &Analyses,
                                  llvm::PassInstrumentationCallbacks &Callbacks,
                                  bool ShapeLoops = false);

  /// Makes assembly or a relocatable object of M.
  llvm::Expected<std::string> runBackEnd(llvm::Module &M,
                                         llvm::TargetMachine &BackEnd,
                                         llvm::CodeGenFileType Type) const;
  /// Clears what the back end keeps about M, after it ended in a fatal error.
  virtual void forget(const llvm::Module &M) const {}
};

#define TARGET(Name) const Toolchain &get##Name##Toolchain();
#include "gpuidx/Target/Targets.def"

} // namespace gpuidx::driver

#endif
