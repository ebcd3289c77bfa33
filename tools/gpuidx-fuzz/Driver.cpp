//===- Driver.cpp - A random kernel as SPIR-V, on an OpenCL driver --------===//
//
// The reference is the CPU device's result for the kernel as it was generated.
// That has not passed through our writer, so a fault there cannot cancel out.
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "gpuidx/Harness/Compare.h"
#include "gpuidx/Harness/NDRange.h"
#include "gpuidx/Harness/Plans.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using namespace gpuidx::harness;

static Error validate(StringRef Code) {
  ErrorOr<std::string> Program = sys::findProgramByName("spirv-val");
  if (!Program)
    return createStringError("spirv-val is not on the PATH");
  ScratchFile File;
  if (Error E = File.create("spv"))
    return E;
  if (Error E = writeFiles({{File.Path.str().str(), Code}}))
    return E;
  return sys::ExecuteAndWait(*Program, {*Program, File.Path})
             ? createStringError("spirv-val refuses it")
             : Error::success();
}

static Expected<driver::Product> compile(StringRef Input,
                                         const driver::OptimizeOptions &How) {
  LLVMContext Context;
  driver::CompileOptions Options;
  Options.Optimize = How;
  Options.Output = driver::Format::Object;
  Expected<driver::Product> Written =
      driver::compile(MemoryBufferRef(Input, "generated"), Context, Options);
  if (Written)
    if (Error E = validate(Written->Code))
      return E;
  return Written;
}

Expected<driver::Product> fuzz::writeSPIRV(const Kernel &K,
                                           const driver::OptimizeOptions &How,
                                           bool FromBinary) {
  if (!FromBinary)
    return compile(K.IR, How);
  driver::OptimizeOptions Stock;
  Stock.Stock = true;
  Expected<driver::Product> First = compile(K.IR, Stock);
  return First ? compile(First->Code, How) : std::move(First);
}

CardFacts fuzz::cardFor(const Launch &L) {
  CardFacts Card;
  // On a larger one, a plan picks no blocks for so few threads.
  if (!isPlain(L.OpenCL))
    Card.Told.multiprocessors = 1;
  return Card;
}

bool fuzz::suitsDriver(const Kernel &K, const Launch &L) {
  // PoCL 7 takes the offset of a small grid to be below this.
  constexpr uint64_t SmallOffset = 1 << 16;
  return L.Blocks.empty() && *max_element(L.OpenCL.Offset) < SmallOffset &&
         L.OpenCL.Missing == Dim3{} && !(L.OpenCL.AnyBlock && K.ReadsBlocks) &&
         !K.HasGroupFunctions && !StringRef(K.IR).contains(" contract ");
}

Error DriverTrial::check(Launch L, const Memory &Wanted) {
  if (!Code) {
    if (Error E = On.load(Written.Code).moveInto(Code))
      return E;
    ++Totals["OpenCL: kernels"];
  }
  L.OpenCL.SubGroup = 0;
  const std::optional<plan::Plan> &Plan = Written.Details.Plan;
  for (bool Planned : {false, true}) {
    if (Planned && (!Plan || Plan->Kernels.empty()))
      break;
    Expected<std::unique_ptr<Memory>> Buffers = On.allocate(L);
    if (!Buffers)
      return Buffers.takeError();
    Dispatch D = harness::bind(L, **Buffers);
    if (Planned) {
      const plan::Variant *V = nullptr;
      if (Error E =
              applyPlan(Plan->Kernels.front(), L, D, cardFor(L)).moveInto(V))
        return E;
      if (!V)
        break;
      if (V->Grain > 1)
        ++Totals["OpenCL: launches of a grain"];
    }
    if (Error E = Code->run(D, **Buffers).takeError())
      return E;
    // OpenCL's pow may be 16 ULP off. With any tolerance, all NaNs are equal.
    Expected<Comparison> Values =
        compare(L, Wanted, **Buffers, {K.HasPow ? 16U : 1U});
    if (!Values)
      return Values.takeError();
    if (Values->same() && Values->WorstUlp && !K.HasPow)
      Values = compare(L, Wanted, **Buffers, {});
    if (!Values)
      return Values.takeError();
    if (!Values->same())
      return createStringError(D.Kernel + " on " + On.name() + ": " +
                               Values->First->describe(L));
    ++Totals[Planned ? "OpenCL: launches of a variant"
                     : "OpenCL: launches in place"];
  }
  return Error::success();
}
