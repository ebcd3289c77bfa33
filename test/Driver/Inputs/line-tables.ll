; Line tables as Julia has them, with a unit for each function.

define ptx_kernel void @lines(ptr %out, i64 %rows, i64 %columns) !dbg !4 {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !DILocation(line: 2, scope: !4)
  %i = zext i32 %id to i64, !dbg !DILocation(line: 2, scope: !4)
  %j = call i64 @transposed(i64 %i, i64 %rows, i64 %columns), !dbg !DILocation(line: 3, scope: !4)
  %at = getelementptr inbounds i64, ptr %out, i64 %j, !dbg !DILocation(line: 4, scope: !4)
  store i64 %i, ptr %at, align 8, !dbg !DILocation(line: 4, scope: !4)
  ret void, !dbg !DILocation(line: 5, scope: !4)
}

define internal i64 @transposed(i64 %i, i64 %rows, i64 %columns) !dbg !5 {
  %row = sdiv i64 %i, %columns, !dbg !DILocation(line: 20, scope: !5)
  %column = srem i64 %i, %columns, !dbg !DILocation(line: 20, scope: !5)
  %start = mul i64 %column, %rows, !dbg !DILocation(line: 21, scope: !5)
  %j = add i64 %start, %row, !dbg !DILocation(line: 21, scope: !5)
  ret i64 %j, !dbg !DILocation(line: 22, scope: !5)
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!llvm.dbg.cu = !{!0, !1}
!llvm.module.flags = !{!7, !8}

!0 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !2, producer: "julia", isOptimized: true, emissionKind: LineTablesOnly, nameTableKind: None)
!1 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia", isOptimized: true, emissionKind: LineTablesOnly, nameTableKind: None)
!2 = !DIFile(filename: "kernel.jl", directory: ".")
!3 = !DIFile(filename: "helper.jl", directory: ".")
!4 = distinct !DISubprogram(name: "lines", file: !2, line: 1, type: !6, scopeLine: 1, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = distinct !DISubprogram(name: "transposed", file: !3, line: 19, type: !6, scopeLine: 19, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1)
!6 = !DISubroutineType(types: !{})
!7 = !{i32 2, !"Dwarf Version", i32 2}
!8 = !{i32 2, !"Debug Info Version", i32 3}
