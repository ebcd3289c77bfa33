"""usage: same_as_source.py SOURCE.cl BINARY.spv...

Runs each kernel as the OpenCL driver compiles it from source, and from each
binary. A kernel takes `(global ulong *out, global const ulong *in)`, and a
thread has 16 words of each.
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

THREADS, GROUP, WORDS = 1024, 64, 16

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)
inputs = random.integers(0, 2**64, THREADS * WORDS, dtype=np.uint64)
edges = [0, 1, 2, 2**31, 2**32 - 1, 2**63 - 1, 2**63, 2**64 - 1]
floats = [0x7F800000, 0xFF800000, 0x7FC00000, 0x7F800001, 0x00800000, 0x807FFFFF]
half = inputs.size // 2
inputs[:half] = random.choice(np.array(edges + floats, dtype=np.uint64), half)
flags = cl.mem_flags.COPY_HOST_PTR


def run(code, options):
    results = {}
    for kernel in cl.Program(context, code).build(options).all_kernels():
        out = np.zeros_like(inputs)
        buffers = [cl.Buffer(context, flags, hostbuf=each) for each in (out, inputs)]
        kernel(queue, (THREADS,), (GROUP,), *buffers)
        cl.enqueue_copy(queue, out, buffers[0])
        results[kernel.function_name] = out
    return results


expected = run(Path(sys.argv[1]).read_text(), "-w -cl-std=CL3.0")
for path in sys.argv[2:]:
    actual = run(Path(path).read_bytes(), "")
    for name, words in expected.items():
        assert words.any(), f"{name} writes nothing"
        wrong = sorted({int(at) % WORDS for at in np.flatnonzero(words != actual[name])})
        assert not wrong, f"{path}: {name} differs in words {wrong}"
print(len(expected), "kernels agree")
