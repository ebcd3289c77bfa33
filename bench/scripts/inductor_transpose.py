"""torch.compile moves a tensor's last axis, which Inductor does in tiles of 32 x 32."""

# kernel: triton_poi

import sys

import torch

torch.manual_seed(1)
x = torch.rand((6, 10, 14, 50) if "--small" in sys.argv else (30, 56, 57, 96))
compiled = torch.compile(
    lambda x: x.permute(0, 3, 1, 2).contiguous(),
    dynamic=True,
    options={"triton.autotune_pointwise": False},
)
assert torch.equal(compiled(x.cuda()).cpu(), x.permute(0, 3, 1, 2))
