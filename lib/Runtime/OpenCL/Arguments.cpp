//===- Arguments.cpp - What has been set on a kernel ----------------------===//

#include "Arguments.h"
#include <new>

using namespace gpuidx::opencl;

Status Setting::applyTo(_cl_kernel *K) const {
  if (What == SVMPointer)
    return clSetKernelArgSVMPointer(K, Index, Value);
  return (What == Argument ? clSetKernelArg : clSetKernelExecInfo)(K, Index,
                                                                   Size, Value);
}

Arguments::Arguments(const std::vector<plan::Parameter> &Parameters)
    : Parameters(Parameters), All(Parameters.size()),
      Values(Parameters.size() + 1) {}

Arguments::Stored *Arguments::placeOf(const Setting &S) {
  if (S.What != Setting::ExecInfo)
    return S.Index < Parameters.size() ? &All[S.Index] : nullptr;
  for (size_t I = Parameters.size(); I < All.size(); ++I)
    if (All[I].Call.Index == S.Index)
      return &All[I];
  return &All.emplace_back();
}

void Arguments::record(const Setting &S, bool Succeeded) noexcept try {
  if (!Succeeded && S.What == Setting::ExecInfo)
    return;
  Stored *Place = placeOf(S);
  if (!Place)
    return;
  // OpenCL does not say whether a refused argument keeps its old value.
  Place->Number = 0;
  if (!Succeeded)
    return;
  Place->Call = S;
  if (S.What != Setting::SVMPointer && S.Value) {
    const auto *Bytes = static_cast<const char *>(S.Value);
    Place->Bytes.assign(Bytes, Bytes + S.Size);
    Place->Call.Value = Place->Bytes.data();
  }
  Place->Number = ++Recorded;
} catch (const std::bad_alloc &) {
  HasLostOne = true;
}

void **Arguments::values() {
  for (size_t I = 0; I < Parameters.size(); ++I) {
    Stored &S = All[I];
    const uint32_t Size = Parameters[I].Size;
    if (!S.Number || (Size && (S.Call.Size != Size || !S.Call.Value)))
      return nullptr;
    Values[I] = Size ? S.Bytes.data() : nullptr;
  }
  return HasLostOne ? nullptr : Values.data();
}

size_t Arguments::localBytes() const {
  size_t Bytes = 0;
  for (const Stored &S : All)
    Bytes += S.Call.Value ? 0 : S.Call.Size;
  return Bytes;
}

Status Arguments::update(_cl_kernel *K, uint64_t &Seen) const {
  for (const Stored &S : All)
    if (S.Number > Seen)
      if (Status Failure = S.Call.applyTo(K))
        return Failure;
  Seen = Recorded;
  return 0;
}
