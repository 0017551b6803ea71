"""Every part of a lazy array on a GPU has the values that the CPU gives."""

import numpy as np
import pytest
from helpers import assert_same, to_device
from strided_fills import KERNELS, POSITIONS, any_layout, any_shape, as_out

from hashrand import Generator, _native, asnumpy

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize(
    ("kernel", "plane"), [("bands", (35, 99)), ("boxes", (347, 10)), ("boxes", (347, 30))]
)
@pytest.mark.parametrize(
    ("step", "hashers", "position"), [(-1, 0, 7), (3, 0, 7), (-1, 640, 7), (-1, 0, 2**34 - 10**6)]
)
def test_a_thread_block_takes_bands_of_planes_that_lie_apart(
    draw, tune, kernel, plane, step, hashers, position
):
    tune(strided_kernel=KERNELS.index(kernel), hashers=hashers)
    shape, key = (2501 * abs(step), *plane), slice(None, None, step)
    host = np.ones((2501, plane[1] * plane[0] + 3), draw.dtype)
    gpu = to_device(host, "cuda")
    strides = tuple(host.itemsize * n for n in (host.shape[1], 1, plane[0]))
    view = _native.new_view(gpu, gpu.ptr, (2501, *plane), strides, host.dtype, True)
    draw("cuda", position, lazily=True, size=shape).read(key, out=as_out(view))
    expected = draw("cpu", position, lazily=True, size=shape)[key]
    host[:, :-3] = expected.transpose(0, 2, 1).reshape(2501, -1)
    assert_same(gpu, host)


def any_slice(picker, length):
    start, stop = sorted(picker.choice(length + 1, 2, replace=False))
    part = range(length)[start:stop][:: picker.choice([1, 1, 1, 1, -1, 2, -2, 3])]
    part = range(length) if picker.random() < 0.3 else part
    return slice(part.start, part.stop if part.stop >= 0 else None, part.step)


def test_any_part_of_a_lazy_array(draw, each_kernel):
    picker = np.random.default_rng(2)
    for case in range(120):
        shape, position = any_shape(picker), POSITIONS[picker.integers(len(POSITIONS))]
        key = [any_slice(picker, length) for length in shape]
        gpu_key = list(key)
        if case % 2:
            axis = picker.integers(len(shape))
            ids = picker.integers(-shape[axis], shape[axis], picker.choice([1, 5, 64, 300]))
            key[axis], gpu_key[axis] = (
                ids,
                to_device(ids.astype("i4" if case % 4 > 1 else "i8"), "cuda"),
            )
        expected = draw("cpu", position, size=shape)[tuple(key)]
        lazy = draw("cuda", position, lazily=True, size=shape)
        gpu, host, gpu_out, host_out = any_layout(picker, expected.shape, draw.dtype)
        lazy.read(tuple(gpu_key), out=gpu_out)
        host_out[...] = expected
        assert_same(gpu, host)
        assert_same(lazy[tuple(gpu_key)], expected)


@pytest.mark.parametrize("id_type", ["int32", "int64"])
@pytest.mark.parametrize(
    ("length", "columns", "position"),
    [
        *((4, slice(None), position) for position in (0, 2**34 - 3, 2, 2**63 + 3)),
        (2, slice(None), 0),
        (12, slice(3, 7), 1),
        (7, slice(3, 7), 1),
    ],
    ids=str,
)
def test_short_rows_by_id(draw, length, columns, position, id_type):
    ids = np.random.default_rng(3).integers(-(10**9), 10**9, 100_003).astype(id_type)
    ids[:2] = 0, -1
    on_gpu, on_cpu = (draw(d, position, lazily=True, size=(10**9, length)) for d in ("cuda", "cpu"))
    expected = on_cpu[ids, columns]
    memory = to_device(np.ones((len(ids) + 1, expected.shape[1]), draw.dtype), "cuda")
    on_gpu.read((to_device(ids, "cuda"), columns), out=memory[:-1])
    assert_same(memory[:-1], expected)
    assert (asnumpy(memory[-1]) == 1).all()


def test_a_bad_id_leaves_short_rows_as_they_were():
    ids, out = np.arange(100_003), to_device(np.ones((100_003, 4), np.float32), "cuda")
    lazy = Generator(5, device="cuda").lazy.standard_normal((100_002, 4), "float32")
    with pytest.raises(IndexError, match="100002"):
        lazy.read(to_device(ids, "cuda"), out=out)
    assert (asnumpy(out) == 1).all()


@pytest.mark.parametrize("length", [64, 101, 301, 701, 1301, 6283])
def test_many_rows_that_start_anywhere_in_a_block(draw, each_kernel, length):
    shape, key = (2**22 // length, length + 2), (slice(None), slice(1, -1))
    position = 2**34 - 10**6
    found = draw("cuda", position, lazily=True, size=shape)[key]
    assert_same(found, draw("cpu", position, size=shape)[key])


@pytest.mark.parametrize("step", [1, -1])
def test_positions_far_apart(step):
    shape, key = (2, 2**31, 2**32), (slice(None, None, step), slice(-40, None), slice(-99, None))
    on_gpu, on_cpu = (Generator(5, device=d).lazy.random(shape, "f4") for d in ("cuda", "cpu"))
    assert_same(on_gpu[key], on_cpu[key])
