//===- Execute.cpp - Run the stand-in's launches on the CPU device --------===//

#include "Execute.h"
#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Harness/Signature.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gpuidx;
using namespace standin;

static const ExitOnError Must("stand-in: ");

Loaded::Loaded(MemoryBufferRef IR)
    : Source(Must(driver::readModule(IR, Context))),
      Device(Must(harness::CPUDevice::create())),
      Code(Device->loadModule(Must(driver::readModule(IR, Context)))) {}

void Loaded::run(const harness::Dispatch &Dispatch, const Allocations &Memory) {
  std::vector<MutableArrayRef<uint8_t>> Blocks;
  for (auto [Address, Size] : Memory)
    Blocks.emplace_back(reinterpret_cast<uint8_t *>(Address), Size);
  harness::RunReport Report =
      Must(Code->run(Dispatch, *harness::CPUDevice::borrow(Blocks)));
  if (!Report.UndefinedBehavior.empty())
    Must(createStringError(Report.UndefinedBehavior));
}

static Loaded &loadOnce(const char *IRPath) {
  static auto *IR = new Loaded(*Must(driver::readFile(IRPath)));
  return *IR;
}

// As in a real runtime, the kernel says how many bytes each argument has.
std::vector<size_t> standin::parameterSizes(const char *IRPath,
                                            const std::string &Kernel) {
  Module &M = *loadOnce(IRPath).Source;
  std::vector<size_t> Sizes;
  for (const auto &Formal :
       harness::parameters(*Must(harness::findKernel(M, Kernel))))
    Sizes.push_back(M.getDataLayout().getTypeAllocSize(Formal.Type));
  return Sizes;
}

void standin::execute(const char *IRPath, const KernelLaunch &Launch,
                      const Allocations &Memory) {
  harness::Dispatch Dispatch{Launch.Kernel, Launch.Grid, Launch.Block,
                             uint32_t(Launch.SharedBytes)};
  std::printf("args");
  for (auto [Index, Size] : enumerate(parameterSizes(IRPath, Launch.Kernel))) {
    const auto *Value = static_cast<const uint8_t *>(Launch.Arguments[Index]);
    std::vector<uint8_t> Bytes(Value, Value + Size);
    std::printf(" %s", toHex(Bytes, /*LowerCase=*/true).c_str());
    Dispatch.Arguments.push_back({std::move(Bytes)});
  }
  std::printf("\n");
  loadOnce(IRPath).run(Dispatch, Memory);
}
