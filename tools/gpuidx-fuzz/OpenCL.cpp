//===- OpenCL.cpp - OpenCL's builtins, in a kernel's spelling -------------===//

#include "Emitter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;

/// SPIR-V's numbers.
enum Scope { Device = 1, Workgroup, Subgroup };

Val Emitter::builtin(const std::string &Type, const Twine &Name,
                     const Twine &Parameters, ArrayRef<Val> Args) {
  std::string Stem = Name.str();
  // Clang makes every call convergent, and the translator only some.
  bool Waits = StringRef(Stem).contains_insensitive("barrier") ||
               (StringRef(Stem).contains_insensitive("group") &&
                !StringRef(Stem).contains("get_") &&
                !StringRef(Stem).contains("BuiltIn"));
  return call(Type, ("_Z" + Twine(Stem.size()) + Stem + Parameters).str(), Args,
              Waits || Spelling == InOpenCL ? "convergent nounwind"
                                            : "nounwind");
}

Val Emitter::query(StringRef OpenCL, StringRef SPIRV,
                   std::optional<unsigned> Dim, unsigned Bits) {
  std::string Type = intType(Dim ? 64 : Bits),
              Name = "__spirv_BuiltIn" + SPIRV.str();
  if (Spelling != InVariables) {
    SmallVector<Val, 1> Args;
    if (Dim)
      Args.push_back(constant(32, *Dim));
    return Spelling == InOpenCL ? builtin(Type, OpenCL, Dim ? "j" : "v", Args)
                                : builtin(Type, Name, Dim ? "i" : "v", Args);
  }
  Declarations.insert("@" + Name + " = external addrspace(1) constant " +
                      (Dim ? "<3 x i64>, align 32" : Type));
  Array Variable{{"ptr addrspace(1)", "@" + Name},
                 *harness::ScalarType::named(Type)};
  if (!Dim)
    return get(Variable);
  if (R.percent(50))
    return get(at(Variable, constant(64, *Dim), "inbounds "));
  Val All = emit("<3 x i64>", "load <3 x i64>, " + Variable.Pointer.typed());
  return emit(Type, "extractelement " + All.typed() + ", i32 " + Twine(*Dim));
}

Val Emitter::openCLId(Id Which, unsigned Dim) {
  constexpr std::pair<StringLiteral, StringLiteral> Names[] = {
      {"get_local_id", "LocalInvocationId"},
      {"get_group_id", "WorkgroupId"},
      {"get_local_size", "WorkgroupSize"},
      {"get_num_groups", "NumWorkgroups"}};
  K.ReadsBlocks = true;
  Val Wide =
      Which == BlockSize && R.percent(30)
          ? query("get_enqueued_local_size", "EnqueuedWorkgroupSize", Dim)
          : query(Names[Which].first, Names[Which].second, Dim);
  Val Narrow = resize(Wide, 32, false);
  if (R.percent(85))
    WideIds[Narrow.Name] = Wide;
  return Narrow;
}

Val Emitter::globalId(unsigned Dim) {
  return query("get_global_id", "GlobalInvocationId", Dim);
}

Val Emitter::globalSize(unsigned Dim) {
  return query("get_global_size", "GlobalSize", Dim);
}

Val Emitter::rareId() {
  int Choice = R.between(0, 99);
  if (Choice < 15)
    return globalSize(0);
  if (Choice < 30)
    return globalOffset(0);
  if (Choice < 40)
    return resize(query("get_work_dim", "WorkDim"), 64, false);
  if (Choice < 55)
    return query("get_global_linear_id", "GlobalLinearId", std::nullopt, 64);
  K.ReadsBlocks = true;
  if (Choice < 70)
    return query("get_local_linear_id", "LocalInvocationIndex", std::nullopt,
                 64);
  if (Choice < 85)
    return resize(laneId(), 64, false);
  Val Dim = binary("and", input({Input::Small, 32}), constant(32, 1));
  return Spelling == InOpenCL
             ? builtin("i64", "get_local_id", "j", {Dim})
             : builtin("i64", "__spirv_BuiltInLocalInvocationId", "i", {Dim});
}

void Emitter::openCLBarrier() {
  // Both local and global memory are ordered.
  Val Group = constant(32, Workgroup);
  if (Spelling == InOpenCL)
    builtin("void", "barrier", "j", {constant(32, 3)});
  else
    builtin("void", "__spirv_ControlBarrier", "iii",
            {Group, Group, constant(32, 0x310)});
}

Val Emitter::subGroupShuffle(const Val &X, const Val &Source) {
  std::string Types = X.Type == "float" ? "fj" : "ij";
  if (Spelling == InOpenCL)
    return builtin(X.Type, "sub_group_shuffle", Types, {X, Source});
  return builtin(X.Type, "__spirv_GroupNonUniformShuffle", "i" + Types,
                 {constant(32, Subgroup), X, Source});
}

Val Emitter::reduceInGroup(bool OfBlock, StringRef Operation, const Val &X) {
  K.Independent = false;
  K.HasGroupFunctions = true;
  if (Spelling == InOpenCL)
    return builtin("i32",
                   (OfBlock ? "work_group_reduce_" : "sub_group_reduce_") +
                       Operation,
                   "i", {X});
  return builtin(
      "i32",
      formatv("__spirv_Group{0}{1}{2}", Operation == "add" ? "I" : "S",
              Operation.take_front().upper(), Operation.drop_front()),
      "iii",
      {constant(32, OfBlock ? Workgroup : Subgroup), constant(32, 0), X});
}

void Emitter::openCLAtomic(StringRef Operation, const Val &Pointer,
                           const Val &X) {
  // A relaxed order, or now and then one that a grain must respect.
  bool Ordered = R.percent(10);
  if (Spelling != InOpenCL) {
    builtin(
        "i32",
        formatv("__spirv_Atomic{0}{1}{2}",
                Operation == "add"   ? "I"
                : Operation == "xor" ? ""
                                     : "S",
                Operation.take_front().upper(), Operation.drop_front()),
        "PU3AS1iiii",
        {Pointer, constant(32, Device), constant(32, Ordered ? 0x210 : 0), X});
  } else if (R.percent(60)) {
    builtin("i32", "atomic_" + Operation, "PU3AS1Vii", {Pointer, X});
  } else {
    Val Generic = emit("ptr addrspace(4)", "addrspacecast " + Pointer.typed() +
                                               " to ptr addrspace(4)");
    builtin("i32", "atomic_fetch_" + Operation + "_explicit",
            "PU3AS4VU7_Atomicii12memory_order12memory_scope",
            {Generic, X, constant(32, Ordered ? 5 : 0), constant(32, 2)});
  }
}

Val Emitter::power(const Val &X, const Val &Y) {
  std::string Base = X.Type.substr(0, 1), Exponent = Y.Type.substr(0, 1);
  return builtin(X.Type,
                 Twine(Spelling == InOpenCL ? "" : "__spirv_ocl_") +
                     (Exponent == "i" ? "pown" : "pow"),
                 Base + Exponent, {X, Y});
}
