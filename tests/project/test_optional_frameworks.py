import pytest
from helpers import run_python

FRAMEWORKS = ("torch", "jax", "numba", "triton")


def test_importing_hashrand_imports_no_framework():
    code = "import sys, hashrand; hashrand.rand(3, device='cpu'); print(*sys.modules)"
    assert not set(FRAMEWORKS) & set(run_python(code).stdout.split())


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_missing_framework_is_named(name):
    code = f"import sys; sys.modules[{name!r}] = None; import hashrand.{name}"
    error = run_python(code, check=False).stderr.splitlines()[-1]
    assert error.startswith("ModuleNotFoundError") and error.endswith(f"pip install {name}")
