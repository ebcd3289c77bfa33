//===- Emitter.h - Write a kernel's IR for any of the targets ---*- C++ -*-===//

#ifndef GPUIDX_TOOLS_FUZZ_EMITTER_H
#define GPUIDX_TOOLS_FUZZ_EMITTER_H

#include "Kernel.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <set>

namespace gpuidx::fuzz {

/// An operand, as text.
struct Val {
  std::string Type, Name;

  std::string typed() const { return Type + " " + Name; }
  unsigned bits() const { return std::stoi(Type.substr(1)); }
};

/// Elements in memory.
struct Array {
  Val Pointer;
  harness::ScalarType Element;
};

std::string intType(unsigned Bits);
std::string irType(harness::ScalarType Type);
Val constant(unsigned Bits, int64_t Value);

class Emitter {
public:
  Emitter(Random &R, Kernel &K);
  /// Sets the kernel's IR and arguments.
  void finish();

  Val emit(const std::string &Type, const llvm::Twine &Instruction);
  void emit(const llvm::Twine &Instruction);
  /// Opcode may include flags.
  Val binary(const llvm::Twine &Opcode, const Val &X, const Val &Y);
  Val compare(const llvm::Twine &Predicate, const Val &X, const Val &Y);
  Val select(const Val &Condition, const Val &X, const Val &Y);
  Val resize(const Val &X, unsigned Bits, bool Signed);
  Val call(const std::string &Type, const std::string &Callee,
           llvm::ArrayRef<Val> Args, llvm::StringRef Attributes = "",
           llvm::StringRef Flags = "");

  /// Inline PTX.
  Val assembly(const std::string &Type, const llvm::Twine &Text,
               llvm::StringRef Constraints, llvm::ArrayRef<Val> Args,
               bool Volatile = true);
  /// Calls a new function, which is not inlined and returns what Compute does.
  Val outline(llvm::ArrayRef<Val> Args,
              llvm::function_ref<Val(llvm::ArrayRef<Val>)> Compute);

  Array local(harness::ScalarType Element, unsigned Count);
  /// Which is "start" or "end".
  void lifetime(llvm::StringRef Which, const Array &Local, unsigned Count);
  /// A local variable, which the optimizer will turn into phis.
  Array variable(const Val &Initial);
  Val get(const Array &Variable);
  void set(const Array &Variable, const Val &X);

  using Body = llvm::function_ref<void()>;
  void when(const Val &Condition, Body Then);
  void either(const Val &Condition, Body Then, Body Else);
  void loop(llvm::function_ref<Val()> Continue, Body Each);
  void returnUnless(const Val &Condition);
  void trapUnless(const Val &Condition);

  Val input(const Input &In);
  /// A float that is usually one of these.
  Val real(unsigned Bits, llvm::ArrayRef<double> Usual);
  /// A by-value array with an input for each dimension.
  Array inputArray(Input In);
  Array buffer(harness::ScalarType Element,
               decltype(Member::Holds) Holds = Member::Data);
  Array shared(harness::ScalarType Element, unsigned Count);

  /// The one-element array at that index, or at that many bytes.
  Array at(const Array &A, const Val &Index, llvm::StringRef Flags,
           bool InBytes = false);

  enum Id { ThreadId, BlockId, BlockSize, GridSize };
  Val id(Id Which, unsigned Dim = 0);
  /// AIR's thread_position_in_grid.
  Val airPosition();
  /// On AMDGPU and SPIR-V.
  Val globalOffset(unsigned Dim);
  void barrier();
  unsigned warpSize() const;
  Val laneId();
  enum Shuffle { Down, Xor, From };
  /// For 32-bit values. AIR has only Down.
  Val shuffle(Shuffle Kind, const Val &X, unsigned Amount);
  void atomic(llvm::StringRef Operation, const Array &Place, const Val &X);

  // Only for SPIR-V.
  Val globalId(unsigned Dim);
  Val globalSize(unsigned Dim);
  /// An i64 that tells of the launch, and that few kernels ask for.
  Val rareId();
  /// Of i32s, over the work-group or the sub-group: "add", "min" or "max".
  Val reduceInGroup(bool OfBlock, llvm::StringRef Operation, const Val &X);
  Val power(const Val &X, const Val &Y);

private:
  struct Formal {
    Kernel::Argument About;
    std::string Name, Type;
    std::vector<std::string> MemberNames;
  };

  std::string fresh(llvm::StringRef Stem = "v");
  void startBlock(const std::string &Label);
  Val pass(const Member &M, llvm::StringRef Stem);
  std::string memberType(const Member &M) const;
  std::string parameterPointer() const;
  std::string declareFormal(const Formal &F);
  Val airId(const std::string &Name, unsigned Dim);
  std::string launchBounds();
  std::string airMetadata() const;

  // OpenCL.cpp
  Val builtin(const std::string &Type, const llvm::Twine &Name,
              const llvm::Twine &Parameters, llvm::ArrayRef<Val> Args);
  Val query(llvm::StringRef OpenCL, llvm::StringRef SPIRV,
            std::optional<unsigned> Dim = std::nullopt, unsigned Bits = 32);
  Val openCLId(Id Which, unsigned Dim);
  void openCLBarrier();
  Val subGroupShuffle(const Val &X, const Val &Source);
  void openCLAtomic(llvm::StringRef Operation, const Val &Pointer,
                    const Val &X);

  Random &R;
  Kernel &K;
  /// How many inputs in a hundred go into the struct, and how that is passed.
  unsigned StructChance;
  bool StructInMemory, NoUndef;
  std::string GlobalPointer;
  enum { InOpenCL, InCalls, InVariables } Spelling = InOpenCL;
  /// What SPIR-V's ids were cut from. Extending one gives that back.
  std::map<std::string, Val> WideIds;

  Formal Struct{{{}, true}, "%args"};
  std::vector<Formal> Formals;
  std::vector<std::string> AIRIds;
  std::set<std::string> Declarations;
  std::string Prologue, Code;
  unsigned NextName = 0;
};

} // namespace gpuidx::fuzz

#endif
