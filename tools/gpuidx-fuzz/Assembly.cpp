//===- Assembly.cpp - Inline PTX, as headers and Triton write it ----------===//

#include "Generator.h"
#include "llvm/ADT/StringExtras.h"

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

/// Of other widths than a float's, or of vectors.
void Generator::copyInPTX(const Val &Index, const Val &Offset) {
  unsigned Bits = R.oneOf({16, 32, 64}),
           Size = Bits == 32 ? R.oneOf({2, 4}) : 1;
  std::string Type = intType(Bits), Register(1, "hrl"[Bits / 32]);
  std::string Suffix =
      (Size > 1 ? ".v" + utostr(Size) : "") + ".b" + utostr(Bits);
  auto At = [&](const Val &Number) {
    return X
        .element(
            E.buffer(*ScalarType::named(Type)),
            E.binary("mul", E.resize(Number, 64, X.Signed), constant(64, Size)))
        .Pointer;
  };
  auto Repeat = [&](const std::string &Text) {
    return join(std::vector(Size, Text), ",");
  };
  std::string List = Size == 1   ? "$0"
                     : Size == 2 ? "{$0,$1}"
                                 : "{$0,$1,$2,$3}",
              Place = "[$" + utostr(Size) + "]";
  Val Loaded = E.assembly(Size > 1 ? "{" + Repeat(Type) + "}" : Type,
                          Twine("ld.global") + R.oneOf({".nc", ".cs"}) +
                              Suffix + " " + List + ", " + Place + ";",
                          Repeat("=" + Register) + ",l", {At(Offset)});
  std::vector<Val> Args;
  for (unsigned N = Size; N--;)
    Args.push_back(Size > 1 ? E.emit(Type, "extractvalue " + Loaded.typed() +
                                               ", " + Twine(N))
                            : Loaded);
  Args.push_back(At(Index));
  E.assembly("void", "st.global.cs" + Suffix + " " + Place + ", " + List + ";",
             Repeat(Register) + ",l,~{memory}", Args);
}

void Generator::assembly(const Val &Index) {
  ScalarType Float = *ScalarType::named("f32");
  auto Order = [&](StringRef What, const char *Intrinsic) {
    if (R.percent(10))
      E.call("void", Intrinsic, {});
    else if (R.percent(15))
      E.assembly("void", "griddepcontrol." + What + ";",
                 R.oneOf({"", "~{memory}"}), {});
  };
  Val Offset = R.percent(40) ? Index : stridedOffset(unravel(Index), 1);
  Order("wait", "llvm.nvvm.griddepcontrol.wait");
  if (R.percent(30))
    return copyInPTX(Index, Offset);
  Val Value = loadInPTX(X.element(E.buffer(Float), Offset), Index);
  for (int Steps = R.between(0, 2); Steps; --Steps)
    Value = computeInPTX(Value, Index);
  Order("launch_dependents", "llvm.nvvm.griddepcontrol.launch.dependents");
  Array Place = X.element(E.buffer(Float), Index);
  storeInPTX(Place, Value, Index);
  // A lane must see its own store.
  if (Distinct && R.percent(20))
    write(Index, R.percent(50)
                     ? E.get(Place)
                     : E.assembly("float", "ld.global.ca.f32 $0, [$1];",
                                  "=f,l,~{memory}", {Place.Pointer}));
}
