; Julia 1.12.5 (LLVM 18.1.7), ka_stencil of kernels.jl, retargeted by emit.jl
; launch: grid=440 block=256
; args: state ctx={{{{100},{37},{21}}},{{{{4},{10},{11}}}}} dest={buf0,365976,{102,39,23},91494} src={buf1,365976,{102,39,23},91494}
; ModuleID = 'ka_stencil_static.nvptx'
source_filename = "ka_stencil_static.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @ka_stencil_static({ ptr, i32 } %state, { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, { ptr addrspace(1), i64, [3 x i64], i64 } %dest, { ptr addrspace(1), i64, [3 x i64], i64 } %src) local_unnamed_addr #0 !dbg !6 {
top:
  %ctx.fca.0.0.0.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 0, 0, 0, 0
  %ctx.fca.0.0.1.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 0, 0, 1, 0
  %ctx.fca.0.0.2.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 0, 0, 2, 0
  %ctx.fca.1.0.0.0.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 1, 0, 0, 0, 0
  %ctx.fca.1.0.0.1.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 1, 0, 0, 1, 0
  %ctx.fca.1.0.0.2.0.extract = extractvalue { [1 x [3 x [1 x i64]]], { [1 x [3 x [1 x i64]]] } } %ctx, 1, 0, 0, 2, 0
  %r.i24 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !10, !range !18
  %v4 = icmp sgt i64 %ctx.fca.1.0.0.0.0.extract, 0, !dbg !19
  call void @llvm.assume(i1 %v4), !dbg !31
  %v6 = icmp sgt i64 %ctx.fca.1.0.0.1.0.extract, 0, !dbg !19
  call void @llvm.assume(i1 %v6), !dbg !31
  %v8 = icmp sgt i64 %ctx.fca.1.0.0.2.0.extract, 0, !dbg !19
  call void @llvm.assume(i1 %v8), !dbg !31
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !33, !range !35
  %v20 = zext nneg i32 %r.i to i64, !dbg !36
  %v343 = udiv i64 %v20, %ctx.fca.1.0.0.0.0.extract, !dbg !51
  %v344 = mul i64 %v343, %ctx.fca.1.0.0.0.0.extract, !dbg !57
  %v345 = sub i64 %v20, %v344, !dbg !60
  %v352 = udiv i64 %v343, %ctx.fca.1.0.0.1.0.extract, !dbg !61
  %v353 = mul i64 %v352, %ctx.fca.1.0.0.1.0.extract, !dbg !64
  %v354 = sub i64 %v343, %v353, !dbg !66
  %v60 = zext nneg i32 %r.i24 to i64, !dbg !36
  %v35840 = lshr i64 %v60, 5, !dbg !51
  %v360 = and i64 %v60, 31, !dbg !60
  %v361 = add nuw nsw i64 %v360, 1, !dbg !67
  %v36541 = lshr i64 %v60, 7, !dbg !61
  %v366 = shl nuw nsw i64 %v36541, 2, !dbg !64
  %v367 = sub nsw i64 %v35840, %v366, !dbg !66
  %v93 = shl i64 %v345, 5, !dbg !69
  %v94 = add i64 %v361, %v93, !dbg !74
  %v96 = shl i64 %v354, 2, !dbg !75
  %v368 = add i64 %v96, %v367, !dbg !78
  %v97 = add i64 %v368, 1, !dbg !79
  %v99 = shl nuw nsw i64 %v352, 1, !dbg !80
  %v369 = add nuw nsw i64 %v99, %v36541, !dbg !83
  %v101 = icmp sgt i64 %v94, 0, !dbg !87
  %v102 = icmp sle i64 %v94, %ctx.fca.0.0.0.0.extract, !dbg !87
  %v103 = and i1 %v101, %v102, !dbg !96
  %v104 = icmp ult i64 %v368, 9223372036854775807, !dbg !99
  %v105 = icmp sle i64 %v97, %ctx.fca.0.0.1.0.extract, !dbg !99
  %v106 = and i1 %v104, %v105, !dbg !102
  %v108 = icmp slt i64 %v369, %ctx.fca.0.0.2.0.extract, !dbg !99
  %v110 = and i1 %v106, %v103, !dbg !103
  %v111 = and i1 %v108, %v110, !dbg !103
  br i1 %v111, label %pass78, label %L783, !dbg !15

L783:                                             ; preds = %pass78, %top
  ret void, !dbg !106

pass78:                                           ; preds = %top
  %v100 = add nuw nsw i64 %v369, 1, !dbg !107
  %src.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 2, 1
  %src.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 2, 0
  %src.fca.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %src, 0
  %dest.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 2, 1
  %dest.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 2, 0
  %dest.fca.0.extract = extractvalue { ptr addrspace(1), i64, [3 x i64], i64 } %dest, 0
  %v214 = add nuw i64 %v94, 1, !dbg !108
  %v215 = add nuw i64 %v368, 2, !dbg !108
  %v216 = add nuw nsw i64 %v369, 2, !dbg !108
  %v222 = mul i64 %src.fca.2.0.extract, %src.fca.2.1.extract, !dbg !125
  %v224 = mul i64 %v97, %src.fca.2.0.extract, !dbg !139
  %v227 = mul i64 %v222, %v100, !dbg !140
  %v225 = add i64 %v227, %v224, !dbg !142
  %v228 = add i64 %v225, %v94, !dbg !143
  %v229 = shl i64 %v228, 2, !dbg !144
  %0 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v229, !dbg !145
  %a.i = getelementptr i8, ptr addrspace(1) %0, i64 -4, !dbg !145
  %v.i = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i, i32 4), !dbg !145
  %v240 = add i64 %v225, 2, !dbg !142
  %v243 = add i64 %v240, %v94, !dbg !143
  %v244 = shl i64 %v243, 2, !dbg !144
  %1 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v244, !dbg !145
  %a.i27 = getelementptr i8, ptr addrspace(1) %1, i64 -4, !dbg !145
  %v.i28 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i27, i32 4), !dbg !145
  %v254 = mul i64 %v368, %src.fca.2.0.extract, !dbg !139
  %v255 = add i64 %v214, %v227, !dbg !142
  %v258 = add i64 %v255, %v254, !dbg !143
  %v259 = shl i64 %v258, 2, !dbg !144
  %2 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v259, !dbg !145
  %a.i29 = getelementptr i8, ptr addrspace(1) %2, i64 -4, !dbg !145
  %v.i30 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i29, i32 4), !dbg !145
  %v269 = mul i64 %v215, %src.fca.2.0.extract, !dbg !139
  %v273 = add i64 %v255, %v269, !dbg !143
  %v274 = shl i64 %v273, 2, !dbg !144
  %3 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v274, !dbg !145
  %a.i31 = getelementptr i8, ptr addrspace(1) %3, i64 -4, !dbg !145
  %v.i32 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i31, i32 4), !dbg !145
  %v285 = add i64 %v214, %v224, !dbg !142
  %v287 = mul i64 %v369, %v222, !dbg !140
  %v288 = add i64 %v287, %v285, !dbg !143
  %v289 = shl i64 %v288, 2, !dbg !144
  %4 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v289, !dbg !145
  %a.i33 = getelementptr i8, ptr addrspace(1) %4, i64 -4, !dbg !145
  %v.i34 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i33, i32 4), !dbg !145
  %v302 = mul i64 %v222, %v216, !dbg !140
  %v303 = add i64 %v285, %v302, !dbg !143
  %v304 = shl i64 %v303, 2, !dbg !144
  %5 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v304, !dbg !145
  %a.i35 = getelementptr i8, ptr addrspace(1) %5, i64 -4, !dbg !145
  %v.i36 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i35, i32 4), !dbg !145
  %v307 = fadd float %v.i, %v.i28, !dbg !148
  %v308 = fadd float %v307, %v.i30, !dbg !148
  %v309 = fadd float %v308, %v.i32, !dbg !153
  %v310 = fadd float %v309, %v.i34, !dbg !156
  %v311 = fadd float %v310, %v.i36, !dbg !158
  %v322 = add i64 %v285, %v227, !dbg !143
  %v323 = shl i64 %v322, 2, !dbg !144
  %6 = getelementptr i8, ptr addrspace(1) %src.fca.0.extract, i64 %v323, !dbg !145
  %a.i37 = getelementptr i8, ptr addrspace(1) %6, i64 -4, !dbg !145
  %v.i38 = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %a.i37, i32 4), !dbg !145
  %v326 = fmul float %v.i38, 6.000000e+00, !dbg !160
  %v327 = fsub float %v311, %v326, !dbg !162
  %v334 = mul i64 %v97, %dest.fca.2.0.extract, !dbg !164
  %v332 = mul i64 %dest.fca.2.1.extract, %v100, !dbg !172
  %v337 = mul i64 %v332, %dest.fca.2.0.extract, !dbg !174
  %7 = getelementptr float, ptr addrspace(1) %dest.fca.0.extract, i64 %v214, !dbg !176
  %8 = getelementptr float, ptr addrspace(1) %7, i64 %v334, !dbg !176
  %9 = getelementptr float, ptr addrspace(1) %8, i64 %v337, !dbg !176
  %a.i39 = getelementptr float, ptr addrspace(1) %9, i64 -1, !dbg !176
  store float %v327, ptr addrspace(1) %a.i39, align 4, !dbg !176
  br label %L783, !dbg !176
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

; Function Attrs: nocallback nounwind memory(argmem: read)
declare float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) nocapture, i32) #3

attributes #0 = { "nvvm.maxntid"="256,1,1" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #3 = { nocallback nounwind memory(argmem: read) }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}
!nvvm.annotations = !{!5}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @ka_stencil_static}
!5 = !{ptr @ka_stencil_static, !"maxntidx", i32 256, !"maxntidy", i32 1, !"maxntidz", i32 1}
!6 = distinct !DISubprogram(name: "ka_stencil", linkageName: "julia_ka_stencil", scope: null, file: !7, line: 44, type: !8, scopeLine: 44, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!7 = !DIFile(filename: "kernels.jl", directory: ".")
!8 = !DISubroutineType(types: !9)
!9 = !{}
!10 = !DILocation(line: 98, scope: !11, inlinedAt: !13)
!11 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!12 = !DIFile(filename: "device.jl", directory: ".")
!13 = !DILocation(line: 29, scope: !14, inlinedAt: !15)
!14 = distinct !DISubprogram(name: "position;", linkageName: "position", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!15 = !DILocation(line: 39, scope: !16, inlinedAt: !17)
!16 = distinct !DISubprogram(name: "in_range;", linkageName: "in_range", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!17 = !DILocation(line: 44, scope: !6)
!18 = !{i32 0, i32 1024}
!19 = !DILocation(line: 83, scope: !20, inlinedAt: !22)
!20 = distinct !DISubprogram(name: "<;", linkageName: "<", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!21 = !DIFile(filename: "int.jl", directory: ".")
!22 = !DILocation(line: 425, scope: !23, inlinedAt: !25)
!23 = distinct !DISubprogram(name: ">;", linkageName: ">", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!24 = !DIFile(filename: "operators.jl", directory: ".")
!25 = !DILocation(line: 31, scope: !26, inlinedAt: !27)
!26 = distinct !DISubprogram(name: "#position##0;", linkageName: "#position##0", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!27 = !DILocation(line: 360, scope: !28, inlinedAt: !30)
!28 = distinct !DISubprogram(name: "map;", linkageName: "map", scope: !29, file: !29, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!29 = !DIFile(filename: "tuple.jl", directory: ".")
!30 = !DILocation(line: 31, scope: !14, inlinedAt: !15)
!31 = !DILocation(line: 118, scope: !32, inlinedAt: !25)
!32 = distinct !DISubprogram(name: "assume;", linkageName: "assume", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!33 = !DILocation(line: 98, scope: !34, inlinedAt: !13)
!34 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!35 = !{i32 0, i32 2147483647}
!36 = !DILocation(line: 86, scope: !37, inlinedAt: !38)
!37 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!38 = !DILocation(line: 3092, scope: !39, inlinedAt: !41)
!39 = distinct !DISubprogram(name: "_ind2sub;", linkageName: "_ind2sub", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!40 = !DIFile(filename: "abstractarray.jl", directory: ".")
!41 = !DILocation(line: 3054, scope: !39, inlinedAt: !42)
!42 = !DILocation(line: 1412, scope: !43, inlinedAt: !44)
!43 = distinct !DISubprogram(name: "_unsafe_ind2sub;", linkageName: "_unsafe_ind2sub", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!44 = !DILocation(line: 1390, scope: !45, inlinedAt: !46)
!45 = distinct !DISubprogram(name: "_to_subscript_indices;", linkageName: "_to_subscript_indices", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!46 = !DILocation(line: 1383, scope: !47, inlinedAt: !48)
!47 = distinct !DISubprogram(name: "_getindex;", linkageName: "_getindex", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!48 = !DILocation(line: 1342, scope: !49, inlinedAt: !50)
!49 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!50 = !DILocation(line: 33, scope: !14, inlinedAt: !15)
!51 = !DILocation(line: 301, scope: !52, inlinedAt: !53)
!52 = distinct !DISubprogram(name: "div;", linkageName: "div", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!53 = !DILocation(line: 3112, scope: !54, inlinedAt: !55)
!54 = distinct !DISubprogram(name: "_div;", linkageName: "_div", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!55 = !DILocation(line: 3105, scope: !56, inlinedAt: !38)
!56 = distinct !DISubprogram(name: "_ind2sub_recurse;", linkageName: "_ind2sub_recurse", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!57 = !DILocation(line: 88, scope: !58, inlinedAt: !59)
!58 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!59 = !DILocation(line: 3106, scope: !56, inlinedAt: !38)
!60 = !DILocation(line: 86, scope: !37, inlinedAt: !59)
!61 = !DILocation(line: 301, scope: !52, inlinedAt: !62)
!62 = !DILocation(line: 3112, scope: !54, inlinedAt: !63)
!63 = !DILocation(line: 3105, scope: !56, inlinedAt: !59)
!64 = !DILocation(line: 88, scope: !58, inlinedAt: !65)
!65 = !DILocation(line: 3106, scope: !56, inlinedAt: !59)
!66 = !DILocation(line: 86, scope: !37, inlinedAt: !65)
!67 = !DILocation(line: 87, scope: !68, inlinedAt: !59)
!68 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!69 = !DILocation(line: 88, scope: !58, inlinedAt: !70)
!70 = !DILocation(line: 34, scope: !71, inlinedAt: !72)
!71 = distinct !DISubprogram(name: "#position##4;", linkageName: "#position##4", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!72 = !DILocation(line: 409, scope: !28, inlinedAt: !73)
!73 = !DILocation(line: 34, scope: !14, inlinedAt: !15)
!74 = !DILocation(line: 87, scope: !68, inlinedAt: !70)
!75 = !DILocation(line: 88, scope: !58, inlinedAt: !76)
!76 = !DILocation(line: 34, scope: !71, inlinedAt: !77)
!77 = !DILocation(line: 409, scope: !28, inlinedAt: !72)
!78 = !DILocation(line: 87, scope: !68, inlinedAt: !65)
!79 = !DILocation(line: 87, scope: !68, inlinedAt: !76)
!80 = !DILocation(line: 88, scope: !58, inlinedAt: !81)
!81 = !DILocation(line: 34, scope: !71, inlinedAt: !82)
!82 = !DILocation(line: 409, scope: !28, inlinedAt: !77)
!83 = !DILocation(line: 87, scope: !68, inlinedAt: !84)
!84 = !DILocation(line: 3110, scope: !85, inlinedAt: !86)
!85 = distinct !DISubprogram(name: "_lookup;", linkageName: "_lookup", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!86 = !DILocation(line: 3100, scope: !56, inlinedAt: !65)
!87 = !DILocation(line: 520, scope: !88, inlinedAt: !89)
!88 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !21, file: !21, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!89 = !DILocation(line: 1442, scope: !90, inlinedAt: !92)
!90 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !91, file: !91, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!91 = !DIFile(filename: "range.jl", directory: ".")
!92 = !DILocation(line: 389, scope: !28, inlinedAt: !93)
!93 = !DILocation(line: 480, scope: !94, inlinedAt: !15)
!94 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !95, file: !95, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!95 = !DIFile(filename: "multidimensional.jl", directory: ".")
!96 = !DILocation(line: 40, scope: !97, inlinedAt: !89)
!97 = distinct !DISubprogram(name: "&;", linkageName: "&", scope: !98, file: !98, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!98 = !DIFile(filename: "bool.jl", directory: ".")
!99 = !DILocation(line: 520, scope: !88, inlinedAt: !100)
!100 = !DILocation(line: 1442, scope: !90, inlinedAt: !101)
!101 = !DILocation(line: 386, scope: !28, inlinedAt: !92)
!102 = !DILocation(line: 40, scope: !97, inlinedAt: !100)
!103 = !DILocation(line: 40, scope: !97, inlinedAt: !104)
!104 = !DILocation(line: 662, scope: !105, inlinedAt: !93)
!105 = distinct !DISubprogram(name: "all;", linkageName: "all", scope: !29, file: !29, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!106 = !DILocation(line: 40, scope: !16, inlinedAt: !17)
!107 = !DILocation(line: 87, scope: !68, inlinedAt: !81)
!108 = !DILocation(line: 87, scope: !68, inlinedAt: !109)
!109 = !DILocation(line: 699, scope: !110, inlinedAt: !112)
!110 = distinct !DISubprogram(name: "_broadcast_getindex_evalf;", linkageName: "_broadcast_getindex_evalf", scope: !111, file: !111, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!111 = !DIFile(filename: "broadcast.jl", directory: ".")
!112 = !DILocation(line: 672, scope: !113, inlinedAt: !114)
!113 = distinct !DISubprogram(name: "_broadcast_getindex;", linkageName: "_broadcast_getindex", scope: !111, file: !111, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!114 = !DILocation(line: 1124, scope: !115, inlinedAt: !116)
!115 = distinct !DISubprogram(name: "#copy##0;", linkageName: "#copy##0", scope: !111, file: !111, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!116 = !DILocation(line: 52, scope: !117, inlinedAt: !119)
!117 = distinct !DISubprogram(name: "ntuple;", linkageName: "ntuple", scope: !118, file: !118, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!118 = !DIFile(filename: "ntuple.jl", directory: ".")
!119 = !DILocation(line: 1124, scope: !120, inlinedAt: !121)
!120 = distinct !DISubprogram(name: "copy;", linkageName: "copy", scope: !111, file: !111, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!121 = !DILocation(line: 894, scope: !122, inlinedAt: !123)
!122 = distinct !DISubprogram(name: "materialize;", linkageName: "materialize", scope: !111, file: !111, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!123 = !DILocation(line: 46, scope: !124, inlinedAt: !15)
!124 = distinct !DISubprogram(name: "#ka_stencil##0;", linkageName: "#ka_stencil##0", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!125 = !DILocation(line: 88, scope: !58, inlinedAt: !126)
!126 = !DILocation(line: 3085, scope: !127, inlinedAt: !128)
!127 = distinct !DISubprogram(name: "nextL;", linkageName: "nextL", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!128 = !DILocation(line: 3081, scope: !129, inlinedAt: !130)
!129 = distinct !DISubprogram(name: "_sub2ind_recurse;", linkageName: "_sub2ind_recurse", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!130 = !DILocation(line: 3081, scope: !129, inlinedAt: !131)
!131 = !DILocation(line: 3065, scope: !132, inlinedAt: !133)
!132 = distinct !DISubprogram(name: "_sub2ind;", linkageName: "_sub2ind", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!133 = !DILocation(line: 3049, scope: !132, inlinedAt: !134)
!134 = !DILocation(line: 1377, scope: !135, inlinedAt: !136)
!135 = distinct !DISubprogram(name: "_to_linear_index;", linkageName: "_to_linear_index", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!136 = !DILocation(line: 52, scope: !137, inlinedAt: !138)
!137 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!138 = !DILocation(line: 47, scope: !124, inlinedAt: !15)
!139 = !DILocation(line: 88, scope: !58, inlinedAt: !128)
!140 = !DILocation(line: 88, scope: !58, inlinedAt: !141)
!141 = !DILocation(line: 3081, scope: !129, inlinedAt: !128)
!142 = !DILocation(line: 87, scope: !68, inlinedAt: !128)
!143 = !DILocation(line: 87, scope: !68, inlinedAt: !141)
!144 = !DILocation(line: 88, scope: !58, inlinedAt: !145)
!145 = !DILocation(line: 85, scope: !146, inlinedAt: !147)
!146 = distinct !DISubprogram(name: "peek_constant;", linkageName: "peek_constant", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!147 = !DILocation(line: 76, scope: !137, inlinedAt: !136)
!148 = !DILocation(line: 495, scope: !149, inlinedAt: !151)
!149 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !150, file: !150, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!150 = !DIFile(filename: "float.jl", directory: ".")
!151 = !DILocation(line: 642, scope: !152, inlinedAt: !138)
!152 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!153 = !DILocation(line: 495, scope: !149, inlinedAt: !154)
!154 = !DILocation(line: 599, scope: !155, inlinedAt: !151)
!155 = distinct !DISubprogram(name: "afoldl;", linkageName: "afoldl", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!156 = !DILocation(line: 495, scope: !149, inlinedAt: !157)
!157 = !DILocation(line: 600, scope: !155, inlinedAt: !151)
!158 = !DILocation(line: 495, scope: !149, inlinedAt: !159)
!159 = !DILocation(line: 601, scope: !155, inlinedAt: !151)
!160 = !DILocation(line: 497, scope: !161, inlinedAt: !138)
!161 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !150, file: !150, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!162 = !DILocation(line: 496, scope: !163, inlinedAt: !138)
!163 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !150, file: !150, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!164 = !DILocation(line: 88, scope: !58, inlinedAt: !165)
!165 = !DILocation(line: 3081, scope: !129, inlinedAt: !166)
!166 = !DILocation(line: 3081, scope: !129, inlinedAt: !167)
!167 = !DILocation(line: 3065, scope: !132, inlinedAt: !168)
!168 = !DILocation(line: 3049, scope: !132, inlinedAt: !169)
!169 = !DILocation(line: 1377, scope: !135, inlinedAt: !170)
!170 = !DILocation(line: 54, scope: !171, inlinedAt: !138)
!171 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!172 = !DILocation(line: 88, scope: !58, inlinedAt: !173)
!173 = !DILocation(line: 3085, scope: !127, inlinedAt: !165)
!174 = !DILocation(line: 88, scope: !58, inlinedAt: !175)
!175 = !DILocation(line: 3081, scope: !129, inlinedAt: !165)
!176 = !DILocation(line: 67, scope: !177, inlinedAt: !178)
!177 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!178 = !DILocation(line: 48, scope: !171, inlinedAt: !170)
