//===- Shapes.h - The recent shapes of a kernel -----------------*- C++ -*-===//

#ifndef GPUIDX_LIB_RUNTIME_TUNING_SHAPES_H
#define GPUIDX_LIB_RUNTIME_TUNING_SHAPES_H

#include "Trial.h"
#include <list>
#include <unordered_map>

namespace gpuidx::launch {

/// The part of a shape that is not in the arguments.
struct Outline {
  /// The device, or whatever else the caller tells launches apart by.
  int Kind;
  plan::Geometry Given;
  size_t SharedBytes;
  /// The model's choice, which reflects how the pointers are aligned.
  int Expected;
};

/// Not thread-safe.
class Shapes {
public:
  static constexpr size_t Capacity = 256;

  explicit Shapes(const plan::Kernel &K);

  /// The trial at a launch's shape. Those that make room for it go into Sum.
  std::shared_ptr<Trial> find(const Outline &O, void **Arguments, Totals &Sum);
  /// Adds the trials that are still here, and the ignored parameters.
  void addTo(Totals &Sum) const;

private:
  /// Bytes of an argument that may hold an extent, a stride or a trip count.
  struct Size {
    uint32_t Parameter, Offset, Bits;
    /// A larger magnitude is taken for a pointer or a float.
    int64_t Limit;
    bool IsIgnored = false;

    /// Its part of a shape's key, which is the sum of the parts.
    uint64_t hash(void **Arguments) const;
  };
  struct Entry {
    uint64_t Key;
    /// One for each of the Sizes.
    std::vector<uint64_t> Parts;
    std::shared_ptr<Trial> Versions;
  };
  void makeRoom(Totals &Sum);
  bool ignoreRestlessSizes();

  const size_t Variants;
  std::vector<Size> Sizes;
  /// The latest first.
  std::list<Entry> Recent;
  std::unordered_map<uint64_t, std::list<Entry>::iterator> ByKey;
  size_t AddedSinceReview = 0;
};

} // namespace gpuidx::launch

#endif
