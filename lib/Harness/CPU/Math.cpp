//===- Math.cpp - Device math by way of the host's library ----------------===//
//
// Apple's library is not published, OpenCL's is the driver's, and a module that
// calls libdevice or OCML should run where they are not installed. Results are
// computed in double and rounded, so they can differ from the device's in the
// last bits.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include <cmath>

using namespace llvm;
using namespace gpuidx::harness;
using namespace gpuidx::harness::cpu;

namespace {

struct Unary {
  StringLiteral Name;
  double (*Function)(double);
};
struct Binary {
  StringLiteral Name;
  double (*Function)(double, double);
};

} // namespace

static double reciprocalRoot(double X) { return 1 / sqrt(X); }
static double powerOfTen(double X) { return pow(10, X); }
static double scaled(double X, double Power) { return ldexp(X, int(Power)); }
static double positivePower(double X, double Y) {
  return X < 0 ? NAN : pow(fabs(X), Y);
}

static const Unary Unaries[] = {{"acos", acos},     {"acosh", acosh},
                                {"asin", asin},     {"asinh", asinh},
                                {"atan", atan},     {"atanh", atanh},
                                {"cbrt", cbrt},     {"ceil", ceil},
                                {"cos", cos},       {"cosh", cosh},
                                {"erf", erf},       {"erfc", erfc},
                                {"exp", exp},       {"exp10", powerOfTen},
                                {"exp2", exp2},     {"expm1", expm1},
                                {"fabs", fabs},     {"floor", floor},
                                {"log", log},       {"log10", log10},
                                {"log1p", log1p},   {"log2", log2},
                                {"rint", rint},     {"round", round},
                                {"sin", sin},       {"rsqrt", reciprocalRoot},
                                {"sinh", sinh},     {"sqrt", sqrt},
                                {"tan", tan},       {"tanh", tanh},
                                {"tgamma", tgamma}, {"logb", logb},
                                {"trunc", trunc}};

static const Binary Binaries[] = {{"atan2", atan2},
                                  {"copysign", copysign},
                                  {"fmax", fmax},
                                  {"fmin", fmin},
                                  {"fmod", fmod},
                                  {"hypot", hypot},
                                  {"pow", pow},
                                  {"powi", pow},
                                  {"pown", pow},
                                  {"powr", positivePower},
                                  {"fdim", fdim},
                                  {"ldexp", scaled},
                                  {"remainder", remainder}};

/// "pow" for air.fast_pow.f32, __nv_powf and __ocml_pow_f32.
static StringRef functionName(const BuiltinCall &Call) {
  StringRef Name = Call.Name;
  if (Name.consume_front("air.")) {
    Name = Name.split('.').first;
  } else if (Name.consume_front("__ocml_")) {
    Name = Name.rsplit('_').first;
  } else if (Name.consume_front("__nv_")) {
    if (Call.Result->isFloatTy())
      Name.consume_back("f");
  } else {
    return "";
  }
  Name.consume_front("fast_");
  return Name;
}

Value *cpu::translateMath(Translator &T, const BuiltinCall &Call) {
  return evaluateOnHost(T, {functionName(Call), Call.Args, Call.Result});
}

Value *cpu::evaluateOnHost(Translator &T, const BuiltinCall &Call) {
  IRBuilder<> &B = T.B;
  StringRef Name = Call.Name;
  if (Name.empty() || !Call.Result->isFloatingPointTy())
    return nullptr;
  if (Name == "fma" && Call.Args.size() == 3 &&
      all_of(Call.Args, [&](Value *V) { return V->getType() == Call.Result; }))
    return T.intrinsic(Intrinsic::fma, Call.Args);

  auto Evaluate = [&](auto *Function) {
    SmallVector<Value *, 2> Wide;
    for (Value *V : Call.Args)
      Wide.push_back(V->getType()->isIntegerTy()
                         ? B.CreateSIToFP(V, B.getDoubleTy())
                         : B.CreateFPCast(V, B.getDoubleTy()));
    return B.CreateFPCast(T.callHost(Function, Wide), Call.Result);
  };
  for (const Unary &U : Unaries)
    if (Name == U.Name && Call.Args.size() == 1)
      return Evaluate(U.Function);
  for (const Binary &F : Binaries)
    if (Name == F.Name && Call.Args.size() == 2)
      return Evaluate(F.Function);
  return nullptr;
}
