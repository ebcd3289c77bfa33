; Julia 1.12.5 (LLVM 18.1.7), triad of kernels.jl, retargeted by emit.jl
; launch: grid=(32, 98) block=(32, 8)
; args: state A={buf0,3108000,{1000,777},777000} B={buf1,3108000,{1000,777},777000} C={buf2,3108000,{1000,777},777000} s=2.0
; ModuleID = 'triad_powf_const.nvptx'
source_filename = "triad_powf_const.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @triad_powf_const({ ptr, i32 } %state, { ptr addrspace(1), i64, [2 x i64], i64 } %A, { ptr addrspace(1), i64, [2 x i64], i64 } %B, { ptr addrspace(1), i64, [2 x i64], i64 } %C, float %s) local_unnamed_addr !dbg !5 {
top:
  %A.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %A, 2, 0
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !9, !range !13
  %v3 = zext nneg i32 %r.i to i64, !dbg !14
  %r.i2 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !dbg !18, !range !20
  %v6 = zext nneg i32 %r.i2 to i64, !dbg !21
  %v7 = mul nuw nsw i64 %v3, %v6, !dbg !25
  %r.i3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !27, !range !29
  %v9 = add nuw nsw i32 %r.i3, 1, !dbg !30
  %v10 = zext nneg i32 %v9 to i64, !dbg !32
  %v11 = add nuw nsw i64 %v7, %v10, !dbg !34
  %r.i4 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y(), !dbg !36, !range !39
  %r.i5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y(), !dbg !40, !range !20
  %narrow = mul nuw nsw i32 %r.i4, %r.i5, !dbg !42
  %r.i6 = call i32 @llvm.nvvm.read.ptx.sreg.tid.y(), !dbg !44, !range !29
  %v21 = add nuw nsw i32 %r.i6, 1, !dbg !46
  %narrow10 = add nuw nsw i32 %v21, %narrow, !dbg !47
  %v23 = zext nneg i32 %narrow10 to i64, !dbg !47
  %v24.not = icmp sgt i64 %v11, %A.fca.2.0.extract, !dbg !49
  %A.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %A, 2, 1
  %v26.not = icmp slt i64 %A.fca.2.1.extract, %v23
  %or.cond = select i1 %v24.not, i1 true, i1 %v26.not, !dbg !51
  br i1 %or.cond, label %L111, label %L38, !dbg !51

L38:                                              ; preds = %top
  %C.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %C, 2, 0
  %C.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %C, 0
  %B.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %B, 2, 0
  %B.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %B, 0
  %A.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %A, 0
  %v32 = add nsw i64 %v23, -1, !dbg !52
  %v33 = mul i64 %B.fca.2.0.extract, %v32, !dbg !67
  %0 = getelementptr float, ptr addrspace(1) %B.fca.0.extract, i64 %v11, !dbg !68
  %1 = getelementptr float, ptr addrspace(1) %0, i64 %v33, !dbg !68
  %a.i = getelementptr float, ptr addrspace(1) %1, i64 -1, !dbg !68
  %v.i = load float, ptr addrspace(1) %a.i, align 4, !dbg !68
  %v44 = mul i64 %C.fca.2.0.extract, %v32, !dbg !67
  %2 = getelementptr float, ptr addrspace(1) %C.fca.0.extract, i64 %v11, !dbg !68
  %3 = getelementptr float, ptr addrspace(1) %2, i64 %v44, !dbg !68
  %a.i7 = getelementptr float, ptr addrspace(1) %3, i64 -1, !dbg !68
  %v.i8 = load float, ptr addrspace(1) %a.i7, align 4, !dbg !68
  %v50 = call float @__nv_powf(float %v.i8, float 3.500000e+00), !dbg !71
  %v51 = fmul float %v50, %s, !dbg !73
  %v52 = fadd float %v.i, %v51, !dbg !76
  %v58 = mul i64 %v32, %A.fca.2.0.extract, !dbg !78
  %4 = getelementptr float, ptr addrspace(1) %A.fca.0.extract, i64 %v11, !dbg !86
  %5 = getelementptr float, ptr addrspace(1) %4, i64 %v58, !dbg !86
  %a.i9 = getelementptr float, ptr addrspace(1) %5, i64 -1, !dbg !86
  store float %v52, ptr addrspace(1) %a.i9, align 4, !dbg !86
  br label %L111, !dbg !86

L111:                                             ; preds = %L38, %top
  ret void, !dbg !89
}

declare float @__nv_powf(float, float) local_unnamed_addr

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.y() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.y() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.y() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @triad_powf_const}
!5 = distinct !DISubprogram(name: "triad", linkageName: "julia_triad", scope: null, file: !6, line: 173, type: !7, scopeLine: 173, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!6 = !DIFile(filename: "kernels.jl", directory: ".")
!7 = !DISubroutineType(types: !8)
!8 = !{}
!9 = !DILocation(line: 98, scope: !10, inlinedAt: !12)
!10 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!11 = !DIFile(filename: "device.jl", directory: ".")
!12 = !DILocation(line: 174, scope: !5)
!13 = !{i32 0, i32 2147483647}
!14 = !DILocation(line: 86, scope: !15, inlinedAt: !17)
!15 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !16, file: !16, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!16 = !DIFile(filename: "int.jl", directory: ".")
!17 = !DILocation(line: 1015, scope: !15, inlinedAt: !12)
!18 = !DILocation(line: 98, scope: !19, inlinedAt: !12)
!19 = distinct !DISubprogram(name: "threads_x;", linkageName: "threads_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!20 = !{i32 1, i32 1025}
!21 = !DILocation(line: 555, scope: !22, inlinedAt: !23)
!22 = distinct !DISubprogram(name: "rem;", linkageName: "rem", scope: !16, file: !16, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!23 = !DILocation(line: 1013, scope: !24, inlinedAt: !12)
!24 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !16, file: !16, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!25 = !DILocation(line: 88, scope: !24, inlinedAt: !26)
!26 = !DILocation(line: 1015, scope: !24, inlinedAt: !12)
!27 = !DILocation(line: 98, scope: !28, inlinedAt: !12)
!28 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!29 = !{i32 0, i32 1024}
!30 = !DILocation(line: 87, scope: !31, inlinedAt: !27)
!31 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !16, file: !16, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!32 = !DILocation(line: 555, scope: !22, inlinedAt: !33)
!33 = !DILocation(line: 1013, scope: !31, inlinedAt: !12)
!34 = !DILocation(line: 87, scope: !31, inlinedAt: !35)
!35 = !DILocation(line: 1015, scope: !31, inlinedAt: !12)
!36 = !DILocation(line: 98, scope: !37, inlinedAt: !38)
!37 = distinct !DISubprogram(name: "block_y;", linkageName: "block_y", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!38 = !DILocation(line: 175, scope: !5)
!39 = !{i32 0, i32 65535}
!40 = !DILocation(line: 98, scope: !41, inlinedAt: !38)
!41 = distinct !DISubprogram(name: "threads_y;", linkageName: "threads_y", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!42 = !DILocation(line: 88, scope: !24, inlinedAt: !43)
!43 = !DILocation(line: 1015, scope: !24, inlinedAt: !38)
!44 = !DILocation(line: 98, scope: !45, inlinedAt: !38)
!45 = distinct !DISubprogram(name: "thread_y;", linkageName: "thread_y", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!46 = !DILocation(line: 87, scope: !31, inlinedAt: !44)
!47 = !DILocation(line: 87, scope: !31, inlinedAt: !48)
!48 = !DILocation(line: 1015, scope: !31, inlinedAt: !38)
!49 = !DILocation(line: 520, scope: !50, inlinedAt: !51)
!50 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !16, file: !16, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!51 = !DILocation(line: 176, scope: !5)
!52 = !DILocation(line: 86, scope: !15, inlinedAt: !53)
!53 = !DILocation(line: 3088, scope: !54, inlinedAt: !56)
!54 = distinct !DISubprogram(name: "offsetin;", linkageName: "offsetin", scope: !55, file: !55, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!55 = !DIFile(filename: "abstractarray.jl", directory: ".")
!56 = !DILocation(line: 3081, scope: !57, inlinedAt: !58)
!57 = distinct !DISubprogram(name: "_sub2ind_recurse;", linkageName: "_sub2ind_recurse", scope: !55, file: !55, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!58 = !DILocation(line: 3081, scope: !57, inlinedAt: !59)
!59 = !DILocation(line: 3065, scope: !60, inlinedAt: !61)
!60 = distinct !DISubprogram(name: "_sub2ind;", linkageName: "_sub2ind", scope: !55, file: !55, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!61 = !DILocation(line: 3049, scope: !60, inlinedAt: !62)
!62 = !DILocation(line: 1377, scope: !63, inlinedAt: !64)
!63 = distinct !DISubprogram(name: "_to_linear_index;", linkageName: "_to_linear_index", scope: !55, file: !55, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!64 = !DILocation(line: 52, scope: !65, inlinedAt: !66)
!65 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!66 = !DILocation(line: 177, scope: !5)
!67 = !DILocation(line: 88, scope: !24, inlinedAt: !56)
!68 = !DILocation(line: 65, scope: !69, inlinedAt: !70)
!69 = distinct !DISubprogram(name: "peek_at;", linkageName: "peek_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!70 = !DILocation(line: 44, scope: !65, inlinedAt: !64)
!71 = !DILocation(line: 131, scope: !72, inlinedAt: !66)
!72 = distinct !DISubprogram(name: "power;", linkageName: "power", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!73 = !DILocation(line: 497, scope: !74, inlinedAt: !66)
!74 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !75, file: !75, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!75 = !DIFile(filename: "float.jl", directory: ".")
!76 = !DILocation(line: 495, scope: !77, inlinedAt: !66)
!77 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !75, file: !75, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!78 = !DILocation(line: 88, scope: !24, inlinedAt: !79)
!79 = !DILocation(line: 3081, scope: !57, inlinedAt: !80)
!80 = !DILocation(line: 3081, scope: !57, inlinedAt: !81)
!81 = !DILocation(line: 3065, scope: !60, inlinedAt: !82)
!82 = !DILocation(line: 3049, scope: !60, inlinedAt: !83)
!83 = !DILocation(line: 1377, scope: !63, inlinedAt: !84)
!84 = !DILocation(line: 54, scope: !85, inlinedAt: !66)
!85 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!86 = !DILocation(line: 67, scope: !87, inlinedAt: !88)
!87 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !11, file: !11, type: !7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!88 = !DILocation(line: 48, scope: !85, inlinedAt: !84)
!89 = !DILocation(line: 179, scope: !5)
