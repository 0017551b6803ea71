"""The examples run, and their own comparisons hold."""

import pytest
from compilers import build, nvrtc_ptx
from helpers import ROOT, run_python

EXAMPLES = ROOT / "examples"


def run_example(name, *arguments):
    argv = [str(EXAMPLES / f"{name}.py"), *map(str, arguments)]
    code = f"import runpy, sys; sys.argv = {argv}; runpy.run_path(sys.argv[0], run_name='__main__')"
    return run_python(code).stdout


@pytest.mark.parametrize(
    ("name", "needs", "comparisons"),
    [
        ("one_at_a_time", [], 2),
        ("particles", [], 1),
        ("cluster", ["distributed"], 1),
        pytest.param("draw_table", ["cupy"], 5, marks=pytest.mark.gpu),
        pytest.param("other_libraries", ["cupy", "torch"], 1, marks=pytest.mark.gpu),
    ],
)
def test_an_example(name, needs, comparisons):
    for module in needs:
        pytest.importorskip(module)
    assert run_example(name).count(": True\n") == comparisons


@pytest.mark.gpu
def test_the_option_price_is_the_same_after_a_restart(tmp_path):
    checkpoint = ["--checkpoint", tmp_path / "progress.json"]
    whole = run_example("option_price", "--batches", 5)
    assert "Black-Scholes 7.1281" in whole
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
