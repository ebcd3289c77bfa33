// clang-format off
// The report says in words which launches a variant is for, and why another is
// missing.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll --plan=%t.plan --report --report-json=%t.json -o /dev/null \
// RUN:   | FileCheck %s --implicit-check-not='{{<=|==|%[0-9]}}'
// RUN: %python -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON

// The limits in words are those that a launch meets. AMDGPU's offsets are in bytes.
// RUN: %launches %s %t.ll
// RUN: %hip-ir %s -o %t.hip.ll
// RUN: gpuidx-opt %t.hip.ll --plan=%t.plan --report -o /dev/null | FileCheck %s --check-prefix=HIP
// RUN: %launches %s %t.hip.ll --prefix=BYTES

#include "device.h"

// CHECK-LABEL: kernel repeat
// CHECK-NEXT: done: variant 'narrow_rows4' does the work of 4 threads in one, for launches with up to 2^31 elements, at least 884736 threads, rows a multiple of 4, contiguous and aligned accesses [gpuidx-grain]
// CHECK-NEXT: done: variant 'narrow_grain4' {{.*}}, blocks of whole warps [gpuidx-grain]
// CHECK-NEXT: done: variant 'narrow' has 32-bit indices, for launches with up to 2^31 elements [gpuidx-plan]
// CHECK-NEXT: done: variant 'huge' has 64-bit multipliers, for launches with divisions past 31 bits [gpuidx-plan]
// CHECK-NEXT: left: no variant 'dense': no strides would make such an array's index linear
// CHECK-NEXT: left: no variant 'narrow_vec4': its accesses are not contiguous
// JSON: "name":"Grain",{{[^]]*}}"values":{{\[\[}}"Variant","narrow_rows4"],["Grain","4"],["Launches","up to 2^31
// JSON: "name":"NoGrainNotContiguous",{{[^]]*}}"values":{{\[\[}}"Missing","variant 'narrow_vec4'"]]
// LAUNCH: repeat 3456 256 buf:i32:999 buf:i32:999 i64:999 i64:8 => narrow_rows4
// LAUNCH: repeat 3456 256 buf:i32:999 buf:i32:999 i64:999 i64:6 => narrow_grain4
// LAUNCH: repeat 3455 256 buf:i32:999 buf:i32:999 i64:999 i64:8 => narrow
// HIP: variant 'narrow' has 32-bit indices, for launches with up to 2^30 elements
// BYTES: repeat 1 64 buf:i32:64 buf:i32:64 i64:1073000000 i64:8 => narrow
// BYTES: repeat 4194305 256 buf:i32:1073742080 buf:i32:134217760 i64:1073742080 i64:8 blocks=last => wide_rows4
KERNEL repeat(int *out, const int *in, i64 n, i64 d) {
  if (i64 i = globalId(); i < n)
    out[i] = in[i / d];
}

// A limit on a product or on the grid is not one on elements.
// CHECK-LABEL: kernel resize
// CHECK: variant 'narrow' {{.*}} up to 2^31 elements, products of sizes below 2^31
// CHECK: wide when a launch has {{.*}}products of sizes below 2^31
// LAUNCH: resize 181 256 buf:i32:46336 buf:i32:46336 i64:46336 i64:46336 blocks=last => narrow
// LAUNCH: resize 182 256 buf:i32:46592 buf:i32:46592 i64:46592 i64:46592 blocks=last => huge
KERNEL resize(int *out, const int *in, i64 n, i64 m) {
  if (i64 i = globalId(); i < n)
    out[i] = in[i * m / n];
}

// RUN: %if llvm-22 %{ gpuidx-opt %frontends/triton/permute_add_ks64.nvptx.ll --plan=%t.plan --report -o /dev/null \
// RUN:   | grep "variant 'narrow' .* up to 2^22 blocks" %}

template <int N> struct Layout { i64 shape[N], stride[N]; };
template <int N> INLINE void gather(float *out, const float *in, i64 n, const Layout<N> &l, i64 rank = N) {
  i64 rest = globalId(), offset = 0;
  if (rest >= n)
    return;
  for (i64 d = 0; d < rank; ++d) {
    offset += rest % l.shape[d] * l.stride[d];
    rest /= l.shape[d];
  }
  out[globalId()] = in[offset];
}

// CHECK-LABEL: kernel twelve
// CHECK: done: variant 'dense' has linear 32-bit indices, for launches with up to 2^31 elements, dense arrays, no negative strides
KERNEL twelve(float *out, const float *in, i64 n, Layout<12> l) { gather(out, in, n, l); }

// CHECK-LABEL: kernel thirteen
// CHECK: left: no variant 'dense': an index has more than 12 axes
// JSON: "name":"TooManyAxes"
KERNEL thirteen(float *out, const float *in, i64 n, Layout<13> l) { gather(out, in, n, l); }

// CHECK-LABEL: kernel ranks
// CHECK: done: variant 'rank2_narrow' {{.*}}, rank 2
// CHECK: left: no variant 'rank3': this rank and higher ones are left to the kernel itself
struct Ranked { i64 rank; Layout<2> axes; };
KERNEL ranks(float *out, const float *in, i64 n, Ranked r) { gather(out, in, n, r.axes, r.rank); }

// CHECK-LABEL: kernel loaded
// CHECK: left: no variant 'dense': an address follows from a division, but is not known
KERNEL loaded(int *out, const int *in, const i64 *at, i64 d) { out[globalId()] = in[at[globalId()] / d]; }

// No dense variant is missing where no address has a division.
// CHECK-LABEL: kernel values
// CHECK-NOT: dense
KERNEL values(i64 *out, i64 d) { out[globalId()] = globalId() / d; }

// CHECK-LABEL: kernel sum
// CHECK: done: variant 'warp128' does the work of 4 threads in one, {{.*}}blocks of 128 threads
// CHECK: left: no variants 'warp256', 'warp512', 'warp1024': its reduction is not for blocks of that size
KERNEL sum(int *out, const int *in) {
  __shared__ int s[128];
  u32 t = threadIdx.x;
  s[t] = in[globalId()];
  for (u32 k = 64; k > 0; k /= 2) {
    __syncthreads();
    if (t < k)
      s[t] += s[t + k];
  }
  if (t == 0)
    out[blockIdx.x] = s[0];
}
