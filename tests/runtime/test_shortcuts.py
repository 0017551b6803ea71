"""A GPU's quicker ways to a value, against the definitions that the CPU follows."""

import numpy as np
import pytest
from compilers import KERNELS
from helpers import assert_same, to_device

import hashrand
from hashrand import Generator

pytestmark = pytest.mark.gpu


def assert_as_on_the_cpu(method, *arguments, **options):
    assert_same(
        *(getattr(Generator(9, device=d), method)(*arguments, **options) for d in ("cuda", "cpu"))
    )


@pytest.mark.parametrize("law", ["normal", "exponential"])
def test_cubics_in_shared_memory_for_every_word(law):
    from pycuda.compiler import SourceModule

    counts = to_device(np.zeros(2, np.uint32), "cuda")
    source = (KERNELS / "cubics.cu").read_text()
    module = SourceModule(source, no_extern_c=True, include_dirs=[hashrand.get_include()])
    module.get_function(law)(counts, grid=(4096, 1), block=(256, 1, 1))
    rare, wrong = counts.get()
    assert (rare, wrong) == (2**16, 0)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [1e-9, 0.5, 1 + 1e-9, 2.5, 30, 1e4, 1e12, 1e30])
def test_the_tight_squeeze_of_a_gamma(shape, dtype):
    assert_as_on_the_cpu("standard_gamma", shape, 2**24, dtype)


@pytest.mark.parametrize("trials", [1, 3, 20, 1000, 10**9, 2**62])
def test_estimated_counts_of_a_multinomial(trials):
    """The means run from far below 1 to past where a binomial stops searching."""
    picker, shape = np.random.default_rng(0), (2**18, 17)
    means = np.where(picker.random(shape) < 0.1, 1e-30, 12) * picker.random(shape) ** 2
    means[:, -1] = np.maximum(trials - means.sum(1), means[:, -1])
    assert_as_on_the_cpu("multinomial", trials, means / means.sum(1, keepdims=True))
