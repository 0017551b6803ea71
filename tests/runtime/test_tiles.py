"""Every layout of a large fill on a GPU gives the values that the CPU gives."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import CASES
from helpers import assert_same, to_device

from hashrand import Generator, _native, asnumpy

pytestmark = pytest.mark.gpu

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
RELAYS = ["none", "bands", "rings", "boxes"]


@pytest.fixture(autouse=True)
def tile_small_fills(tune):
    tune(least_tiled=0, tiles_per_try=0)


# Only a long fill would give a thread block a processor to itself, and many tiles.
@pytest.fixture(
    params=[(kernel, 0) for kernel in KERNELS]
    + [("bands", 640), ("rings", 768), ("boxes", 768), ("boxes", 512)],
    ids=lambda choice: f"{choice[0]} of {choice[1]} hashers" if choice[1] else choice[0],
)
def each_kernel(request, tune):
    kernel, hashers = request.param
    tune(strided_kernel=KERNELS.index(kernel))
    if hashers:
        tune(hashers=hashers, processors=3, sews_seams=2)


def last_relay():
    """The cut of bands, rings or boxes that ran last since this was asked, or 0."""
    return _native.tune("last_relay", 0)


def drawing(method, parameters, dtype, engine="philox"):
    def call(device, position, lazily=False, **options):
        rng = Generator(5, engine=engine, device=device, position=position)
        return getattr(rng.lazy if lazily else rng, method)(*parameters, dtype=dtype, **options)

    call.dtype = dtype
    return call


@pytest.fixture(
    params=[(name, "philox") for name in DRAWS] + [("normal float32", "md5")], ids=" ".join
)
def draw(request):
    name, engine = request.param
    return drawing(*DRAWS[name], engine)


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


each_meeting = pytest.mark.parametrize(
    ("kernel", "shape", "order"),
    [
        pytest.param("boxes", (29, 11, 505, 27), (3, 1, 0, 2), id="a chain of single tiles"),
        pytest.param("boxes", (29, 11, 405, 27), (3, 1, 0, 2), id="boxes of eight slots"),
        pytest.param("boxes", (41, 411, 55), (0, 2, 1), id="eight slots that swap"),
        pytest.param("bands", (393, 3816), (1, 0), id="bands of eight slots"),
        pytest.param("boxes", (7, 13, 33, 29, 27), (0, 4, 1, 3, 2), id="short chains"),
        pytest.param("boxes", (5, 9, 95, 23, 43), (1, 3, 0, 4, 2), id="parts that overlap"),
        pytest.param("rings", (49, 25, 9, 41, 3), (3, 2, 4, 1, 0), id="short cycles"),
        pytest.param("rings", (49, 11, 9, 41, 3), (3, 2, 4, 1, 0), id="short cycles that wrap"),
        pytest.param("boxes", (31, 3, 95, 3, 35), (0, 4, 1, 3, 2), id="two planes abreast"),
        pytest.param("boxes", (5, 7, 9, 185, 27), (4, 2, 1, 0, 3), id="three chains abreast"),
        pytest.param("boxes", (5, 41, 493, 9), (3, 1, 0, 2), id="four that overlap"),
        pytest.param("boxes", (13, 145, 57, 7), (2, 0, 3, 1), id="bands of one tile each"),
        pytest.param("rings", (21, 399, 117), (0, 2, 1), id="a ring that closes after some laps"),
        pytest.param("rings", (5, 317, 3, 89, 3), (0, 3, 2, 4, 1), id="layers, with no overlap"),
        pytest.param("rings", (45, 243, 3, 31), (3, 0, 2, 1), id="margins that share runs"),
        pytest.param("rings", (207, 59, 7, 31), (1, 3, 2, 0), id="one band that wraps"),
        pytest.param("rings", (7, 5, 9, 455, 67), (4, 1, 3, 2, 0), id="bands across periods"),
    ],
)
each_seam = pytest.mark.parametrize("sews_seams", [0, 2], ids=["in parts", "sewn"])


@each_meeting
@each_seam
def test_sectors_in_which_tiles_meet(draw, tune, kernel, shape, order, sews_seams):
    tune(strided_kernel=KERNELS.index(kernel), hashers=768, processors=3, sews_seams=sews_seams)
    for position, skipped in ((0, 0), (1, 0), (2**35 + 2, 3)):
        assert_permuted_out_is_filled(draw, shape, order, position, skipped)


@each_meeting
@each_seam
def test_those_meetings_reach_their_kernel(tune, kernel, shape, order, sews_seams):
    tune(strided_kernel=KERNELS.index(kernel), hashers=768, processors=3, sews_seams=sews_seams)
    last_relay()
    assert_permuted_out_is_filled(drawing(*DRAWS["normal float32"]), shape, order, 0, 0)
    assert RELAYS[last_relay() % 4] == kernel


@each_meeting
def test_a_fill_that_straddles_an_upper_word_keeps_its_cut(tune, kernel, shape, order):
    tune(strided_kernel=KERNELS.index(kernel), hashers=768, processors=3)
    draw, count, cuts = drawing(*DRAWS["normal float32"]), int(np.prod(shape)), set()
    last_relay()
    for before in (count, count - 1, count // 2, 1, 0):
        assert_permuted_out_is_filled(draw, shape, order, 2**34 - before, 0)
        cuts.add(last_relay())
    assert [RELAYS[cut % 4] for cut in cuts] == [kernel]


@pytest.mark.parametrize("kernel", RELAYS[1:])
@pytest.mark.parametrize("sign", [1, -1])
def test_planes_that_are_nearly_the_whole_stream_apart(tune, kernel, sign):
    tune(strided_kernel=KERNELS.index(kernel))
    planes = 2**64 // (33 * 9001)
    key = slice(None, None, sign * (planes - 1))
    draw = drawing(*DRAWS["normal float32"])
    on_gpu, on_cpu = (draw(d, 0, lazily=True, size=(planes, 33, 9001)) for d in ("cuda", "cpu"))
    out = to_device(np.ones((2, 9001, 33), np.float32), "cuda").transpose((0, 2, 1))
    on_gpu.read(key, out=out)
    assert_same(out, on_cpu[key])


@pytest.mark.parametrize("name", ["normal float32", "normal float64"])
@pytest.mark.parametrize("rows", [9001, 9002])
def test_a_box_that_is_one_line_leaves_room_for_the_generators_next_fills(tune, name, rows):
    tune(strided_kernel=KERNELS.index("boxes"), processors=5)
    draw, cuts = drawing(*DRAWS[name]), set()
    last_relay()
    for fill in range(4):
        assert_permuted_out_is_filled(draw, (rows, 33), (1, 0), fill * rows * 33, 0)
        cuts.add(last_relay())
    assert [RELAYS[cut % 4] for cut in cuts] == ["boxes"]


RECURRING = [((7, 13, 33, 29, 27), (0, 4, 1, 3, 2)), ((45, 243, 3, 31), (3, 0, 2, 1))]
RECURRING += [((207, 59, 7, 31), (1, 3, 2, 0)), ((5, 9, 95, 23, 43), (1, 3, 0, 4, 2))]


@pytest.mark.parametrize(("shape", "order"), RECURRING, ids=str)
def test_a_fill_that_recurs_tries_other_cuts_and_then_keeps_one(tune, shape, order):
    draw = drawing(*DRAWS["normal float32"])
    tune(processors=4)  # as in no other test, so the thread remembers nothing of these
    for kernel, hashers in itertools.product(("rings", "boxes"), (768, 384, 640, 512, 256)):
        tune(strided_kernel=KERNELS.index(kernel), hashers=hashers)
        assert_permuted_out_is_filled(draw, shape, order, 0, 0)  # loads some rivals' kernels
    tune(strided_kernel=0, hashers=0)
    cuts = []
    for fill in range(20):
        assert_permuted_out_is_filled(draw, shape, order, fill * int(np.prod(shape)), 0)
        cuts.append(last_relay())
    assert cuts[0] == cuts[1] == cuts[2] != cuts[3]
    assert_permuted_out_is_filled(draw, shape, order, 2**34 - 1001, 0)
    assert cuts[-3] == cuts[-2] == cuts[-1] == last_relay() != 0


def test_fills_that_recur_in_turn_on_several_threads(draw):
    def recur(layout):
        for position in range(120):
            assert_permuted_out_is_filled(draw, *layout, position, 0)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(recur, RECURRING[1:3] * 2))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("parameters", [(0, 1), (-0.0, 1), (0, 2), (1e-3, 1)], ids=str)
def test_only_standard_normals_skip_their_scaling(each_kernel, dtype, parameters):
    draw = drawing("normal", parameters, dtype)
    assert_permuted_out_is_filled(draw, (1031, 301), (1, 0), 1, 0)
    assert_permuted_out_is_filled(draw, (35, 7, 1301), (1, 0, 2), 1, 0)


def test_a_lognormal_is_no_standard_normal():
    draw = drawing("lognormal", (0, 1), "float32")
    assert_permuted_out_is_filled(draw, (1031, 301), (1, 0), 0, 0)


@pytest.mark.parametrize("shape", [(129, 10_011), (1031, 1299), (40_001, 30)], ids=str)
def test_a_remembered_cut_serves_only_fills_that_lie_alike(draw, tune, shape):
    tune(processors=3)
    rows, columns = shape
    # The first is repeated, then changed in one way: position, address, or a stride of either.
    for position, skipped, more_positions, more_rows in [
        *((position, 0, 0, 0) for position in (0, 0, 4, 2**35, 1, 2, 3, 2**34 - 1000)),
        *((0, skipped, 0, 0) for skipped in (32, 1)),
        (0, 0, 1, 0),
        (0, 0, 0, 1),
    ]:
        host = np.ones(skipped + columns * (rows + more_rows), draw.dtype)
        gpu = to_device(host, "cuda")
        for device, memory in (("cuda", gpu), ("cpu", host)):
            out = memory[skipped:].reshape(columns, -1)[:, :rows].transpose((1, 0))
            lazy = draw(device, position, lazily=True, size=(rows, columns + more_positions))
            lazy.read((slice(None), slice(columns)), out=out)
        assert_same(gpu, host)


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
