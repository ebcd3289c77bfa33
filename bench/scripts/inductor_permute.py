"""torch.compile swaps the middle axes of a 4-D tensor whose shape is dynamic."""

# kernel: triton_poi

import sys

import torch

SMALL = "--small" in sys.argv
SHAPE = (6, 10, 14, 50) if SMALL else (30, 56, 57, 96)


def permute(x, dtype):
    return x.permute(0, 2, 1, 3).to(dtype).contiguous()


# On the stand-in all of the autotuner's trials take equally long, and each must be replayed.
compiled = torch.compile(permute, dynamic=True, options={"triton.autotune_pointwise": False})
torch.manual_seed(1)
for source, result in [(torch.float16, torch.bfloat16)] * SMALL + [(torch.float32,) * 2]:
    # On the stand-in, PyTorch's own kernels compute nothing.
    x = torch.rand(SHAPE).to(source)
    assert torch.equal(compiled(x.cuda(), result).cpu(), permute(x, result))
