; Julia 1.12.5 (LLVM 18.1.7), permute of kernels.jl, retargeted by emit.jl
; launch: grid=111 block=1008
; args: state ctx={{{{21},{100},{37}}},{{{{1},{3},{37}}},{{{21},{48},{1}}}}} dest={buf0,310800,{77700},77700} src={buf1,310800,{77700},77700} sizes={100,37,21} strides={21,2100,1}
; ModuleID = 'permutedims_3d.nvptx'
source_filename = "permutedims_3d.nvptx"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@message = private constant [24 x i8] c"exception in thread %d\0A\00"

define ptx_kernel void @permutedims_3d({ ptr, i32 } %state, { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, { ptr addrspace(1), i64, [1 x i64], i64 } %dest, { ptr addrspace(1), i64, [1 x i64], i64 } %src, [3 x i32] %sizes, [3 x i32] %strides) {
top:
  %"ctx::Context" = alloca { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] }, align 8
  store { [1 x [3 x [1 x i64]]], [2 x [1 x [3 x [1 x i64]]]] } %ctx, ptr %"ctx::Context", align 8
  %"dest::PtxArray" = alloca { ptr addrspace(1), i64, [1 x i64], i64 }, align 8
  store { ptr addrspace(1), i64, [1 x i64], i64 } %dest, ptr %"dest::PtxArray", align 8
  %"src::PtxArray" = alloca { ptr addrspace(1), i64, [1 x i64], i64 }, align 8
  store { ptr addrspace(1), i64, [1 x i64], i64 } %src, ptr %"src::PtxArray", align 8
  %"sizes::Tuple" = alloca [3 x i32], align 4
  store [3 x i32] %sizes, ptr %"sizes::Tuple", align 4
  %"strides::Tuple" = alloca [3 x i32], align 4
  store [3 x i32] %strides, ptr %"strides::Tuple", align 4
  %"new::Tuple" = alloca [1 x i64], align 8
  %"new::Tuple13" = alloca [3 x i64], align 8
  %"new::Tuple18" = alloca [1 x i64], align 8
  %"new::Tuple22" = alloca [1 x i64], align 8
  %"new::Tuple24" = alloca [1 x i64], align 8
  %"new::Tuple26" = alloca [1 x i64], align 8
  %"new::Tuple43" = alloca [3 x i64], align 8
  %"new::Tuple49" = alloca [1 x i64], align 8
  %"new::Tuple53" = alloca [1 x i64], align 8
  %"new::Tuple55" = alloca [1 x i64], align 8
  %"new::Tuple62" = alloca [1 x i64], align 8
  %"new::Tuple79" = alloca [3 x i64], align 8
  %"new::Tuple85" = alloca [1 x i64], align 8
  %"new::Tuple89" = alloca [1 x i64], align 8
  %"new::Tuple91" = alloca [1 x i64], align 8
  %"new::Tuple93" = alloca [1 x i64], align 8
  %"new::Tuple110" = alloca [3 x i64], align 8
  %"new::Tuple116" = alloca [1 x i64], align 8
  %"new::Tuple120" = alloca [1 x i64], align 8
  %"new::Tuple122" = alloca [1 x i64], align 8
  %"new::LinearIndices" = alloca [1 x [3 x [1 x i64]]], align 8
  %"new::Tuple127" = alloca [3 x i64], align 8
  %"new::Tuple135" = alloca [1 x i64], align 8
  %r.i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !range !3
  %v1 = add i32 %r.i, 1
  %r.i1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !range !4
  %v3 = add i32 %r.i1, 1
  %"ctx::Context.tiling_ptr" = getelementptr inbounds i8, ptr %"ctx::Context", i32 24
  %"ctx::Context.tiling_ptr1" = getelementptr inbounds i8, ptr %"ctx::Context", i32 24
  %"ctx::Context.tiling_ptr1.items_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1", i32 24
  %"ctx::Context.tiling_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %v4 = icmp slt i64 0, %"ctx::Context.tiling_ptr.unbox"
  call void @llvm.assume(i1 %v4)
  %"ctx::Context.tiling_ptr[2]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 8
  %"ctx::Context.tiling_ptr[2]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr", align 8
  %v6 = icmp slt i64 0, %"ctx::Context.tiling_ptr[2]_ptr.unbox"
  call void @llvm.assume(i1 %v6)
  %"ctx::Context.tiling_ptr[3]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 16
  %"ctx::Context.tiling_ptr[3]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr[3]_ptr", align 8
  %v8 = icmp slt i64 0, %"ctx::Context.tiling_ptr[3]_ptr.unbox"
  call void @llvm.assume(i1 %v8)
  %"ctx::Context.tiling_ptr1.items_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v10 = icmp slt i64 0, %"ctx::Context.tiling_ptr1.items_ptr.unbox"
  call void @llvm.assume(i1 %v10)
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr", align 8
  %v12 = icmp slt i64 0, %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr.unbox"
  call void @llvm.assume(i1 %v12)
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 16
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr", align 8
  %v14 = icmp slt i64 0, %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr.unbox"
  call void @llvm.assume(i1 %v14)
  %v16 = sext i32 %v1 to i64
  br i1 true, label %L68, label %L44

L44:                                              ; preds = %top
  %v17 = getelementptr inbounds i8, ptr %"new::Tuple", i32 0
  store i64 %v16, ptr %v17, align 8
  %"ctx::Context.tiling_ptr[2]_ptr2" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 8
  %"ctx::Context.tiling_ptr[3]_ptr3" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 16
  %"ctx::Context.tiling_ptr.unbox4" = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %"ctx::Context.tiling_ptr[2]_ptr2.unbox" = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr2", align 8
  %v18 = mul i64 %"ctx::Context.tiling_ptr.unbox4", %"ctx::Context.tiling_ptr[2]_ptr2.unbox"
  %"ctx::Context.tiling_ptr[3]_ptr3.unbox" = load i64, ptr %"ctx::Context.tiling_ptr[3]_ptr3", align 8
  %v19 = mul i64 %v18, %"ctx::Context.tiling_ptr[3]_ptr3.unbox"
  %v20 = icmp slt i64 %v19, 0
  %ifelse_cond = xor i1 %v20, true
  %v21 = select i1 %ifelse_cond, i64 %v19, i64 0
  %v22 = sub i64 %v16, 1
  %v23 = icmp ult i64 %v22, %v21
  %v24 = xor i1 %v23, true
  br i1 %v24, label %L65, label %L64

L64:                                              ; preds = %L44
  br label %L67

L65:                                              ; preds = %L44
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L67:                                              ; preds = %L64
  br label %L68

L68:                                              ; preds = %L67, %top
  %"ctx::Context.tiling_ptr[2]_ptr5" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 8
  %v26 = sub i64 %v16, 1
  %"ctx::Context.tiling_ptr.unbox6" = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %v27 = icmp ne i64 %v26, -9223372036854775808
  %v28 = icmp ne i64 %"ctx::Context.tiling_ptr.unbox6", -1
  %v29 = or i1 %v28, %v27
  %v30 = icmp ne i64 %"ctx::Context.tiling_ptr.unbox6", 0
  %divisor_valid = and i1 %v30, %v29
  br i1 %divisor_valid, label %pass, label %fail

L87:                                              ; preds = %pass11
  %v31 = getelementptr inbounds i8, ptr %"new::Tuple13", i32 0
  store i64 %v310, ptr %v31, align 8
  %v32 = getelementptr inbounds i8, ptr %"new::Tuple13", i32 8
  store i64 %v319, ptr %v32, align 8
  %v33 = getelementptr inbounds i8, ptr %"new::Tuple13", i32 16
  store i64 %v320, ptr %v33, align 8
  %"ctx::Context.tiling_ptr[2]_ptr14" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 8
  %"ctx::Context.tiling_ptr[3]_ptr15" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 16
  br label %L99

L99:                                              ; preds = %L87
  %v34 = sub i64 %v310, 1
  %bitcast = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %v35 = icmp ult i64 %v34, %bitcast
  br label %L104

L104:                                             ; preds = %L99
  %v36 = sub i64 %v319, 1
  %bitcast16 = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr14", align 8
  %v37 = icmp ult i64 %v36, %bitcast16
  br label %L109

L109:                                             ; preds = %L104
  %v38 = sub i64 %v320, 1
  %bitcast17 = load i64, ptr %"ctx::Context.tiling_ptr[3]_ptr15", align 8
  %v39 = icmp ult i64 %v38, %bitcast17
  %v40 = and i1 %v39, true
  br label %L115

L115:                                             ; preds = %L109
  %v41 = and i1 %v37, %v40
  br label %L117

L117:                                             ; preds = %L115
  %v42 = and i1 %v35, %v41
  br label %L119

L119:                                             ; preds = %L117
  br label %L120

L120:                                             ; preds = %L119
  %v43 = xor i1 %v42, true
  br i1 %v43, label %L122, label %L121

L121:                                             ; preds = %L120
  br label %L124

L122:                                             ; preds = %L120
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L124:                                             ; preds = %L121
  br label %L125

L125:                                             ; preds = %pass11, %L124
  br i1 true, label %L141, label %L130

L130:                                             ; preds = %L125
  %v45 = getelementptr inbounds i8, ptr %"new::Tuple18", i32 0
  store i64 %v310, ptr %v45, align 8
  %v46 = sub i64 %v310, 1
  %bitcast19 = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %v47 = icmp ult i64 %v46, %bitcast19
  %v48 = xor i1 %v47, true
  br i1 %v48, label %L138, label %L137

L137:                                             ; preds = %L130
  br label %L140

L138:                                             ; preds = %L130
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L140:                                             ; preds = %L137
  br label %L141

L141:                                             ; preds = %L140, %L125
  br label %L142

L142:                                             ; preds = %L141
  br label %L143

L143:                                             ; preds = %L142
  br label %L144

L144:                                             ; preds = %L143
  %"ctx::Context.tiling_ptr[2]_ptr20" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 8
  %"ctx::Context.tiling_ptr[3]_ptr21" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr", i32 16
  br i1 true, label %L159, label %L148

L148:                                             ; preds = %L144
  %v50 = getelementptr inbounds i8, ptr %"new::Tuple22", i32 0
  store i64 %v319, ptr %v50, align 8
  %v51 = sub i64 %v319, 1
  %bitcast23 = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr20", align 8
  %v52 = icmp ult i64 %v51, %bitcast23
  %v53 = xor i1 %v52, true
  br i1 %v53, label %L156, label %L155

L155:                                             ; preds = %L148
  br label %L158

L156:                                             ; preds = %L148
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L158:                                             ; preds = %L155
  br label %L159

L159:                                             ; preds = %L158, %L144
  br label %L160

L160:                                             ; preds = %L159
  br label %L161

L161:                                             ; preds = %L160
  br label %L162

L162:                                             ; preds = %L161
  br i1 true, label %L175, label %L164

L164:                                             ; preds = %L162
  %v55 = getelementptr inbounds i8, ptr %"new::Tuple24", i32 0
  store i64 %v320, ptr %v55, align 8
  %v56 = sub i64 %v320, 1
  %bitcast25 = load i64, ptr %"ctx::Context.tiling_ptr[3]_ptr21", align 8
  %v57 = icmp ult i64 %v56, %bitcast25
  %v58 = xor i1 %v57, true
  br i1 %v58, label %L172, label %L171

L171:                                             ; preds = %L164
  br label %L174

L172:                                             ; preds = %L164
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L174:                                             ; preds = %L171
  br label %L175

L175:                                             ; preds = %L174, %L162
  br label %L176

L176:                                             ; preds = %L175
  br label %L177

L177:                                             ; preds = %L176
  br label %L178

L178:                                             ; preds = %L177
  br label %L179

L179:                                             ; preds = %L178
  br label %L180

L180:                                             ; preds = %L179
  br label %L181

L181:                                             ; preds = %L180
  br label %L182

L182:                                             ; preds = %L181
  br label %L183

L183:                                             ; preds = %L182
  %v60 = sext i32 %v3 to i64
  br i1 true, label %L210, label %L186

L186:                                             ; preds = %L183
  %v61 = getelementptr inbounds i8, ptr %"new::Tuple26", i32 0
  store i64 %v60, ptr %v61, align 8
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr27" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr28" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 16
  %"ctx::Context.tiling_ptr1.items_ptr.unbox29" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr27.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr27", align 8
  %v62 = mul i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox29", %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr27.unbox"
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr28.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr28", align 8
  %v63 = mul i64 %v62, %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr28.unbox"
  %v64 = icmp slt i64 %v63, 0
  %ifelse_cond30 = xor i1 %v64, true
  %v65 = select i1 %ifelse_cond30, i64 %v63, i64 0
  %v66 = sub i64 %v60, 1
  %v67 = icmp ult i64 %v66, %v65
  %v68 = xor i1 %v67, true
  br i1 %v68, label %L207, label %L206

L206:                                             ; preds = %L186
  br label %L209

L207:                                             ; preds = %L186
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L209:                                             ; preds = %L206
  br label %L210

L210:                                             ; preds = %L209, %L183
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %v70 = sub i64 %v60, 1
  %"ctx::Context.tiling_ptr1.items_ptr.unbox32" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v71 = icmp ne i64 %v70, -9223372036854775808
  %v72 = icmp ne i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox32", -1
  %v73 = or i1 %v72, %v71
  %v74 = icmp ne i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox32", 0
  %divisor_valid33 = and i1 %v74, %v73
  br i1 %divisor_valid33, label %pass36, label %fail35

L229:                                             ; preds = %pass41
  %v75 = getelementptr inbounds i8, ptr %"new::Tuple43", i32 0
  store i64 %v325, ptr %v75, align 8
  %v76 = getelementptr inbounds i8, ptr %"new::Tuple43", i32 8
  store i64 %v334, ptr %v76, align 8
  %v77 = getelementptr inbounds i8, ptr %"new::Tuple43", i32 16
  store i64 %v335, ptr %v77, align 8
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr44" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr45" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 16
  br label %L241

L241:                                             ; preds = %L229
  %v78 = sub i64 %v325, 1
  %bitcast46 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v79 = icmp ult i64 %v78, %bitcast46
  br label %L246

L246:                                             ; preds = %L241
  %v80 = sub i64 %v334, 1
  %bitcast47 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr44", align 8
  %v81 = icmp ult i64 %v80, %bitcast47
  br label %L251

L251:                                             ; preds = %L246
  %v82 = sub i64 %v335, 1
  %bitcast48 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr45", align 8
  %v83 = icmp ult i64 %v82, %bitcast48
  %v84 = and i1 %v83, true
  br label %L257

L257:                                             ; preds = %L251
  %v85 = and i1 %v81, %v84
  br label %L259

L259:                                             ; preds = %L257
  %v86 = and i1 %v79, %v85
  br label %L261

L261:                                             ; preds = %L259
  br label %L262

L262:                                             ; preds = %L261
  %v87 = xor i1 %v86, true
  br i1 %v87, label %L264, label %L263

L263:                                             ; preds = %L262
  br label %L266

L264:                                             ; preds = %L262
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L266:                                             ; preds = %L263
  br label %L267

L267:                                             ; preds = %pass41, %L266
  br i1 true, label %L283, label %L272

L272:                                             ; preds = %L267
  %v89 = getelementptr inbounds i8, ptr %"new::Tuple49", i32 0
  store i64 %v325, ptr %v89, align 8
  %v90 = sub i64 %v325, 1
  %bitcast50 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v91 = icmp ult i64 %v90, %bitcast50
  %v92 = xor i1 %v91, true
  br i1 %v92, label %L280, label %L279

L279:                                             ; preds = %L272
  br label %L282

L280:                                             ; preds = %L272
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L282:                                             ; preds = %L279
  br label %L283

L283:                                             ; preds = %L282, %L267
  br label %L284

L284:                                             ; preds = %L283
  br label %L285

L285:                                             ; preds = %L284
  br label %L286

L286:                                             ; preds = %L285
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr51" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr52" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 16
  br i1 true, label %L301, label %L290

L290:                                             ; preds = %L286
  %v94 = getelementptr inbounds i8, ptr %"new::Tuple53", i32 0
  store i64 %v334, ptr %v94, align 8
  %v95 = sub i64 %v334, 1
  %bitcast54 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr51", align 8
  %v96 = icmp ult i64 %v95, %bitcast54
  %v97 = xor i1 %v96, true
  br i1 %v97, label %L298, label %L297

L297:                                             ; preds = %L290
  br label %L300

L298:                                             ; preds = %L290
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L300:                                             ; preds = %L297
  br label %L301

L301:                                             ; preds = %L300, %L286
  br label %L302

L302:                                             ; preds = %L301
  br label %L303

L303:                                             ; preds = %L302
  br label %L304

L304:                                             ; preds = %L303
  br i1 true, label %L317, label %L306

L306:                                             ; preds = %L304
  %v99 = getelementptr inbounds i8, ptr %"new::Tuple55", i32 0
  store i64 %v335, ptr %v99, align 8
  %v100 = sub i64 %v335, 1
  %bitcast56 = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr52", align 8
  %v101 = icmp ult i64 %v100, %bitcast56
  %v102 = xor i1 %v101, true
  br i1 %v102, label %L314, label %L313

L313:                                             ; preds = %L306
  br label %L316

L314:                                             ; preds = %L306
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L316:                                             ; preds = %L313
  br label %L317

L317:                                             ; preds = %L316, %L304
  br label %L318

L318:                                             ; preds = %L317
  br label %L319

L319:                                             ; preds = %L318
  br label %L320

L320:                                             ; preds = %L319
  br label %L321

L321:                                             ; preds = %L320
  br label %L322

L322:                                             ; preds = %L321
  br label %L323

L323:                                             ; preds = %L322
  br label %L324

L324:                                             ; preds = %L323
  br label %L325

L325:                                             ; preds = %L324
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr57" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 8
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr58" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr1.items_ptr", i32 16
  %v104 = sub i64 %v310, 1
  %"ctx::Context.tiling_ptr1.items_ptr.unbox59" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v105 = mul i64 %v104, %"ctx::Context.tiling_ptr1.items_ptr.unbox59"
  %v106 = add i64 %v105, %v325
  %v107 = sub i64 %v319, 1
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr57.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr57", align 8
  %v108 = mul i64 %v107, %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr57.unbox"
  %v109 = add i64 %v108, %v334
  %v110 = sub i64 %v320, 1
  %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr58.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr58", align 8
  %v111 = mul i64 %v110, %"ctx::Context.tiling_ptr1.items_ptr[3]_ptr58.unbox"
  %v112 = add i64 %v111, %v335
  br label %L345

L345:                                             ; preds = %L325
  %v113 = icmp sle i64 1, %v106
  %"ctx::Context.unbox" = load i64, ptr %"ctx::Context", align 8
  %v114 = icmp sle i64 %v106, %"ctx::Context.unbox"
  %v115 = and i1 %v113, %v114
  %"ctx::Context[2]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context", i32 8
  %"ctx::Context[3]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context", i32 16
  %v116 = icmp sle i64 1, %v109
  %"ctx::Context[2]_ptr.unbox" = load i64, ptr %"ctx::Context[2]_ptr", align 8
  %v117 = icmp sle i64 %v109, %"ctx::Context[2]_ptr.unbox"
  %v118 = and i1 %v116, %v117
  %v119 = icmp sle i64 1, %v112
  %"ctx::Context[3]_ptr.unbox" = load i64, ptr %"ctx::Context[3]_ptr", align 8
  %v120 = icmp sle i64 %v112, %"ctx::Context[3]_ptr.unbox"
  %v121 = and i1 %v119, %v120
  %v122 = and i1 %v115, %v118
  %v123 = and i1 %v122, %v121
  %v124 = xor i1 %v123, true
  br i1 %v124, label %L881, label %L366

L366:                                             ; preds = %L345
  %r.i2 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !range !3
  %v126 = add i32 %r.i2, 1
  %r.i3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !range !4
  %v128 = add i32 %r.i3, 1
  %"ctx::Context.tiling_ptr60" = getelementptr inbounds i8, ptr %"ctx::Context", i32 24
  %"ctx::Context.tiling_ptr61" = getelementptr inbounds i8, ptr %"ctx::Context", i32 24
  %"ctx::Context.tiling_ptr61.items_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61", i32 24
  %"ctx::Context.tiling_ptr60.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %v129 = icmp slt i64 0, %"ctx::Context.tiling_ptr60.unbox"
  call void @llvm.assume(i1 %v129)
  %"ctx::Context.tiling_ptr60[2]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 8
  %"ctx::Context.tiling_ptr60[2]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr", align 8
  %v131 = icmp slt i64 0, %"ctx::Context.tiling_ptr60[2]_ptr.unbox"
  call void @llvm.assume(i1 %v131)
  %"ctx::Context.tiling_ptr60[3]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 16
  %"ctx::Context.tiling_ptr60[3]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60[3]_ptr", align 8
  %v133 = icmp slt i64 0, %"ctx::Context.tiling_ptr60[3]_ptr.unbox"
  call void @llvm.assume(i1 %v133)
  %"ctx::Context.tiling_ptr61.items_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v135 = icmp slt i64 0, %"ctx::Context.tiling_ptr61.items_ptr.unbox"
  call void @llvm.assume(i1 %v135)
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr", align 8
  %v137 = icmp slt i64 0, %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr.unbox"
  call void @llvm.assume(i1 %v137)
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 16
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr", align 8
  %v139 = icmp slt i64 0, %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr.unbox"
  call void @llvm.assume(i1 %v139)
  %v141 = sext i32 %v126 to i64
  br i1 true, label %L433, label %L409

L409:                                             ; preds = %L366
  %v142 = getelementptr inbounds i8, ptr %"new::Tuple62", i32 0
  store i64 %v141, ptr %v142, align 8
  %"ctx::Context.tiling_ptr60[2]_ptr63" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 8
  %"ctx::Context.tiling_ptr60[3]_ptr64" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 16
  %"ctx::Context.tiling_ptr60.unbox65" = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %"ctx::Context.tiling_ptr60[2]_ptr63.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr63", align 8
  %v143 = mul i64 %"ctx::Context.tiling_ptr60.unbox65", %"ctx::Context.tiling_ptr60[2]_ptr63.unbox"
  %"ctx::Context.tiling_ptr60[3]_ptr64.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60[3]_ptr64", align 8
  %v144 = mul i64 %v143, %"ctx::Context.tiling_ptr60[3]_ptr64.unbox"
  %v145 = icmp slt i64 %v144, 0
  %ifelse_cond66 = xor i1 %v145, true
  %v146 = select i1 %ifelse_cond66, i64 %v144, i64 0
  %v147 = sub i64 %v141, 1
  %v148 = icmp ult i64 %v147, %v146
  %v149 = xor i1 %v148, true
  br i1 %v149, label %L430, label %L429

L429:                                             ; preds = %L409
  br label %L432

L430:                                             ; preds = %L409
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L432:                                             ; preds = %L429
  br label %L433

L433:                                             ; preds = %L432, %L366
  %"ctx::Context.tiling_ptr60[2]_ptr67" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 8
  %v151 = sub i64 %v141, 1
  %"ctx::Context.tiling_ptr60.unbox68" = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %v152 = icmp ne i64 %v151, -9223372036854775808
  %v153 = icmp ne i64 %"ctx::Context.tiling_ptr60.unbox68", -1
  %v154 = or i1 %v153, %v152
  %v155 = icmp ne i64 %"ctx::Context.tiling_ptr60.unbox68", 0
  %divisor_valid69 = and i1 %v155, %v154
  br i1 %divisor_valid69, label %pass72, label %fail71

L452:                                             ; preds = %pass77
  %v156 = getelementptr inbounds i8, ptr %"new::Tuple79", i32 0
  store i64 %v340, ptr %v156, align 8
  %v157 = getelementptr inbounds i8, ptr %"new::Tuple79", i32 8
  store i64 %v349, ptr %v157, align 8
  %v158 = getelementptr inbounds i8, ptr %"new::Tuple79", i32 16
  store i64 %v350, ptr %v158, align 8
  %"ctx::Context.tiling_ptr60[2]_ptr80" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 8
  %"ctx::Context.tiling_ptr60[3]_ptr81" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 16
  br label %L464

L464:                                             ; preds = %L452
  %v159 = sub i64 %v340, 1
  %bitcast82 = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %v160 = icmp ult i64 %v159, %bitcast82
  br label %L469

L469:                                             ; preds = %L464
  %v161 = sub i64 %v349, 1
  %bitcast83 = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr80", align 8
  %v162 = icmp ult i64 %v161, %bitcast83
  br label %L474

L474:                                             ; preds = %L469
  %v163 = sub i64 %v350, 1
  %bitcast84 = load i64, ptr %"ctx::Context.tiling_ptr60[3]_ptr81", align 8
  %v164 = icmp ult i64 %v163, %bitcast84
  %v165 = and i1 %v164, true
  br label %L480

L480:                                             ; preds = %L474
  %v166 = and i1 %v162, %v165
  br label %L482

L482:                                             ; preds = %L480
  %v167 = and i1 %v160, %v166
  br label %L484

L484:                                             ; preds = %L482
  br label %L485

L485:                                             ; preds = %L484
  %v168 = xor i1 %v167, true
  br i1 %v168, label %L487, label %L486

L486:                                             ; preds = %L485
  br label %L489

L487:                                             ; preds = %L485
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L489:                                             ; preds = %L486
  br label %L490

L490:                                             ; preds = %pass77, %L489
  br i1 true, label %L506, label %L495

L495:                                             ; preds = %L490
  %v170 = getelementptr inbounds i8, ptr %"new::Tuple85", i32 0
  store i64 %v340, ptr %v170, align 8
  %v171 = sub i64 %v340, 1
  %bitcast86 = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %v172 = icmp ult i64 %v171, %bitcast86
  %v173 = xor i1 %v172, true
  br i1 %v173, label %L503, label %L502

L502:                                             ; preds = %L495
  br label %L505

L503:                                             ; preds = %L495
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L505:                                             ; preds = %L502
  br label %L506

L506:                                             ; preds = %L505, %L490
  br label %L507

L507:                                             ; preds = %L506
  br label %L508

L508:                                             ; preds = %L507
  br label %L509

L509:                                             ; preds = %L508
  %"ctx::Context.tiling_ptr60[2]_ptr87" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 8
  %"ctx::Context.tiling_ptr60[3]_ptr88" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr60", i32 16
  br i1 true, label %L524, label %L513

L513:                                             ; preds = %L509
  %v175 = getelementptr inbounds i8, ptr %"new::Tuple89", i32 0
  store i64 %v349, ptr %v175, align 8
  %v176 = sub i64 %v349, 1
  %bitcast90 = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr87", align 8
  %v177 = icmp ult i64 %v176, %bitcast90
  %v178 = xor i1 %v177, true
  br i1 %v178, label %L521, label %L520

L520:                                             ; preds = %L513
  br label %L523

L521:                                             ; preds = %L513
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L523:                                             ; preds = %L520
  br label %L524

L524:                                             ; preds = %L523, %L509
  br label %L525

L525:                                             ; preds = %L524
  br label %L526

L526:                                             ; preds = %L525
  br label %L527

L527:                                             ; preds = %L526
  br i1 true, label %L540, label %L529

L529:                                             ; preds = %L527
  %v180 = getelementptr inbounds i8, ptr %"new::Tuple91", i32 0
  store i64 %v350, ptr %v180, align 8
  %v181 = sub i64 %v350, 1
  %bitcast92 = load i64, ptr %"ctx::Context.tiling_ptr60[3]_ptr88", align 8
  %v182 = icmp ult i64 %v181, %bitcast92
  %v183 = xor i1 %v182, true
  br i1 %v183, label %L537, label %L536

L536:                                             ; preds = %L529
  br label %L539

L537:                                             ; preds = %L529
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L539:                                             ; preds = %L536
  br label %L540

L540:                                             ; preds = %L539, %L527
  br label %L541

L541:                                             ; preds = %L540
  br label %L542

L542:                                             ; preds = %L541
  br label %L543

L543:                                             ; preds = %L542
  br label %L544

L544:                                             ; preds = %L543
  br label %L545

L545:                                             ; preds = %L544
  br label %L546

L546:                                             ; preds = %L545
  br label %L547

L547:                                             ; preds = %L546
  br label %L548

L548:                                             ; preds = %L547
  %v185 = sext i32 %v128 to i64
  br i1 true, label %L575, label %L551

L551:                                             ; preds = %L548
  %v186 = getelementptr inbounds i8, ptr %"new::Tuple93", i32 0
  store i64 %v185, ptr %v186, align 8
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr94" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr95" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 16
  %"ctx::Context.tiling_ptr61.items_ptr.unbox96" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr94.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr94", align 8
  %v187 = mul i64 %"ctx::Context.tiling_ptr61.items_ptr.unbox96", %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr94.unbox"
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr95.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr95", align 8
  %v188 = mul i64 %v187, %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr95.unbox"
  %v189 = icmp slt i64 %v188, 0
  %ifelse_cond97 = xor i1 %v189, true
  %v190 = select i1 %ifelse_cond97, i64 %v188, i64 0
  %v191 = sub i64 %v185, 1
  %v192 = icmp ult i64 %v191, %v190
  %v193 = xor i1 %v192, true
  br i1 %v193, label %L572, label %L571

L571:                                             ; preds = %L551
  br label %L574

L572:                                             ; preds = %L551
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L574:                                             ; preds = %L571
  br label %L575

L575:                                             ; preds = %L574, %L548
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %v195 = sub i64 %v185, 1
  %"ctx::Context.tiling_ptr61.items_ptr.unbox99" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v196 = icmp ne i64 %v195, -9223372036854775808
  %v197 = icmp ne i64 %"ctx::Context.tiling_ptr61.items_ptr.unbox99", -1
  %v198 = or i1 %v197, %v196
  %v199 = icmp ne i64 %"ctx::Context.tiling_ptr61.items_ptr.unbox99", 0
  %divisor_valid100 = and i1 %v199, %v198
  br i1 %divisor_valid100, label %pass103, label %fail102

L594:                                             ; preds = %pass108
  %v200 = getelementptr inbounds i8, ptr %"new::Tuple110", i32 0
  store i64 %v355, ptr %v200, align 8
  %v201 = getelementptr inbounds i8, ptr %"new::Tuple110", i32 8
  store i64 %v364, ptr %v201, align 8
  %v202 = getelementptr inbounds i8, ptr %"new::Tuple110", i32 16
  store i64 %v365, ptr %v202, align 8
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr111" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr112" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 16
  br label %L606

L606:                                             ; preds = %L594
  %v203 = sub i64 %v355, 1
  %bitcast113 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v204 = icmp ult i64 %v203, %bitcast113
  br label %L611

L611:                                             ; preds = %L606
  %v205 = sub i64 %v364, 1
  %bitcast114 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr111", align 8
  %v206 = icmp ult i64 %v205, %bitcast114
  br label %L616

L616:                                             ; preds = %L611
  %v207 = sub i64 %v365, 1
  %bitcast115 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr112", align 8
  %v208 = icmp ult i64 %v207, %bitcast115
  %v209 = and i1 %v208, true
  br label %L622

L622:                                             ; preds = %L616
  %v210 = and i1 %v206, %v209
  br label %L624

L624:                                             ; preds = %L622
  %v211 = and i1 %v204, %v210
  br label %L626

L626:                                             ; preds = %L624
  br label %L627

L627:                                             ; preds = %L626
  %v212 = xor i1 %v211, true
  br i1 %v212, label %L629, label %L628

L628:                                             ; preds = %L627
  br label %L631

L629:                                             ; preds = %L627
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L631:                                             ; preds = %L628
  br label %L632

L632:                                             ; preds = %pass108, %L631
  br i1 true, label %L648, label %L637

L637:                                             ; preds = %L632
  %v214 = getelementptr inbounds i8, ptr %"new::Tuple116", i32 0
  store i64 %v355, ptr %v214, align 8
  %v215 = sub i64 %v355, 1
  %bitcast117 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v216 = icmp ult i64 %v215, %bitcast117
  %v217 = xor i1 %v216, true
  br i1 %v217, label %L645, label %L644

L644:                                             ; preds = %L637
  br label %L647

L645:                                             ; preds = %L637
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L647:                                             ; preds = %L644
  br label %L648

L648:                                             ; preds = %L647, %L632
  br label %L649

L649:                                             ; preds = %L648
  br label %L650

L650:                                             ; preds = %L649
  br label %L651

L651:                                             ; preds = %L650
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr118" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr119" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 16
  br i1 true, label %L666, label %L655

L655:                                             ; preds = %L651
  %v219 = getelementptr inbounds i8, ptr %"new::Tuple120", i32 0
  store i64 %v364, ptr %v219, align 8
  %v220 = sub i64 %v364, 1
  %bitcast121 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr118", align 8
  %v221 = icmp ult i64 %v220, %bitcast121
  %v222 = xor i1 %v221, true
  br i1 %v222, label %L663, label %L662

L662:                                             ; preds = %L655
  br label %L665

L663:                                             ; preds = %L655
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L665:                                             ; preds = %L662
  br label %L666

L666:                                             ; preds = %L665, %L651
  br label %L667

L667:                                             ; preds = %L666
  br label %L668

L668:                                             ; preds = %L667
  br label %L669

L669:                                             ; preds = %L668
  br i1 true, label %L682, label %L671

L671:                                             ; preds = %L669
  %v224 = getelementptr inbounds i8, ptr %"new::Tuple122", i32 0
  store i64 %v365, ptr %v224, align 8
  %v225 = sub i64 %v365, 1
  %bitcast123 = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr119", align 8
  %v226 = icmp ult i64 %v225, %bitcast123
  %v227 = xor i1 %v226, true
  br i1 %v227, label %L679, label %L678

L678:                                             ; preds = %L671
  br label %L681

L679:                                             ; preds = %L671
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L681:                                             ; preds = %L678
  br label %L682

L682:                                             ; preds = %L681, %L669
  br label %L683

L683:                                             ; preds = %L682
  br label %L684

L684:                                             ; preds = %L683
  br label %L685

L685:                                             ; preds = %L684
  br label %L686

L686:                                             ; preds = %L685
  br label %L687

L687:                                             ; preds = %L686
  br label %L688

L688:                                             ; preds = %L687
  br label %L689

L689:                                             ; preds = %L688
  br label %L690

L690:                                             ; preds = %L689
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr124" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 8
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr125" = getelementptr inbounds i8, ptr %"ctx::Context.tiling_ptr61.items_ptr", i32 16
  %v229 = sub i64 %v340, 1
  %"ctx::Context.tiling_ptr61.items_ptr.unbox126" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v230 = mul i64 %v229, %"ctx::Context.tiling_ptr61.items_ptr.unbox126"
  %v231 = add i64 %v230, %v355
  %v232 = sub i64 %v349, 1
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr124.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr124", align 8
  %v233 = mul i64 %v232, %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr124.unbox"
  %v234 = add i64 %v233, %v364
  %v235 = sub i64 %v350, 1
  %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr125.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr125", align 8
  %v236 = mul i64 %v235, %"ctx::Context.tiling_ptr61.items_ptr[3]_ptr125.unbox"
  %v237 = add i64 %v236, %v365
  br label %L710

L710:                                             ; preds = %L690
  %v238 = getelementptr inbounds i8, ptr %"new::LinearIndices", i32 0
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %v238, ptr align 8 %"ctx::Context", i64 24, i1 false)
  br i1 true, label %L752, label %L715

L715:                                             ; preds = %L710
  %v239 = getelementptr inbounds i8, ptr %"new::Tuple127", i32 0
  store i64 %v231, ptr %v239, align 8
  %v240 = getelementptr inbounds i8, ptr %"new::Tuple127", i32 8
  store i64 %v234, ptr %v240, align 8
  %v241 = getelementptr inbounds i8, ptr %"new::Tuple127", i32 16
  store i64 %v237, ptr %v241, align 8
  %"ctx::Context[2]_ptr128" = getelementptr inbounds i8, ptr %"ctx::Context", i32 8
  %"ctx::Context[3]_ptr129" = getelementptr inbounds i8, ptr %"ctx::Context", i32 16
  br label %L726

L726:                                             ; preds = %L715
  %v242 = sub i64 %v231, 1
  %bitcast130 = load i64, ptr %"ctx::Context", align 8
  %v243 = icmp ult i64 %v242, %bitcast130
  br label %L731

L731:                                             ; preds = %L726
  %v244 = sub i64 %v234, 1
  %bitcast131 = load i64, ptr %"ctx::Context[2]_ptr128", align 8
  %v245 = icmp ult i64 %v244, %bitcast131
  br label %L736

L736:                                             ; preds = %L731
  %v246 = sub i64 %v237, 1
  %bitcast132 = load i64, ptr %"ctx::Context[3]_ptr129", align 8
  %v247 = icmp ult i64 %v246, %bitcast132
  %v248 = and i1 %v247, true
  br label %L742

L742:                                             ; preds = %L736
  %v249 = and i1 %v245, %v248
  br label %L744

L744:                                             ; preds = %L742
  %v250 = and i1 %v243, %v249
  br label %L746

L746:                                             ; preds = %L744
  br label %L747

L747:                                             ; preds = %L746
  %v251 = xor i1 %v250, true
  br i1 %v251, label %L749, label %L748

L748:                                             ; preds = %L747
  br label %L751

L749:                                             ; preds = %L747
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L751:                                             ; preds = %L748
  br label %L752

L752:                                             ; preds = %L751, %L710
  %"ctx::Context[2]_ptr133" = getelementptr inbounds i8, ptr %"ctx::Context", i32 8
  %"ctx::Context.unbox134" = load i64, ptr %"ctx::Context", align 8
  %v254 = mul i64 1, %"ctx::Context.unbox134"
  %v255 = sub i64 %v231, 1
  %v256 = mul i64 %v255, 1
  %v257 = add i64 1, %v256
  %"ctx::Context[2]_ptr133.unbox" = load i64, ptr %"ctx::Context[2]_ptr133", align 8
  %v258 = mul i64 %v254, %"ctx::Context[2]_ptr133.unbox"
  %v259 = sub i64 %v234, 1
  %v260 = mul i64 %v259, %v254
  %v261 = add i64 %v257, %v260
  %v262 = sub i64 %v237, 1
  %v263 = mul i64 %v262, %v258
  %v264 = add i64 %v261, %v263
  br i1 true, label %L794, label %L771

L771:                                             ; preds = %L752
  %v265 = getelementptr inbounds i8, ptr %"new::Tuple135", i32 0
  store i64 %v264, ptr %v265, align 8
  %"ctx::Context[2]_ptr136" = getelementptr inbounds i8, ptr %"ctx::Context", i32 8
  %"ctx::Context[3]_ptr137" = getelementptr inbounds i8, ptr %"ctx::Context", i32 16
  %"ctx::Context.unbox138" = load i64, ptr %"ctx::Context", align 8
  %"ctx::Context[2]_ptr136.unbox" = load i64, ptr %"ctx::Context[2]_ptr136", align 8
  %v266 = mul i64 %"ctx::Context.unbox138", %"ctx::Context[2]_ptr136.unbox"
  %"ctx::Context[3]_ptr137.unbox" = load i64, ptr %"ctx::Context[3]_ptr137", align 8
  %v267 = mul i64 %v266, %"ctx::Context[3]_ptr137.unbox"
  %v268 = icmp slt i64 %v267, 0
  %ifelse_cond139 = xor i1 %v268, true
  %v269 = select i1 %ifelse_cond139, i64 %v267, i64 0
  %v270 = sub i64 %v264, 1
  %v271 = icmp ult i64 %v270, %v269
  %v272 = xor i1 %v271, true
  br i1 %v272, label %L791, label %L790

L790:                                             ; preds = %L771
  br label %L793

L791:                                             ; preds = %L771
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L793:                                             ; preds = %L790
  br label %L794

L794:                                             ; preds = %L793, %L752
  br label %L795

L795:                                             ; preds = %L794
  br label %L796

L796:                                             ; preds = %L795
  br label %L797

L797:                                             ; preds = %L796
  br label %L798

L798:                                             ; preds = %L797
  %v275 = icmp slt i64 0, %v264
  %v276 = xor i1 %v275, true
  br i1 %v276, label %L805, label %L800

L800:                                             ; preds = %L798
  %v277 = icmp slt i64 %v264, 0
  %v278 = icmp ule i64 %v264, 4294967295
  %v279 = or i1 %v277, %v278
  %v280 = zext i1 %v279 to i8
  br label %L806

L805:                                             ; preds = %L798
  br label %L806

L806:                                             ; preds = %L805, %L800
  %value_phi = phi i8 [ %v280, %L800 ], [ 0, %L805 ]
  %b.i = icmp eq i8 %value_phi, 1
  call void @llvm.assume(i1 %b.i)
  %v281 = trunc i64 %v264 to i32
  %v282 = zext i32 %v281 to i64
  %v283 = icmp eq i64 %v264, %v282
  %v284 = xor i1 %v283, true
  br i1 %v284, label %L813, label %L812

L812:                                             ; preds = %L806
  br label %L815

L813:                                             ; preds = %L806
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

L815:                                             ; preds = %L812
  br label %L816

L816:                                             ; preds = %L815
  br label %L817

L817:                                             ; preds = %L816
  br i1 true, label %L829, label %L819

L819:                                             ; preds = %L817
  %"src::PtxArray.count_ptr" = getelementptr inbounds i8, ptr %"src::PtxArray", i32 24
  %"src::PtxArray.count_ptr.unbox" = load i64, ptr %"src::PtxArray.count_ptr", align 8
  %v288 = icmp sle i64 0, %"src::PtxArray.count_ptr.unbox"
  %bitcast140 = load i64, ptr %"src::PtxArray.count_ptr", align 8
  %v289 = zext i32 %v281 to i64
  %v290 = icmp ule i64 %v289, %bitcast140
  %v291 = and i1 %v288, %v290
  %v292 = xor i1 %v291, true
  br i1 %v292, label %L827, label %L826

L826:                                             ; preds = %L819
  br label %L829

L827:                                             ; preds = %L819
  call void @throw_boundserror({ ptr, i32 } %state)
  unreachable

L829:                                             ; preds = %L826, %L817
  %v293 = sub i32 %v281, 1
  %"src::PtxArray.unbox" = load ptr addrspace(1), ptr %"src::PtxArray", align 8
  %a.i = getelementptr inbounds float, ptr addrspace(1) %"src::PtxArray.unbox", i32 %v293
  %v.i = load float, ptr addrspace(1) %a.i, align 4
  br label %L833

L833:                                             ; preds = %L829
  %v295 = sub i32 %v281, 1
  %"sizes::Tuple.unbox" = load i32, ptr %"sizes::Tuple", align 4
  %v296 = zext i32 %"sizes::Tuple.unbox" to i64
  %v297 = icmp ult i64 0, %v296
  %v298 = or i1 false, %v297
  call void @llvm.assume(i1 %v298)
  %"sizes::Tuple.unbox141" = load i32, ptr %"sizes::Tuple", align 4
  %ndivby0 = icmp ne i32 %"sizes::Tuple.unbox141", 0
  br i1 %ndivby0, label %pass144, label %fail143

L865:                                             ; preds = %pass150
  %"dest::PtxArray.count_ptr" = getelementptr inbounds i8, ptr %"dest::PtxArray", i32 24
  %"dest::PtxArray.count_ptr.unbox" = load i64, ptr %"dest::PtxArray.count_ptr", align 8
  %v300 = icmp sle i64 0, %"dest::PtxArray.count_ptr.unbox"
  %bitcast152 = load i64, ptr %"dest::PtxArray.count_ptr", align 8
  %v301 = zext i32 %v383 to i64
  %v302 = icmp ule i64 %v301, %bitcast152
  %v303 = and i1 %v300, %v302
  %v304 = xor i1 %v303, true
  br i1 %v304, label %L873, label %L872

L872:                                             ; preds = %L865
  br label %L875

L873:                                             ; preds = %L865
  call void @throw_boundserror({ ptr, i32 } %state)
  unreachable

L875:                                             ; preds = %pass150, %L872
  %v305 = sub i32 %v383, 1
  %"dest::PtxArray.unbox" = load ptr addrspace(1), ptr %"dest::PtxArray", align 8
  %a.i4 = getelementptr inbounds float, ptr addrspace(1) %"dest::PtxArray.unbox", i32 %v305
  store float %v.i, ptr addrspace(1) %a.i4, align 4
  br label %L879

L879:                                             ; preds = %L875
  br label %L880

L880:                                             ; preds = %L879
  br label %L881

L881:                                             ; preds = %L880, %L345
  br label %L882

L882:                                             ; preds = %L881
  ret void

fail:                                             ; preds = %L68
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass:                                             ; preds = %L68
  %v307 = sdiv i64 %v26, %"ctx::Context.tiling_ptr.unbox6"
  %"ctx::Context.tiling_ptr.unbox7" = load i64, ptr %"ctx::Context.tiling_ptr", align 8
  %v308 = mul i64 %"ctx::Context.tiling_ptr.unbox7", %v307
  %v309 = sub i64 %v26, %v308
  %v310 = add i64 %v309, 1
  %"ctx::Context.tiling_ptr[2]_ptr5.unbox" = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr5", align 8
  %v311 = icmp ne i64 %v307, -9223372036854775808
  %v312 = icmp ne i64 %"ctx::Context.tiling_ptr[2]_ptr5.unbox", -1
  %v313 = or i1 %v312, %v311
  %v314 = icmp ne i64 %"ctx::Context.tiling_ptr[2]_ptr5.unbox", 0
  %divisor_valid8 = and i1 %v314, %v313
  br i1 %divisor_valid8, label %pass11, label %fail10

fail10:                                           ; preds = %pass
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass11:                                           ; preds = %pass
  %v316 = sdiv i64 %v307, %"ctx::Context.tiling_ptr[2]_ptr5.unbox"
  %"ctx::Context.tiling_ptr[2]_ptr5.unbox12" = load i64, ptr %"ctx::Context.tiling_ptr[2]_ptr5", align 8
  %v317 = mul i64 %"ctx::Context.tiling_ptr[2]_ptr5.unbox12", %v316
  %v318 = sub i64 %v307, %v317
  %v319 = add i64 %v318, 1
  %v320 = add i64 %v316, 1
  br i1 true, label %L125, label %L87

fail35:                                           ; preds = %L210
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass36:                                           ; preds = %L210
  %v322 = sdiv i64 %v70, %"ctx::Context.tiling_ptr1.items_ptr.unbox32"
  %"ctx::Context.tiling_ptr1.items_ptr.unbox37" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr", align 8
  %v323 = mul i64 %"ctx::Context.tiling_ptr1.items_ptr.unbox37", %v322
  %v324 = sub i64 %v70, %v323
  %v325 = add i64 %v324, 1
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31", align 8
  %v326 = icmp ne i64 %v322, -9223372036854775808
  %v327 = icmp ne i64 %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox", -1
  %v328 = or i1 %v327, %v326
  %v329 = icmp ne i64 %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox", 0
  %divisor_valid38 = and i1 %v329, %v328
  br i1 %divisor_valid38, label %pass41, label %fail40

fail40:                                           ; preds = %pass36
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass41:                                           ; preds = %pass36
  %v331 = sdiv i64 %v322, %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox"
  %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox42" = load i64, ptr %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31", align 8
  %v332 = mul i64 %"ctx::Context.tiling_ptr1.items_ptr[2]_ptr31.unbox42", %v331
  %v333 = sub i64 %v322, %v332
  %v334 = add i64 %v333, 1
  %v335 = add i64 %v331, 1
  br i1 true, label %L267, label %L229

fail71:                                           ; preds = %L433
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass72:                                           ; preds = %L433
  %v337 = sdiv i64 %v151, %"ctx::Context.tiling_ptr60.unbox68"
  %"ctx::Context.tiling_ptr60.unbox73" = load i64, ptr %"ctx::Context.tiling_ptr60", align 8
  %v338 = mul i64 %"ctx::Context.tiling_ptr60.unbox73", %v337
  %v339 = sub i64 %v151, %v338
  %v340 = add i64 %v339, 1
  %"ctx::Context.tiling_ptr60[2]_ptr67.unbox" = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr67", align 8
  %v341 = icmp ne i64 %v337, -9223372036854775808
  %v342 = icmp ne i64 %"ctx::Context.tiling_ptr60[2]_ptr67.unbox", -1
  %v343 = or i1 %v342, %v341
  %v344 = icmp ne i64 %"ctx::Context.tiling_ptr60[2]_ptr67.unbox", 0
  %divisor_valid74 = and i1 %v344, %v343
  br i1 %divisor_valid74, label %pass77, label %fail76

fail76:                                           ; preds = %pass72
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass77:                                           ; preds = %pass72
  %v346 = sdiv i64 %v337, %"ctx::Context.tiling_ptr60[2]_ptr67.unbox"
  %"ctx::Context.tiling_ptr60[2]_ptr67.unbox78" = load i64, ptr %"ctx::Context.tiling_ptr60[2]_ptr67", align 8
  %v347 = mul i64 %"ctx::Context.tiling_ptr60[2]_ptr67.unbox78", %v346
  %v348 = sub i64 %v337, %v347
  %v349 = add i64 %v348, 1
  %v350 = add i64 %v346, 1
  br i1 true, label %L490, label %L452

fail102:                                          ; preds = %L575
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass103:                                          ; preds = %L575
  %v352 = sdiv i64 %v195, %"ctx::Context.tiling_ptr61.items_ptr.unbox99"
  %"ctx::Context.tiling_ptr61.items_ptr.unbox104" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr", align 8
  %v353 = mul i64 %"ctx::Context.tiling_ptr61.items_ptr.unbox104", %v352
  %v354 = sub i64 %v195, %v353
  %v355 = add i64 %v354, 1
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98", align 8
  %v356 = icmp ne i64 %v352, -9223372036854775808
  %v357 = icmp ne i64 %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox", -1
  %v358 = or i1 %v357, %v356
  %v359 = icmp ne i64 %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox", 0
  %divisor_valid105 = and i1 %v359, %v358
  br i1 %divisor_valid105, label %pass108, label %fail107

fail107:                                          ; preds = %pass103
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass108:                                          ; preds = %pass103
  %v361 = sdiv i64 %v352, %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox"
  %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox109" = load i64, ptr %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98", align 8
  %v362 = mul i64 %"ctx::Context.tiling_ptr61.items_ptr[2]_ptr98.unbox109", %v361
  %v363 = sub i64 %v352, %v362
  %v364 = add i64 %v363, 1
  %v365 = add i64 %v361, 1
  br i1 true, label %L632, label %L594

fail143:                                          ; preds = %L833
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass144:                                          ; preds = %L833
  %v367 = udiv i32 %v295, %"sizes::Tuple.unbox141"
  %"sizes::Tuple.unbox145" = load i32, ptr %"sizes::Tuple", align 4
  %v368 = mul i32 %v367, %"sizes::Tuple.unbox145"
  %v369 = sub i32 %v295, %v368
  %"strides::Tuple.unbox" = load i32, ptr %"strides::Tuple", align 4
  %v370 = mul i32 %v369, %"strides::Tuple.unbox"
  %"sizes::Tuple[2]_ptr" = getelementptr inbounds i8, ptr %"sizes::Tuple", i32 4
  %"strides::Tuple[2]_ptr" = getelementptr inbounds i8, ptr %"strides::Tuple", i32 4
  %"strides::Tuple[3]_ptr" = getelementptr inbounds i8, ptr %"strides::Tuple", i32 8
  %"sizes::Tuple[2]_ptr.unbox" = load i32, ptr %"sizes::Tuple[2]_ptr", align 4
  %v371 = zext i32 %"sizes::Tuple[2]_ptr.unbox" to i64
  %v372 = icmp ult i64 0, %v371
  %v373 = or i1 false, %v372
  call void @llvm.assume(i1 %v373)
  %"sizes::Tuple[2]_ptr.unbox146" = load i32, ptr %"sizes::Tuple[2]_ptr", align 4
  %ndivby0147 = icmp ne i32 %"sizes::Tuple[2]_ptr.unbox146", 0
  br i1 %ndivby0147, label %pass150, label %fail149

fail149:                                          ; preds = %pass144
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

pass150:                                          ; preds = %pass144
  %v376 = udiv i32 %v367, %"sizes::Tuple[2]_ptr.unbox146"
  %"sizes::Tuple[2]_ptr.unbox151" = load i32, ptr %"sizes::Tuple[2]_ptr", align 4
  %v377 = mul i32 %v376, %"sizes::Tuple[2]_ptr.unbox151"
  %v378 = sub i32 %v367, %v377
  %"strides::Tuple[2]_ptr.unbox" = load i32, ptr %"strides::Tuple[2]_ptr", align 4
  %v379 = mul i32 %v378, %"strides::Tuple[2]_ptr.unbox"
  %"strides::Tuple[3]_ptr.unbox" = load i32, ptr %"strides::Tuple[3]_ptr", align 4
  %v380 = mul i32 %v376, %"strides::Tuple[3]_ptr.unbox"
  %v381 = add i32 %v379, %v380
  %v382 = add i32 %v370, %v381
  %v383 = add i32 %v382, 1
  br i1 true, label %L875, label %L865

after_noret:                                      ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret153:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret154:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret155:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret156:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret157:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret158:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret159:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret160:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret161:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret162:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret163:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret164:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret165:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret166:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret167:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret168:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret169:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret170:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret171:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret172:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret173:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret174:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret175:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable

after_noret176:                                   ; No predecessors!
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

declare i32 @vprintf(ptr, ptr)

; Function Attrs: nocallback nounwind
declare void @llvm.nvvm.membar.sys() #3

define internal void @gpu_report_exception({ ptr, i32 } %state) {
  %values = alloca i32, align 8
  %mailbox = extractvalue { ptr, i32 } %state, 0
  %lock = getelementptr i8, ptr %mailbox, i64 4
  %try = cmpxchg ptr %lock, i32 0, i32 1 acq_rel acquire, align 4
  %first = extractvalue { i32, i1 } %try, 1
  br i1 %first, label %print, label %done

print:                                            ; preds = %0
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %thread, ptr %values, align 4
  %1 = call i32 @vprintf(ptr @message, ptr %values)
  br label %done

done:                                             ; preds = %print, %0
  ret void
}

define internal void @gpu_signal_exception({ ptr, i32 } %state) {
  %mailbox = extractvalue { ptr, i32 } %state, 0
  store i32 1, ptr %mailbox, align 4
  call void @llvm.nvvm.membar.sys()
  call void asm sideeffect "exit;", ""()
  ret void
}

; Function Attrs: noinline noreturn
define internal void @throw_boundserror({ ptr, i32 } %state) #4 {
  call void @gpu_report_exception({ ptr, i32 } %state)
  call void @gpu_signal_exception({ ptr, i32 } %state)
  call void @llvm.trap()
  unreachable
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #5

attributes #0 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #3 = { nocallback nounwind }
attributes #4 = { noinline noreturn }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0, !1}
!julia.kernel = !{!2}

!0 = !{i32 2, !"Dwarf Version", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{ptr @permutedims_3d}
!3 = !{i32 0, i32 2147483647}
!4 = !{i32 0, i32 1024}
