// Each kernel leaves the last line whose claim failed in `failed`, and counts
// the claims that held.

#define CLAIM(X) ((X) ? atomic_inc(held) : atomic_max(failed, __LINE__))
#define KERNEL(NAME)                                                           \
  kernel void NAME(global int *failed, global int *held, global int *ints)

KERNEL(integers) {
  CLAIM(abs(-3) == 3u && abs(-3u) == -3u &&
        abs_diff(INT_MIN, 1) == 0x80000001u);
  CLAIM(min(-1, 1) == -1 && min(-1u, 1u) == 1u && max(-1l, 1l) == 1 &&
        clamp(-9, -2, 5) == -2);
  CLAIM(all(max((int2)(-5, 5), 0) == (int2)(0, 5)) &&
        !any(min((uchar2)(200, 1), (uchar)7) == (uchar)200));
  CLAIM(mul_hi(-1ul, 3ul) == 2 && mul_hi(-1l, 3l) == -1 &&
        mad_hi(1u << 31, 6u, 1u) == 4);
  CLAIM(mul24(-3, 5) == -15 && mad24(0xffffffu, 2u, 1u) == 0x1ffffff);
  CLAIM(add_sat(INT_MAX, 1) == INT_MAX && sub_sat(1u, 2u) == 0 &&
        mad_sat(-1ul, -1ul, 1ul) == -1ul);
  CLAIM(hadd(-1u, -1u) == -1u && hadd(-1, -2) == -2 && rhadd(1, 2) == 2);
  CLAIM(clz(0) == 32 && ctz(8l) == 3 && popcount(-1) == 32 &&
        rotate(0x80000001u, 33u) == 3);
  CLAIM(upsample((char)-1, (uchar)2) == -254 &&
        bitselect(0xf0, 0x0f, 0x3c) == 0xcc);
  CLAIM(select(1, 2, 1) == 2 &&
        all(select((int2)1, (int2)2, (int2)(1, -1)) == (int2)(1, 2)));
}

KERNEL(floats) {
  CLAIM(sqrt(2.25) == 1.5 && fabs(rsqrt(4.f) - .5f) < 1e-6f &&
        fabs(native_divide(1.f, 4.f) - .25f) < 1e-3f);
  CLAIM(all(fabs(pow((float2)(2, 3), (float2)3) - (float2)(8, 27)) < 1e-4f) &&
        fabs(pown(2., -2) - .25) < 1e-9);
  CLAIM(fma(0x1.001p0f, 0x1.001p0f, -0x1.002p0f) == 0x1p-24f &&
        mad(2.f, 3.f, 1.f) == 7);
  CLAIM(fmin(NAN, 1.f) == 1 && max(1.f, 2.f) == 2 &&
        clamp(3.f, 0.f, 1.f) == 1 && ldexp(3.f, -1) == 1.5f);
  CLAIM(mix(1.f, 3.f, .5f) == 2 && step(1.f, .5f) == 0 && sign(-3.f) == -1 &&
        dot((float2)(1, 2), (float2)(3, 4)) == 11);
  CLAIM(isnan(NAN) == 1 && isinf((float2)(0, INFINITY)).y == -1 &&
        signbit(-0.f) && !isless(NAN, 1.f));
  CLAIM(convert_int(-1.5f) == -1 && convert_int_rtn(-1.5f) == -2 &&
        convert_uchar_sat_rte(300.f) == 255);
  CLAIM(convert_char_sat(200u) == 127 && convert_uint_sat(-1l) == 0 &&
        convert_long(-1u) == 0xffffffff);
  CLAIM(convert_float_rtz(0xffffffffu) == 0x1.fffffep31f &&
        convert_float2((int2)-2).y == -2);
}

// `ints` counts from 0.
KERNEL(memory) {
  CLAIM(all(vload3(2, ints) == (int3)(6, 7, 8)));
  vstore2((int2)(-4, 9), 1, ints + 1);
  CLAIM(ints[2] == 2 && ints[3] == -4 && ints[4] == 9 && ints[5] == 5);
  vstore_half(1.5f, 1, (global half *)ints);
  CLAIM(ints[0] == 0x3e000000 && vload_half(1, (global half *)ints) == 1.5f);
  CLAIM(atomic_min((global uint *)ints + 3, 8u) == -4u &&
        atomic_min(ints + 3, -1) == 8 && ints[3] == -1);
  CLAIM(atomic_cmpxchg(ints + 5, 4, 0) == 5 &&
        atomic_cmpxchg(ints + 5, 5, 1) == 5 && ints[5] == 1);
  CLAIM(atomic_sub(ints + 6, 2) == 6 && atomic_dec(ints + 6) == 4 &&
        atomic_xchg(ints + 6, 0) == 3);
  global atomic_int *p = (global atomic_int *)ints + 7;
  int expected = 0;
  CLAIM(!atomic_compare_exchange_strong(p, &expected, 1) && expected == 7);
  atomic_store(p, 12);
  CLAIM(atomic_fetch_xor_explicit(p, 5, memory_order_relaxed) == 12 &&
        atomic_load(p) == 9);
}

// In one dimension.
KERNEL(groups) {
  local int tile[64];
  int own = get_local_id(0), size = get_local_size(0);
  tile[own] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  CLAIM(tile[size - 1 - own] == size - 1 - own);
  CLAIM(work_group_reduce_add(1) == size);
  CLAIM(work_group_scan_inclusive_add(.5f) == .5f * (own + 1));
  CLAIM(work_group_scan_exclusive_max(-own) == (own ? 0 : INT_MIN));
  CLAIM(work_group_broadcast(own * 3, 1) == 3);
  CLAIM(work_group_any(own == 1));
  CLAIM(!work_group_all(own == 1));
}

KERNEL(sub_groups) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  CLAIM(get_sub_group_id() * get_max_sub_group_size() + lane ==
        get_local_linear_id());
  CLAIM(get_sub_group_id() < get_num_sub_groups());
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  CLAIM(sub_group_reduce_max(lane - 1) == -1u);
  CLAIM(sub_group_reduce_min(-(long)lane) == 1 - (long)size);
  CLAIM(sub_group_scan_exclusive_add(2.0) == 2 * lane);
  CLAIM(sub_group_shuffle((float)lane, size - 1 - lane) == size - 1 - lane);
  uint below = sub_group_shuffle_up(lane, 1),
       beside = sub_group_shuffle_xor(lane, 1);
  CLAIM((!lane || below == lane - 1) &&
        ((lane ^ 1) >= size || beside == (lane ^ 1)));
}
