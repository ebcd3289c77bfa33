//===- Emitted.h - Run the emitted code on a model of a GPU -----*- C++ -*-===//
//
// x86-64 only: flushing and rounding are SSE's modes.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_TEST_POW_EMITTED_H
#define GPUIDX_TEST_POW_EMITTED_H

#include <cmath>
#include <cstdint>
#include <cstring>
#include <dlfcn.h>
#include <limits>
#include <string>
#include <vector>
#include <xmmintrin.h>

/// Metal allows the last, with correctly rounded functions and no estimates.
enum class Mode { IEEE, Flushing, FlushingTowardZero };

inline const char *nameOf(Mode Which) {
  constexpr const char *Names[] = {"IEEE", "flushing", "toward zero"};
  return Names[static_cast<int>(Which)];
}

/// One of the hardware's estimates.
struct Estimate {
  /// How far it errs: in floats for f32, in units of 2^-20 for f64.
  int Bias = 0;
  bool Used = false;
};
inline Estimate Reciprocal, ReciprocalRoot;
inline bool UsedLibrary, ForSPIRV;

/// Whether the launch value Twice / 2 is expanded.
inline bool isCheap(int Twice) {
  return ForSPIRV ? Twice >= 0 && Twice <= 8 && Twice % 2 == 0
                  : std::abs(Twice) <= 16;
}

template <typename To, typename From> To bitCast(From Value) {
  To Result;
  std::memcpy(&Result, &Value, sizeof Result);
  return Result;
}

template <typename T> T flush(T X) {
  return std::abs(X) < std::numeric_limits<T>::min() ? std::copysign(T(0), X)
                                                     : X;
}

inline float skew(Estimate &Which, double Exact) {
  Which.Used = true;
  float Rounded = flush(static_cast<float>(Exact));
  return std::isnormal(Rounded)
             ? flush(bitCast<float>(bitCast<int32_t>(Rounded) + Which.Bias))
             : Rounded;
}

// What the emitted code calls.
extern "C" {
[[gnu::used]] inline float estimateReciprocal(float X) {
  return skew(Reciprocal, 1 / double(flush(X)));
}
[[gnu::used]] inline float estimateRsqrt(float X) {
  return skew(ReciprocalRoot, 1 / std::sqrt(double(flush(X))));
}
[[gnu::used]] inline float estimateSqrt(float X) {
  return skew(ReciprocalRoot, std::sqrt(double(X)));
}
[[gnu::used]] inline double estimateRsqrtDouble(double X) {
  ReciprocalRoot.Used = true;
  return (1 + ReciprocalRoot.Bias * 0x1p-20) / std::sqrt(flush(X));
}
[[gnu::used]] inline float libraryPow(float X) {
  UsedLibrary = true;
  return X;
}
[[gnu::used]] inline double libraryPowDouble(double X) {
  UsedLibrary = true;
  return X;
}
}

template <typename T>
inline constexpr const char *TypeName = sizeof(T) == 4 ? "float" : "double";

/// One of accuracy.py's functions, with the exponent to pass to it.
template <typename T> class Form {
public:
  template <typename Exponent>
  Form(const std::string &Name, Exponent Y) : Name(Name) {
    std::string Symbol = TypeName<T> + ("_" + Name);
    Code = reinterpret_cast<Kernel *>(dlsym(RTLD_DEFAULT, Symbol.c_str()));
    std::memcpy(&Argument, &Y, sizeof Y);
  }

  /// Calls of pow with the exponent Twice / 2, and with Pown those of the
  /// function that takes an integer.
  static std::vector<Form> all(int Twice, bool Pown) {
    bool Whole = Twice % 2 == 0, AtLaunch = isCheap(Twice);
    std::string Number = std::to_string(Twice + 32);
    std::vector<Form> Forms = {{"constant_" + Number, 0}};
    if (AtLaunch)
      Forms.emplace_back("launch", T(Twice) / 2);
    if (AtLaunch && Whole)
      Forms.emplace_back("integer", int64_t(Twice / 2));
    if (Pown && Whole)
      Forms.emplace_back("pown_" + Number, 0);
    if (Pown && Whole && AtLaunch)
      Forms.emplace_back("pown", int32_t(Twice / 2));
    return Forms;
  }

  /// Adds the power of each base to its sum.
  void addPowers(std::vector<T> &Sums, const std::vector<T> &Bases,
                 Mode In) const {
    constexpr unsigned FlushInputsAndResults = 0x8040;
    Reciprocal.Used = ReciprocalRoot.Used = UsedLibrary = false;
    unsigned Saved = _mm_getcsr();
    _mm_setcsr(Saved | (In == Mode::IEEE ? 0 : FlushInputsAndResults) |
               (In == Mode::FlushingTowardZero ? _MM_ROUND_TOWARD_ZERO : 0));
    for (size_t I = 0; I < Bases.size(); ++I)
      Code(&Sums[I], &Bases[I], &Argument);
    _mm_setcsr(Saved);
  }

  void raise(std::vector<T> &Powers, const std::vector<T> &Bases,
             Mode In) const {
    Powers.assign(Bases.size(), -T(0));
    addPowers(Powers, Bases, In);
  }

  std::string Name;

private:
  using Kernel = void(T *Sum, const T *Base, const void *Exponent);
  Kernel *Code;
  uint64_t Argument = 0;
};

#endif
