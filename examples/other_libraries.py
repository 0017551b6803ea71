"""Hands a GPU result to PyTorch and CuPy without a copy, and fills their arrays in place."""

import cupy
import torch

import hashrand

rng = hashrand.Generator(42, device="cuda")

x = rng.normal(size=(1000, 1000), dtype="float32")
tensor, array = torch.from_dlpack(x), cupy.asarray(x)
print("one block of memory:", tensor.data_ptr() == array.data.ptr == x.ptr)

# The fill goes to PyTorch's current stream, between the work before it and the work after.
with torch.cuda.stream(torch.cuda.Stream()):
    weights = torch.zeros((512, 512), dtype=torch.bfloat16, device="cuda")
    rng.normal(0, 0.02, out=weights)
    print(f"standard deviation of the weights: {weights.float().std():.3f}")

grid = cupy.zeros((4, 6), "int32")
rng.integers(1, 10, out=grid[:, ::2])
print(grid)
