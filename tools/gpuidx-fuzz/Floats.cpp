//===- Floats.cpp - Float arithmetic that a compiler may fuse -------------===//

#include "Floats.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;

namespace {

struct Arithmetic {
  Val operation(StringRef Opcode, const Val &A, const Val &B) {
    return E.binary(Opcode + (R.percent(93) ? " contract" : ""), A, B);
  }
  Val factor();
  Val term();
  Val addTo(const Val &Total);

  Random &R;
  Emitter &E;
  Expressions &X;
  function_ref<Val()> Load;
  std::vector<Val> Loaded, Products;
};

} // namespace

Val Arithmetic::factor() {
  std::string Type = Loaded.front().Type;
  int Choice = R.between(0, 99);
  if (Choice < 10)
    return {Type, R.oneOf({"3.0", "0.75", "-1.125", "2.0"})};
  if (Choice < 40) {
    // The same in every thread, and with all of its bits in use.
    Val Number = X.input({Input::Small});
    Val Whole = E.emit(Type, "sitofp " + Number.typed() + " to " + Type);
    return E.binary("fdiv", Whole, {Type, R.oneOf({"7.0", "13.0"})});
  }
  if (Choice < 46) {
    Val Root = E.call(Type, Type == "float" ? "llvm.sqrt.f32" : "llvm.sqrt.f64",
                      {R.elementOf(Loaded)}, "", "contract");
    if (R.percent(50))
      Loaded.push_back(Root);
    return operation(
        "fdiv", R.percent(70) ? Val{Type, "1.0"} : R.elementOf(Loaded), Root);
  }
  if (Choice < 64 && Loaded.size() < 3)
    return Loaded.emplace_back(Load());
  return R.elementOf(Loaded);
}

Val Arithmetic::term() {
  if (R.percent(15))
    return factor();
  if (Products.empty() || R.percent(75)) {
    Val Left = factor();
    Products.push_back(operation("fmul", Left, factor()));
    return Products.back();
  }
  Val Again = R.elementOf(Products);
  return R.percent(20) ? E.emit(Again.Type, "fneg " + Again.typed()) : Again;
}

Val Arithmetic::addTo(const Val &Total) {
  Val Term = term();
  StringRef Opcode = R.oneOf({"fadd", "fadd", "fsub"});
  return R.percent(50) ? operation(Opcode, Total, Term)
                       : operation(Opcode, Term, Total);
}

Val fuzz::sumOfProducts(Random &R, Emitter &E, Expressions &X, const Val &Index,
                        function_ref<Val()> Load) {
  Arithmetic A{R, E, X, Load, {Load()}};
  Array Total = E.variable(A.term());
  // What a branch or a loop computes is not there for the code after it.
  auto Step = [&] {
    Arithmetic Inside = A;
    Val Sum = Inside.addTo(E.get(Total));
    E.set(Total,
          R.percent(15) ? Inside.operation("fmul", Sum, Inside.factor()) : Sum);
  };
  for (int Steps = R.between(1, 4); Steps; --Steps) {
    int Choice = R.between(0, 99);
    if (Choice < 72) {
      E.set(Total, A.addTo(E.get(Total)));
    } else if (Choice < 88) {
      std::vector<Val> Pool{Index};
      E.when(X.condition(Pool), Step);
    } else {
      Val Trips = X.input({Input::Small});
      Array Counter = E.variable(X.number(0));
      E.loop([&] { return X.less(E.get(Counter), Trips); },
             [&] {
               Step();
               E.set(Counter, X.add(E.get(Counter), X.number(1)));
             });
    }
  }
  return E.get(Total);
}

std::vector<Val>
fuzz::neighbouringSums(Random &R, Emitter &E, unsigned Lanes, const Val &Shared,
                       function_ref<Val(unsigned, unsigned)> Load) {
  std::vector<Val> Sums;
  uint64_t Seed = R.next();
  unsigned ChangeChance = R.oneOf({0, 10, 25});
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    Random Form(Seed);
    auto Choose = [&](unsigned Chance) {
      return Form.percent(Chance) != R.percent(ChangeChance);
    };
    auto Term = [&] {
      Val Left = Load(Form.between(0, 2), Lane);
      Val Right = Load(Form.between(0, 2), Lane ^ Choose(10));
      Val Product =
          E.binary("fmul contract", Left, Choose(30) ? Shared : Right);
      return Choose(20) ? Left : Product;
    };
    Val Total = Term();
    for (int Steps = Form.between(1, 3); Steps; --Steps) {
      Val Next = Term();
      if (Choose(50))
        std::swap(Total, Next);
      Total =
          E.binary(Choose(30) ? "fsub contract" : "fadd contract", Total, Next);
    }
    Sums.push_back(Total);
  }
  return Sums;
}

Val fuzz::crowdRegisters(Emitter &E, unsigned Count,
                         function_ref<Val(unsigned)> Load) {
  std::vector<Val> Values{Load(0)};
  Val Total = Values.front();
  while (Values.size() < Count)
    Total = E.binary("fadd", Total, Values.emplace_back(Load(Values.size())));
  Val Result = Total;
  for (const Val &Value : reverse(Values))
    Result = E.binary("fadd", Result, E.binary("fsub", Value, Total));
  return Result;
}
