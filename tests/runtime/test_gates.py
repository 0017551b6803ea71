"""A fill that is queued behind its check writes all of `out`, or nothing."""

import numpy as np
import pytest
from helpers import assert_same, to_device

from hashrand import Generator

pytestmark = pytest.mark.gpu

# One for each kernel: the method, its first arguments, the shape of the last, and that of `out`.
DRAWS = [
    ("exponential", (), (7, 9), (7, 9)),
    ("exponential", (), (1 << 21,), (1 << 21,)),
    ("standard_gamma", (), (1000, 1), (1000, 1001)),
    ("dirichlet", (), (5000, 3), (5000, 3)),
    ("dirichlet", (), (500, 100), (500, 100)),
    ("dirichlet", (), (50, 3000), (50, 3000)),
    ("multinomial", (20,), (5000, 4), (5000, 4)),
    ("multinomial", (20,), (3, 3000), (3, 3000)),
]


@pytest.fixture(params=[0, 2], ids=["after the verdict", "behind a gate"])
def gating(request, tune):
    tune(gates_draws=request.param)


@pytest.mark.parametrize(("method", "first", "shape", "out_shape"), DRAWS)
def test_a_refusal_between_two_draws(gating, method, first, shape, out_shape):
    good = np.full(shape, 1 / shape[-1])
    bad = good.copy()
    bad.flat[-1] = -1
    blank = np.full(out_shape, 77, int if method == "multinomial" else float)
    gpu, cpu = (Generator(5, device=device) for device in ("cuda", "cpu"))
    before, refused, after = (to_device(blank, "cuda") for _ in range(3))
    good_on_gpu, bad_on_gpu = to_device(good, "cuda"), to_device(bad, "cuda")
    draw = getattr(gpu, method)
    draw(*first, good_on_gpu, out=before)
    with pytest.raises(ValueError, match=r"\] is -1"):
        draw(*first, bad_on_gpu, out=refused)
    draw(*first, good_on_gpu, out=after)
    assert_same(refused, blank)
    for found in (before, after):
        assert_same(found, getattr(cpu, method)(*first, good, out=blank.copy()))


def test_a_refusal_on_another_stream_does_not_shut_the_gate(gating):
    """The urgent stream's check runs between the fill's waves of thread blocks."""
    torch = pytest.importorskip("torch")
    rng, size = Generator(5), 2**29
    good, bad = torch.full((2, 1), 0.5, device="cuda") * torch.tensor([[1], [-1]], device="cuda")
    out = torch.empty(size, device="cuda")
    for _ in range(2):  # the first time, compiling outlasts the fill
        out.fill_(-1)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            rng.at(0).standard_gamma(good, out=out)
        with torch.cuda.stream(torch.cuda.Stream(priority=-1)), pytest.raises(ValueError):
            rng.standard_gamma(bad, out=bad.clone())
        torch.cuda.synchronize()
        assert out.min() >= 0


def test_autograd_hears_of_a_draw_but_not_of_a_refusal(gating):
    torch = pytest.importorskip("torch")
    rng, out = Generator(5), torch.zeros(9, device="cuda")
    lazy = rng.lazy.normal(size=20, dtype="float32")
    with pytest.raises(ValueError, match="scale"):
        rng.exponential(out - 1, out=out)
    with pytest.raises(IndexError):
        lazy.read(torch.full((9,), 20, device="cuda"), out=out)
    assert out._version == 0
    rng.exponential(out + 1, out=out)
    assert out._version == 1
    lazy.read(torch.full((9,), 19, device="cuda"), out=out)
    assert out._version == 2


@pytest.mark.parametrize("method", ["standard_exponential", "standard_t"])
@pytest.mark.parametrize(("count", "length"), [(9, 3), (2**20, 4), (2**19, 7), (1000, 3001)])
@pytest.mark.parametrize("rows", [0, 5000])
def test_a_stray_id_between_two_reads(method, count, length, rows):
    parameters = (3,) if method == "standard_t" else ()
    gpu, cpu = (
        getattr(Generator(5, device=device).lazy, method)(*parameters, (rows, length), "float32")
        for device in ("cuda", "cpu")
    )
    ids, blank = np.arange(count) % 5000, np.ones((count, length), np.float32)
    out = to_device(blank, "cuda")
    for _ in range(2):
        with pytest.raises(IndexError, match="an index on the GPU"):
            gpu.read(to_device(np.append(ids[1:], 5000), "cuda"), out=out)
        assert_same(out, blank)
        if rows:
            assert_same(gpu[to_device(ids, "cuda")], cpu[ids])
