// clang-format off
// Builtins whose names change when a .spv is read, and vectors of lengths that
// SPIR-V lacks. The oracle is the OpenCL driver's own compiler, on this source.
//
// REQUIRES: opencl, pyopencl, spirv-val, llvm-spirv
// RUN: clang --target=spir64 -cl-std=CL3.0 -O2 -emit-llvm -c %s -o %t.bc
// RUN: gpuidx-opt %t.bc -o %t.once.spv
// RUN: spirv-val %t.once.spv
// RUN: gpuidx-opt --stock %t.once.spv -o %t.twice.spv --report | not grep left
// RUN: spirv-val %t.twice.spv
// RUN: spirv-dis %t.twice.spv | FileCheck %s --implicit-check-not='"_Z'
// RUN: %python %S/Inputs/same_as_source.py %s %t.once.spv %t.twice.spv \
// RUN:   | FileCheck %s --check-prefix=SAME

// CHECK-DAG: vloadn {{.*}} 3
// CHECK-DAG: vload_halfn {{.*}} 2
// CHECK-DAG: vstore_half_r {{.*}} RTP
// CHECK-DAG: vstorea_halfn_r {{.*}} RTN
// SAME: 2 kernels agree
// clang-format on

kernel void halves(global ulong *out, global const ulong *in) {
  global ulong *o = out + 16 * get_global_id(0);
  global const ulong *x = in + 16 * get_global_id(0);
  float4 f = convert_float4(convert_float4(as_short4(x[0])) / 8);
  vstore_half_rtp(f.x, 1, (global half *)o);
  vstore_half2_rte(f.xy, 1, (global half *)(o + 1));
  vstore_half4_rtz(f, 1, (global half *)(o + 2));
  vstorea_half3_rtn(f.xyz, 1, (global half *)(o + 4));
  o[6] = as_uint(vload_half(1, (global half *)o));
  o[7] = as_ulong(vload_half2(1, (global half *)(o + 1)));
  o[8] = as_ulong(vloada_half3(1, (global half *)(o + 4)).xz);
}

kernel void lanes(global ulong *out, global const ulong *in) {
  global ulong *o = out + 16 * get_global_id(0);
  global const ulong *x = in + 16 * get_global_id(0);
  o[0] = (uint)vload3(1, x).z;
  o[1] = (uchar)vload16(1, (global const int *)x).s3;
  o[2] = (short)((global const long3 *)x)[1].y;
  o[3] = popcount(x[0]) + 64 * as_ulong(popcount(as_int2(x[1])));
}
