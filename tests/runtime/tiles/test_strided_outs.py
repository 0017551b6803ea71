"""Every layout of a large fill on a GPU gives the values that the CPU gives."""

import numpy as np
import pytest
from cases import CASES
from helpers import assert_same, to_device
from strided_fills import (
    KERNELS,
    POSITIONS,
    any_layout,
    any_shape,
    as_out,
    assert_permuted_out_is_filled,
    drawing,
)

from hashrand import Generator, _native, asnumpy

pytestmark = pytest.mark.gpu


def test_any_out_is_filled_and_nothing_else(draw, each_kernel):
    picker = np.random.default_rng(1)
    for _ in range(120):
        shape, position = any_shape(picker), POSITIONS[picker.integers(len(POSITIONS))]
        gpu, host, gpu_out, host_out = any_layout(picker, shape, draw.dtype)
        draw("cuda", position, out=gpu_out)
        host_out[...] = draw("cpu", position, size=shape)
        assert_same(gpu, host)


@pytest.mark.parametrize(
    ("shape", "order"),
    [
        ((1031, 4099), (1, 0)),
        ((40_003, 131), (1, 0)),
        ((256, 16_384), (1, 0)),
        ((129, 30_011), (1, 0)),
        ((33, 5, 20_001), (2, 0, 1)),
        ((7, 193, 3001), (0, 2, 1)),
        ((67, 65, 1001), (2, 1, 0)),
        ((3, 1_000_003), (1, 0)),
        ((1_000_003, 3), (1, 0)),
        ((100_001, 30), (1, 0)),
        ((5, 9001, 101), (0, 2, 1)),
        ((2003, 33, 101), (0, 2, 1)),
        ((2003, 301, 10), (0, 2, 1)),
        ((701, 347, 41), (0, 2, 1)),
        ((11, 30, 301, 70), (2, 0, 3, 1)),
        ((901, 703, 3), (1, 0, 2)),
        ((901, 703, 3), (2, 1, 0)),
        ((304, 200, 34), (1, 0, 2)),
        ((17, 19, 21, 15, 13), (3, 0, 2, 4, 1)),
        ((23, 5001, 29), (2, 1, 0)),
        ((100_003, 3, 5), (2, 1, 0)),
        ((30_001, 9, 14), (0, 2, 1)),
        ((7, 61, 201, 31), (1, 0, 3, 2)),
        ((4, 6711, 2, 50), (1, 0, 3, 2)),
    ],
)
def test_large_transposes_that_start_anywhere_in_a_sector(draw, each_kernel, shape, order):
    for position, skipped in ((0, 0), (2**35 + 3, 5), (2**34 - 10**6 - 1, 3)):
        assert_permuted_out_is_filled(draw, shape, order, position, skipped)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("parameters", [(0, 1), (-0.0, 1), (0, 2), (1e-3, 1)], ids=str)
def test_only_standard_normals_skip_their_scaling(each_kernel, dtype, parameters):
    draw = drawing("normal", parameters, dtype)
    assert_permuted_out_is_filled(draw, (1031, 301), (1, 0), 1, 0)
    assert_permuted_out_is_filled(draw, (35, 7, 1301), (1, 0, 2), 1, 0)


def test_a_lognormal_is_no_standard_normal():
    draw = drawing("lognormal", (0, 1), "float32")
    assert_permuted_out_is_filled(draw, (1031, 301), (1, 0), 0, 0)


@pytest.mark.parametrize("position", range(4))
def test_a_fill_that_loads_the_whole_gpu_starts_anywhere_in_a_block(each_kernel, position):
    gpu, cpu = (Generator(1, device=device) for device in ("cuda", "cpu"))
    out = gpu.integers(100, 200, (100_000, 16, 20)).transpose((2, 1, 0))
    gpu.at(position).integers(0, 100, out=out)
    assert_same(out, cpu.at(position).integers(0, 100, out.shape))


def assert_transposes_match(case, gpu, cpu, shapes):
    for shape in shapes:
        out = case.draw(gpu.child(1), shape[::-1]).transpose((1, 0))
        case.draw(gpu, out=out)
        assert_same(out, case.draw(cpu, shape))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_sampler_in_strips_and_windows(case, tune):
    tune(strided_kernel=KERNELS.index("strips and windows"))
    gpu, cpu = (Generator(5, device=device) for device in ("cuda", "cpu"))
    assert_transposes_match(case, gpu, cpu, [(256, 1024), (301, 1001)])
    assert_same(*(case.draw(rng.lazy, (3001, 103))[:, 1:-1] for rng in (gpu, cpu)))


@pytest.mark.parametrize("case", CASES, ids=str)
@pytest.mark.parametrize(
    ("kernel", "shape"), [("bands", (33, 9001)), ("rings", (1001, 301)), ("boxes", (9001, 33))]
)
def test_every_sampler_in_tiles_that_are_copied(case, tune, kernel, shape):
    tune(strided_kernel=KERNELS.index(kernel), sews_seams=2)
    gpu, cpu = (Generator(5, device=device) for device in ("cuda", "cpu"))
    assert_transposes_match(case, gpu, cpu, [shape])


def test_a_box_of_many_short_runs_fits_in_shared_memory(tune):
    tune(strided_kernel=KERNELS.index("boxes"))
    shape, strides = (416_364, 16, 3, 2), (4, 29_978_424, 4_996_404, 1_665_468)
    host = np.ones(16 * strides[1] // 4, np.float32)
    gpu = to_device(host, "cuda")
    view = _native.new_view(gpu, gpu.ptr, shape, strides, host.dtype, True)
    Generator(5, device="cuda").standard_normal(out=as_out(view))
    expected = Generator(5, device="cpu").standard_normal(shape, "float32")
    np.lib.stride_tricks.as_strided(host, shape, strides)[...] = expected
    assert_same(gpu, host)


def test_a_thread_block_takes_many_tiles_and_offsets_pass_4_gib(each_kernel):
    rng, shape = Generator(5, device="cuda", position=1), (7, 2**28 + 5)
    out = rng.at(0).bits(shape, "uint32")
    rng.bits(out=out.transpose((1, 0)))
    expected = Generator(5, device="cpu", position=1).lazy.bits(shape[::-1], "uint32")
    for row in (0, 6):
        for start in (0, 2**27, 2**28 - 10**5):
            part = slice(start, start + 10**5 + 5)
            assert_same(asnumpy(out[row, part]), expected[part, row])
    wide = out.reshape(-1)[: 40_001 * 30_000].reshape(40_001, 30_000)
    rng.at(0).bits(out=wide.transpose((1, 0)))
    expected = Generator(5, device="cpu").lazy.bits(wide.shape[::-1], "uint32")
    for row in (0, 20_000, 40_000):
        assert_same(wide[row], expected[:, row])


def test_a_fault_in_a_transposed_array_is_named_in_c_order():
    scales = np.ones((1024, 1024), np.float32)
    scales[3, 900] = scales[1000, 2] = -1
    with pytest.raises(ValueError, match=r"scale\[2, 1000\]"):
        Generator(5, device="cuda").exponential(to_device(scales, "cuda").transpose((1, 0)))


@pytest.mark.parametrize("method", ["normal", "gamma"])
def test_array_parameters_with_a_transposed_out(method):
    first = np.linspace(0.5, 4, 700 * 801).reshape(700, 801)
    out = to_device(np.zeros((801, 700)), "cuda").transpose((1, 0))
    getattr(Generator(5), method)(to_device(first, "cuda"), first[0], out=out)
    assert_same(out, getattr(Generator(5, device="cpu"), method)(first, first[0]))
