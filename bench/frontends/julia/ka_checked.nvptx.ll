; Julia 1.12.5 (LLVM 18.1.7), ka_checked of kernels.jl, retargeted by emit.jl
; launch: grid=3136 block=256
; args: state ctx={{{{1000},{777}}},{{{{32},{98}}}}} dest={buf0,3108000,{1000,777},777000} src={buf1,3108000,{1000,777},777000}
; ModuleID = 'ka_checked.nvptx'
source_filename = "ka_checked.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@message = private constant [24 x i8] c"exception in thread %d\0A\00"

define ptx_kernel void @ka_checked({ ptr, i32 } %state, { [1 x [2 x [1 x i64]]], { [1 x [2 x [1 x i64]]] } } %ctx, { ptr addrspace(1), i64, [2 x i64], i64 } %dest, { ptr addrspace(1), i64, [2 x i64], i64 } %src) local_unnamed_addr #0 !dbg !6 {
top:
  %ctx.fca.0.0.0.0.extract = extractvalue { [1 x [2 x [1 x i64]]], { [1 x [2 x [1 x i64]]] } } %ctx, 0, 0, 0, 0
  %ctx.fca.0.0.1.0.extract = extractvalue { [1 x [2 x [1 x i64]]], { [1 x [2 x [1 x i64]]] } } %ctx, 0, 0, 1, 0
  %ctx.fca.1.0.0.0.0.extract = extractvalue { [1 x [2 x [1 x i64]]], { [1 x [2 x [1 x i64]]] } } %ctx, 1, 0, 0, 0, 0
  %ctx.fca.1.0.0.1.0.extract = extractvalue { [1 x [2 x [1 x i64]]], { [1 x [2 x [1 x i64]]] } } %ctx, 1, 0, 0, 1, 0
  %dest.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %dest, 0
  %dest.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %dest, 2, 0
  %dest.fca.3.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %dest, 3
  %src.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %src, 0
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !dbg !10, !range !18
  %r.i7 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !19, !range !21
  %v4 = icmp sgt i64 %ctx.fca.1.0.0.0.0.extract, 0, !dbg !22
  call void @llvm.assume(i1 %v4), !dbg !34
  %v6 = icmp sgt i64 %ctx.fca.1.0.0.1.0.extract, 0, !dbg !22
  call void @llvm.assume(i1 %v6), !dbg !34
  %v17 = zext nneg i32 %r.i to i64, !dbg !36
  %v48 = zext nneg i32 %r.i7 to i64, !dbg !36
  %v185 = udiv i64 %v17, %ctx.fca.1.0.0.0.0.extract, !dbg !51
  %v186 = mul i64 %v185, %ctx.fca.1.0.0.0.0.extract, !dbg !57
  %v187 = sub i64 %v17, %v186, !dbg !60
  %v19111 = lshr i64 %v48, 5, !dbg !51
  %v193 = and i64 %v48, 31, !dbg !60
  %v194 = add nuw nsw i64 %v193, 1, !dbg !61
  %v72 = shl i64 %v187, 5, !dbg !63
  %v73 = add i64 %v194, %v72, !dbg !68
  %v75 = shl nuw nsw i64 %v185, 3, !dbg !69
  %v195 = add nuw nsw i64 %v75, %v19111, !dbg !72
  %v77 = icmp sgt i64 %v73, 0, !dbg !76
  %v78 = icmp sle i64 %v73, %ctx.fca.0.0.0.0.extract, !dbg !76
  %v79 = and i1 %v77, %v78, !dbg !85
  %v81 = icmp slt i64 %v195, %ctx.fca.0.0.1.0.extract, !dbg !76
  %v83 = and i1 %v81, %v79, !dbg !88
  br i1 %v83, label %pass45, label %L469, !dbg !15

L435:                                             ; preds = %pass45
  call fastcc void @throw_boundserror({ ptr, i32 } %state), !dbg !91
  unreachable, !dbg !91

L437:                                             ; preds = %pass45
  %v179 = mul i64 %v195, %dest.fca.2.0.extract, !dbg !96
  %v180 = add i64 %v73, %v179, !dbg !107
  %v181.not = icmp sgt i64 %v180, %dest.fca.3.extract, !dbg !108
  br i1 %v181.not, label %L459, label %L461, !dbg !111

L459:                                             ; preds = %L437
  call fastcc void @throw_boundserror({ ptr, i32 } %state), !dbg !111
  unreachable, !dbg !111

L461:                                             ; preds = %L437
  %0 = getelementptr float, ptr addrspace(1) %src.fca.0.extract, i64 %v168, !dbg !112
  %a.i = getelementptr float, ptr addrspace(1) %0, i64 -1, !dbg !112
  %v.i = load float, ptr addrspace(1) %a.i, align 4, !dbg !112
  %v173 = fmul float %v.i, 2.000000e+00, !dbg !115
  %1 = getelementptr float, ptr addrspace(1) %dest.fca.0.extract, i64 %v180, !dbg !118
  %a.i10 = getelementptr float, ptr addrspace(1) %1, i64 -1, !dbg !118
  store float %v173, ptr addrspace(1) %a.i10, align 4, !dbg !118
  br label %L469, !dbg !118

L469:                                             ; preds = %L461, %top
  ret void, !dbg !121

pass45:                                           ; preds = %top
  %src.fca.3.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %src, 3
  %src.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %src, 2, 0
  %v167 = mul i64 %v195, %src.fca.2.0.extract, !dbg !122
  %v168 = add i64 %v73, %v167, !dbg !128
  %v169.not = icmp sgt i64 %v168, %src.fca.3.extract, !dbg !129
  br i1 %v169.not, label %L435, label %L437, !dbg !91
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #3

declare i32 @vprintf(ptr, ptr) local_unnamed_addr

; Function Attrs: nocallback nounwind
declare void @llvm.nvvm.membar.sys() #4

define internal fastcc void @gpu_report_exception({ ptr, i32 } %state) unnamed_addr {
  %values = alloca i32, align 8
  %mailbox = extractvalue { ptr, i32 } %state, 0
  %lock = getelementptr i8, ptr %mailbox, i64 4
  %try = cmpxchg ptr %lock, i32 0, i32 1 acq_rel acquire, align 4
  %first = extractvalue { i32, i1 } %try, 1
  br i1 %first, label %print, label %done

print:                                            ; preds = %0
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %thread, ptr %values, align 4
  %1 = call i32 @vprintf(ptr nonnull @message, ptr nonnull %values)
  br label %done

done:                                             ; preds = %print, %0
  ret void
}

define internal fastcc void @gpu_signal_exception({ ptr, i32 } %state) unnamed_addr {
  %mailbox = extractvalue { ptr, i32 } %state, 0
  store i32 1, ptr %mailbox, align 4
  call void @llvm.nvvm.membar.sys()
  call void asm sideeffect "exit;", ""() #6
  ret void
}

; Function Attrs: noinline noreturn
define internal fastcc void @throw_boundserror({ ptr, i32 } %state) unnamed_addr #5 {
  call fastcc void @gpu_report_exception({ ptr, i32 } %state)
  call fastcc void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable
}

attributes #0 = { "nvvm.maxntid"="256,1,1" }
attributes #1 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #4 = { nocallback nounwind }
attributes #5 = { noinline noreturn }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!4}
!nvvm.annotations = !{!5}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, nameTableKind: None)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = !{ptr @ka_checked}
!5 = !{ptr @ka_checked, !"maxntidx", i32 256, !"maxntidy", i32 1, !"maxntidz", i32 1}
!6 = distinct !DISubprogram(name: "ka_checked", linkageName: "julia_ka_checked", scope: null, file: !7, line: 51, type: !8, scopeLine: 51, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!7 = !DIFile(filename: "kernels.jl", directory: ".")
!8 = !DISubroutineType(types: !9)
!9 = !{}
!10 = !DILocation(line: 98, scope: !11, inlinedAt: !13)
!11 = distinct !DISubprogram(name: "block_x;", linkageName: "block_x", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!12 = !DIFile(filename: "device.jl", directory: ".")
!13 = !DILocation(line: 29, scope: !14, inlinedAt: !15)
!14 = distinct !DISubprogram(name: "position;", linkageName: "position", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!15 = !DILocation(line: 39, scope: !16, inlinedAt: !17)
!16 = distinct !DISubprogram(name: "in_range;", linkageName: "in_range", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!17 = !DILocation(line: 51, scope: !6)
!18 = !{i32 0, i32 2147483647}
!19 = !DILocation(line: 98, scope: !20, inlinedAt: !13)
!20 = distinct !DISubprogram(name: "thread_x;", linkageName: "thread_x", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!21 = !{i32 0, i32 1024}
!22 = !DILocation(line: 83, scope: !23, inlinedAt: !25)
!23 = distinct !DISubprogram(name: "<;", linkageName: "<", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!24 = !DIFile(filename: "int.jl", directory: ".")
!25 = !DILocation(line: 425, scope: !26, inlinedAt: !28)
!26 = distinct !DISubprogram(name: ">;", linkageName: ">", scope: !27, file: !27, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!27 = !DIFile(filename: "operators.jl", directory: ".")
!28 = !DILocation(line: 31, scope: !29, inlinedAt: !30)
!29 = distinct !DISubprogram(name: "#position##0;", linkageName: "#position##0", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!30 = !DILocation(line: 359, scope: !31, inlinedAt: !33)
!31 = distinct !DISubprogram(name: "map;", linkageName: "map", scope: !32, file: !32, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!32 = !DIFile(filename: "tuple.jl", directory: ".")
!33 = !DILocation(line: 31, scope: !14, inlinedAt: !15)
!34 = !DILocation(line: 118, scope: !35, inlinedAt: !28)
!35 = distinct !DISubprogram(name: "assume;", linkageName: "assume", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!36 = !DILocation(line: 86, scope: !37, inlinedAt: !38)
!37 = distinct !DISubprogram(name: "-;", linkageName: "-", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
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
!52 = distinct !DISubprogram(name: "div;", linkageName: "div", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!53 = !DILocation(line: 3112, scope: !54, inlinedAt: !55)
!54 = distinct !DISubprogram(name: "_div;", linkageName: "_div", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!55 = !DILocation(line: 3105, scope: !56, inlinedAt: !38)
!56 = distinct !DISubprogram(name: "_ind2sub_recurse;", linkageName: "_ind2sub_recurse", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!57 = !DILocation(line: 88, scope: !58, inlinedAt: !59)
!58 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!59 = !DILocation(line: 3106, scope: !56, inlinedAt: !38)
!60 = !DILocation(line: 86, scope: !37, inlinedAt: !59)
!61 = !DILocation(line: 87, scope: !62, inlinedAt: !59)
!62 = distinct !DISubprogram(name: "+;", linkageName: "+", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!63 = !DILocation(line: 88, scope: !58, inlinedAt: !64)
!64 = !DILocation(line: 34, scope: !65, inlinedAt: !66)
!65 = distinct !DISubprogram(name: "#position##4;", linkageName: "#position##4", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!66 = !DILocation(line: 409, scope: !31, inlinedAt: !67)
!67 = !DILocation(line: 34, scope: !14, inlinedAt: !15)
!68 = !DILocation(line: 87, scope: !62, inlinedAt: !64)
!69 = !DILocation(line: 88, scope: !58, inlinedAt: !70)
!70 = !DILocation(line: 34, scope: !65, inlinedAt: !71)
!71 = !DILocation(line: 409, scope: !31, inlinedAt: !66)
!72 = !DILocation(line: 87, scope: !62, inlinedAt: !73)
!73 = !DILocation(line: 3110, scope: !74, inlinedAt: !75)
!74 = distinct !DISubprogram(name: "_lookup;", linkageName: "_lookup", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!75 = !DILocation(line: 3100, scope: !56, inlinedAt: !59)
!76 = !DILocation(line: 520, scope: !77, inlinedAt: !78)
!77 = distinct !DISubprogram(name: "<=;", linkageName: "<=", scope: !24, file: !24, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!78 = !DILocation(line: 1442, scope: !79, inlinedAt: !81)
!79 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !80, file: !80, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!80 = !DIFile(filename: "range.jl", directory: ".")
!81 = !DILocation(line: 386, scope: !31, inlinedAt: !82)
!82 = !DILocation(line: 480, scope: !83, inlinedAt: !15)
!83 = distinct !DISubprogram(name: "in;", linkageName: "in", scope: !84, file: !84, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!84 = !DIFile(filename: "multidimensional.jl", directory: ".")
!85 = !DILocation(line: 40, scope: !86, inlinedAt: !78)
!86 = distinct !DISubprogram(name: "&;", linkageName: "&", scope: !87, file: !87, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!87 = !DIFile(filename: "bool.jl", directory: ".")
!88 = !DILocation(line: 40, scope: !86, inlinedAt: !89)
!89 = !DILocation(line: 661, scope: !90, inlinedAt: !82)
!90 = distinct !DISubprogram(name: "all;", linkageName: "all", scope: !32, file: !32, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!91 = !DILocation(line: 43, scope: !92, inlinedAt: !93)
!92 = distinct !DISubprogram(name: "getindex;", linkageName: "getindex", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!93 = !DILocation(line: 52, scope: !92, inlinedAt: !94)
!94 = !DILocation(line: 52, scope: !95, inlinedAt: !15)
!95 = distinct !DISubprogram(name: "#ka_checked##0;", linkageName: "#ka_checked##0", scope: !7, file: !7, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!96 = !DILocation(line: 88, scope: !58, inlinedAt: !97)
!97 = !DILocation(line: 3081, scope: !98, inlinedAt: !99)
!98 = distinct !DISubprogram(name: "_sub2ind_recurse;", linkageName: "_sub2ind_recurse", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!99 = !DILocation(line: 3081, scope: !98, inlinedAt: !100)
!100 = !DILocation(line: 3065, scope: !101, inlinedAt: !102)
!101 = distinct !DISubprogram(name: "_sub2ind;", linkageName: "_sub2ind", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!102 = !DILocation(line: 3049, scope: !101, inlinedAt: !103)
!103 = !DILocation(line: 1377, scope: !104, inlinedAt: !105)
!104 = distinct !DISubprogram(name: "_to_linear_index;", linkageName: "_to_linear_index", scope: !40, file: !40, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!105 = !DILocation(line: 54, scope: !106, inlinedAt: !94)
!106 = distinct !DISubprogram(name: "setindex!;", linkageName: "setindex!", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!107 = !DILocation(line: 87, scope: !62, inlinedAt: !97)
!108 = !DILocation(line: 520, scope: !77, inlinedAt: !109)
!109 = !DILocation(line: 38, scope: !110, inlinedAt: !111)
!110 = distinct !DISubprogram(name: "in_bounds;", linkageName: "in_bounds", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!111 = !DILocation(line: 47, scope: !106, inlinedAt: !105)
!112 = !DILocation(line: 65, scope: !113, inlinedAt: !114)
!113 = distinct !DISubprogram(name: "peek_at;", linkageName: "peek_at", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!114 = !DILocation(line: 44, scope: !92, inlinedAt: !93)
!115 = !DILocation(line: 497, scope: !116, inlinedAt: !94)
!116 = distinct !DISubprogram(name: "*;", linkageName: "*", scope: !117, file: !117, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!117 = !DIFile(filename: "float.jl", directory: ".")
!118 = !DILocation(line: 67, scope: !119, inlinedAt: !120)
!119 = distinct !DISubprogram(name: "poke_at;", linkageName: "poke_at", scope: !12, file: !12, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!120 = !DILocation(line: 48, scope: !106, inlinedAt: !105)
!121 = !DILocation(line: 40, scope: !16, inlinedAt: !17)
!122 = !DILocation(line: 88, scope: !58, inlinedAt: !123)
!123 = !DILocation(line: 3081, scope: !98, inlinedAt: !124)
!124 = !DILocation(line: 3081, scope: !98, inlinedAt: !125)
!125 = !DILocation(line: 3065, scope: !101, inlinedAt: !126)
!126 = !DILocation(line: 3049, scope: !101, inlinedAt: !127)
!127 = !DILocation(line: 1377, scope: !104, inlinedAt: !93)
!128 = !DILocation(line: 87, scope: !62, inlinedAt: !123)
!129 = !DILocation(line: 520, scope: !77, inlinedAt: !130)
!130 = !DILocation(line: 38, scope: !110, inlinedAt: !91)
