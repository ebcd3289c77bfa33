//===- Assembly.cpp - Inline PTX, as headers and Triton write it ----------===//

#include "Generator.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::ScalarType;

Val Generator::loadInPTX(const Array &Place, const Val &Index) {
  std::string Load =
      std::string("ld.global") +
      R.oneOf({".nc", ".cs", ".ca", ".lu", ".cg", "", ".nc.L1::no_allocate"});
  int Choice = R.between(0, 99);
  if (Choice < 20)
    return E.get(Place);
  if (Choice < 65)
    return E.assembly("float", Load + ".f32 $0, [$1];",
                      R.oneOf({"=f,l", "=f,l,~{memory}"}), {Place.Pointer},
                      R.percent(70));
  if (Choice < 75)
    return E.assembly("float", Load + ".f32 $0, [$1+4];", "=f,l",
                      {Place.Pointer});
  return E.assembly("float",
                    "mov.u32 $0, 0x0; @$2 " + Load + ".b32 { $0 }, [ $1 + 0 ];",
                    "=r,l,b", {Place.Pointer, X.condition({Index, Count})});
}

Val Generator::computeInPTX(const Val &Value, const Val &Index) {
  bool Volatile = R.percent(30);
  if (R.percent(30)) {
    Val Half = E.assembly("i16", "{ cvt.rn.f16.f32 $0, $1;}", "=h,f", {Value},
                          Volatile);
    if (R.percent(50))
      Half = E.assembly("i16",
                        R.oneOf({"{add.f16 $0,$1,$1;}", "{mul.f16 $0,$1,$1;}"}),
                        "=h,h", {Half}, Volatile);
    return E.assembly("float", "{ cvt.f32.f16 $0, $1;}", "=f,h", {Half},
                      Volatile);
  }
  // A thread's lane is not its element's, so no grain may take this one.
  if (Distinct && R.percent(10))
    return E.assembly("float",
                      "{.reg .u32 t; mov.u32 t, %laneid; xor.b32 $0, $1, t;}",
                      "=r,r", {Value}, Volatile);
  return E.assembly(
      "float",
      R.oneOf({"ex2.approx.ftz.f32 $0, $1;", "tanh.approx.f32 $0, $1;",
               "xor.b32 $0, $1, $2;",
               "{.reg .b16 t; cvt.rn.bf16.f32 t, $1; mov.b32 $0, {0,t};}",
               "{.reg .pred p; setp.lt.s32 p, $2, 77; selp.b32 $0, $1, "
               "0f40400000, p;}",
               "{.reg .pred p; setp.gt.f32 p, $1, 0f3F800000; mov.b32 $0, $1; "
               "@p add.rn.f32 $0, $1, $1;}"}),
      "=r,r,r", {Value, E.resize(Index, 32, false)}, Volatile);
}

void Generator::storeInPTX(const Array &Place, const Val &Value,
                           const Val &Index) {
  std::string Store =
      std::string("st.global") + R.oneOf({".cs", ".wb", ".wt", ".cg", ""});
  int Choice = R.between(0, 99);
  if (Choice < 35)
    E.set(Place, Value);
  else if (Choice < 75)
    E.assembly("void", Store + ".f32 [$0], $1;", "l,f,~{memory}",
               {Place.Pointer, Value});
  else
    E.assembly("void", "@$2 " + Store + ".b32 [ $1 + 0 ], { $0 };", "r,l,b",
               {Value, Place.Pointer, X.condition({Index, Count})});
}

void Generator::assembly(const Val &Index) {
  ScalarType Float = *ScalarType::named("f32");
  auto Order = [&](StringRef What) {
    if (R.percent(20))
      E.assembly("void", "griddepcontrol." + What + ";",
                 R.oneOf({"", "~{memory}"}), {});
  };
  Val Offset = R.percent(40) ? Index : stridedOffset(unravel(Index), 1);
  Order("wait");
  Val Value = loadInPTX(X.element(E.buffer(Float), Offset), Index);
  for (int Steps = R.between(0, 2); Steps; --Steps)
    Value = computeInPTX(Value, Index);
  Order("launch_dependents");
  Array Place = X.element(E.buffer(Float), Index);
  storeInPTX(Place, Value, Index);
  // A lane must see its own store.
  if (Distinct && R.percent(20))
    write(Index, R.percent(50)
                     ? E.get(Place)
                     : E.assembly("float", "ld.global.ca.f32 $0, [$1];",
                                  "=f,l,~{memory}", {Place.Pointer}));
}
