//===- Binary.h - Reading and writing .spv ----------------------*- C++ -*-===//

#ifndef GPUIDX_LIB_TARGET_SPIRV_BINARY_H
#define GPUIDX_LIB_TARGET_SPIRV_BINARY_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <set>

namespace gpuidx::spirv {

constexpr unsigned ContractionOff = 31;
/// The suffixes of rounding modes, by their numbers.
inline constexpr std::array Roundings = {"_rte", "_rtz", "_rtp", "_rtn"};
constexpr llvm::StringLiteral ExecutionModes = "spirv.ExecutionMode";
constexpr llvm::StringLiteral
    IsAShader = "is a graphics or Vulkan shader, whose logical addresses and "
                "structured control flow would not survive LLVM; only "
                "OpenCL's kind of SPIR-V is supported",
    IsCutShort = "is SPIR-V that is cut short or damaged, or holds no code",
    Has32BitAddresses = "has 32-bit addresses; only spirv64 and spir64 are "
                        "supported";

/// What a written module may ask of a driver.
struct Allowance {
  /// The x of version 1.x.
  unsigned Minor = 0;
  std::set<std::string> Extensions;
};

/// What the translator tells of a binary, beyond the IR that it makes of it.
struct Summary : Allowance {
  std::set<std::string> Capabilities, Decorations;
  /// The functions that a driver must supply.
  std::set<std::string> Imports;
  bool IsPhysical = false, Has64BitAddresses = false;
  /// For each kernel, its modes: a number, and then that mode's operands.
  llvm::StringMap<std::set<std::vector<unsigned>>> Modes;
};

/// \name Khronos's translator, as a program. M is whom errors are about.
/// @{

llvm::Expected<std::string> findTranslator(const llvm::Module &M);
/// Without Decorations, Imports and Modes. This much can be had of any binary.
llvm::Expected<Summary> summarizeHead(const llvm::Module &M,
                                      llvm::StringRef Binary);
llvm::Expected<Summary> summarize(const llvm::Module &M,
                                  llvm::StringRef Binary);
llvm::Expected<std::unique_ptr<llvm::Module>>
translateToIR(const llvm::Module &M, llvm::StringRef Binary);
llvm::Expected<std::string> translateToBinary(const llvm::Module &M,
                                              const Allowance &Allowed);
/// @}

bool isBinary(llvm::StringRef Bytes);
/// IR that carries Input as its original code.
llvm::Expected<std::unique_ptr<llvm::Module>> read(llvm::MemoryBufferRef Input,
                                                   llvm::LLVMContext &Context);
/// Fails if M was read from a binary, and the result would lose any of it.
llvm::Expected<std::string> write(llvm::Module &M);

/// Leaves only what the writers are known to get right.
llvm::Error legalize(llvm::Module &M);
/// The writers take builtins in either spelling, in any mixture.
llvm::Value *callBuiltin(llvm::IRBuilderBase &B, llvm::Type *Result,
                         const llvm::Twine &Name,
                         llvm::ArrayRef<llvm::Value *> Arguments);
/// What can stand for I, computed before it; null if I is to stay.
llvm::Value *expand(llvm::Instruction &I);
/// Leaves only integers of 8, 16, 32 and 64 bits, and logic on Booleans.
llvm::Error legalizeIntegers(llvm::Function &F);
llvm::Error inexpressible(const llvm::Instruction &I);

/// \name LLVM's back end, or the translator where LLVM has none
/// @{

void initializeWriter();
llvm::Expected<std::string> runWriter(llvm::Module &M,
                                      const Allowance &Allowed);
/// @}

} // namespace gpuidx::spirv

#endif
