//===- Translation.h - A kernel as host IR, and how to run it ---*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_CPU_TRANSLATION_H
#define GPUIDX_LIB_HARNESS_CPU_TRANSLATION_H

#include "Runtime.h"
#include "gpuidx/Harness/Signature.h"
#include <deque>

namespace llvm {
class Instruction;
} // namespace llvm

namespace gpuidx::harness::cpu {

/// The slots before the module's own variables.
enum StaticSlot { ParameterSlot = 1, DispatchPacketSlot, FirstStaticVariable };
enum SharedSlot { DynamicSharedSlot = 1, FirstSharedVariable };

struct Translation {
  /// The host function, of the type of Job::Entry.
  static constexpr llvm::StringLiteral EntryName = "entry";

  struct Site {
    const llvm::Instruction *Where;
    std::string What;
  };
  std::vector<Site> Sites{1};

  /// Those that the host supplies, and their places in the parameter block.
  std::vector<Parameter> Parameters;
  std::vector<uint64_t> Offsets;
  /// AMDGPU's implicit arguments follow, from this offset.
  uint64_t ParameterBytes = 0;

  struct Variable {
    std::string Name;
    std::vector<uint8_t> Bytes; ///< Of a shared variable, only the size counts.
    bool ReadOnly;
  };
  std::deque<Variable> Statics, Shareds;

  /// 0 if the launch says.
  unsigned WarpSize = 32;
  Family Target = Family::NVPTX;
  bool Cooperative = false;
  /// Whether the results depend on the order in which blocks run.
  bool OrderMatters = false;
};

/// Adds Kernel and what it calls to Host, an empty module in another context.
Translation translateKernel(const llvm::Function &Kernel, Family Target,
                            llvm::Module &Host);

} // namespace gpuidx::harness::cpu

#endif
