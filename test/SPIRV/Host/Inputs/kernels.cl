// Two transposes, of which one depends on its work-groups, and a kernel that
// needs no variant.

kernel void loose(global long *dst, global const long *src, long rows,
                  long columns) {
  long i = get_global_id(0);
  if (i < rows * columns)
    dst[i] = src[i % rows * columns + i / rows] + 1;
}

kernel void grouped(global long *dst, global const long *src, long rows,
                    long columns, local long *staged) {
  long i = get_global_id(0), l = get_local_id(0);
  staged[l] = src[i % rows * columns + i / rows];
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[i] = staged[get_local_size(0) - 1 - l] + get_work_dim();
}

kernel void plain(global long *dst) {
  if (get_global_id(0) == 0)
    *dst = 7;
}
