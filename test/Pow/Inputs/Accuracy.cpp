//===- Accuracy.cpp - Compare expansions of pow with a wider pow ----------===//
//
// accuracy.py links this with the emitted code. x86-64 only: it needs a long
// double with 11 bits more than a double.
//
//===----------------------------------------------------------------------===//

#include "Emitted.h"
#include "Exactness.h"
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <set>
#include <utility>

namespace {

double boundIn(Mode In) { return In == Mode::FlushingTowardZero ? 4 : 2; }

template <typename T> struct Traits;
template <> struct Traits<float> {
  using Bits = uint32_t;
  using Wide = double;
};
template <> struct Traits<double> {
  using Bits = uint64_t;
  using Wide = long double;
};

template <typename T> class Checker {
  using Bits = typename Traits<T>::Bits;
  using Wide = typename Traits<T>::Wide;
  using Limits = std::numeric_limits<T>;

  /// What an input must give. Overflow counts as the next power of two.
  struct Expected {
    Wide Value, PerUlp;
    bool Exact;
  };

public:
  Checker(bool Full, const std::vector<Mode> &Modes)
      : Full(Full), Modes(Modes) {}

  bool run() {
    bool Good = true;
    for (int Twice = -32; Twice <= 32; ++Twice) {
      Y = T(Twice) / 2;
      Forms = Form<T>::all(Twice, /*Pown=*/false);
      Worst.clear();
      checkSpecialValues();
      checkBands();
      std::printf("%s %5.1f: %.3f ULP", TypeName<T>, double(Y),
                  Worst[Mode::IEEE]);
      for (auto [In, Error] : Worst) {
        if (In != Mode::IEEE)
          std::printf(", %s %.3f", nameOf(In), Error);
        Good &= Error <= boundIn(In);
      }
      std::printf("\n");
    }
    return checkOtherExponents() && Good && !Misrouted;
  }

private:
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

  void checkForm(const Form<T> &Code, Mode In) {
    double &Largest = Worst[In];
    int Reach = ForSPIRV ? 3 : 2;
    for (int Bias : {0, -Reach, Reach}) {
      Reciprocal.Bias = ReciprocalRoot.Bias = Bias;
      Code.raise(Results, Inputs, In);
      for (size_t I = 0; I < Inputs.size(); ++I) {
        double Error = errorOf(Results[I], Wanted[I], In != Mode::IEEE);
        if (Error > boundIn(In) && Error > Largest)
          std::printf("error: pow(%a, %g) = %a, %s, bias %d\n",
                      double(Inputs[I]), double(Y), double(Results[I]),
                      nameOf(In), Bias);
        Largest = std::max(Largest, Error);
      }
      if (!(Reciprocal.Used || ReciprocalRoot.Used) ||
          In == Mode::FlushingTowardZero)
        break;
    }
    if (UsedLibrary && !std::exchange(Misrouted, true))
      std::printf("error: %g went to the library\n", double(Y));
  }

  /// Checks each form that exists for Y on Inputs, and empties that.
  void checkInputs() {
    Wanted.resize(Inputs.size());
    for (Mode In : Modes) {
      bool Flushing = In != Mode::IEEE;
      for (size_t I = 0; I < Inputs.size(); ++I)
        if (!Flushing || flush(Inputs[I]) != Inputs[I])
          Wanted[I] = expected(Flushing ? flush(Inputs[I]) : Inputs[I]);
      for (const Form<T> &Code : Forms)
        checkForm(Code, In);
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
    auto Reaches = [&](const char *Name, auto Exponent) {
      Form<T>(Name, Exponent).raise(Results, {2}, Mode::IEEE);
      return UsedLibrary;
    };
    bool Good = true;
    for (int Eighths = -160; Eighths <= 160; ++Eighths) {
      T Exponent = T(Eighths) / 8;
      Good &=
          Reaches("launch", Exponent) == (Eighths % 4 || !isCheap(Eighths / 4));
      if (Eighths % 8 == 0)
        Good &=
            Reaches("integer", int64_t{Eighths / 8}) != isCheap(Eighths / 4);
      for (T Toward : {Limits::max(), Limits::lowest()})
        Good &= Reaches("launch", std::nextafter(Exponent, Toward));
    }
    for (T Exponent : {Limits::infinity(), Limits::quiet_NaN(), Limits::max()})
      Good &= Reaches("launch", Exponent) && Reaches("launch", -Exponent);
    for (int64_t N : {9L, -9L, 1L << 32, (1L << 32) + 3, INT64_MAX, INT64_MIN})
      Good &= Reaches("integer", N);
    Form<T>("launch", -T(0)).raise(Results, {Limits::quiet_NaN()}, Mode::IEEE);
    Good &= ForSPIRV ? UsedLibrary : Results.front() == 1;
    std::printf("%s other exponents: %s\n", TypeName<T>,
                Good ? "as they should be" : "error");
    return Good;
  }

  bool Full, Misrouted = false;
  T Y = 0;
  /// The first is IEEE.
  std::vector<Mode> Modes;
  std::map<Mode, double> Worst;
  std::vector<Form<T>> Forms;
  std::vector<T> Inputs, Results;
  std::vector<Expected> Wanted;
  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
};

template <typename T> bool check(const std::set<std::string> &Asked) {
  if (!Asked.count(TypeName<T>))
    return true;
  std::vector<Mode> Modes = {Mode::IEEE, Mode::Flushing};
  if (Asked.count("air"))
    Modes.push_back(Mode::FlushingTowardZero);
  bool Full = Asked.count("full"), Good = true;
  if (Asked.count("error"))
    Good &= Checker<T>(Full, Modes).run();
  if (Asked.count("exactness"))
    Good &= ExactnessChecker<T>(Full, Modes).run();
  return Good;
}

} // namespace

/// Arguments: the target, the types, the checks, and "quick" or "full".
int main(int Count, char **Arguments) {
  std::set<std::string> Asked(Arguments + 1, Arguments + Count);
  ForSPIRV = Asked.count("spirv");
  bool Floats = check<float>(Asked), Doubles = check<double>(Asked);
  return !(Floats && Doubles);
}
