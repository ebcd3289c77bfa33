#!/usr/bin/env python3
"""Measures the error of every expansion of pow, as the pipeline emits it for a target.

The optimized IR is compiled for this machine, with multiplies and adds free to fuse, and
linked with Accuracy.cpp. That supplies the hardware's estimates and the reference.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

TRIPLES = {"nvptx": "nvptx64-nvidia-cuda", "amdgpu": "amdgcn-amd-amdhsa", "air": "unknown"}
CONVENTIONS = {"nvptx": "ptx_kernel", "amdgpu": "amdgpu_kernel", "air": ""}
POW = {
    "nvptx": {"float": "__nv_powf", "double": "__nv_pow"},
    "amdgpu": {"float": "__ocml_pow_f32", "double": "__ocml_pow_f64"},
    "air": {"float": "air.pow.f32"},
}
AIR_ARGUMENTS = """
!air.kernel = !{!0, !1}
!0 = !{ptr @float_launch, !{}, !2}
!1 = !{ptr @float_integer, !{}, !2}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write"}
!5 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read"}
"""
# What the target provides, as functions that this machine has or Accuracy.cpp defines.
STAND_INS = {
    r"llvm\.nvvm\.rcp\.approx\.ftz\.f|llvm\.amdgcn\.rcp\.f32": "estimateReciprocal",
    r"llvm\.nvvm\.rsqrt\.approx\.ftz\.f|llvm\.amdgcn\.rsq\.f32|air\.rsqrt\.f32": "estimateRsqrt",
    r"llvm\.nvvm\.rsqrt\.approx\.ftz\.d|llvm\.amdgcn\.rsq\.f64": "estimateRsqrtDouble",
    r"__nv_powf|__ocml_pow_f32|air\.pow\.f32": "libraryPow",
    r"__nv_pow|__ocml_pow_f64": "libraryPowDouble",
    r"air\.fmin\.f32": "llvm.minnum.f32",
    r"air\.(fma|fabs|sqrt)\.f32": r"llvm.\1.f32",
}


def kernel(target: str, ty: str, name: str, exponent: str) -> str:
    """A kernel whose exponent is a launch value, and a function that launches it."""
    space = {"nvptx": "byval(i64)", "amdgpu": "addrspace(4) byref(i64)", "air": "addrspace(2)"}
    pointer = "ptr" if target == "nvptx" else f"ptr {space[target].split()[0]}"
    convert = "sitofp" if exponent == "i64" else "bitcast"
    return f"""
define {CONVENTIONS[target]} void @{ty}_{name}(ptr %out, ptr %in,
    ptr {space[target]} align 8 dereferenceable(8) %exponent) {{
  %x = load {ty}, ptr %in
  %given = load {exponent}, {pointer} %exponent
  %y = {convert} {exponent} %given to {ty}
  %r = call {ty} @{POW[target][ty]}({ty} %x, {ty} %y)
  store {ty} %r, ptr %out
  ret void
}}"""


def module(target: str) -> str:
    parts = [f'target triple = "{TRIPLES[target]}"', AIR_ARGUMENTS if target == "air" else ""]
    for ty, pow_name in POW[target].items():
        parts += [f"declare {ty} @{pow_name}({ty}, {ty})"]
        parts += [kernel(target, ty, "launch", ty), kernel(target, ty, "integer", "i64")]
        parts += [
            f"""
define void @{ty}_constant_{twice + 32}(ptr %out, ptr %in, ptr %unused) {{
  %x = load {ty}, ptr %in
  %r = call {ty} @{pow_name}({ty} %x, {ty} {twice / 2})
  store {ty} %r, ptr %out
  ret void
}}"""
            for twice in range(-32, 33)
        ]
    return "\n".join(parts)


def for_this_machine(text: str) -> str:
    text = re.sub(r"^target .*|ptx_kernel|amdgpu_kernel|(byval|byref)\(i64\)", "", text, flags=re.M)
    # The stand-ins are not pure, so no attribute may stay.
    text = re.sub(r"^attributes .*| #\d+", "", text, flags=re.M)
    text = re.sub(r"= (fmul|fadd|fsub) ", r"= \1 contract ", text)
    for pattern, stand_in in STAND_INS.items():
        text = re.sub(rf"@(?:{pattern})\(", f"@{stand_in}(", text)
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TRIPLES)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for generated files")
    parser.add_argument("--full", action="store_true", help="every f32 of the bands; minutes")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    ir, code, program = (options.work / name for name in ("pow.ll", "pow.o", "accuracy"))

    optimize = ["opt", f"-load-pass-plugin={options.plugin}", "-O3", "-S"]
    emitted = subprocess.check_output(optimize, input=module(options.target), text=True)
    ir.write_text(for_this_machine(emitted))
    llc = ["llc", "-mcpu=native", "-relocation-model=pic", "-filetype=obj"]
    subprocess.check_call([*llc, str(ir), "-o", str(code)])
    checker = Path(__file__).with_name("Accuracy.cpp")
    link = ["clang++", "-std=c++17", "-O2", "-march=native", "-rdynamic"]
    subprocess.check_call([*link, str(checker), str(code), "-o", str(program)])
    types = POW[options.target]
    return subprocess.call([str(program), "full" if options.full else "quick", *types])


if __name__ == "__main__":
    sys.exit(main())
