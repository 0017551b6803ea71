"""Draws and layouts for the tests of a GPU's strided fills."""

import numpy as np
from helpers import assert_same, to_device

from hashrand import Generator, _native

# Between them: 4, 2 and 1 values a block, cells of each width, tables, and frequent rare inputs.
DRAWS = {
    "normal float32": ("normal", (1, 2), "float32"),
    "normal float64": ("normal", (1, 2), "float64"),
    "uniform float16": ("random", (), "float16"),
    "narrow int64": ("integers", (-5, 16_000_000), "int64"),
    "uint8": ("integers", (0, 100), "uint8"),
    "gamma": ("gamma", (2.5, 2), "float32"),
}
LENGTHS = (1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 49, 64, 65, 100, 128, 257, 1000, 4099, 20_000)
POSITIONS = (0, 0, 1, 2, 3, 2**34 - 1000, 2**63 + 1)
KERNELS = ["the cheapest", "tiles", "runs and picked rows", "strips and windows"]
KERNELS += ["bands", "rings", "boxes"]


def drawing(method, parameters, dtype, engine="philox"):
    def call(device, position, lazily=False, **options):
        rng = Generator(5, engine=engine, device=device, position=position)
        return getattr(rng.lazy if lazily else rng, method)(*parameters, dtype=dtype, **options)

    call.dtype = dtype
    return call


def assert_permuted_out_is_filled(draw, shape, order, position, skipped):
    host = np.ones(np.prod(shape) + 8, draw.dtype)
    gpu = to_device(host, "cuda")
    host_out, gpu_out = (
        memory[skipped : skipped - 8]
        .reshape(tuple(shape[axis] for axis in order))
        .transpose(tuple(map(int, np.argsort(order))))
        for memory in (host, gpu)
    )
    draw("cuda", position, out=gpu_out)
    host_out[...] = draw("cpu", position, size=shape)
    assert_same(gpu, host)


def any_shape(picker, most=60_000):
    while True:
        shape = tuple(map(int, picker.choice(LENGTHS, picker.integers(1, 5))))
        if np.prod(shape, dtype=float) <= most:
            return shape


def as_out(view):
    return type("Out", (), {"_hashrand_view": lambda self: view})()


def any_layout(picker, shape, dtype):
    """Memory on the GPU, the same on the host, and a way to view either with that shape."""
    order = picker.permutation(len(shape))
    steps = picker.choice([1, 1, 1, 1, -1, 2], len(shape))
    pads = picker.choice([0, 0, 3], len(shape))
    host = np.ones([(shape[a] + pads[a]) * abs(steps[a]) for a in order], dtype)

    def view(memory):
        turned = memory.transpose(tuple(map(int, np.argsort(order))))
        return turned[tuple(slice(None, None, s) for s in steps)][tuple(map(slice, shape))]

    gpu = to_device(host, "cuda")
    offset = view(host).ctypes.data - host.ctypes.data
    strided = _native.new_view(gpu, gpu.ptr + offset, shape, view(host).strides, host.dtype, True)
    return gpu, host, as_out(strided), view(host)
