//===- Exactness.h - A power that is a float must be exact ------*- C++ -*-===//

#ifndef GPUIDX_TEST_POW_EXACTNESS_H
#define GPUIDX_TEST_POW_EXACTNESS_H

#include "../../../bench/sweeps/exact_powers.h"
#include "Emitted.h"
#include <cinttypes>
#include <cstdio>

template <typename T> class ExactnessChecker {
  /// Just below a power of two, 2 ULP are four floats.
  static constexpr int LargestBias = 4;

public:
  ExactnessChecker(bool Full, const std::vector<Mode> &Modes)
      : Full(Full), Modes(Modes) {}

  bool run() {
    bool Good = true;
    for (Twice = -32; Twice <= 32; ++Twice) {
      ExactPowers<T> Cases(Twice, perScale());
      Forms = Form<T>::all(Twice, /*Pown=*/true);
      Count = Wrong = 0;
      for (Mode In : Modes) {
        Cases.forEach([&](T Base, T Power) { add(Base, Power, In); });
        checkBatch(In);
      }
      std::printf("%s %5.1f: %s for %s %" PRIu64 " bases\n", TypeName<T>,
                  Twice / 2.0, Wrong ? "NOT exact" : "exact",
                  Cases.isComplete() ? "all" : "a sample of", Count);
      Good &= !Wrong;
    }
    return Good;
  }

private:
  uint64_t perScale() const {
    // These have too many bases, and are at most one correctly rounded step.
    bool Simple = Twice == 0 || Twice == 1 || Twice == 2 || Twice == 4;
    if (Full && !Simple)
      return UINT64_MAX;
    return Full || sizeof(T) == 4 ? 2048 : 16;
  }

  void add(T Base, T Power, Mode In) {
    Count += In == Mode::IEEE;
    if (In != Mode::IEEE && !(std::isnormal(Base) && std::isnormal(Power)))
      return;
    Bases.push_back(Base);
    Powers.push_back(Power);
    if (Bases.size() == 4096)
      checkBatch(In);
  }

  void expect(const Form<T> &Code, Mode In, size_t I, T Want) {
    if (Results[I] != Want && !Wrong++)
      std::printf("error: pow(%a, %g)%s is %a, not %a: %s, %s, biases %d, %d\n",
                  double(Bases[I]), Twice / 2.0, Want ? "" : " less itself",
                  double(Results[I]), double(Want), Code.Name.c_str(),
                  nameOf(In), Reciprocal.Bias, ReciprocalRoot.Bias);
  }

  void checkForm(const Form<T> &Code, Mode In) {
    Code.raise(Results, Bases, In);
    for (size_t I = 0; I < Bases.size(); ++I) {
      expect(Code, In, I, Powers[I]);
      Results[I] = -Powers[I];
    }
    // If the sum is fused, this sees the last product before its rounding.
    Code.addPowers(Results, Bases, In);
    for (size_t I = 0; I < Bases.size(); ++I)
      expect(Code, In, I, 0);
  }

  /// Tries each pair of errors of the estimates, and empties the batch.
  void checkBatch(Mode In) {
    auto Reach = [&](const Estimate &Which) {
      return Which.Used && In != Mode::FlushingTowardZero ? LargestBias : 0;
    };
    for (const Form<T> &Code : Forms) {
      Reciprocal = ReciprocalRoot = {};
      checkForm(Code, In);
      int First = Reach(Reciprocal), Second = Reach(ReciprocalRoot);
      for (Reciprocal.Bias = -First; Reciprocal.Bias <= First;
           ++Reciprocal.Bias)
        for (ReciprocalRoot.Bias = -Second; ReciprocalRoot.Bias <= Second;
             ++ReciprocalRoot.Bias)
          if (Reciprocal.Bias || ReciprocalRoot.Bias)
            checkForm(Code, In);
    }
    Bases.clear();
    Powers.clear();
  }

  bool Full;
  std::vector<Mode> Modes;
  int Twice = 0;
  uint64_t Count = 0, Wrong = 0;
  std::vector<Form<T>> Forms;
  std::vector<T> Bases, Powers, Results;
};

#endif
