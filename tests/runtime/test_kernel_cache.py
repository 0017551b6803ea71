"""The disk cache of compiled kernels. NVRTC needs no GPU."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import run_python

pytest.importorskip("cuda.bindings.nvrtc")

from hashrand import DeviceError
from hashrand._core.paths import INCLUDE
from hashrand._native import sample_kernels
from hashrand._runtime import compiler

KERNEL = compiler.Kernel(*sample_kernels(False)[0][0])


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    monkeypatch.setenv("HASHRAND_CACHE_DIR", str(tmp_path))
    calls, compile_kernel = [], compiler.compile_kernel
    monkeypatch.setattr(
        compiler, "compile_kernel", lambda *a: calls.append(a) or compile_kernel(*a)
    )
    return calls


def test_a_warm_cache_compiles_nothing(compilations):
    first = compiler.cached_binary(KERNEL, 90)
    assert compiler.cached_binary(KERNEL, 90) == first
    assert compiler.cached_binary(KERNEL, 75) != first
    assert compilations == [(KERNEL, 90), (KERNEL, 75)]


def test_kernels_compiled_side_by_side_come_back_in_order(compilations):
    kernels = [compiler.Kernel(*group[0]) for group in sample_kernels(False)[:3]]
    together = compiler.cached_binaries(kernels, 90)
    assert len({binary.symbol for binary in together}) == 3
    assert together == tuple(compiler.cached_binary(kernel, 90) for kernel in kernels)
    assert len(compilations) == 3
    with pytest.raises(DeviceError, match="absent<> did not compile"):
        compiler.cached_binaries([KERNEL, KERNEL._replace(name="absent<>")], 90)


def test_several_kernels_compile_while_the_program_ends(compilations):
    code = f"""
        import atexit, threading, hashrand

        @atexit.register
        def at_the_end():
            from hashrand._runtime.compiler import Kernel, cached_binaries
            print(len(cached_binaries([{KERNEL!r}] * 2, 90)))
    """
    assert run_python(code).stdout == "2\n"


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:99] + b"?" + b[100:]]
)
def test_a_damaged_file_is_replaced(compilations, tmp_path, damage):
    first = compiler.cached_binary(KERNEL, 90)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert compiler.cached_binary(KERNEL, 90) == compiler.cached_binary(KERNEL, 90) == first
    assert len(compilations) == 2


def test_an_unwritable_cache_is_no_error(compilations, tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # stops root too
    monkeypatch.setenv("HASHRAND_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert compiler.cached_binary(KERNEL, 90).image.startswith(b"\x7fELF")


def test_two_processes_may_write_at_once(compilations, tmp_path):
    code = f"""
        from hashrand._runtime.compiler import Kernel, cached_binary
        cached_binary({KERNEL!r}, 90)
    """
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run_python, [code, code]))
    assert compiler.cached_binary(KERNEL, 90).image.startswith(b"\x7fELF")
    assert (compilations, len(list(tmp_path.iterdir()))) == ([], 1)


def test_a_gpu_newer_than_nvrtc_gets_ptx():
    assert b".entry" in compiler.compile_kernel(KERNEL, 990).image


@pytest.mark.parametrize("umask", [0o002, 0o022, 0o077], ids=oct)
def test_the_modes_follow_the_umask(tmp_path, monkeypatch, umask):
    folder = tmp_path / "cache"
    monkeypatch.setenv("HASHRAND_CACHE_DIR", str(folder))
    before = os.umask(umask)
    try:
        compiler.cached_binary(KERNEL, 90)
    finally:
        os.umask(before)
    modes = [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())]
    assert modes == [0o777 & ~umask, 0o666 & ~umask]


def test_headers_in_the_working_directory_are_not_read(tmp_path, monkeypatch):
    kernels = [compiler.Kernel(*kernel) for group in sample_kernels(False) for kernel in group]
    mover = next(kernel for kernel in kernels if "kernels/move.cuh" in kernel.headers)
    expected = [compiler.compile_kernel(kernel, 90) for kernel in (KERNEL, mover)]
    for header in INCLUDE.rglob("*.*h"):
        parts = header.relative_to(INCLUDE).parts
        for start in range(len(parts)):  # every name by which another header may include it
            decoy = tmp_path.joinpath(*parts[start:])
            decoy.parent.mkdir(parents=True, exist_ok=True)
            decoy.write_text("#error the working directory was read\n")
    monkeypatch.chdir(tmp_path)
    assert [compiler.compile_kernel(kernel, 90) for kernel in (KERNEL, mover)] == expected
