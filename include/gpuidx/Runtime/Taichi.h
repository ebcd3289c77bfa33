//===- Taichi.h - How Taichi passes a kernel's arguments --------*- C++ -*-===//
//
// A Taichi kernel is a sequence of tasks, each a kernel of PTX that takes one
// RuntimeContext. The arguments are in a block of device memory, which
// runtime/cuda/kernel_launcher.cpp fills by a copy before the first task. No
// task writes to it.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_RUNTIME_TAICHI_H
#define GPUIDX_RUNTIME_TAICHI_H

#include <cstdint>

namespace gpuidx::taichi {

/// The commits of the releases that this file holds for: 1.7.0 to 1.7.4.
constexpr const char *Commits[] = {"2fd24490cea6776cbe1e47d64f730a641b7cdf07",
                                   "0f143b2fbc333d8cabf908c03e6fd6915dc2418b",
                                   "0131dce9eee6f036335aa1f57d2b564ebf30d6fd",
                                   "5ec301be5b57fd17a8935f5963cc47100c355752",
                                   "b4b956fdaa67fd3e198527fd607053ecb9bf4aa2"};

/// A task is named KERNEL_kernel_NUMBER_KIND.
constexpr const char *TaskInfix = "_kernel_", *Serial = "_serial",
                     *Loop = "_range_for";

/// The size of RuntimeContext, and where it points to the block and to the
/// LLVMRuntime.
constexpr int64_t ContextSize = 32, BlockAt = 0, RuntimeAt = 8;
/// Where LLVMRuntime points to the temporaries, in which a task leaves values
/// for later ones. Code reaches them in no other way.
constexpr int64_t TemporariesAt = 32872;

/// A plan's parameter of this name is not the original's. It takes the first
/// bytes of the block, at most so many.
constexpr const char *CopyParameter = "taichi.arguments";
constexpr int64_t LargestCopy = 512;

} // namespace gpuidx::taichi

#endif
