"""A Triton kernel raises each element to a power that is an argument."""

# kernel: power
# ulp: 8

import sys

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice

COUNT, BLOCK = 5000 if "--small" in sys.argv else 1 << 23, 1024


@triton.jit
def power(out, x, g, count, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + index, libdevice.pow(tl.load(x + index, index < count), g), index < count)


torch.manual_seed(1)
x = torch.rand(COUNT) + 0.5
out = torch.empty(COUNT, device="cuda")
power[(triton.cdiv(COUNT, BLOCK),)](out, x.cuda(), 3.5, COUNT, BLOCK)
assert torch.allclose(out.cpu(), x**3.5)
