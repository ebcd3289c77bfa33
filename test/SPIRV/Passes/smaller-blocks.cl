// clang-format off
// In a smaller work-group, each lane still has the global id of the thread that it stands for.
// RUN: %cl-ir %s -o %t.ll
// RUN: %launches %s %t.ll -gpuidx-min-threads=1

#define TILE(Value)                                                            \
  local int tile[1024];                                                        \
  size_t t = get_local_id(0), size = get_local_size(0);                        \
  size_t first = get_group_id(0) * size;                                       \
  tile[t] = Value

// LAUNCH: added 3 $n buf:i32:1536 buf:i32:1536 n=128,512 => block4
kernel void added(global int *out, global const int *in) {
  TILE(in[first + t]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[first + t] = tile[size - 1 - t] + get_global_id(0);
}

// LAUNCH: indexed 3 256 buf:i32:768 buf:i32:768 i64:$n n=4,508,512,768 => block4
// LAUNCH: indexed 3 256 buf:i32:768 buf:i32:768 i64:511 => narrow|none
kernel void indexed(global int *out, global const int *in, long n) {
  TILE(in[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) < n)
    out[first + t] = tile[size - 1 - t];
}

// LAUNCH: rows 3,2 32,4 buf:i32:768 buf:i32:768 => block4
kernel void rows(global int *out, global const int *in) {
  local int tile[4][32];
  size_t x = get_local_id(0), y = get_local_id(1);
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  tile[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = tile[3 - y][x];
}
