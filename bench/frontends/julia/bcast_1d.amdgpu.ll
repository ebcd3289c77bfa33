; Julia 1.12.5 (LLVM 18.1.7), bcast of kernels.jl, retargeted by emit.jl
; launch: grid=7588 block=1024
; args: state ctx={{{{7770000}}},{{{{7588}}},{{{1024}}}}} dest={{7770000},buf0,7770000} bc={{{{{7770000},buf1,7770000},{1},{1}},{{{7770000},buf2,7770000},{1},{1}}},{{7770000}}}
; ModuleID = 'bcast_1d.amdgpu'
source_filename = "bcast_1d.amdgpu"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @bcast_1d([5 x ptr] %state, ptr addrspace(4) nocapture noundef readonly byref({ [1 x [1 x [1 x i64]]], [2 x [1 x [1 x [1 x i64]]]] }) align 8 dereferenceable(24) %ctx, ptr addrspace(4) nocapture noundef readonly byref({ [1 x i64], ptr addrspace(1), i64 }) align 8 dereferenceable(24) %dest, ptr addrspace(4) nocapture noundef readonly byref({ [2 x { { [1 x i64], ptr addrspace(1), i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] }) align 8 dereferenceable(88) %bc) local_unnamed_addr #0 !dbg !5 {
top:
  %r.i = call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !9, !range !17
  %r.i1 = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !18, !range !20
  %v3 = add nuw nsw i32 %r.i1, 1, !dbg !21
  %"ctx::Context.tiling_ptr" = getelementptr inbounds i8, ptr addrspace(4) %ctx, i64 8, !dbg !24
  %"ctx::Context.tiling_ptr1.items_ptr" = getelementptr inbounds i8, ptr addrspace(4) %ctx, i64 16, !dbg !24
  %"ctx::Context.tiling_ptr.unbox" = load i64, ptr addrspace(4) %"ctx::Context.tiling_ptr", align 8, !dbg !28
  %v4 = icmp sgt i64 %"ctx::Context.tiling_ptr.unbox", 0, !dbg !28
  call void @llvm.assume(i1 %v4), !dbg !39
  %"ctx::Context.tiling_ptr1.items_ptr.unbox" = load i64, ptr addrspace(4) %"ctx::Context.tiling_ptr1.items_ptr", align 8, !dbg !41
  %v6 = icmp sgt i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox", 0, !dbg !41
  call void @llvm.assume(i1 %v6), !dbg !47
  %v19 = zext nneg i32 %v3 to i64, !dbg !48
  %v30 = zext i32 %r.i to i64, !dbg !67
  %v31 = mul i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox", %v30, !dbg !73
  %v32 = add i64 %v31, %v19, !dbg !75
  %v33 = icmp slt i64 %v32, 1, !dbg !76
  %"ctx::Context.unbox" = load i64, ptr addrspace(4) %ctx, align 8, !dbg !76
  %v34 = icmp sgt i64 %v32, %"ctx::Context.unbox", !dbg !76
  %v35.not = or i1 %v33, %v34, !dbg !14
  br i1 %v35.not, label %L346, label %L118, !dbg !14

L118:                                             ; preds = %top
  %"bc::Broadcasted.keeps_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 24, !dbg !85
  %"bc::Broadcasted.defaults_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 32, !dbg !85
  %"bc::Broadcasted.keeps_ptr.unbox" = load i8, ptr addrspace(4) %"bc::Broadcasted.keeps_ptr", align 1, !dbg !97, !range !102
  %v82.not = icmp eq i8 %"bc::Broadcasted.keeps_ptr.unbox", 0, !dbg !97
  %"bc::Broadcasted.defaults_ptr.unbox" = load i64, ptr addrspace(4) %"bc::Broadcasted.defaults_ptr", align 8, !dbg !97
  %v83 = select i1 %v82.not, i64 %"bc::Broadcasted.defaults_ptr.unbox", i64 %v32, !dbg !97
  %"bc::Broadcasted.ptr_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 8, !dbg !103
  %"bc::Broadcasted.ptr_ptr.unbox" = load ptr addrspace(1), ptr addrspace(4) %"bc::Broadcasted.ptr_ptr", align 8, !dbg !106
  %0 = getelementptr float, ptr addrspace(1) %"bc::Broadcasted.ptr_ptr.unbox", i64 %v83, !dbg !106
  %a.i = getelementptr float, ptr addrspace(1) %0, i64 -1, !dbg !106
  %v.i = load float, ptr addrspace(1) %a.i, align 4, !dbg !106
  %"bc::Broadcasted[2]_ptr.keeps_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 64, !dbg !108
  %"bc::Broadcasted[2]_ptr.defaults_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 72, !dbg !108
  %"bc::Broadcasted[2]_ptr.keeps_ptr.unbox" = load i8, ptr addrspace(4) %"bc::Broadcasted[2]_ptr.keeps_ptr", align 1, !dbg !111, !range !102
  %v89.not = icmp eq i8 %"bc::Broadcasted[2]_ptr.keeps_ptr.unbox", 0, !dbg !111
  %"bc::Broadcasted[2]_ptr.defaults_ptr.unbox" = load i64, ptr addrspace(4) %"bc::Broadcasted[2]_ptr.defaults_ptr", align 8, !dbg !111
  %v90 = select i1 %v89.not, i64 %"bc::Broadcasted[2]_ptr.defaults_ptr.unbox", i64 %v32, !dbg !111
  %"bc::Broadcasted[2]_ptr.ptr_ptr" = getelementptr inbounds i8, ptr addrspace(4) %bc, i64 48, !dbg !113
  %"bc::Broadcasted[2]_ptr.ptr_ptr.unbox" = load ptr addrspace(1), ptr addrspace(4) %"bc::Broadcasted[2]_ptr.ptr_ptr", align 8, !dbg !115
  %1 = getelementptr float, ptr addrspace(1) %"bc::Broadcasted[2]_ptr.ptr_ptr.unbox", i64 %v90, !dbg !115
  %a.i4 = getelementptr float, ptr addrspace(1) %1, i64 -1, !dbg !115
  %v.i5 = load float, ptr addrspace(1) %a.i4, align 4, !dbg !115
  %v96 = fadd float %v.i, %v.i5, !dbg !116
  %"dest::GcnArray.ptr_ptr" = getelementptr inbounds i8, ptr addrspace(4) %dest, i64 8, !dbg !122
  %"dest::GcnArray.ptr_ptr.unbox" = load ptr addrspace(1), ptr addrspace(4) %"dest::GcnArray.ptr_ptr", align 8, !dbg !125
  %2 = getelementptr float, ptr addrspace(1) %"dest::GcnArray.ptr_ptr.unbox", i64 %v32, !dbg !125
  %a.i6 = getelementptr float, ptr addrspace(1) %2, i64 -1, !dbg !125
  store float %v96, ptr addrspace(1) %a.i6, align 4, !dbg !125
  br label %L346, !dbg !125

L346:                                             ; preds = %L118, %top
  ret void, !dbg !127
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

attributes #0 = { "target-cpu"="gfx942" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}

!0 = !{i32 2, !"Dwarf Version", i32 4}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @bcast_1d}
!5 = distinct !DISubprogram(name: "bcast", linkageName: "julia_bcast", scope: null, file: !6, line: 57, type: !7, scopeLine: 57, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!6 = !DIFile(filename: "kernels.jl", directory: ".")
!7 = !DISubroutineType(types: !8)
!8 = !{}
!9 = !DILocation(line: 106, scope: !10, inlinedAt: !12)
!10 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!11 = !DIFile(filename: "device.jl", directory: ".")
!12 = !DILocation(line: 29, scope: !13, inlinedAt: !14)
!13 = distinct !DISubprogram(name: "position;", linkageName: "position", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!14 = !DILocation(line: 39, scope: !15, inlinedAt: !16)
!15 = distinct !DISubprogram(name: "in_range;", linkageName: "in_range", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!16 = !DILocation(line: 57, scope: !5)
!17 = !{i32 0, i32 -2}
!18 = !DILocation(line: 106, scope: !19, inlinedAt: !12)
!19 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!20 = !{i32 0, i32 1024}
!21 = !DILocation(line: 87, scope: !22, inlinedAt: !18)
!22 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!23 = !DIFile(filename: "int.jl", directory: ".")
!24 = !DILocation(line: 54, scope: !25, inlinedAt: !27)
!25 = distinct !DISubprogram(name: "getproperty;", linkageName: "getproperty", scope: !26, file: !26, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!26 = !DIFile(filename: "Base_compiler.jl", directory: ".")
!27 = !DILocation(line: 30, scope: !13, inlinedAt: !14)
!28 = !DILocation(line: 83, scope: !29, inlinedAt: !30)
!29 = distinct !DISubprogram(name: "<;", linkageName: "<", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!30 = !DILocation(line: 425, scope: !31, inlinedAt: !33)
!31 = distinct !DISubprogram(name: ">;", linkageName: ">", scope: !32, file: !32, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!32 = !DIFile(filename: "operators.jl", directory: ".")
!33 = !DILocation(line: 31, scope: !34, inlinedAt: !35)
!34 = distinct !DISubprogram(name: "#position##0;", linkageName: "#position##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!35 = !DILocation(line: 358, scope: !36, inlinedAt: !38)
!36 = distinct !DISubprogram(name: "map;", linkageName: "map", scope: !37, file: !37, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!37 = !DIFile(filename: "tuple.jl", directory: ".")
!38 = !DILocation(line: 31, scope: !13, inlinedAt: !14)
!39 = !DILocation(line: 118, scope: !40, inlinedAt: !33)
!40 = distinct !DISubprogram(name: "assume;", linkageName: "assume", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!41 = !DILocation(line: 83, scope: !29, inlinedAt: !42)
!42 = !DILocation(line: 425, scope: !31, inlinedAt: !43)
!43 = !DILocation(line: 32, scope: !44, inlinedAt: !45)
!44 = distinct !DISubprogram(name: "#position##2;", linkageName: "#position##2", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!45 = !DILocation(line: 358, scope: !36, inlinedAt: !46)
!46 = !DILocation(line: 32, scope: !13, inlinedAt: !14)
!47 = !DILocation(line: 118, scope: !40, inlinedAt: !43)
!48 = !DILocation(line: 881, scope: !49, inlinedAt: !51)
!49 = distinct !DISubprogram(name: "toInt64;", linkageName: "toInt64", scope: !50, file: !50, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!50 = !DIFile(filename: "boot.jl", directory: ".")
!51 = !DILocation(line: 957, scope: !52, inlinedAt: !53)
!52 = distinct !DISubprogram(name: "Int64;", linkageName: "Int64", scope: !50, file: !50, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!53 = !DILocation(line: 7, scope: !54, inlinedAt: !56)
!54 = distinct !DISubprogram(name: "convert;", linkageName: "convert", scope: !55, file: !55, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!55 = !DIFile(filename: "number.jl", directory: ".")
!56 = !DILocation(line: 307, scope: !57, inlinedAt: !59)
!57 = distinct !DISubprogram(name: "to_index;", linkageName: "to_index", scope: !58, file: !58, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!58 = !DIFile(filename: "indices.jl", directory: ".")
!59 = !DILocation(line: 292, scope: !57, inlinedAt: !60)
!60 = !DILocation(line: 368, scope: !61, inlinedAt: !62)
!61 = distinct !DISubprogram(name: "to_indices;", linkageName: "to_indices", scope: !58, file: !58, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!62 = !DILocation(line: 365, scope: !61, inlinedAt: !63)
!63 = !DILocation(line: 1342, scope: !64, inlinedAt: !66)
!64 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !65, file: !65, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!65 = !DIFile(filename: "abstractarray.jl", directory: ".")
!66 = !DILocation(line: 33, scope: !13, inlinedAt: !14)
!67 = !DILocation(line: 86, scope: !68, inlinedAt: !69)
!68 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!69 = !DILocation(line: 34, scope: !70, inlinedAt: !71)
!70 = distinct !DISubprogram(name: "#position##4;", linkageName: "#position##4", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!71 = !DILocation(line: 409, scope: !36, inlinedAt: !72)
!72 = !DILocation(line: 34, scope: !13, inlinedAt: !14)
!73 = !DILocation(line: 88, scope: !74, inlinedAt: !69)
!74 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!75 = !DILocation(line: 87, scope: !22, inlinedAt: !69)
!76 = !DILocation(line: 520, scope: !77, inlinedAt: !78)
!77 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!78 = !DILocation(line: 1442, scope: !79, inlinedAt: !81)
!79 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !80, file: !80, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!80 = !DIFile(filename: "range.jl", directory: ".")
!81 = !DILocation(line: 385, scope: !36, inlinedAt: !82)
!82 = !DILocation(line: 480, scope: !83, inlinedAt: !14)
!83 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !84, file: !84, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!84 = !DIFile(filename: "multidimensional.jl", directory: ".")
!85 = !DILocation(line: 54, scope: !25, inlinedAt: !86)
!86 = !DILocation(line: 665, scope: !87, inlinedAt: !89)
!87 = distinct !DISubprogram(name: "_broadcast_getindex;", linkageName: "_broadcast_getindex", scope: !88, file: !88, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!88 = !DIFile(filename: "broadcast.jl", directory: ".")
!89 = !DILocation(line: 695, scope: !90, inlinedAt: !91)
!90 = distinct !DISubprogram(name: "_getindex;", linkageName: "_getindex", scope: !88, file: !88, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!91 = !DILocation(line: 671, scope: !87, inlinedAt: !92)
!92 = !DILocation(line: 620, scope: !90, inlinedAt: !93)
!93 = !DILocation(line: 616, scope: !94, inlinedAt: !95)
!94 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !88, file: !88, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!95 = !DILocation(line: 59, scope: !96, inlinedAt: !14)
!96 = distinct !DISubprogram(name: "#bcast##0;", linkageName: "#bcast##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!97 = !DILocation(line: 799, scope: !98, inlinedAt: !100)
!98 = distinct !DISubprogram(name: "ifelse;", linkageName: "ifelse", scope: !99, file: !99, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!99 = !DIFile(filename: "essentials.jl", directory: ".")
!100 = !DILocation(line: 595, scope: !101, inlinedAt: !86)
!101 = distinct !DISubprogram(name: "newindex;", linkageName: "newindex", scope: !88, file: !88, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!102 = !{i8 0, i8 2}
!103 = !DILocation(line: 54, scope: !25, inlinedAt: !104)
!104 = !DILocation(line: 44, scope: !105, inlinedAt: !86)
!105 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!106 = !DILocation(line: 65, scope: !107, inlinedAt: !104)
!107 = distinct !DISubprogram(name: "peek_at;", linkageName: "peek_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!108 = !DILocation(line: 54, scope: !25, inlinedAt: !109)
!109 = !DILocation(line: 665, scope: !87, inlinedAt: !110)
!110 = !DILocation(line: 696, scope: !90, inlinedAt: !89)
!111 = !DILocation(line: 799, scope: !98, inlinedAt: !112)
!112 = !DILocation(line: 595, scope: !101, inlinedAt: !109)
!113 = !DILocation(line: 54, scope: !25, inlinedAt: !114)
!114 = !DILocation(line: 44, scope: !105, inlinedAt: !109)
!115 = !DILocation(line: 65, scope: !107, inlinedAt: !114)
!116 = !DILocation(line: 495, scope: !117, inlinedAt: !119)
!117 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !118, file: !118, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!118 = !DIFile(filename: "float.jl", directory: ".")
!119 = !DILocation(line: 699, scope: !120, inlinedAt: !121)
!120 = distinct !DISubprogram(name: "_broadcast_getindex_evalf;", linkageName: "_broadcast_getindex_evalf", scope: !88, file: !88, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!121 = !DILocation(line: 672, scope: !87, inlinedAt: !92)
!122 = !DILocation(line: 54, scope: !25, inlinedAt: !123)
!123 = !DILocation(line: 48, scope: !124, inlinedAt: !95)
!124 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!125 = !DILocation(line: 67, scope: !126, inlinedAt: !123)
!126 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!127 = !DILocation(line: 40, scope: !15, inlinedAt: !16)
