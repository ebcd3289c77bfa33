"""Goes wrong in the way that HOW names. The second of the two runs is not in the folder `stock`."""

# kernel: no kernel is counted

import os
from pathlib import Path

import cupy as cp

how, is_second = os.environ["HOW"], Path.cwd().name != "stock"
source = 'extern "C" __global__ void fill(int *out, int at, int value) { out[at] = value; }'
value = {"value": 1 + is_second, "idle": 0}.get(how, 1)
out = cp.empty(8, cp.int32)
for _ in range(1 + (how == "launches" and is_second)):
    at = 128 if how == "overrun" else 3
    cp.RawKernel(source, "fill")((1,), (1,), (out, cp.int32(at), cp.int32(value)))
