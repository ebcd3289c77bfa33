//===- Builtins.cpp - Ids, barriers and shuffles on each target -----------===//

#include "Emitter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::fuzz;
using harness::Family;
using harness::ScalarType;

Val Emitter::airId(const std::string &Name, unsigned Dim) {
  if (!is_contained(AIRIds, Name))
    AIRIds.push_back(Name);
  return emit("i32",
              "extractelement <3 x i32> %" + Name + ", i64 " + Twine(Dim));
}

Val Emitter::airPosition() { return airId("thread_position_in_grid", 0); }

Val Emitter::id(Id Which, unsigned Dim) {
  constexpr const char *Metal[] = {
      "thread_position_in_threadgroup", "threadgroup_position_in_grid",
      "threads_per_threadgroup", "threadgroups_per_grid"};
  constexpr const char *PTX[] = {"tid.", "ctaid.", "ntid.", "nctaid."};
  std::string Axis(1, "xyz"[Dim]);
  if (K.Target == Family::SPIRV)
    return openCLId(Which, Dim);
  if (K.Target == Family::AIR)
    return airId(Metal[Which], Dim);
  if (K.Target == Family::NVPTX)
    return call("i32", "llvm.nvvm.read.ptx.sreg." + (PTX[Which] + Axis), {});
  if (Which == ThreadId)
    return call("i32", "llvm.amdgcn.workitem.id." + Axis, {});
  if (Which == BlockId)
    return call("i32", "llvm.amdgcn.workgroup.id." + Axis, {});

  // Clang reads sizes from the implicit arguments, and Julia from the packet.
  bool FromPacket = Which == BlockSize && R.percent(30);
  Array Block{call("ptr addrspace(4)",
                   FromPacket ? "llvm.amdgcn.dispatch.ptr"
                              : "llvm.amdgcn.implicitarg.ptr",
                   {}),
              {ScalarType::Unsigned, uint8_t(Which == BlockSize ? 2 : 4)}};
  unsigned First = FromPacket ? 2 : 6;
  Val Index = constant(64, Which == BlockSize ? First + Dim : Dim);
  return resize(get(at(Block, Index, "inbounds ")), 32, false);
}

Val Emitter::globalOffset(unsigned Dim) {
  if (K.Target == Family::SPIRV)
    return query("get_global_offset", "GlobalOffset", Dim);
  Val Hidden = call("ptr addrspace(4)", "llvm.amdgcn.implicitarg.ptr", {});
  Val At = emit(Hidden.Type, "getelementptr i8, " + Hidden.typed() + ", i64 " +
                                 Twine(40 + 8 * Dim));
  return emit("i64", "load i64, " + At.typed());
}

void Emitter::barrier() {
  K.Independent = false;
  if (K.Target == Family::NVPTX) {
    call("void", "llvm.nvvm.barrier0", {});
  } else if (K.Target == Family::SPIRV) {
    openCLBarrier();
  } else if (K.Target == Family::AIR) {
    call("void", "air.wg.barrier", {constant(32, 2), constant(32, 1)},
         "convergent nounwind");
  } else {
    emit("fence syncscope(\"workgroup\") release");
    call("void", "llvm.amdgcn.s.barrier", {});
    emit("fence syncscope(\"workgroup\") acquire");
  }
}

unsigned Emitter::warpSize() const {
  return K.Target == Family::AMDGPU ? 64 : 32;
}

Val Emitter::laneId() {
  if (K.Target == Family::NVPTX)
    return R.percent(50) ? call("i32", "llvm.nvvm.read.ptx.sreg.laneid", {})
                         : assembly("i32", "mov.u32 $0, %laneid;", "=r", {});
  if (K.Target == Family::SPIRV) {
    K.HasGroupFunctions = true;
    return query("get_sub_group_local_id", "SubgroupLocalInvocationId");
  }
  Val All = constant(32, -1);
  Val Low = call("i32", "llvm.amdgcn.mbcnt.lo", {All, constant(32, 0)});
  return call("i32", "llvm.amdgcn.mbcnt.hi", {All, Low});
}

Val Emitter::shuffle(Shuffle Kind, const Val &X, unsigned Amount) {
  constexpr const char *Modes[] = {"down", "bfly", "idx"};
  K.Independent = false;
  bool IsFloat = X.Type == "float";
  Val Source = constant(32, Amount);
  if (K.Target == Family::NVPTX)
    return call(X.Type,
                formatv("llvm.nvvm.shfl.sync.{0}.{1}32", Modes[Kind],
                        IsFloat ? "f" : "i"),
                {constant(32, -1), X, Source, constant(32, 31)});
  if (K.Target == Family::AIR)
    return call(X.Type,
                IsFloat ? "air.simd_shuffle_down.f32"
                        : "air.simd_shuffle_down.s.i32",
                {X, constant(16, Amount)}, "convergent nounwind");
  if (Kind != From) {
    Val Lane = laneId();
    Source = binary(Kind == Down ? "add" : "xor", Lane, Source);
    Source =
        select(compare("ult", Source, constant(32, warpSize())), Source, Lane);
  }
  if (K.Target == Family::SPIRV) {
    K.HasGroupFunctions = true;
    return subGroupShuffle(X, Source);
  }
  Val Address = binary("shl", Source, constant(32, 2));
  Val Bits = emit("i32", "bitcast " + X.typed() + " to i32");
  Bits = call("i32", "llvm.amdgcn.ds.bpermute", {Address, Bits});
  return emit(X.Type, "bitcast " + Bits.typed() + " to " + X.Type);
}

void Emitter::atomic(StringRef Operation, const Array &Place, const Val &X) {
  K.Independent = false;
  if (K.Target == Family::AIR)
    call(X.Type, "air.atomic.global." + Operation.str() + ".s." + X.Type,
         {Place.Pointer, X, constant(32, 0), constant(32, 2), {"i1", "true"}},
         "nounwind");
  else if (K.Target == Family::SPIRV && R.percent(80))
    openCLAtomic(Operation, Place.Pointer, X);
  else
    emit(X.Type, "atomicrmw " + Operation + " " + Place.Pointer.typed() + ", " +
                     X.typed() + " monotonic");
}
