"""usage: compare.py PLUGIN CHIP [OPTION...]

Takes linalg.mlir through outlining to machine code, with MLIR's pass and with gpuidx's, and prints
the instructions that a thread executes. Fails if gpuidx's are more, or if results differ: those
of the machine code in the tracer, or those of the IR on the CPU device.
"""

import math
import re
import subprocess
import sys
from pathlib import Path

import isatrace
from objects import objects

plugin, chip, *options = sys.argv[1:]
NVIDIA = chip.startswith("sm_")

# How loops become threads: tiles of two dimensions, or one index for all three.
MAPPINGS = {
    "tiled": "scf-parallel-loop-tiling{parallel-loop-tile-sizes=1,8,32 no-min-max-bounds}",
    "flat": "test-scf-parallel-loop-collapsing{collapsed-indices-0=0,1,2},"
    "scf-parallel-loop-tiling{parallel-loop-tile-sizes=256 no-min-max-bounds}",
}
OUTLINE = """builtin.module(func.func(convert-linalg-to-parallel-loops, %s,
    gpu-map-parallel-loops{mapping-policy=innermost-first}, convert-parallel-loops-to-gpu,
    canonicalize), gpu-launch-sink-index-computations, gpu-kernel-outlining, canonicalize)"""
DIALECT, CONVERSION = ("nvvm", "") if NVIDIA else ("rocdl", f"{{chipset={chip}}}")
LOWER = f"""builtin.module({DIALECT}-attach-target{{chip={chip} {" ".join(options)}}},
    gpu.module(lower-affine, convert-scf-to-cf, convert-gpu-to-{DIALECT}{CONVERSION},
    canonicalize, cse, reconcile-unrealized-casts), %s-module-to-binary{{format=%s}})"""

SMALL, USUAL, BEYOND_31_BITS = (3, 11, 37), (100, 370, 1000), (35, 10000, 10001)
INNER = 20  # The length of the matrix product's sums.


def mlir_opt(text, pipeline):
    command = ["mlir-opt-22", f"--load-pass-plugin={plugin}", f"--pass-pipeline={pipeline}"]
    return subprocess.check_output(command, input=text, text=True)


def memref(*sizes, pitch=1):
    strides = [pitch * math.prod(sizes[n + 1 :]) for n in range(len(sizes))]
    count = pitch * math.prod(sizes)
    return ["null", f"buf:f32:{count}", *(f"i64:{n}" for n in (0, *sizes, *strides))]


def launch(outlined, kernel, mapping, shape):
    """The grid, the block and the arguments that the host code gives for an output of `shape`."""
    i, j, k = shape
    inputs = {
        "permute_kernel": [memref(j, k, i)],
        "scale_kernel": [memref(i, j, k, pitch=2), memref(j)],
        "cube_kernel": [memref(i, j, k)],
        "matmul_kernel": [memref(i, j, INNER), memref(i, INNER, k)],
    }[kernel]
    operands = {f"%arg{n}": each for n, each in enumerate([*inputs, memref(i, j, k)])}
    given = re.search(rf"launch_func +@{kernel}::.* args\((.*)", outlined)[1]
    # The only other operand is the number of elements.
    total = [f"i64:{i * j * k}"]
    args = [word for name in re.findall(r"%\w+", given) for word in operands.get(name, total)]
    if mapping == "flat":
        return (math.ceil(i * j * k / 256), 1, 1), (256, 1, 1), args
    return (math.ceil(k / 32), math.ceil(j / 8), i), (32, 8, 1), args


def write(outlined, stem, kind, suffix):
    for who in ("gpu", "gpuidx"):
        for kernel, code in objects(mlir_opt(outlined, LOWER % (who, kind))).items():
            Path(f"{stem}-{kernel}-{who}{suffix}").write_bytes(code)


def run_on_cpu(stem, grid, block, args, *more):
    command = ["gpuidx-run", f"{stem}-gpu.bc", f"--against={stem}-gpuidx.bc", "--device=cpu"]
    command += [f"--grid={','.join(map(str, grid))}", f"--block={','.join(map(str, block))}"]
    command += [f"--arch={chip}", *more, *(f"--arg={word}" for word in args)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    assert not done.returncode and not re.search("changed none|undefined", done.stdout), done


def trace(file, kernel, grid, block, args):
    args = ["ptr" if word.startswith(("null", "buf")) else word for word in args]
    report = isatrace.trace(isatrace.load(file)[kernel], grid, block, args)
    return report.instructions["total"]["mean"], [each.digest for each in report.traces]


source = Path(__file__).with_name("linalg.mlir").read_text()
kind, suffix = ("bin", ".cubin") if NVIDIA else ("isa", ".s")
for mapping, passes in MAPPINGS.items():
    outlined = mlir_opt(source, OUTLINE % passes)
    write(outlined, mapping, "llvm", ".bc")
    write(outlined, mapping, kind, suffix)
    for kernel in re.findall(r"gpu\.func @(\w+)", outlined):
        stem, has_pow = f"{mapping}-{kernel}", kernel == "cube_kernel"
        ulp = f"--ulp={8 if has_pow else 0}"
        run_on_cpu(stem, *launch(outlined, kernel, mapping, SMALL), ulp)
        huge = launch(outlined, kernel, mapping, BEYOND_31_BITS)
        run_on_cpu(stem, *huge, ulp, "--blocks=0,9000000,last")

        usual = launch(outlined, kernel, mapping, USUAL)
        (stock, wanted), (ours, got) = (
            trace(f"{stem}-{who}{suffix}", kernel, *usual) for who in ("gpu", "gpuidx")
        )
        print(f"{mapping} {kernel}: stock {stock:.0f}, gpuidx {ours:.0f}, {ours / stock:.0%}")
        assert has_pow or got == wanted
        assert ours <= stock
