//===- Launch.h - A kernel launch, described for any device -----*- C++ -*-===//
//
// docs/launch-files.md has the syntax of arguments and of launch files.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_HARNESS_LAUNCH_H
#define GPUIDX_HARNESS_LAUNCH_H

#include "gpuidx/Harness/Scalar.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <vector>

namespace gpuidx::harness {

using Dim3 = std::array<uint32_t, 3>;

/// The numbers from Begin up to, but without, End.
struct Range {
  uint64_t Begin = 0, End = 0;
};

/// Sorts Ranges and joins those that touch.
std::vector<Range> coalesce(std::vector<Range> Ranges);

/// An array in device memory. Its first contents are a function of the
/// position, so any part can be made without the rest.
struct Buffer {
  static constexpr uint64_t MaxBytes = uint64_t(1) << 50;
  /// Allocations start at a multiple of this.
  static constexpr uint64_t Alignment = 256;

  std::string Name;
  ScalarType Type;
  uint64_t Count = 0;
  /// Bytes between the start of the allocation and element 0.
  uint32_t Misalignment = 0;

  enum { Random, Iota, Repeat } Contents = Random;
  /// Random: the bits of the smallest and the largest value.
  uint64_t Low = 0, High = 0;
  /// Repeat: the bytes of some whole elements.
  std::vector<uint8_t> Pattern;

  uint64_t bytes() const { return Count * Type.Size; }
};

/// The bytes of one kernel parameter, with holes for the buffers' addresses.
struct Argument {
  struct Field {
    enum { Integer, Float, Pointer, Raw } Kind;
    uint32_t Offset, Size;
    /// Pointer: which buffer (-1 for null), and how many bytes into it.
    int Buffer = -1;
    int64_t Displacement = 0;
  };

  std::string Text; ///< As the user wrote it.
  std::vector<uint8_t> Bytes;
  std::vector<Field> Fields;
  bool IsStruct = false;

  bool isPointer() const {
    return !IsStruct && Fields.front().Kind == Field::Pointer;
  }
};

/// What OpenCL can say of a launch besides its grid of whole blocks.
struct NDRange {
  /// Added to each global id.
  std::array<uint64_t, 3> Offset{};
  /// The threads that the last block of each dimension lacks.
  Dim3 Missing{};
  /// Whether the driver chooses the blocks.
  bool AnyBlock = false;
  /// The size of a sub-group on the CPU device; 0 for its default.
  uint32_t SubGroup = 0;
};

struct Launch {
  std::string Kernel;
  Dim3 Grid{1, 1, 1}, Block{1, 1, 1};
  uint32_t SharedBytes = 0; ///< Dynamic shared memory.
  uint64_t Seed = 1;
  /// The blocks to run, numbered with x fastest. Empty means all.
  std::vector<Range> Blocks;
  /// How far apart floats may be, if the user has said.
  std::optional<uint64_t> Ulp;
  std::vector<Buffer> Buffers;
  std::vector<Argument> Arguments;
  NDRange OpenCL;

  /// Appends an argument such as "i64:3,5" or "buf:f32:1000", and the buffers
  /// that it declares. A relative `file=` is looked for in Directory.
  llvm::Error addArgument(llvm::StringRef Text, llvm::StringRef Directory = "");

  /// Appends blocks given as "7", "0-3" or "last". Set Grid first.
  llvm::Error addBlocks(llvm::StringRef Text);

  /// Writes the first contents of a buffer, from byte Offset on, to Out.
  void fill(unsigned Buffer, uint64_t Offset,
            llvm::MutableArrayRef<uint8_t> Out) const;
};

/// Parses "X[,Y[,Z]]". What is the word for it in an error.
llvm::Expected<Dim3> parseDim3(llvm::StringRef Text, llvm::StringRef What);
std::string formatDim3(const Dim3 &Size);
/// X * Y * Z, saturating.
uint64_t volume(const Dim3 &Size);

/// Parses a launch file's text; its `file=` contents are relative to Directory.
llvm::Expected<std::vector<Launch>> parseLaunchFile(llvm::StringRef Text,
                                                    llvm::StringRef Directory);
llvm::Expected<std::vector<Launch>> readLaunchFile(llvm::StringRef Path);
void writeLaunchFile(llvm::ArrayRef<Launch> Launches, llvm::raw_ostream &OS);

} // namespace gpuidx::harness

#endif
