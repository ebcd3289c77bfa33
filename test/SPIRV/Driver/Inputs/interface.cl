typedef struct {
  int count;
  long strides[3];
} Shape;
global int counter = 5;

__attribute__((reqd_work_group_size(64, 1, 1), vec_type_hint(float4),
               intel_reqd_sub_group_size(16))) kernel void
sized(global float *out, const global float4 *in, Shape shape, char c) {
  size_t i = get_global_id(0);
  out[i] = in[i % shape.strides[0] * shape.strides[1] + i / shape.strides[0]].y;
}

kernel void rest(global int *out, float x, read_only image2d_t from,
                 write_only image2d_t to, sampler_t how) {
  out[1] = convert_int_sat_rtp(x);
  atomic_fetch_add_explicit((global atomic_int *)&counter, 1,
                            memory_order_acq_rel, memory_scope_work_group);
  printf("%d\n", out[2]);
  write_imagef(to, (int2)(1, 2), read_imagef(from, how, (int2)(3, 4)));
}

kernel void exact(global float *p) {
#pragma OPENCL FP_CONTRACT OFF
  p[0] = p[1] * p[2] + p[3];
}

kernel void loose(global float *p) {
#pragma clang fp contract(fast)
  p[0] = p[1] * p[2] + p[3];
}
