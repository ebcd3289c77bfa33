//===- Driver.h - From a front end's IR to device code ----------*- C++ -*-===//
//
// The steps of gpuidx-opt, in the order in which it takes them:
//
//   M = readModule(...);   Machine = Machine::create(*M, ...);
//   linkDeviceLibraries(*M, Machine, ...);
//   optimize(*M, Machine, ...);   Machine.toolchain().emit(*M, Machine, ...);
//
// `build` takes the last two, and `compile` all. An error's text is fit to show
// to a user.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_DRIVER_DRIVER_H
#define GPUIDX_DRIVER_DRIVER_H

#include "gpuidx/Plan/Plan.h"
#include "gpuidx/Toolchain/Toolchain.h"
#include "gpuidx/Toolchain/Utilities.h"

namespace gpuidx::driver {

/// Parses and verifies IR text or bitcode, or lifts assembly. The result has a
/// triple and the data layout of its back end; without a triple, the contents
/// or the options' architecture tell.
llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::MemoryBufferRef Input, llvm::LLVMContext &Context,
           const CompileOptions &Options = {});

/// Reads Input in the same way, and links it into M. A null M becomes it.
llvm::Error addModule(std::unique_ptr<llvm::Module> &M,
                      llvm::MemoryBufferRef Input, llvm::LLVMContext &Context,
                      const CompileOptions &Options);

/// Links, as internal functions, what M uses of its target's device
/// libraries. If it uses nothing of them, they need not be installed.
llvm::Error linkDeviceLibraries(llvm::Module &M, const Machine &For,
                                const SearchPaths &Paths = {});

/// What one of gpuidx's passes did, or declined to do.
struct Remark {
  enum Kind { Passed, Missed, Analysis };
  Kind What = Passed;
  std::string Pass, Name, Function;
  std::string File; ///< Empty, and Line is 0, without debug information.
  unsigned Line = 0, Column = 0;
  std::string Message;
  /// The keys and values of the message's `ore::NV` parts.
  std::vector<std::pair<std::string, std::string>> Values;
};

struct Outcome {
  /// The kernels of the input, in its order.
  std::vector<std::string> Kernels;
  std::vector<Remark> Remarks;
  /// Set if MakePlan was.
  std::optional<plan::Plan> Plan;
};

/// Runs LLVM's pipeline, at the back end's level, with gpuidx's passes in it.
llvm::Expected<Outcome> optimize(llvm::Module &M, const Machine &For,
                                 const OptimizeOptions &Options = {});

/// The remarks by kernel and source line, for people.
std::string formatReport(const Outcome &Result);
/// The same for programs.
std::string formatReportAsJSON(const Outcome &Result);

struct Product {
  std::string Code;
  /// The contents of a plan file, if a plan was asked for.
  std::string PlanFile;
  Outcome Details;
  /// What the vendor's assembler printed while it made an object.
  std::string Log;
  /// What an object was assembled from, if its registers were checked.
  std::string Assembly;
};

/// Optimizes and emits M, which this may change. Where the machine code can be
/// had, a version of a kernel that spills more than stock's, or that launches
/// only with smaller blocks, is taken back.
llvm::Expected<Product> build(llvm::Module &M, const Machine &For,
                              const CompileOptions &Options);

/// As `build`, but M is left as the optimized IR, for another to emit.
llvm::Expected<Outcome> optimizeToFit(llvm::Module &M, const Machine &For,
                                      CompileOptions Options);

/// Reads the inputs, links them into one module, and takes the other steps.
/// Warnings go to Context's diagnostic handler.
llvm::Expected<Product> compile(llvm::ArrayRef<llvm::MemoryBufferRef> Inputs,
                                llvm::LLVMContext &Context,
                                const CompileOptions &Options);

} // namespace gpuidx::driver

#endif
