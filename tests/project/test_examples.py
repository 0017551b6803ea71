"""What each example prints is what the library gives when asked another way."""

import re
import runpy

import numpy as np
import pytest
from compilers import build, nvrtc_ptx
from helpers import ROOT, assert_same, run_python

import hashrand
from hashrand import Generator

EXAMPLES = ROOT / "examples"


def run_example(name, *arguments):
    argv = [str(EXAMPLES / f"{name}.py"), *map(str, arguments)]
    code = f"import runpy, sys; sys.argv = {argv}; runpy.run_path(sys.argv[0], run_name='__main__')"
    return run_python(code).stdout


def variables_of(name):
    """Runs an example in this process."""
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")


def test_the_demo_shows_the_values_of_its_call():
    call, values, speed = run_example("demo").splitlines()
    assert re.fullmatch(r"hashrand.rand\(\(8192, 8192\), seed=42\) on \w+: \w+ of float32", call)
    assert values == f"first values: {hashrand.rand(4, seed=42, device='cpu')}"
    rates = re.fullmatch(r"speed: (\S+) billion values a second, (\d+) GB/s", speed)
    assert int(rates[2]) == pytest.approx(4 * float(rates[1]), abs=0.71)  # both are rounded


def test_a_hand_is_dealt_again_and_a_pickle_draws_alike():
    rng = Generator(42)
    deck = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]
    hand = rng.to_random().sample(deck, 5)  # preloading changes no value
    weights = rng.to_numpy().dirichlet([1, 2, 3])
    assert run_example("one_at_a_time").splitlines() == [
        f"hand: {' '.join(hand)} | dealt again: True",
        f"weights: {weights} | from its pickle: True",
    ]


def test_a_particle_ends_where_its_own_kicks_take_it(capsys):
    shown = variables_of("particles")
    rng, end = Generator(42, device="cpu"), np.zeros(3, np.float32)
    for step in range(1000):
        end += rng.child(7, step).normal(size=3, dtype=np.float32)
    for ends in (shown["here"][0], shown["there"][1], shown["resumed"][0]):
        assert_same(ends, end)
    claims = [f"particle 7 ends at {end}", "in another batch too: True", "and after a pause: True"]
    assert capsys.readouterr().out.splitlines() == claims


def test_the_cluster_finds_the_largest_value_of_the_stream():
    pytest.importorskip("distributed")
    rng = Generator(42, device="cpu")
    largest = max(rng.normal(size=10**6).max() for _ in range(100))
    claim = f"largest of {10**8} normals: {largest} | with other chunks too: True\n"
    assert run_example("cluster") == claim


@pytest.mark.gpu
def test_each_table_is_uniform_and_the_same_in_another_launch_shape(capsys):
    pytest.importorskip("cupy")
    draw_table = variables_of("draw_table")["draw_table"]
    names = ["PhiloxRng", "Md5Rng", "Xorshift64Star", "Xorshift1024Star", "Xorshift128"]
    corners = set()
    for name, line in zip(names, capsys.readouterr().out.splitlines(), strict=True):
        table = draw_table(name, threads=256).get()
        assert np.array_equal(table, draw_table(name, threads=64).get())
        assert len(np.unique(table)) == table.size
        mean = (table / 2.0**64).mean()
        assert abs(mean - 0.5) < 5 / np.sqrt(12 * table.size)
        claim = f"(10000, 100) mean {mean:.4f}, the same in another launch shape: True"
        assert line == f"{name:16} {claim}"
        corners.add(int(table[-1, -1]))
    assert len(corners) == len(names)


@pytest.mark.gpu
def test_other_libraries_share_memory_and_are_filled_in_place(capsys):
    pytest.importorskip("cupy")
    torch = pytest.importorskip("torch")
    shown = variables_of("other_libraries")
    torch.cuda.synchronize()
    rng = Generator(42, device="cpu")
    normals = rng.normal(size=(1000, 1000), dtype="float32")
    weights = torch.zeros((512, 512), dtype=torch.bfloat16)
    rng.normal(0, 0.02, out=weights)
    grid = np.zeros((4, 6), "int32")
    rng.integers(1, 10, out=grid[:, ::2])
    assert_same(shown["tensor"].cpu().numpy(), normals)
    assert_same(shown["array"].get(), normals)
    assert torch.equal(shown["weights"].cpu(), weights)
    claims = f"one block of memory: True\nstandard deviation of the weights: 0.020\n{grid}\n"
    assert capsys.readouterr().out == claims


@pytest.mark.gpu
def test_the_option_price_is_the_same_after_a_restart(tmp_path):
    checkpoint = ["--checkpoint", tmp_path / "progress.json"]
    whole = run_example("option_price", "--batches", 5)
    claim = rf"Monte Carlo (\S+) \+- (\S+) from {5 * 2**20} paths; Black-Scholes 7\.1281\n"
    price, error = map(float, re.fullmatch(claim, whole).groups())
    assert abs(price - 7.1281) < 5 * error < 0.03
    run_example("option_price", "--batches", 2, *checkpoint)
    resumed = run_example("option_price", "--batches", 5, *checkpoint)
    assert resumed == f"resuming after {2 * 2**20} paths\n{whole}"


def test_the_option_kernel_compiles_as_pycuda_wraps_it(tmp_path):
    source = tmp_path / "wrapped.cu"
    source.write_text('extern "C" {\n' + (EXAMPLES / "option_price.cu").read_text() + "\n}\n")
    assert ".entry payoffs(" in nvrtc_ptx(source)
    assert ".entry payoffs(" in build("nvcc", source, tmp_path / "out.ptx", "-ptx").read_text()


def test_the_table_kernel_compiles(tmp_path):
    source = tmp_path / "instance.cu"
    instance = "template __global__ void draw_table<hashrand::Xorshift1024Star>"
    instance += "(hashrand::Reservation, int, hashrand::u64*);"
    source.write_text((EXAMPLES / "draw_table.cu").read_text() + instance)
    assert "draw_table" in nvrtc_ptx(source)
