//===- Emitter.cpp - Write a kernel's IR for any of the targets -----------===//

#include "Emitter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

std::string fuzz::intType(unsigned Bits) { return "i" + utostr(Bits); }

std::string fuzz::irType(ScalarType Type) {
  if (!Type.isFloat())
    return intType(Type.Size * 8);
  return Type.Size == 4 ? "float" : "double";
}

Val fuzz::constant(unsigned Bits, int64_t Value) {
  return {intType(Bits), itostr(SignExtend64(Value, Bits))};
}

Emitter::Emitter(Random &R, Kernel &K)
    : R(R), K(K), StructChance(R.oneOf({0, 0, 50, 100})),
      StructInMemory(R.percent(50) || K.Target == Family::AIR ||
                     K.Target == Family::SPIRV),
      NoUndef(R.percent(60)),
      GlobalPointer(K.Target == Family::NVPTX && R.percent(50)
                        ? "ptr"
                        : "ptr addrspace(1)") {
  if (K.Target == Family::SPIRV)
    Spelling = R.oneOf({InOpenCL, InCalls, InVariables});
}

std::string Emitter::fresh(StringRef Stem) {
  return ("%" + Stem + "." + Twine(NextName++)).str();
}

void Emitter::emit(const Twine &Instruction) {
  Code += ("  " + Instruction + "\n").str();
}

Val Emitter::emit(const std::string &Type, const Twine &Instruction) {
  Val Result{Type, fresh()};
  emit(Result.Name + " = " + Instruction);
  return Result;
}

Val Emitter::binary(const Twine &Opcode, const Val &X, const Val &Y) {
  return emit(X.Type, Opcode + " " + X.typed() + ", " + Y.Name);
}

Val Emitter::compare(const Twine &Predicate, const Val &X, const Val &Y) {
  return emit("i1", "icmp " + Predicate + " " + X.typed() + ", " + Y.Name);
}

Val Emitter::select(const Val &Condition, const Val &X, const Val &Y) {
  return emit(X.Type, "select " + Condition.typed() + ", " + X.typed() + ", " +
                          Y.typed());
}

Val Emitter::resize(const Val &X, unsigned Bits, bool Signed) {
  if (X.bits() == Bits)
    return X;
  if (auto Wide = WideIds.find(X.Name); Bits == 64 && Wide != WideIds.end())
    return Wide->second;
  StringRef Extend = Signed ? "sext " : "zext ";
  return emit(intType(Bits), (Bits < X.bits() ? "trunc " : Extend) + X.typed() +
                                 " to " + intType(Bits));
}

Val Emitter::call(const std::string &Type, const std::string &Callee,
                  ArrayRef<Val> Args, StringRef Attributes, StringRef Flags) {
  std::string Start = Type + " @" + Callee + "(";
  if (K.Target == Family::SPIRV && !StringRef(Callee).starts_with("llvm."))
    Start = "spir_func " + Start;
  Declarations.insert("declare " + Start +
                      join(map_range(Args, std::mem_fn(&Val::Type)), ", ") +
                      ") " + Attributes.str());
  std::string Call = "call " + Flags.str() + " " + Start +
                     join(map_range(Args, std::mem_fn(&Val::typed)), ", ") +
                     ")";
  if (Type != "void")
    return emit(Type, Call);
  emit(Call);
  return {};
}

Val Emitter::assembly(const std::string &Type, const Twine &Text,
                      StringRef Constraints, ArrayRef<Val> Args,
                      bool Volatile) {
  std::string Call =
      formatv(R"(call {0} asm {1}"{2}", "{3}"({4}) convergent nounwind)", Type,
              Volatile ? "sideeffect " : "", Text.str(), Constraints,
              join(map_range(Args, std::mem_fn(&Val::typed)), ", "));
  if (Type != "void")
    return emit(Type, Call);
  emit(Call);
  return {};
}

Val Emitter::outline(ArrayRef<Val> Args,
                     function_ref<Val(ArrayRef<Val>)> Compute) {
  // PTX allows no dot in the name of a function that other modules see.
  std::string Name = "@helper" + std::to_string(NextName++),
              OuterPrologue = std::exchange(Prologue, ""),
              OuterCode = std::exchange(Code, "");
  std::vector<Val> Own;
  for (const Val &Arg : Args)
    Own.push_back({Arg.Type, fresh("arg")});
  Val Result = Compute(Own);
  std::string Returns =
      (K.Target == Family::SPIRV ? "spir_func " : "") + Result.Type;
  auto List = [](ArrayRef<Val> All) {
    return join(map_range(All, std::mem_fn(&Val::typed)), ", ");
  };
  Declarations.insert(
      formatv("define {0}{1} {2}({3}) noinline {{\n{4}{5}  ret {6}\n}",
              R.oneOf({"internal ", ""}), Returns, Name, List(Own),
              std::exchange(Prologue, OuterPrologue),
              std::exchange(Code, OuterCode), Result.typed()));
  return emit(Result.Type,
              "call " + Returns + " " + Name + "(" + List(Args) + ")");
}

Array Emitter::local(ScalarType Element, unsigned Count) {
  bool IsAMD = K.Target == Family::AMDGPU;
  Array Local{{IsAMD ? "ptr addrspace(5)" : "ptr", fresh("var")}, Element};
  std::string Type = irType(Element);
  if (Count > 1)
    Type = formatv("[{0} x {1}]", Count, Type);
  Prologue += formatv("  {0} = alloca {1}, align 8{2}\n", Local.Pointer.Name,
                      Type, IsAMD ? ", addrspace(5)" : "");
  return Local;
}

void Emitter::lifetime(StringRef Which, const Array &Local, unsigned Count) {
  call("void",
       "llvm.lifetime." + Which.str() +
           (K.Target == Family::AMDGPU ? ".p5" : ".p0"),
       {constant(64, Count * Local.Element.Size), Local.Pointer});
}

Array Emitter::variable(const Val &Initial) {
  bool IsFloat = Initial.Type[0] != 'i';
  unsigned Bits = Initial.Type == "float" ? 32 : 64;
  Array Variable = local({IsFloat ? ScalarType::Float : ScalarType::Signed,
                          uint8_t((IsFloat ? Bits : Initial.bits()) / 8)},
                         1);
  set(Variable, Initial);
  return Variable;
}

Val Emitter::get(const Array &A) {
  return emit(irType(A.Element), "load " + irType(A.Element) + ", " +
                                     A.Pointer.typed() + ", align " +
                                     utostr(A.Element.Size));
}

void Emitter::set(const Array &A, const Val &X) {
  emit("store " + X.typed() + ", " + A.Pointer.typed() + ", align " +
       utostr(A.Element.Size));
}

Array Emitter::at(const Array &A, const Val &Index, StringRef Flags,
                  bool InBytes) {
  return {emit(A.Pointer.Type, "getelementptr " + Flags +
                                   (InBytes ? "i8" : irType(A.Element)) + ", " +
                                   A.Pointer.typed() + ", " + Index.typed()),
          A.Element};
}

void Emitter::startBlock(const std::string &Label) {
  Code += Label.substr(1) + ":\n";
}

void Emitter::when(const Val &Condition, Body Then) {
  std::string Inside = fresh("then"), After = fresh("end");
  emit("br " + Condition.typed() + ", label " + Inside + ", label " + After);
  startBlock(Inside);
  Then();
  emit("br label " + After);
  startBlock(After);
}

void Emitter::either(const Val &Condition, Body Then, Body Else) {
  std::string First = fresh("then"), Second = fresh("else"),
              After = fresh("end");
  emit("br " + Condition.typed() + ", label " + First + ", label " + Second);
  for (const auto &[Label, Inside] : {std::pair(First, Then), {Second, Else}}) {
    startBlock(Label);
    Inside();
    emit("br label " + After);
  }
  startBlock(After);
}

void Emitter::loop(function_ref<Val()> Continue, Body Each) {
  std::string Head = fresh("head"), Inside = fresh("body"),
              After = fresh("done");
  emit("br label " + Head);
  startBlock(Head);
  Val Condition = Continue();
  emit("br " + Condition.typed() + ", label " + Inside + ", label " + After);
  startBlock(Inside);
  Each();
  emit("br label " + Head);
  startBlock(After);
}

void Emitter::returnUnless(const Val &Condition) {
  std::string Next = fresh("go");
  emit("br " + Condition.typed() + ", label " + Next + ", label %exit");
  startBlock(Next);
}

void Emitter::trapUnless(const Val &Condition) {
  std::string Next = fresh("pass"), Fail = fresh("fail");
  emit("br " + Condition.typed() + ", label " + Next + ", label " + Fail);
  startBlock(Fail);
  call("void", "llvm.trap", {});
  emit("unreachable");
  startBlock(Next);
}

std::string Emitter::memberType(const Member &M) const {
  if (M.Input < 0)
    return GlobalPointer;
  const Input &In = K.Inputs[M.Input];
  return irType(
      {In.What == Input::Real ? ScalarType::Float : ScalarType::Signed,
       uint8_t(In.Bits / 8)});
}

Val Emitter::pass(const Member &M, StringRef Stem) {
  constexpr size_t MaxFormals = 20; // AIR has 31 buffer slots.
  Val Result{memberType(M), fresh(Stem)};
  if (R.percent(StructChance) || Formals.size() >= MaxFormals) {
    Struct.About.Members.push_back(M);
    Struct.MemberNames.push_back(Result.Name);
  } else {
    Formals.push_back({{{M}}, Result.Name, Result.Type});
  }
  return Result;
}

Val Emitter::input(const Input &In) {
  constexpr StringLiteral Stems[] = {"n",      "extent", "source", "keep",
                                     "stride", "rank",   "rounds", "small",
                                     "free",   "listed", "real"};
  K.Inputs.push_back(In);
  return pass({int(K.Inputs.size() - 1)}, Stems[In.What]);
}

Val Emitter::real(unsigned Bits, ArrayRef<double> Usual) {
  Input In{Input::Real, Bits};
  for (double Value : Usual)
    In.Usual.push_back(
        ScalarType{ScalarType::Float, uint8_t(Bits / 8)}.fromDouble(Value));
  return input(In);
}

Array Emitter::buffer(ScalarType Element, decltype(Member::Holds) Holds) {
  return {pass({-1, Element, Holds}, "buffer"), Element};
}

std::string Emitter::parameterPointer() const {
  if (K.Target == Family::NVPTX || K.Target == Family::SPIRV)
    return "ptr";
  return K.Target == Family::AMDGPU ? "ptr addrspace(4)" : "ptr addrspace(2)";
}

Array Emitter::inputArray(Input In) {
  Formal F{{{}, true},
           fresh("array"),
           formatv("[{0} x {1}]", ArrayRank, intType(In.Bits))};
  for (In.Dim = 0; In.Dim < ArrayRank; ++In.Dim) {
    F.About.Members.push_back({int(K.Inputs.size())});
    K.Inputs.push_back(In);
  }
  Formals.push_back(F);
  return {{parameterPointer(), F.Name},
          {ScalarType::Signed, uint8_t(In.Bits / 8)}};
}

Array Emitter::shared(ScalarType Element, unsigned Count) {
  if (K.Target == Family::SPIRV && R.percent(40)) {
    Val Pointer{"ptr addrspace(3)", fresh("shared")};
    Member M{-1, Element, Member::Data, Count * Element.Size};
    Formals.push_back({{{M}}, Pointer.Name, Pointer.Type});
    return {Pointer, Element};
  }
  std::string Name = "@" + fresh("shared").substr(1);
  Declarations.insert(
      formatv("{0} = internal addrspace(3) global [{1} x {2}] undef, align {3}",
              Name, Count, irType(Element), unsigned(Element.Size)));
  return {{"ptr addrspace(3)", Name}, Element};
}

/// Returns the parameter, and unpacks it in the prologue.
std::string Emitter::declareFormal(const Formal &F) {
  std::string Defined = NoUndef ? " noundef " : " ";
  bool IsAIR = K.Target == Family::AIR;
  if (!F.About.IsStruct && (!IsAIR || F.About.Members[0].Input < 0))
    return F.Type + Defined + F.Name;
  if (!F.About.IsStruct) {
    Prologue += formatv("  {0} = load {1}, {2} {0}.ref\n", F.Name, F.Type,
                        parameterPointer());
    return parameterPointer() + Defined + F.Name + ".ref";
  }

  bool InMemory = StructInMemory || F.MemberNames.empty();
  for (auto [Index, Name, M] :
       enumerate(F.MemberNames,
                 ArrayRef(F.About.Members).take_front(F.MemberNames.size())))
    if (InMemory)
      Prologue += formatv("  {0}.at = getelementptr inbounds {1}, {2} {3}, i64 "
                          "0, i32 {4}\n  {0} = load {5}, {2} {0}.at\n",
                          Name, F.Type, parameterPointer(), F.Name, Index,
                          memberType(M));
    else
      Prologue += formatv("  {0} = extractvalue {1} {2}, {3}\n", Name, F.Type,
                          F.Name, Index);
  if (!InMemory)
    return F.Type + " " + F.Name;
  std::string How = K.Target == Family::AMDGPU ? "byref(" : "byval(";
  return parameterPointer() + Defined + (IsAIR ? "" : How + F.Type + ") ") +
         F.Name;
}

/// What follows the kernel's parameters, if it states its block size.
std::string Emitter::launchBounds() {
  if (!K.FixedBlock || K.Target == Family::AIR || R.percent(60))
    return "";
  bool Exact = R.percent(50);
  std::string Size = utostr(K.FixedBlock);
  std::string Required =
      " !reqd_work_group_size !{i32 " + Size + ", i32 1, i32 1}";
  if (K.Target == Family::SPIRV)
    return Required;
  if (K.Target == Family::AMDGPU)
    return R"( "amdgpu-flat-work-group-size"="1,)" + Size + '"' +
           (Exact ? Required : "");
  Declarations.insert(
      formatv("!nvvm.annotations = !{{!0}\n!0 = !{{ptr @{0}, !\"{1}ntidx\", "
              "i32 {2}, !\"minctasm\", i32 {3}}",
              Kernel::Name, Exact ? "req" : "max", Size,
              R.percent(30) ? std::min(2048 / K.FixedBlock, 32U) : 1));
  return "";
}

std::string Emitter::airMetadata() const {
  std::vector<std::string> Nodes;
  for (const Formal &F : Formals) {
    const Member &First = F.About.Members.front();
    bool IsBuffer = !F.About.IsStruct && First.Input < 0;
    uint64_t Size = 0, Alignment = 1;
    for (const Member &M : F.About.Members) {
      uint64_t Bytes = M.Input < 0 ? 8 : K.Inputs[M.Input].Bits / 8;
      Size = alignTo(Size, Bytes) + Bytes;
      Alignment = std::max(Alignment, Bytes);
    }
    Size = IsBuffer ? First.Element.Size : alignTo(Size, Alignment);
    Nodes.push_back(formatv(
        R"(!{{i32 {0}, !"air.buffer", !"air.location_index", i32 {0}, i32 1, )"
        R"(!"air.{1}", !"air.address_space", i32 {2}, !"air.arg_type_size", )"
        R"(i32 {3}})",
        Nodes.size(), IsBuffer ? "read_write" : "read", IsBuffer ? 1 : 2,
        Size));
  }
  for (const std::string &Name : AIRIds)
    Nodes.push_back(formatv(R"(!{{i32 {0}, !"air.{1}"})", Nodes.size(), Name));
  return "!air.kernel = !{!0}\n!0 = !{ptr @" + Kernel::Name.str() +
         ", !{}, !1}\n!1 = !{\n  " + join(Nodes, ",\n  ") + "}\n";
}

void Emitter::finish() {
  if (!Struct.MemberNames.empty()) {
    auto Types = map_range(Struct.About.Members,
                           [&](const Member &M) { return memberType(M); });
    Struct.Type = "%Args";
    Declarations.insert("%Args = type { " + join(Types, ", ") + " }");
    Formals.push_back(Struct);
  }
  std::vector<std::string> Parameters;
  for (const Formal &F : Formals) {
    K.Arguments.push_back(F.About);
    Parameters.push_back(declareFormal(F));
  }
  for (const std::string &Name : AIRIds)
    Parameters.push_back("<3 x i32> %" + Name);

  std::string Bounds = launchBounds();
  if (K.HasGroupFunctions && R.percent(65))
    Bounds += " !intel_reqd_sub_group_size !{i32 32}";
  if (K.Target == Family::SPIRV && Spelling == InOpenCL)
    Declarations.insert("!opencl.ocl.version = !{!0}\n!0 = !{i32 2, i32 0}");
  // By these the driver knows clang's IR, where flags do not limit fusing.
  if (K.Target == Family::NVPTX && R.percent(60))
    Declarations.insert(R"(!llvm.module.flags = !{!1, !2}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 4, !"nvvm-reflect-ftz", i32 0})");
  constexpr const char *Headers[] = {
      "target triple = \"nvptx64-nvidia-cuda\"",
      "target triple = \"amdgcn-amd-amdhsa\"",
      "target datalayout = \"e-p:64:64:64-i64:64:64-v96:128:128-n8:16:32\"\n"
      "target triple = \"air64_v26-apple-macosx14.0.0\"",
      "target triple = \"spirv64-unknown-unknown\""};
  constexpr const char *Conventions[] = {"ptx_kernel ", "amdgpu_kernel ", "",
                                         "spir_kernel "};
  K.IR = formatv(
      "{0}\n\n{1}\n\ndefine {2}void @{3}({4}){7} {{\nentry:\n{5}{6}  br "
      "label %exit\nexit:\n  ret void\n}\n",
      Headers[int(K.Target)], join(Declarations, "\n"),
      Conventions[int(K.Target)], Kernel::Name, join(Parameters, ", "),
      Prologue, Code, Bounds);
  if (K.Target == Family::AIR)
    K.IR += airMetadata();
  // A kernel that a driver may contract is left alone.
  if (StringRef Flag = " contract"; K.Target == Family::SPIRV && R.percent(85))
    for (size_t At = 0; (At = K.IR.find(Flag, At)) != std::string::npos;)
      K.IR.erase(At, Flag.size());
}
