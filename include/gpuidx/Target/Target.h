//===- Target.h - What differs between GPU targets --------------*- C++ -*-===//

#ifndef GPUIDX_TARGET_TARGET_H
#define GPUIDX_TARGET_TARGET_H

#include "gpuidx/Plan/Time.h"
#include "llvm/IR/IRBuilder.h"
#include <array>
#include <optional>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace gpuidx {

class Fusing;
class MathLibrary;

/// An id or a size that the hardware gives a thread.
struct Builtin {
  enum Kind {
    ThreadId,  ///< Within the block.
    BlockId,   ///< Within the grid.
    BlockSize, ///< In threads.
    GridSize,  ///< In blocks.
    GlobalId,  ///< BlockId * BlockSize + ThreadId.
    GlobalSize ///< GridSize * BlockSize.
  };
  Kind What;
  unsigned Dim;
  /// Whether the value is that only in a plain grid. Otherwise a BlockSize is
  /// less in the last block, and a GlobalId has an offset added: the 64-bit
  /// hidden argument at 8 * Dim.
  bool Loose = false;

  bool isSize() const {
    return What == BlockSize || What == GridSize || What == GlobalSize;
  }
};

/// The largest launch that can run a kernel, in each dimension.
struct LaunchLimits {
  std::array<uint64_t, 3> Block, Grid, Global;

  /// The largest value that a builtin can have.
  uint64_t largest(Builtin Which) const;
};

/// The byte offsets that a memory instruction can hold.
struct OffsetRange {
  int64_t Min, Max;
};

/// A way in which the threads of a block work together or tell each other
/// apart.
struct Cooperation {
  enum Kind {
    Barrier,
    Fence,  ///< One that orders accesses within the block only.
    LaneId, ///< The thread's place in its warp.
    WarpId, ///< The warp's place in its block.
    WarpSize,
    ShuffleDown, ///< Reads Data from the lane Selector above; its own if none.
    ShuffleXor,  ///< Reads Data from the lane whose id differs by Selector.
    ShuffleFrom, ///< Reads Data from lane Selector / SelectorScale.
    Other
  };
  Kind What;
  llvm::Value *Data = nullptr, *Selector = nullptr;
  unsigned SelectorScale = 1;
};

/// What a piece of inline assembly does, by the instructions that it holds.
enum class Assembly {
  Unknown,
  Arithmetic, ///< Computes its outputs from its inputs alone.
  Access,     ///< Also loads or stores, as plain code does, in global memory.
  Signal,     ///< Lets the next kernel start. It orders no access.
  Wait        ///< Waits for the previous kernel. No access may cross it.
};

/// Metadata on a load or store that was assembly: its hints for the caches.
constexpr llvm::StringLiteral CacheHintMetadata = "gpuidx.hint";

/// What the cost model cannot tell from IR, in instructions.
struct TargetCosts {
  /// A 64-bit division by a variable, and one whose dividend is known to fit 32
  /// bits. Most back ends try 32 bits first, then with a shorter test.
  double WideDivision = 31, WideDivisionOfSmall = 28;
  /// In a guard that each thread runs: a 64-bit multiply, and the branch.
  double GuardMultiply = 2, GuardBranch = 3;
  /// The least share of a kernel's cost that a copy behind a guard must save.
  double LeastShareSavedByGuard = 0.05;
  /// Whether a thread may run both sides of a branch on a launch value. So it
  /// does on a CPU, where a block is a loop that is vectorized with masks.
  bool FlattensBranches = false;
};

/// A question whose answer decides correctness has no default, or the safe one.
class Target {
public:
  static constexpr unsigned SharedAddressSpace = 3;

  /// The target of M, or null for host code.
  static const Target *of(const llvm::Module &M);

  /// Works around what targets' own passes get wrong in PB's default pipelines.
  /// registerPipeline calls it; a process that also builds pipelines without
  /// gpuidx calls it for those.
  static void adjustPipelines(llvm::PassBuilder &PB);

  /// "sm_90" or "gfx942"; empty if F does not say.
  static llvm::StringRef processor(const llvm::Function &F) {
    return F.getFnAttribute("target-cpu").getValueAsString();
  }

  virtual ~Target() = default;
  virtual const Fusing &fusing() const = 0;
  virtual const MathLibrary &math() const = 0;
  virtual bool isKernel(const llvm::Function &F) const = 0;
  /// The convention that makes a function a kernel; C if only metadata can.
  virtual llvm::CallingConv::ID kernelConvention() const = 0;
  /// What tells Kernel's image from the others of a fat binary. All files that
  /// can be linked into one image agree on it.
  virtual std::string imageName(const llvm::Function &Kernel) const {
    return processor(Kernel).str();
  }

  /// \name Launches
  /// @{
  virtual LaunchLimits limits(const llvm::Function &Kernel) const = 0;
  virtual unsigned warpSize(const llvm::Function &Kernel) const = 0;

  /// The card of an architecture that holds the most threads at once, or of any
  /// if Processor is empty.
  virtual plan::Card largestCard(llvm::StringRef Processor) const = 0;
  /// The 32-bit registers that a thread may use before it spills, or before the
  /// largest block that Kernel is meant for fails to launch.
  virtual unsigned registerBudget(const llvm::Function &Kernel) const {
    return UINT_MAX;
  }

  /// Why a grid of whole blocks, which is all that a plan is told, may not say
  /// what ids the kernel's threads get; empty if it does.
  virtual llvm::StringRef
  whyNotPlainGrid(const llvm::Function &Kernel) const = 0;
  /// Whether the grid must be a multiple of something.
  virtual bool launchesInClusters(const llvm::Function &Kernel) const = 0;

  /// Whether a copy of it may be launched with a smaller block than it is.
  virtual bool allowsSmallerBlocks(const llvm::Function &Kernel) const {
    return false;
  }
  /// Whether nothing that its threads do can depend on how they form blocks.
  virtual bool ignoresBlocks(const llvm::Function &Kernel) const {
    return false;
  }
  /// Which id or size V is, if it is one.
  virtual std::optional<Builtin> builtin(const llvm::Value &V) const = 0;

  /// Whether `read` works. On AIR the kernel needs a parameter for it.
  virtual bool canRead(const llvm::Function &Kernel, Builtin Which) const = 0;
  /// Reads an id or a size as an i32, at B's position in a kernel.
  virtual llvm::Value *read(llvm::IRBuilderBase &B, Builtin Which) const = 0;
  /// The same as an i64, of which that may be only the low half.
  virtual llvm::Value *readWide(llvm::IRBuilderBase &B, Builtin Which) const {
    return B.CreateZExt(read(B, Which), B.getInt64Ty());
  }

  /// Whether the last block of a dimension is as large as the others.
  virtual bool hasWholeBlocks(const llvm::Function &Kernel) const = 0;
  /// Whether the threads of a smaller block read that block's own size, so that
  /// the block size is no launch value.
  virtual bool blockSizeMayVary() const = 0;
  /// Whether the grid size leaves a smaller block out. It may then be 0, and a
  /// block's id may equal it.
  virtual bool countsOnlyWholeBlocks() const = 0;
  /// Specializes Kernel to plain grids: whole blocks, and no offset.
  virtual void assumeWholeBlocks(llvm::Function &Kernel) const {}

  /// If V loads one of the runtime's own arguments, its offset among them.
  virtual std::optional<uint64_t> hiddenArgument(const llvm::Value &V) const {
    return std::nullopt;
  }
  /// Whether a guard can rely on a test of their range, and not just for zero.
  virtual bool allowsHiddenRanges() const { return true; }
  /// Reads one of those.
  virtual llvm::Value *readHidden(llvm::IRBuilderBase &B, uint64_t Offset,
                                  unsigned Bits) const {
    return nullptr;
  }

  /// Whether the host binds a buffer to each argument, numbers included. It
  /// then knows no argument's value, and the arguments share no limited space.
  virtual bool takesOnlyBuffers() const = 0;
  /// The most bytes of parameters that a kernel may have.
  virtual uint64_t maxParameterBytes() const = 0;
  /// Whether code that seldom runs should read parameters at a variable offset,
  /// lest the assembler have every thread fetch them.
  virtual bool hidesParameterOffsets(const llvm::Function &Kernel) const {
    return false;
  }
  /// Whether the host supplies A. AIR's ids are parameters that it does not.
  virtual bool isSupplied(const llvm::Argument &A) const = 0;

  /// If A points at bytes that the host supplies and that nothing changes
  /// during the launch, how many there are; otherwise 0.
  virtual uint64_t constantBytes(const llvm::Argument &A) const = 0;

  /// The size of A's entry in the host's argument array; 0 if that is a handle.
  virtual uint64_t suppliedBytes(const llvm::Argument &A) const;
  /// @}

  /// \name Instructions
  /// @{

  /// What V does with other threads of a whole warp or block, if anything.
  virtual std::optional<Cooperation>
  cooperation(const llvm::Value &V) const = 0;
  /// Whether the kernel's GPU has a shuffle that reaches a whole warp.
  virtual bool canShuffle(const llvm::Function &Kernel) const = 0;
  /// Whether `barrier` works, and a reduction may use it in place of shuffles.
  virtual bool reducesInSharedMemory() const { return false; }
  /// Waits for the whole block, and orders its accesses to shared memory.
  virtual void barrier(llvm::IRBuilderBase &B) const {}
  /// An i32 from the lane whose id differs by Mask, in a warp that is all
  /// there. Lane is the thread's own id in its warp.
  virtual llvm::Value *shuffleXor(llvm::IRBuilderBase &B, llvm::Value *Data,
                                  llvm::Value *Lane, unsigned Mask) const = 0;
  /// A shuffle of an i32 within each run of Width lanes, a power of two. Unless
  /// Together, a warp's other runs may be elsewhere. For a target that
  /// allowsSmallerBlocks.
  virtual llvm::Value *shuffleInRuns(llvm::IRBuilderBase &B, Cooperation How,
                                     unsigned Width, bool Together) const {
    return nullptr;
  }
  virtual Assembly classify(const llvm::CallBase &Call) const {
    return Assembly::Unknown;
  }
  /// Turns the assembly that it can into IR, which analyses can read. Shuffles
  /// come out longer, so those are for a version that will rewrite them.
  virtual void raiseAssembly(llvm::Function &F, bool Shuffles) const {}
  /// Turns the accesses that have a CacheHintMetadata into assembly again.
  virtual void lowerCacheHints(llvm::Function &F) const {}
  /// Whether a declared function that touches no memory gives every thread the
  /// same result for the same arguments.
  virtual bool isArithmetic(const llvm::Function &Callee) const {
    return Callee.isIntrinsic() && !Callee.isConvergent();
  }

  /// The high half of the unsigned product of two i32 or two i64 values.
  virtual llvm::Value *mulHigh(llvm::IRBuilderBase &B, llvm::Value *X,
                               llvm::Value *Y) const;

  /// Whether V is the target's own call for that.
  virtual bool isMulHigh(const llvm::Value &V) const { return false; }
  /// An i32 z with (2^32 / D) * (1 - 2^-20) - 1 < z < 2^32 / D, for an i32 D.
  /// Null if the target has no cheap way to get one. D = 0 gives some value,
  /// never poison.
  virtual llvm::Value *estimateReciprocal(llvm::IRBuilderBase &B,
                                          llvm::Value *D) const = 0;

  /// Whether the back end divides 64-bit values by constants with a multiply.
  virtual bool expandsWideConstantDivision() const { return true; }
  /// Whether it divides inexactly when operands are known to fit 24 bits.
  virtual bool hasInexact24BitDivision() const = 0;

  /// Whether a 32-bit division by a constant is better left to the back end
  /// than written with mulHigh.
  virtual bool prefersOwnConstantDivision() const { return false; }
  /// Whether `(x << c) + y` is one instruction, which `(x << c) | y` is not.
  virtual bool prefersAddToOr() const { return false; }
  virtual TargetCosts costs() const { return {}; }
  /// The instructions of a library function that is linked later; else 0.
  virtual double costOfCall(const llvm::CallInst &Call) const { return 0; }

  /// The address space whose pointers may point into any memory.
  virtual unsigned genericAddressSpace() const = 0;
  /// Whether a call asks which address space a pointer is in.
  virtual bool asksAddressSpace(const llvm::CallInst &Call) const {
    return false;
  }
  /// Whether a vector may be loaded or stored at its element's alignment.
  virtual bool allowsUnalignedVectors() const { return false; }

  virtual OffsetRange immediateOffsets(unsigned AddressSpace) const = 0;

  /// Whether a global access takes a uniform base and a 32-bit byte offset for
  /// less than a base and a 32-bit element index.
  virtual bool prefersByteOffsets() const { return false; }
  /// Whether a one-byte access may be addressed by a chain of byte offsets.
  virtual bool allowsChainedByteOffsets() const = 0;
  /// Whether IR for it may hold `range` attributes.
  virtual bool allowsRangeAttributes() const = 0;
  /// Whether it may hold `llvm.sideeffect`, which then becomes no instruction.
  virtual bool allowsSideEffectMarker() const = 0;
  /// @}

  /// \name Changing kernels
  /// @{

  /// Why a kernel may not hold two copies of its body; empty if it may.
  virtual llvm::StringRef whyNotGuarded(const llvm::Function &Kernel) const {
    return {};
  }
  /// Copies a kernel and registers the copy as a kernel too.
  llvm::Function *cloneKernel(llvm::Function &Kernel,
                              const llvm::Twine &Name) const;
  /// Gives Copy what the module says of Kernel.
  void registerCopy(llvm::Function &Kernel, llvm::Function &Copy) const;
  /// Removes a copy that was registered.
  void eraseKernel(llvm::Function &Kernel) const;
  /// Moves Kernel's body, name and uses to a function with these parameters. An
  /// argument of another type is cast to the one that the body had.
  static llvm::Function *withParameters(llvm::Function &Kernel,
                                        llvm::ArrayRef<llvm::Type *> Types);

  /// Replaces Kernel by one that takes Bytes more bytes from the host, after
  /// its other arguments. Returns the new parameter: a pointer to those bytes.
  virtual llvm::Argument *addExtraParameter(llvm::Function &Kernel,
                                            uint64_t Bytes) const = 0;

  /// The buffer slot that addExtraParameter would use: -1 on targets without
  /// slots, and none if all are taken.
  virtual std::optional<int> extraSlot(const llvm::Function &Kernel) const {
    return -1;
  }
  /// @}

protected:
  /// Whether M is for this target.
  virtual bool owns(const llvm::Module &M) const = 0;
  /// This target's part of adjustPipelines.
  virtual void registerCallbacks(llvm::PassBuilder &PB) const {}

  /// The named metadata whose entries start with a kernel, if there is one.
  virtual llvm::StringRef kernelList() const { return {}; }

  /// Moves Kernel's body, name and uses to a function with one more parameter.
  static llvm::Argument *appendParameter(llvm::Function &Kernel,
                                         llvm::Type *Type,
                                         const llvm::Twine &Name);
};

} // namespace gpuidx

#endif
