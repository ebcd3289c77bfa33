; Julia 1.12.5 (LLVM 18.1.7), ka_stencil of kernels.jl, retargeted by emit.jl
; launch: grid=84 block=1000
; args: state ctx={{{{100},{37},{21}}},{{{{1},{4},{21}}},{{{100},{10},{1}}}}} dest={buf0,365976,{102,39,23},91494} src={buf1,365976,{102,39,23},91494}
; ModuleID = 'ka_stencil.nvptx'
source_filename = "ka_stencil.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @ka_stencil({ ptr, i32 } %state, { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, { ptr addrspace(1), i64, [3 x i64], i64 } %dest, { ptr addrspace(1), i64, [3 x i64], i64 } %src) local_unnamed_addr !dbg !5 {
top:
  %ctx.fca.0.0.0.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 0, 0, 0, 0
  %ctx.fca.0.0.1.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 0, 0, 1, 0
  %ctx.fca.0.0.2.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 0, 0, 2, 0
  %ctx.fca.1.0.0.0.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 0, 0, 0, 0
  %ctx.fca.1.0.0.1.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 0, 0, 1, 0
  %ctx.fca.1.0.0.2.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 0, 0, 2, 0
  %ctx.fca.1.1.0.0.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 1, 0, 0, 0
  %ctx.fca.1.1.0.1.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 1, 0, 1, 0
  %ctx.fca.1.1.0.2.0.extract = extractvalue { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, 1, 1, 0, 2, 0
  %r.i41 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !9, !range !17
  %v4 = icmp sgt i64 %ctx.fca.1.0.0.0.0.extract, 0, !dbg !18
  call void @llvm.assume(i1 %v4), !dbg !30
  %v6 = icmp sgt i64 %ctx.fca.1.0.0.1.0.extract, 0, !dbg !18
  call void @llvm.assume(i1 %v6), !dbg !30
  %v8 = icmp sgt i64 %ctx.fca.1.0.0.2.0.extract, 0, !dbg !18
  call void @llvm.assume(i1 %v8), !dbg !30
  %v10 = icmp sgt i64 %ctx.fca.1.1.0.0.0.extract, 0, !dbg !32
  call void @llvm.assume(i1 %v10), !dbg !38
  %v12 = icmp sgt i64 %ctx.fca.1.1.0.1.0.extract, 0, !dbg !32
  call void @llvm.assume(i1 %v12), !dbg !38
  %v14 = icmp sgt i64 %ctx.fca.1.1.0.2.0.extract, 0, !dbg !32
  call void @llvm.assume(i1 %v14), !dbg !38
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !39, !range !41
  %v26 = zext nneg i32 %r.i to i64, !dbg !42
  %v367 = udiv i64 %v26, %ctx.fca.1.0.0.0.0.extract, !dbg !57
  %v368 = mul i64 %v367, %ctx.fca.1.0.0.0.0.extract, !dbg !63
  %v376 = udiv i64 %v367, %ctx.fca.1.0.0.1.0.extract, !dbg !66
  %v377 = mul i64 %v376, %ctx.fca.1.0.0.1.0.extract, !dbg !69
  %v378 = sub i64 %v367, %v377, !dbg !71
  %v70 = zext nneg i32 %r.i41 to i64, !dbg !42
  %v382 = udiv i64 %v70, %ctx.fca.1.1.0.0.0.extract, !dbg !57
  %v391 = udiv i64 %v382, %ctx.fca.1.1.0.1.0.extract, !dbg !66
  %v392 = mul i64 %v391, %ctx.fca.1.1.0.1.0.extract, !dbg !69
  %v393 = sub i64 %v382, %v392, !dbg !71
  %0 = add i64 %v368, %v382
  %reass.add = sub i64 %v26, %0
  %reass.mul = mul i64 %reass.add, %ctx.fca.1.1.0.0.0.extract
  %v385 = add nuw nsw i64 %v70, 1, !dbg !72
  %v106 = add i64 %v385, %reass.mul, !dbg !74
  %v108 = mul i64 %v378, %ctx.fca.1.1.0.1.0.extract, !dbg !79
  %v394 = add i64 %v393, %v108, !dbg !82
  %v109 = add i64 %v394, 1, !dbg !83
  %v111 = mul i64 %v376, %ctx.fca.1.1.0.2.0.extract, !dbg !84
  %v395 = add i64 %v391, %v111, !dbg !87
  %v112 = add i64 %v395, 1, !dbg !91
  %v113 = icmp sgt i64 %v106, 0, !dbg !92
  %v114 = icmp sle i64 %v106, %ctx.fca.0.0.0.0.extract, !dbg !92
  %v115 = and i1 %v113, %v114, !dbg !101
  %v116 = icmp ult i64 %v394, 9223372036854775807, !dbg !104
  %v117 = icmp sle i64 %v109, %ctx.fca.0.0.1.0.extract, !dbg !104
  %v118 = and i1 %v116, %v117, !dbg !107
  %v119 = icmp ult i64 %v395, 9223372036854775807, !dbg !104
  %v120 = icmp sle i64 %v112, %ctx.fca.0.0.2.0.extract, !dbg !104
  %v121 = and i1 %v119, %v120, !dbg !107
  %v122 = and i1 %v115, %v118, !dbg !108
  %v123 = and i1 %v121, %v122, !dbg !108
  br i1 %v123, label %pass108, label %L925, !dbg !14

L925:                                             ; preds = %pass108, %top
  ret void, !dbg !111

pass108:                                          ; preds = %top
  %src.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 2, 1
  %src.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 2, 0
  %src.fca.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 0
  %dest.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 2, 1
  %dest.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 2, 0
  %dest.fca.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 0
  %v238 = add nuw i64 %v106, 1, !dbg !112
  %v239 = add nuw i64 %v394, 2, !dbg !112
  %v240 = add nuw i64 %v395, 2, !dbg !112
  %v246 = mul i64 %src.fca.2.0.extract, %src.fca.2.1.extract, !dbg !129
  %v248 = mul i64 %v109, %src.fca.2.0.extract, !dbg !143
  %v251 = mul i64 %v112, %v246, !dbg !144
  %v249 = add i64 %v251, %v106, !dbg !146
  %v252 = add i64 %v249, %v248, !dbg !147
  %v253 = shl i64 %v252, 2, !dbg !148
  %1 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v253, !dbg !149
  %a.i = getelementptr i8, ptr addrspace(1) %1, i64 -4, !dbg !149
  %v.i = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i, i32 4), !dbg !149
  %v256 = add nuw i64 %v106, 2, !dbg !152
  %v264 = add i64 %v256, %v251, !dbg !146
  %v267 = add i64 %v264, %v248, !dbg !147
  %v268 = shl i64 %v267, 2, !dbg !148
  %2 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v268, !dbg !149
  %a.i44 = getelementptr i8, ptr addrspace(1) %2, i64 -4, !dbg !149
  %v.i45 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i44, i32 4), !dbg !149
  %v278 = mul i64 %v394, %src.fca.2.0.extract, !dbg !143
  %v279 = add i64 %v238, %v251, !dbg !146
  %v282 = add i64 %v279, %v278, !dbg !147
  %v283 = shl i64 %v282, 2, !dbg !148
  %3 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v283, !dbg !149
  %a.i46 = getelementptr i8, ptr addrspace(1) %3, i64 -4, !dbg !149
  %v.i47 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i46, i32 4), !dbg !149
  %v293 = mul i64 %v239, %src.fca.2.0.extract, !dbg !143
  %v297 = add i64 %v279, %v293, !dbg !147
  %v298 = shl i64 %v297, 2, !dbg !148
  %4 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v298, !dbg !149
  %a.i48 = getelementptr i8, ptr addrspace(1) %4, i64 -4, !dbg !149
  %v.i49 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i48, i32 4), !dbg !149
  %v309 = add i64 %v248, %v238, !dbg !146
  %v311 = mul i64 %v395, %v246, !dbg !144
  %v312 = add i64 %v309, %v311, !dbg !147
  %v313 = shl i64 %v312, 2, !dbg !148
  %5 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v313, !dbg !149
  %a.i50 = getelementptr i8, ptr addrspace(1) %5, i64 -4, !dbg !149
  %v.i51 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i50, i32 4), !dbg !149
  %v326 = mul i64 %v240, %v246, !dbg !144
  %v327 = add i64 %v309, %v326, !dbg !147
  %v328 = shl i64 %v327, 2, !dbg !148
  %6 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v328, !dbg !149
  %a.i52 = getelementptr i8, ptr addrspace(1) %6, i64 -4, !dbg !149
  %v.i53 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i52, i32 4), !dbg !149
  %v331 = fadd float %v.i, %v.i45, !dbg !153
  %v332 = fadd float %v331, %v.i47, !dbg !153
  %v333 = fadd float %v332, %v.i49, !dbg !158
  %v334 = fadd float %v333, %v.i51, !dbg !161
  %v335 = fadd float %v334, %v.i53, !dbg !163
  %v346 = add i64 %v309, %v251, !dbg !147
  %v347 = shl i64 %v346, 2, !dbg !148
  %7 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v347, !dbg !149
  %a.i54 = getelementptr i8, ptr addrspace(1) %7, i64 -4, !dbg !149
  %v.i55 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i54, i32 4), !dbg !149
  %v350 = fmul float %v.i55, 6.000000e+00, !dbg !165
  %v351 = fsub float %v335, %v350, !dbg !167
  %v356 = mul i64 %dest.fca.2.0.extract, %dest.fca.2.1.extract, !dbg !169
  %v358 = mul i64 %v109, %dest.fca.2.0.extract, !dbg !178
  %v361 = mul i64 %v356, %v112, !dbg !179
  %8 = getelementptr float, ptr addrspace(1) %dest.fca.0.extract, i64 %v238, !dbg !181
  %9 = getelementptr float, ptr addrspace(1) %8, i64 %v358, !dbg !181
  %10 = getelementptr float, ptr addrspace(1) %9, i64 %v361, !dbg !181
  %a.i56 = getelementptr float, ptr addrspace(1) %10, i64 -1, !dbg !181
  store float %v351, ptr addrspace(1) %a.i56, align 4, !dbg !181
  br label %L925, !dbg !181
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #1

; Function Attrs: nocallback nounwind memory(argmem: read)
declare float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) nocapture, i32) #2

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #2 = { nocallback nounwind memory(argmem: read) }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @ka_stencil}
!5 = distinct !DISubprogram(name: "ka_stencil", linkageName: "julia_ka_stencil", scope: null, file: !6, line: 44, type: !7, scopeLine: 44, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!6 = !DIFile(filename: "kernels.jl", directory: ".")
!7 = !DISubroutineType(types: !8)
!8 = !{}
!9 = !DILocation(line: 98, scope: !10, inlinedAt: !12)
!10 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!11 = !DIFile(filename: "device.jl", directory: ".")
!12 = !DILocation(line: 29, scope: !13, inlinedAt: !14)
!13 = distinct !DISubprogram(name: "position;", linkageName: "position", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!14 = !DILocation(line: 39, scope: !15, inlinedAt: !16)
!15 = distinct !DISubprogram(name: "in_range;", linkageName: "in_range", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!16 = !DILocation(line: 44, scope: !5)
!17 = !{i32 0, i32 1024}
!18 = !DILocation(line: 83, scope: !19, inlinedAt: !21)
!19 = distinct !DISubprogram(name: "<;", linkageName: "<", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!20 = !DIFile(filename: "int.jl", directory: ".")
!21 = !DILocation(line: 425, scope: !22, inlinedAt: !24)
!22 = distinct !DISubprogram(name: ">;", linkageName: ">", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!23 = !DIFile(filename: "operators.jl", directory: ".")
!24 = !DILocation(line: 31, scope: !25, inlinedAt: !26)
!25 = distinct !DISubprogram(name: "#position##0;", linkageName: "#position##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!26 = !DILocation(line: 360, scope: !27, inlinedAt: !29)
!27 = distinct !DISubprogram(name: "map;", linkageName: "map", scope: !28, file: !28, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!28 = !DIFile(filename: "tuple.jl", directory: ".")
!29 = !DILocation(line: 31, scope: !13, inlinedAt: !14)
!30 = !DILocation(line: 118, scope: !31, inlinedAt: !24)
!31 = distinct !DISubprogram(name: "assume;", linkageName: "assume", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!32 = !DILocation(line: 83, scope: !19, inlinedAt: !33)
!33 = !DILocation(line: 425, scope: !22, inlinedAt: !34)
!34 = !DILocation(line: 32, scope: !35, inlinedAt: !36)
!35 = distinct !DISubprogram(name: "#position##2;", linkageName: "#position##2", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!36 = !DILocation(line: 360, scope: !27, inlinedAt: !37)
!37 = !DILocation(line: 32, scope: !13, inlinedAt: !14)
!38 = !DILocation(line: 118, scope: !31, inlinedAt: !34)
!39 = !DILocation(line: 98, scope: !40, inlinedAt: !12)
!40 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!41 = !{i32 0, i32 2147483647}
!42 = !DILocation(line: 86, scope: !43, inlinedAt: !44)
!43 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!44 = !DILocation(line: 3092, scope: !45, inlinedAt: !47)
!45 = distinct !DISubprogram(name: "_ind2sub;", linkageName: "_ind2sub", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!46 = !DIFile(filename: "abstractarray.jl", directory: ".")
!47 = !DILocation(line: 3054, scope: !45, inlinedAt: !48)
!48 = !DILocation(line: 1412, scope: !49, inlinedAt: !50)
!49 = distinct !DISubprogram(name: "_unsafe_ind2sub;", linkageName: "_unsafe_ind2sub", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!50 = !DILocation(line: 1390, scope: !51, inlinedAt: !52)
!51 = distinct !DISubprogram(name: "_to_subscript_indices;", linkageName: "_to_subscript_indices", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!52 = !DILocation(line: 1383, scope: !53, inlinedAt: !54)
!53 = distinct !DISubprogram(name: "_getindex;", linkageName: "_getindex", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!54 = !DILocation(line: 1342, scope: !55, inlinedAt: !56)
!55 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!56 = !DILocation(line: 33, scope: !13, inlinedAt: !14)
!57 = !DILocation(line: 301, scope: !58, inlinedAt: !59)
!58 = distinct !DISubprogram(name: "div;", linkageName: "div", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!59 = !DILocation(line: 3112, scope: !60, inlinedAt: !61)
!60 = distinct !DISubprogram(name: "_div;", linkageName: "_div", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!61 = !DILocation(line: 3105, scope: !62, inlinedAt: !44)
!62 = distinct !DISubprogram(name: "_ind2sub_recurse;", linkageName: "_ind2sub_recurse", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!63 = !DILocation(line: 88, scope: !64, inlinedAt: !65)
!64 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!65 = !DILocation(line: 3106, scope: !62, inlinedAt: !44)
!66 = !DILocation(line: 301, scope: !58, inlinedAt: !67)
!67 = !DILocation(line: 3112, scope: !60, inlinedAt: !68)
!68 = !DILocation(line: 3105, scope: !62, inlinedAt: !65)
!69 = !DILocation(line: 88, scope: !64, inlinedAt: !70)
!70 = !DILocation(line: 3106, scope: !62, inlinedAt: !65)
!71 = !DILocation(line: 86, scope: !43, inlinedAt: !70)
!72 = !DILocation(line: 87, scope: !73, inlinedAt: !65)
!73 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!74 = !DILocation(line: 87, scope: !73, inlinedAt: !75)
!75 = !DILocation(line: 34, scope: !76, inlinedAt: !77)
!76 = distinct !DISubprogram(name: "#position##4;", linkageName: "#position##4", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!77 = !DILocation(line: 409, scope: !27, inlinedAt: !78)
!78 = !DILocation(line: 34, scope: !13, inlinedAt: !14)
!79 = !DILocation(line: 88, scope: !64, inlinedAt: !80)
!80 = !DILocation(line: 34, scope: !76, inlinedAt: !81)
!81 = !DILocation(line: 409, scope: !27, inlinedAt: !77)
!82 = !DILocation(line: 87, scope: !73, inlinedAt: !70)
!83 = !DILocation(line: 87, scope: !73, inlinedAt: !80)
!84 = !DILocation(line: 88, scope: !64, inlinedAt: !85)
!85 = !DILocation(line: 34, scope: !76, inlinedAt: !86)
!86 = !DILocation(line: 409, scope: !27, inlinedAt: !81)
!87 = !DILocation(line: 87, scope: !73, inlinedAt: !88)
!88 = !DILocation(line: 3110, scope: !89, inlinedAt: !90)
!89 = distinct !DISubprogram(name: "_lookup;", linkageName: "_lookup", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!90 = !DILocation(line: 3100, scope: !62, inlinedAt: !70)
!91 = !DILocation(line: 87, scope: !73, inlinedAt: !85)
!92 = !DILocation(line: 520, scope: !93, inlinedAt: !94)
!93 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !20, file: !20, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!94 = !DILocation(line: 1442, scope: !95, inlinedAt: !97)
!95 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !96, file: !96, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!96 = !DIFile(filename: "range.jl", directory: ".")
!97 = !DILocation(line: 389, scope: !27, inlinedAt: !98)
!98 = !DILocation(line: 480, scope: !99, inlinedAt: !14)
!99 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !100, file: !100, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!100 = !DIFile(filename: "multidimensional.jl", directory: ".")
!101 = !DILocation(line: 40, scope: !102, inlinedAt: !94)
!102 = distinct !DISubprogram(name: "&;", linkageName: "&", scope: !103, file: !103, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!103 = !DIFile(filename: "bool.jl", directory: ".")
!104 = !DILocation(line: 520, scope: !93, inlinedAt: !105)
!105 = !DILocation(line: 1442, scope: !95, inlinedAt: !106)
!106 = !DILocation(line: 386, scope: !27, inlinedAt: !97)
!107 = !DILocation(line: 40, scope: !102, inlinedAt: !105)
!108 = !DILocation(line: 40, scope: !102, inlinedAt: !109)
!109 = !DILocation(line: 662, scope: !110, inlinedAt: !98)
!110 = distinct !DISubprogram(name: "all;", linkageName: "all", scope: !28, file: !28, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!111 = !DILocation(line: 40, scope: !15, inlinedAt: !16)
!112 = !DILocation(line: 87, scope: !73, inlinedAt: !113)
!113 = !DILocation(line: 699, scope: !114, inlinedAt: !116)
!114 = distinct !DISubprogram(name: "_broadcast_getindex_evalf;", linkageName: "_broadcast_getindex_evalf", scope: !115, file: !115, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!115 = !DIFile(filename: "broadcast.jl", directory: ".")
!116 = !DILocation(line: 672, scope: !117, inlinedAt: !118)
!117 = distinct !DISubprogram(name: "_broadcast_getindex;", linkageName: "_broadcast_getindex", scope: !115, file: !115, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!118 = !DILocation(line: 1124, scope: !119, inlinedAt: !120)
!119 = distinct !DISubprogram(name: "#copy##0;", linkageName: "#copy##0", scope: !115, file: !115, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!120 = !DILocation(line: 52, scope: !121, inlinedAt: !123)
!121 = distinct !DISubprogram(name: "ntuple;", linkageName: "ntuple", scope: !122, file: !122, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!122 = !DIFile(filename: "ntuple.jl", directory: ".")
!123 = !DILocation(line: 1124, scope: !124, inlinedAt: !125)
!124 = distinct !DISubprogram(name: "copy;", linkageName: "copy", scope: !115, file: !115, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!125 = !DILocation(line: 894, scope: !126, inlinedAt: !127)
!126 = distinct !DISubprogram(name: "materialize;", linkageName: "materialize", scope: !115, file: !115, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!127 = !DILocation(line: 46, scope: !128, inlinedAt: !14)
!128 = distinct !DISubprogram(name: "#ka_stencil##0;", linkageName: "#ka_stencil##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!129 = !DILocation(line: 88, scope: !64, inlinedAt: !130)
!130 = !DILocation(line: 3085, scope: !131, inlinedAt: !132)
!131 = distinct !DISubprogram(name: "nextL;", linkageName: "nextL", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!132 = !DILocation(line: 3081, scope: !133, inlinedAt: !134)
!133 = distinct !DISubprogram(name: "_sub2ind_recurse;", linkageName: "_sub2ind_recurse", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!134 = !DILocation(line: 3081, scope: !133, inlinedAt: !135)
!135 = !DILocation(line: 3065, scope: !136, inlinedAt: !137)
!136 = distinct !DISubprogram(name: "_sub2ind;", linkageName: "_sub2ind", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!137 = !DILocation(line: 3049, scope: !136, inlinedAt: !138)
!138 = !DILocation(line: 1377, scope: !139, inlinedAt: !140)
!139 = distinct !DISubprogram(name: "_to_linear_index;", linkageName: "_to_linear_index", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!140 = !DILocation(line: 52, scope: !141, inlinedAt: !142)
!141 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!142 = !DILocation(line: 47, scope: !128, inlinedAt: !14)
!143 = !DILocation(line: 88, scope: !64, inlinedAt: !132)
!144 = !DILocation(line: 88, scope: !64, inlinedAt: !145)
!145 = !DILocation(line: 3081, scope: !133, inlinedAt: !132)
!146 = !DILocation(line: 87, scope: !73, inlinedAt: !132)
!147 = !DILocation(line: 87, scope: !73, inlinedAt: !145)
!148 = !DILocation(line: 88, scope: !64, inlinedAt: !149)
!149 = !DILocation(line: 85, scope: !150, inlinedAt: !151)
!150 = distinct !DISubprogram(name: "peek_constant;", linkageName: "peek_constant", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!151 = !DILocation(line: 76, scope: !141, inlinedAt: !140)
!152 = !DILocation(line: 87, scope: !73, inlinedAt: !142)
!153 = !DILocation(line: 495, scope: !154, inlinedAt: !156)
!154 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !155, file: !155, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!155 = !DIFile(filename: "float.jl", directory: ".")
!156 = !DILocation(line: 642, scope: !157, inlinedAt: !142)
!157 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!158 = !DILocation(line: 495, scope: !154, inlinedAt: !159)
!159 = !DILocation(line: 599, scope: !160, inlinedAt: !156)
!160 = distinct !DISubprogram(name: "afoldl;", linkageName: "afoldl", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!161 = !DILocation(line: 495, scope: !154, inlinedAt: !162)
!162 = !DILocation(line: 600, scope: !160, inlinedAt: !156)
!163 = !DILocation(line: 495, scope: !154, inlinedAt: !164)
!164 = !DILocation(line: 601, scope: !160, inlinedAt: !156)
!165 = !DILocation(line: 497, scope: !166, inlinedAt: !142)
!166 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !155, file: !155, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!167 = !DILocation(line: 496, scope: !168, inlinedAt: !142)
!168 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !155, file: !155, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!169 = !DILocation(line: 88, scope: !64, inlinedAt: !170)
!170 = !DILocation(line: 3085, scope: !131, inlinedAt: !171)
!171 = !DILocation(line: 3081, scope: !133, inlinedAt: !172)
!172 = !DILocation(line: 3081, scope: !133, inlinedAt: !173)
!173 = !DILocation(line: 3065, scope: !136, inlinedAt: !174)
!174 = !DILocation(line: 3049, scope: !136, inlinedAt: !175)
!175 = !DILocation(line: 1377, scope: !139, inlinedAt: !176)
!176 = !DILocation(line: 54, scope: !177, inlinedAt: !142)
!177 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!178 = !DILocation(line: 88, scope: !64, inlinedAt: !171)
!179 = !DILocation(line: 88, scope: !64, inlinedAt: !180)
!180 = !DILocation(line: 3081, scope: !133, inlinedAt: !171)
!181 = !DILocation(line: 67, scope: !182, inlinedAt: !183)
!182 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!183 = !DILocation(line: 48, scope: !177, inlinedAt: !176)
