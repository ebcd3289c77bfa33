//===- Accuracy.cpp - Compare expansions of pow with a wider pow ----------===//
//
// accuracy.py links this with the emitted code. x86-64 only: it uses SSE's
// flush-to-zero mode, and a long double with 11 bits more than a double.
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <limits>
#include <random>
#include <string>
#include <utility>
#include <vector>
#include <xmmintrin.h>

namespace {

constexpr double Bound = 2;

/// How far the estimates err: in ULP for f32, in units of 2^-20 for f64.
int Bias;
bool UsedEstimate, UsedLibrary;

template <typename To, typename From> To bitCast(From Value) {
  To Result;
  std::memcpy(&Result, &Value, sizeof Result);
  return Result;
}

template <typename T> T flush(T X) {
  return std::abs(X) < std::numeric_limits<T>::min() ? std::copysign(T(0), X)
                                                     : X;
}

float skew(double Exact) {
  UsedEstimate = true;
  float Rounded = flush(static_cast<float>(Exact));
  return std::isnormal(Rounded)
             ? flush(bitCast<float>(bitCast<int32_t>(Rounded) + Bias))
             : Rounded;
}

template <typename T> struct Traits;
template <> struct Traits<float> {
  using Bits = uint32_t;
  using Wide = double;
  static constexpr const char *Name = "float";
};
template <> struct Traits<double> {
  using Bits = uint64_t;
  using Wide = long double;
  static constexpr const char *Name = "double";
};

template <typename T> class Checker {
  using Bits = typename Traits<T>::Bits;
  using Wide = typename Traits<T>::Wide;
  using Limits = std::numeric_limits<T>;
  using Kernel = void(T *Out, const T *X, const void *Exponent);

  /// What an input must give. Overflow counts as the next power of two.
  struct Expected {
    Wide Value, PerUlp;
    bool Exact;
  };

public:
  explicit Checker(bool Full) : Full(Full) {}

  bool run() {
    bool Good = true;
    for (int Twice = -32; Twice <= 32; ++Twice) {
      Y = T(Twice) / 2;
      Worst[0] = Worst[1] = 0;
      checkSpecialValues();
      checkBands();
      std::printf("%s %5.1f: %.3f ULP, flushing %.3f\n", Traits<T>::Name,
                  double(Y), Worst[0], Worst[1]);
      Good &= Worst[0] <= Bound && Worst[1] <= Bound;
    }
    return checkOtherExponents() && Good && !Misrouted;
  }

private:
  static Kernel *find(const std::string &Form) {
    std::string Name = Traits<T>::Name + ("_" + Form);
    return reinterpret_cast<Kernel *>(dlsym(RTLD_DEFAULT, Name.c_str()));
  }

  Expected expected(T X) const {
    Wide Value = std::pow(Wide(X), Wide(Y));
    if (std::isnan(Value) || X == 0 || std::isinf(X))
      return {Value, 0, true};
    Wide Magnitude =
        std::clamp<Wide>(std::abs(Value), Limits::min(), Limits::max());
    return {clampOverflow(Value),
            std::ldexp(Wide(1), Limits::digits - 1 - std::ilogb(Magnitude)),
            false};
  }

  static Wide clampOverflow(Wide Value) {
    static const Wide Overflow = std::ldexp(Wide(1), Limits::max_exponent);
    return std::clamp(Value, -Overflow, Overflow);
  }

  static double errorOf(T Got, const Expected &Want, bool Flushing) {
    if (std::isnan(Got) || std::isnan(Want.Value))
      return std::isnan(Got) == std::isnan(Want.Value) ? 0 : INFINITY;
    if (std::signbit(Got) != std::signbit(Want.Value))
      return INFINITY;
    if (Flushing)
      Got = flush(Got);
    if (Want.Exact)
      return Got == Want.Value ? 0 : INFINITY;
    if (Flushing && Got == 0)
      return std::max<Wide>(std::abs(Want.Value) - Limits::min(), 0) *
             Want.PerUlp;
    return std::abs(clampOverflow(Got) - Want.Value) * Want.PerUlp;
  }

  void checkForm(Kernel *Form, const void *Exponent, bool Flushing) {
    constexpr unsigned FlushInputsAndResults = 0x8040;
    UsedEstimate = UsedLibrary = false;
    for (int Skew : {0, -2, 2}) {
      Bias = Skew;
      unsigned Mode = _mm_getcsr();
      _mm_setcsr(Flushing ? Mode | FlushInputsAndResults : Mode);
      for (size_t I = 0; I < Inputs.size(); ++I)
        Form(&Results[I], &Inputs[I], Exponent);
      _mm_setcsr(Mode);
      for (size_t I = 0; I < Inputs.size(); ++I) {
        double Error = errorOf(Results[I], Wanted[I], Flushing);
        if (Error > Bound && Error > Worst[Flushing])
          std::printf("error: pow(%a, %g) = %a, flushing %d, bias %d\n",
                      double(Inputs[I]), double(Y), double(Results[I]),
                      Flushing, Bias);
        Worst[Flushing] = std::max(Worst[Flushing], Error);
      }
      if (!UsedEstimate)
        break;
    }
    if (UsedLibrary && !std::exchange(Misrouted, true))
      std::printf("error: %g went to the library\n", double(Y));
  }

  /// Checks each form that exists for Y on Inputs, and empties that.
  void checkInputs() {
    Results.resize(Inputs.size());
    Wanted.resize(Inputs.size());
    auto Integer = static_cast<int64_t>(Y);
    for (bool Flushing : {false, true}) {
      for (size_t I = 0; I < Inputs.size(); ++I)
        if (!Flushing || flush(Inputs[I]) != Inputs[I])
          Wanted[I] = expected(Flushing ? flush(Inputs[I]) : Inputs[I]);
      checkForm(find("constant_" + std::to_string(int(2 * Y) + 32)), nullptr,
                Flushing);
      if (std::abs(Y) > 8)
        continue;
      checkForm(find("launch"), &Y, Flushing);
      if (Integer == Y)
        checkForm(find("integer"), &Integer, Flushing);
    }
    Inputs.clear();
  }

  void add(T X) {
    Inputs.push_back(X);
    if (Inputs.size() == 4096)
      checkInputs();
  }

  /// Zeros, infinities, NaNs, and each power of two with its neighbours.
  void checkSpecialValues() {
    for (T Sign : {T(1), T(-1)}) {
      for (T X : {T(0), Limits::infinity(), Limits::quiet_NaN(), Limits::max()})
        add(std::copysign(X, Sign));
      for (int Log = std::ilogb(Limits::denorm_min());
           Log < Limits::max_exponent; ++Log) {
        T X = std::ldexp(T(1), Log);
        for (T Toward : {T(0), X, Limits::infinity()})
          add(Sign * std::nextafter(X, Toward));
      }
    }
    checkInputs();
  }

  /// Every x from From to To, or a sample in which half are negative.
  void checkRange(Wide From, Wide To, bool Every) {
    auto Position = [](Wide X) {
      return bitCast<Bits>(T(std::min<Wide>(X, Limits::max())));
    };
    Bits First = Position(std::min(From, To)),
         Last = Position(std::max(From, To));
    Bits Samples = Full ? 200000 : 1000;
    if (Every || Last - First < Samples) {
      for (Bits At = First; At <= Last; ++At)
        add(bitCast<T>(At));
    } else {
      for (Bits I = 0; I < Samples; ++I)
        add(bitCast<T>(Bits(First + Random() % (Last - First))) *
            (I % 2 ? -1 : 1));
    }
    checkInputs();
  }

  void checkBands() {
    bool Every = Full && sizeof(T) == 4;
    checkRange(1, 4, Every);
    checkRange(0, Limits::max(), false);
    if (Y == 0)
      return;
    auto BaseFor = [&](Wide Log) { return std::exp2(Log / Y); };
    int Top = Limits::max_exponent, Normal = Limits::min_exponent - 1;
    checkRange(BaseFor(Top - 1), BaseFor(Top + 1), Every);
    checkRange(BaseFor(Normal - Limits::digits - 1), BaseFor(Normal + 1),
               Every);
    // Just above, the rounding errors of the result are subnormal.
    checkRange(BaseFor(Normal + 1), BaseFor(Normal + 2 * Limits::digits),
               false);
    // The last few bases on each side of overflow.
    Wide Near = 50 * Limits::epsilon();
    checkRange(BaseFor(Top) * (1 - Near), BaseFor(Top) * (1 + Near), true);
  }

  /// Exponents that are not small must reach the library.
  bool checkOtherExponents() {
    auto Reaches = [](const char *Form, auto Exponent) {
      T X = 2, Result;
      UsedLibrary = false;
      find(Form)(&Result, &X, &Exponent);
      return UsedLibrary;
    };
    bool Good = true;
    for (int Eighths = -160; Eighths <= 160; ++Eighths) {
      T Exponent = T(Eighths) / 8;
      Good &= Reaches("launch", Exponent) ==
              (Eighths % 4 || std::abs(Eighths) > 64);
      for (T Toward : {Limits::max(), Limits::lowest()})
        Good &= Reaches("launch", std::nextafter(Exponent, Toward));
    }
    for (T Exponent : {Limits::infinity(), Limits::quiet_NaN(), Limits::max()})
      Good &= Reaches("launch", Exponent) && Reaches("launch", -Exponent);
    for (int64_t N : {9L, -9L, 1L << 32, (1L << 32) + 3, INT64_MAX, INT64_MIN})
      Good &= Reaches("integer", N);
    T X = Limits::quiet_NaN(), MinusZero = -T(0), Result;
    find("launch")(&Result, &X, &MinusZero);
    Good &= Result == 1;
    std::printf("%s other exponents: %s\n", Traits<T>::Name,
                Good ? "as they should be" : "error");
    return Good;
  }

  bool Full, Misrouted = false;
  T Y = 0;
  /// Without and with flush-to-zero.
  double Worst[2] = {};
  std::vector<T> Inputs, Results;
  std::vector<Expected> Wanted;
  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
};

} // namespace

extern "C" {
float estimateReciprocal(float X) { return skew(1 / double(flush(X))); }
float estimateRsqrt(float X) { return skew(1 / std::sqrt(double(flush(X)))); }
double estimateRsqrtDouble(double X) {
  UsedEstimate = true;
  return (1 + Bias * 0x1p-20) / std::sqrt(flush(X));
}
float libraryPow(float X, float) {
  UsedLibrary = true;
  return X;
}
double libraryPowDouble(double X, double) {
  UsedLibrary = true;
  return X;
}
}

/// Arguments: "quick" or "full", then the types to check.
int main(int Count, char **Arguments) {
  bool Full = Arguments[1] == std::string("full"), Good = true;
  for (int I = 2; I < Count; ++I)
    Good &= Arguments[I] == std::string("float") ? Checker<float>(Full).run()
                                                 : Checker<double>(Full).run();
  return !Good;
}
