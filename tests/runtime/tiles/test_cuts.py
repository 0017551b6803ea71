"""Bands, rings and boxes are right where tiles meet, and when a cut is kept or contested."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_same, to_device
from strided_fills import DRAWS, KERNELS, assert_permuted_out_is_filled, drawing

from hashrand import _native

pytestmark = pytest.mark.gpu

RELAYS = ["none", "bands", "rings", "boxes"]


def last_relay():
    """The cut of bands, rings or boxes that ran last since this was asked, or 0."""
    return _native.tune("last_relay", 0)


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
