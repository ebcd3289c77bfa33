; Julia 1.12.5 (LLVM 18.1.7), bcast of kernels.jl, retargeted by emit.jl
; launch: grid=7588 block=1024
; args: state ctx={{{{7770000}}},{{{{7588}}},{{{1024}}}}} dest={buf0,31080000,{7770000},7770000} bc={{{{buf1,31080000,{7770000},7770000},{1},{1}},{{buf2,31080000,{7770000},7770000},{1},{1}}},{{7770000}}}
; ModuleID = 'bcast_1d.nvptx'
source_filename = "bcast_1d.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @bcast_1d({ ptr, i32 } %state, { [1 x [1 x [1 x i64]]], [2 x [1 x [1 x [1 x i64]]]] } %ctx, { ptr addrspace(1), i64, [1 x i64], i64 } %dest, { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc) local_unnamed_addr !dbg !5 {
top:
  %ctx.fca.0.0.0.0.extract = extractvalue { [1 x [1 x [1 x i64]]], [2 x [1 x [1 x [1 x i64]]]] } %ctx, 0, 0, 0, 0
  %ctx.fca.1.0.0.0.0.extract = extractvalue { [1 x [1 x [1 x i64]]], [2 x [1 x [1 x [1 x i64]]]] } %ctx, 1, 0, 0, 0, 0
  %ctx.fca.1.1.0.0.0.extract = extractvalue { [1 x [1 x [1 x i64]]], [2 x [1 x [1 x [1 x i64]]]] } %ctx, 1, 1, 0, 0, 0
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !9, !range !17
  %r.i6 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !18, !range !20
  %v3 = add nuw nsw i32 %r.i6, 1, !dbg !21
  %v4 = icmp sgt i64 %ctx.fca.1.0.0.0.0.extract, 0, !dbg !24
  call void @llvm.assume(i1 %v4), !dbg !35
  %v6 = icmp sgt i64 %ctx.fca.1.1.0.0.0.extract, 0, !dbg !37
  call void @llvm.assume(i1 %v6), !dbg !43
  %v19 = zext nneg i32 %v3 to i64, !dbg !44
  %v30 = zext nneg i32 %r.i to i64, !dbg !63
  %v31 = mul i64 %ctx.fca.1.1.0.0.0.extract, %v30, !dbg !69
  %v32 = add i64 %v31, %v19, !dbg !71
  %v33 = icmp slt i64 %v32, 1, !dbg !72
  %v34 = icmp sgt i64 %v32, %ctx.fca.0.0.0.0.extract, !dbg !72
  %v35.not = or i1 %v33, %v34, !dbg !14
  br i1 %v35.not, label %L331, label %L118, !dbg !14

L118:                                             ; preds = %top
  %bc.fca.0.1.2.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 1, 2, 0
  %bc.fca.0.1.1.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 1, 1, 0
  %bc.fca.0.1.0.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 1, 0, 0
  %bc.fca.0.0.2.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 0, 2, 0
  %bc.fca.0.0.1.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 0, 1, 0
  %bc.fca.0.0.0.0.extract = extractvalue { [2 x { { ptr addrspace(1), i64, [1 x i64], i64 }, [1 x i8], [1 x i64] }], [1 x [1 x i64]] } %bc, 0, 0, 0, 0
  %dest.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %dest, 0
  %0 = and i8 %bc.fca.0.0.1.0.extract, 1, !dbg !81
  %v82.not = icmp eq i8 %0, 0, !dbg !81
  %v83 = select i1 %v82.not, i64 %bc.fca.0.0.2.0.extract, i64 %v32, !dbg !81
  %1 = getelementptr float, ptr addrspace(1) %bc.fca.0.0.0.0.extract, i64 %v83, !dbg !97
  %a.i = getelementptr float, ptr addrspace(1) %1, i64 -1, !dbg !97
  %v.i = load float, ptr addrspace(1) %a.i, align 4, !dbg !97
  %2 = and i8 %bc.fca.0.1.1.0.extract, 1, !dbg !101
  %v88.not = icmp eq i8 %2, 0, !dbg !101
  %v89 = select i1 %v88.not, i64 %bc.fca.0.1.2.0.extract, i64 %v32, !dbg !101
  %3 = getelementptr float, ptr addrspace(1) %bc.fca.0.1.0.0.extract, i64 %v89, !dbg !105
  %a.i9 = getelementptr float, ptr addrspace(1) %3, i64 -1, !dbg !105
  %v.i10 = load float, ptr addrspace(1) %a.i9, align 4, !dbg !105
  %v94 = fadd float %v.i, %v.i10, !dbg !107
  %4 = getelementptr float, ptr addrspace(1) %dest.fca.0.extract, i64 %v32, !dbg !113
  %a.i11 = getelementptr float, ptr addrspace(1) %4, i64 -1, !dbg !113
  store float %v94, ptr addrspace(1) %a.i11, align 4, !dbg !113
  br label %L331, !dbg !113

L331:                                             ; preds = %L118, %top
  ret void, !dbg !117
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #1

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @bcast_1d}
!5 = distinct !DISubprogram(name: "bcast", linkageName: "julia_bcast", scope: null, file: !6, line: 57, type: !7, scopeLine: 57, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!6 = !DIFile(filename: "kernels.jl", directory: ".")
!7 = !DISubroutineType(types: !8)
!8 = !{}
!9 = !DILocation(line: 98, scope: !10, inlinedAt: !12)
!10 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!11 = !DIFile(filename: "device.jl", directory: ".")
!12 = !DILocation(line: 29, scope: !13, inlinedAt: !14)
!13 = distinct !DISubprogram(name: "position;", linkageName: "position", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!14 = !DILocation(line: 39, scope: !15, inlinedAt: !16)
!15 = distinct !DISubprogram(name: "in_range;", linkageName: "in_range", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!16 = !DILocation(line: 57, scope: !5)
!17 = !{i32 0, i32 2147483647}
!18 = !DILocation(line: 98, scope: !19, inlinedAt: !12)
!19 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!20 = !{i32 0, i32 1024}
!21 = !DILocation(line: 87, scope: !22, inlinedAt: !18)
!22 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!23 = !DIFile(filename: "int.jl", directory: ".")
!24 = !DILocation(line: 83, scope: !25, inlinedAt: !26)
!25 = distinct !DISubprogram(name: "<;", linkageName: "<", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!26 = !DILocation(line: 425, scope: !27, inlinedAt: !29)
!27 = distinct !DISubprogram(name: ">;", linkageName: ">", scope: !28, file: !28, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!28 = !DIFile(filename: "operators.jl", directory: ".")
!29 = !DILocation(line: 31, scope: !30, inlinedAt: !31)
!30 = distinct !DISubprogram(name: "#position##0;", linkageName: "#position##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!31 = !DILocation(line: 358, scope: !32, inlinedAt: !34)
!32 = distinct !DISubprogram(name: "map;", linkageName: "map", scope: !33, file: !33, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!33 = !DIFile(filename: "tuple.jl", directory: ".")
!34 = !DILocation(line: 31, scope: !13, inlinedAt: !14)
!35 = !DILocation(line: 118, scope: !36, inlinedAt: !29)
!36 = distinct !DISubprogram(name: "assume;", linkageName: "assume", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!37 = !DILocation(line: 83, scope: !25, inlinedAt: !38)
!38 = !DILocation(line: 425, scope: !27, inlinedAt: !39)
!39 = !DILocation(line: 32, scope: !40, inlinedAt: !41)
!40 = distinct !DISubprogram(name: "#position##2;", linkageName: "#position##2", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!41 = !DILocation(line: 358, scope: !32, inlinedAt: !42)
!42 = !DILocation(line: 32, scope: !13, inlinedAt: !14)
!43 = !DILocation(line: 118, scope: !36, inlinedAt: !39)
!44 = !DILocation(line: 876, scope: !45, inlinedAt: !47)
!45 = distinct !DISubprogram(name: "toInt64;", linkageName: "toInt64", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!46 = !DIFile(filename: "boot.jl", directory: ".")
!47 = !DILocation(line: 957, scope: !48, inlinedAt: !49)
!48 = distinct !DISubprogram(name: "Int64;", linkageName: "Int64", scope: !46, file: !46, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!49 = !DILocation(line: 7, scope: !50, inlinedAt: !52)
!50 = distinct !DISubprogram(name: "convert;", linkageName: "convert", scope: !51, file: !51, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!51 = !DIFile(filename: "number.jl", directory: ".")
!52 = !DILocation(line: 307, scope: !53, inlinedAt: !55)
!53 = distinct !DISubprogram(name: "to_index;", linkageName: "to_index", scope: !54, file: !54, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!54 = !DIFile(filename: "indices.jl", directory: ".")
!55 = !DILocation(line: 292, scope: !53, inlinedAt: !56)
!56 = !DILocation(line: 368, scope: !57, inlinedAt: !58)
!57 = distinct !DISubprogram(name: "to_indices;", linkageName: "to_indices", scope: !54, file: !54, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!58 = !DILocation(line: 365, scope: !57, inlinedAt: !59)
!59 = !DILocation(line: 1342, scope: !60, inlinedAt: !62)
!60 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !61, file: !61, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!61 = !DIFile(filename: "abstractarray.jl", directory: ".")
!62 = !DILocation(line: 33, scope: !13, inlinedAt: !14)
!63 = !DILocation(line: 86, scope: !64, inlinedAt: !65)
!64 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!65 = !DILocation(line: 34, scope: !66, inlinedAt: !67)
!66 = distinct !DISubprogram(name: "#position##4;", linkageName: "#position##4", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!67 = !DILocation(line: 409, scope: !32, inlinedAt: !68)
!68 = !DILocation(line: 34, scope: !13, inlinedAt: !14)
!69 = !DILocation(line: 88, scope: !70, inlinedAt: !65)
!70 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!71 = !DILocation(line: 87, scope: !22, inlinedAt: !65)
!72 = !DILocation(line: 520, scope: !73, inlinedAt: !74)
!73 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !23, file: !23, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!74 = !DILocation(line: 1442, scope: !75, inlinedAt: !77)
!75 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !76, file: !76, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!76 = !DIFile(filename: "range.jl", directory: ".")
!77 = !DILocation(line: 385, scope: !32, inlinedAt: !78)
!78 = !DILocation(line: 480, scope: !79, inlinedAt: !14)
!79 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !80, file: !80, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!80 = !DIFile(filename: "multidimensional.jl", directory: ".")
!81 = !DILocation(line: 799, scope: !82, inlinedAt: !84)
!82 = distinct !DISubprogram(name: "ifelse;", linkageName: "ifelse", scope: !83, file: !83, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!83 = !DIFile(filename: "essentials.jl", directory: ".")
!84 = !DILocation(line: 595, scope: !85, inlinedAt: !87)
!85 = distinct !DISubprogram(name: "newindex;", linkageName: "newindex", scope: !86, file: !86, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!86 = !DIFile(filename: "broadcast.jl", directory: ".")
!87 = !DILocation(line: 665, scope: !88, inlinedAt: !89)
!88 = distinct !DISubprogram(name: "_broadcast_getindex;", linkageName: "_broadcast_getindex", scope: !86, file: !86, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!89 = !DILocation(line: 695, scope: !90, inlinedAt: !91)
!90 = distinct !DISubprogram(name: "_getindex;", linkageName: "_getindex", scope: !86, file: !86, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!91 = !DILocation(line: 671, scope: !88, inlinedAt: !92)
!92 = !DILocation(line: 620, scope: !90, inlinedAt: !93)
!93 = !DILocation(line: 616, scope: !94, inlinedAt: !95)
!94 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !86, file: !86, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!95 = !DILocation(line: 59, scope: !96, inlinedAt: !14)
!96 = distinct !DISubprogram(name: "#bcast##0;", linkageName: "#bcast##0", scope: !6, file: !6, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!97 = !DILocation(line: 65, scope: !98, inlinedAt: !99)
!98 = distinct !DISubprogram(name: "peek_at;", linkageName: "peek_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!99 = !DILocation(line: 44, scope: !100, inlinedAt: !87)
!100 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!101 = !DILocation(line: 799, scope: !82, inlinedAt: !102)
!102 = !DILocation(line: 595, scope: !85, inlinedAt: !103)
!103 = !DILocation(line: 665, scope: !88, inlinedAt: !104)
!104 = !DILocation(line: 696, scope: !90, inlinedAt: !89)
!105 = !DILocation(line: 65, scope: !98, inlinedAt: !106)
!106 = !DILocation(line: 44, scope: !100, inlinedAt: !103)
!107 = !DILocation(line: 495, scope: !108, inlinedAt: !110)
!108 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !109, file: !109, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!109 = !DIFile(filename: "float.jl", directory: ".")
!110 = !DILocation(line: 699, scope: !111, inlinedAt: !112)
!111 = distinct !DISubprogram(name: "_broadcast_getindex_evalf;", linkageName: "_broadcast_getindex_evalf", scope: !86, file: !86, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!112 = !DILocation(line: 672, scope: !88, inlinedAt: !92)
!113 = !DILocation(line: 67, scope: !114, inlinedAt: !115)
!114 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!115 = !DILocation(line: 48, scope: !116, inlinedAt: !95)
!116 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!117 = !DILocation(line: 40, scope: !15, inlinedAt: !16)
