//===- Queue.h - An OpenCL device's memory and queue ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_HARNESS_GPU_OPENCL_QUEUE_H
#define GPUIDX_LIB_HARNESS_GPU_OPENCL_QUEUE_H

#include "../Queue.h"
#include "Library.h"
#include <map>

namespace gpuidx::harness::opencl {

/// Its memory is SVM if the device has that. If not, an allocation is a buffer,
/// and its address is made up.
class CommandQueue final : public Queue {
public:
  static llvm::Expected<std::unique_ptr<CommandQueue>> create(const Library &CL,
                                                              Handle Device);
  ~CommandQueue() override;

  llvm::Expected<uint64_t> freeBytes() override;
  llvm::Expected<Address> allocate(uint64_t Bytes) override;
  void release(Address Start) override;
  llvm::Error upload(Address To, llvm::ArrayRef<uint8_t> From) override;
  llvm::Error download(llvm::MutableArrayRef<uint8_t> To,
                       Address From) override;
  llvm::Error copy(Address To, Address From, uint64_t Bytes) override;
  llvm::Error set(Address To, uint8_t Value, uint64_t Bytes) override;
  llvm::Error finish() override;
  std::unique_ptr<Stopwatch> stopwatch() override;

  /// Queues a kernel whose arguments are set.
  llvm::Error launch(Handle Kernel, const Dispatch &D);

  /// The start of the allocation that has this address, or 0.
  Address startOf(Address Inside) const;
  /// Without SVM: a buffer from this address to the end of its allocation.
  llvm::Expected<Object> bufferFrom(Address Inside);

  const Library CL;
  const Handle Device;
  const bool HasSVM;
  Object Context;

private:
  class Profiler;
  struct Block {
    uint64_t Bytes;
    Object Memory;
  };

  CommandQueue(const Library &CL, Handle Device);
  /// Without SVM: the buffer that has this address, and the offset in it.
  std::pair<Handle, size_t> locate(Address Inside) const;
  /// Queues a command, and keeps its event if it is part of a lap.
  template <typename Function, typename... Types>
  llvm::Error enqueue(const Function &Command, Types... Arguments) {
    Handle Event;
    if (llvm::Error E = Command(Commands.get(), Arguments..., 0, nullptr,
                                Events ? &Event : nullptr))
      return E;
    if (Events)
      Events->push_back(CL.ownEvent(Event));
    return llvm::Error::success();
  }
  /// Keeps the device from starting what is queued, until `finish`.
  llvm::Error hold();
  llvm::Error runHeld();

  Object Commands, Gate;
  std::map<Address, Block> Blocks;
  Address NextMadeUp = Buffer::MaxBytes;
  /// Where commands leave their events, during a lap.
  std::vector<Object> *Events = nullptr;
};

} // namespace gpuidx::harness::opencl

#endif
