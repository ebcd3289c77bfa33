; Calls the two tasks of taichi_window.py's or taichi_power.py's kernel, with its arguments where Taichi 1.7 puts them.

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%Array = type {i32, ptr}
%Arguments = type {%Array, %Array, i32}
%Context = type {ptr, ptr, i32, ptr}
%Runtime = type {[32872 x i8], ptr}

declare void @window_0_serial(ptr byval(%Context))
declare void @window_1_range_for(ptr byval(%Context))

define ptx_kernel void @window(ptr %out, ptr %src, i32 %steps) {
  %arguments = alloca %Arguments
  %a = insertvalue %Arguments {%Array {i32 768, ptr null}, %Array {i32 1344, ptr null}, i32 0}, ptr %out, 0, 1
  %b = insertvalue %Arguments %a, ptr %src, 1, 1
  %c = insertvalue %Arguments %b, i32 %steps, 2
  store %Arguments %c, ptr %arguments

  ; The first task leaves the loop's bound in the runtime's temporaries.
  %temporaries = alloca i64
  %runtime = alloca %Runtime
  %field = getelementptr %Runtime, ptr %runtime, i32 0, i32 1
  store ptr %temporaries, ptr %field

  %context = alloca %Context
  %d = insertvalue %Context zeroinitializer, ptr %arguments, 0
  %e = insertvalue %Context %d, ptr %runtime, 1
  store %Context %e, ptr %context
  call void @window_0_serial(ptr byval(%Context) %context)
  call void @window_1_range_for(ptr byval(%Context) %context)
  ret void
}
