#!/usr/bin/env python3
"""Measures the error of every expansion of pow, as the pipeline emits it for a target, and checks
that it is exact wherever the power is a float.

The optimized IR is compiled for this machine and linked with Accuracy.cpp, which supplies the
hardware's estimates and the reference. For NVPTX, every add that can be fused is fused.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

TRIPLES = {
    "nvptx": "nvptx64-nvidia-cuda",
    "amdgpu": "amdgcn-amd-amdhsa",
    "air": "unknown",
    "spirv": "spirv64",
}
CONVENTIONS = {"nvptx": "ptx_kernel", "amdgpu": "amdgpu_kernel", "air": "", "spirv": "spir_kernel"}
POW = {
    "nvptx": {"float": "__nv_powf", "double": "__nv_pow"},
    "amdgpu": {"float": "__ocml_pow_f32", "double": "__ocml_pow_f64"},
    "air": {"float": "air.pow.f32"},
    "spirv": {"float": "_Z3powff", "double": "_Z3powdd"},
}
POWN = {
    "nvptx": {"float": "__nv_powif", "double": "__nv_powi"},
    "amdgpu": {"float": "__ocml_pown_f32", "double": "__ocml_pown_f64"},
    "air": {"float": "llvm.powi.f32.i32"},
    "spirv": {"float": "_Z4pownfi", "double": "_Z4powndi"},
}
CHECKS = ["error", "exactness"]
AIR_ARGUMENTS = """
!air.kernel = !{!0, !1, !6}
!0 = !{ptr @float_launch, !{}, !2}
!1 = !{ptr @float_integer, !{}, !2}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write"}
!5 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read"}
!6 = !{ptr @float_pown, !{}, !2}
"""
# What the target provides, as functions that this machine has or Accuracy.cpp defines.
STAND_INS = {
    r"llvm\.nvvm\.rcp\.approx\.ftz\.f|llvm\.amdgcn\.rcp\.f32": "estimateReciprocal",
    r"llvm\.nvvm\.rsqrt\.approx\.ftz\.f|llvm\.amdgcn\.rsq\.f32|air\.rsqrt\.f32": "estimateRsqrt",
    r"llvm\.nvvm\.rsqrt\.approx\.ftz\.d|llvm\.amdgcn\.rsq\.f64": "estimateRsqrtDouble",
    r"_Z17__spirv_ocl_rsqrtf": "estimateRsqrt",
    r"_Z17__spirv_ocl_rsqrtd": "estimateRsqrtDouble",
    r"air\.fmin\.f32": "llvm.minnum.f32",
    r"air\.(fma|fabs|sqrt)\.f32": r"llvm.\1.f32",
}


def add_power(target: str, ty: str, exponent_type: str, exponent: str) -> str:
    """The end of a function that does `*out += pow(*in, exponent)`."""
    callee = (POWN if exponent_type == "i32" else POW)[target][ty]
    return f"""
  %x = load {ty}, ptr %in
  %r = call {ty} @{callee}({ty} %x, {exponent_type} {exponent})
  %before = load {ty}, ptr %out
  %after = fadd {ty} %r, %before
  store {ty} %after, ptr %out
  ret void
}}"""


def kernel(target: str, ty: str, name: str, exponent: str) -> str:
    """A kernel whose exponent is a launch value."""
    space = {"amdgpu": "addrspace(4) byref(i64)", "air": "addrspace(2)"}.get(target, "byval(i64)")
    pointer = "ptr" if "byval" in space else f"ptr {space.split()[0]}"
    convert, passed = ("sitofp", ty) if exponent == "i64" else ("bitcast", exponent)
    return f"""
define {CONVENTIONS[target]} void @{ty}_{name}(ptr %out, ptr %in,
    ptr {space} align 8 dereferenceable(8) %exponent) {{
  %given = load {exponent}, {pointer} %exponent
  %y = {convert} {exponent} %given to {passed}{add_power(target, ty, passed, "%y")}"""


def module(target: str) -> str:
    parts = [f'target triple = "{TRIPLES[target]}"', AIR_ARGUMENTS if target == "air" else ""]
    for ty in POW[target]:
        parts += [f"declare {ty} @{POW[target][ty]}({ty}, {ty})"]
        parts += [f"declare {ty} @{POWN[target][ty]}({ty}, i32)"]
        for name, exponent in (("launch", ty), ("integer", "i64"), ("pown", "i32")):
            parts += [kernel(target, ty, name, exponent)]
        constants = [(f"constant_{twice + 32}", ty, str(twice / 2)) for twice in range(-32, 33)]
        constants += [(f"pown_{2 * n + 32}", "i32", str(n)) for n in range(-16, 17)]
        for name, exponent_type, exponent in constants:
            parts += [f"define void @{ty}_{name}(ptr %out, ptr %in, ptr %unused) {{"]
            parts += [add_power(target, ty, exponent_type, exponent)]
    return "\n".join(parts)


def fuse(function: str) -> str:
    """Turns each add of a product into an fma, also where the product has other uses."""
    products = dict(re.findall(r"(%\S+) = fmul \w+ (.*)", function))

    def fused(add: re.Match[str]) -> str:
        ty, left, right = add.groups()
        for product, addend in ((left, right), (right, left)):
            if product in products:
                operands = ", ".join(f"{ty} {v}" for v in [*products[product].split(", "), addend])
                return f"call {ty} @llvm.fma.f{32 if ty == 'float' else 64}({operands})"
        return add[0]

    return re.sub(r"fadd (\w+) (\S+), (\S+)", fused, function)


def for_this_machine(target: str, text: str) -> str:
    text = re.sub(r"^target .*|\w+_kernel|spir_func|(byval|byref)\(i64\)", "", text, flags=re.M)
    # The stand-ins are not pure, so no attribute may stay.
    text = re.sub(r"^attributes .*| #\d+", "", text, flags=re.M)
    if target == "nvptx":
        text = "\ndefine ".join(map(fuse, text.split("\ndefine ")))
    if target == "spirv":
        text = re.sub(
            r"fdiv float 1.0+e\+00, (\S+)", r"call float @estimateReciprocal(float \1)", text
        )
        text = text.replace("@llvm.sqrt.f32", "@estimateSqrt")
        text += "declare float @estimateReciprocal(float)\n"
    for pattern, stand_in in STAND_INS.items():
        text = re.sub(rf"@(?:{pattern})\(", f"@{stand_in}(", text)
    for ty in POW[target]:
        stand_in = "libraryPow" if ty == "float" else "libraryPowDouble"
        for name in (POW[target][ty], POWN[target][ty]):
            text = re.sub(rf"^declare .*@{name}\(.*", "", text, flags=re.M)
            text = re.sub(rf"@{name}\((.*),.*\)", rf"@{stand_in}(\1)", text)
        text += f"declare {ty} @{stand_in}({ty})\n"
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TRIPLES)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for generated files")
    parser.add_argument("--full", action="store_true", help="exhaustive where possible; minutes")
    parser.add_argument("--only", choices=CHECKS)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    ir, code, program = (options.work / name for name in ("pow.ll", "pow.o", "accuracy"))

    optimize = ["opt", f"-load-pass-plugin={options.plugin}", "-O3", "-S"]
    emitted = subprocess.check_output(optimize, input=module(options.target), text=True)
    ir.write_text(for_this_machine(options.target, emitted))
    llc = ["llc", "-mcpu=native", "-relocation-model=pic", "-filetype=obj"]
    subprocess.check_call([*llc, str(ir), "-o", str(code)])
    checker = Path(__file__).with_name("Accuracy.cpp")
    link = ["clang++", "-std=c++17", "-O2", "-march=native", "-rdynamic"]
    subprocess.check_call([*link, str(checker), str(code), "-o", str(program)])
    checks = [options.only] if options.only else CHECKS
    extent = "full" if options.full else "quick"
    return subprocess.call([str(program), options.target, *POW[options.target], *checks, extent])


if __name__ == "__main__":
    sys.exit(main())
