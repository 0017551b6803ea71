"""Lazy arrays under Dask: the same values whatever the chunks and the workers."""

import os
import signal
import time
import tracemalloc

import numpy as np
import pytest
from helpers import assert_same, run_python

from hashrand import Generator

dask_array = pytest.importorskip("dask.array")
tokenize = pytest.importorskip("dask.base").tokenize
SHAPE, LOC = (50, 33), np.arange(33.0)


@pytest.mark.parametrize("chunks", ["auto", 7, (50, 1), ((1, 0, 49), (30, 3))], ids=str)
def test_chunks_do_not_matter(engine, chunks):
    # Chunks of NumPy come from the CPU, whatever the device.
    array = Generator(1, engine=engine, device="cuda").lazy.normal(LOC, 2, SHAPE).to_dask(chunks)
    whole = Generator(1, engine=engine, device="cpu").normal(LOC, 2, SHAPE)
    assert (array.shape, array.dtype) == (whole.shape, whole.dtype)
    assert_same(array.compute(), whole)
    assert_same(array[3:40:5, [9, 1]].compute(), whole[3:40:5, [9, 1]])
    assert_same(array[7, 8].compute(), whole[7, 8])


@pytest.mark.parametrize("size", [(), (0, 4)])
def test_odd_shapes(size):
    whole = Generator(2, device="cpu").integers(9, size=size, dtype="i1")
    assert_same(Generator(2).lazy.integers(9, size=size, dtype="i1").to_dask().compute(), whole)


def test_chunks_may_cut_the_rows_of_a_multivariate_distribution():
    array = Generator(2).lazy.dirichlet([1, 2, 3, 4, 5], 9).to_dask((4, 2))
    assert_same(array.compute(), Generator(2, device="cpu").dirichlet([1, 2, 3, 4, 5], 9))


def test_from_array_takes_a_lazy_array(make):
    array = dask_array.from_array(make(3).lazy.random(SHAPE), chunks=20)
    assert_same(array.compute(), make(3).random(SHAPE))


@pytest.mark.gpu
def test_chunks_of_cupy():
    cupy = pytest.importorskip("cupy")
    array = Generator(4).lazy.normal(LOC, 2, SHAPE).to_dask(((20, 0, 30), 7), like="cupy")
    whole = Generator(4, device="cpu").normal(LOC, 2, SHAPE)
    for key in (np.s_[:], np.s_[3:40:5, [9, 1]], np.s_[7, 8], np.s_[:0]):
        result = array[key].compute()
        assert isinstance(result, cupy.ndarray)
        assert_same(result, whole[key])
    assert_same(array[20:].max(axis=1).compute(), whole[20:].max(axis=1))


@pytest.mark.gpu
def test_chunks_of_cupy_may_cut_rows():
    pytest.importorskip("cupy")
    array = Generator(2).lazy.dirichlet([1, 2, 3, 4, 5], 9).to_dask((4, 2), like="cupy")
    assert_same(array.compute(), Generator(2, device="cpu").dirichlet([1, 2, 3, 4, 5], 9))


def test_a_token_is_stable_and_tells_arrays_apart():
    def lazy(seed=5, loc=LOC, size=SHAPE, dtype="f8", method="normal", **options):
        return getattr(Generator(seed, **options).lazy, method)(loc, 40, size, dtype)

    code = f"""
        import numpy, hashrand, dask.base
        lazy = hashrand.Generator(5).lazy.normal(numpy.arange(33.0), 40, {SHAPE})
        print(dask.base.tokenize(lazy))
    """
    assert run_python(code).stdout.strip() == tokenize(lazy())
    variants = [{}, {"seed": 6}, {"loc": LOC[::-1]}, {"size": (51, 33)}, {"dtype": "f4"}]
    variants += [{"method": "uniform"}, {"engine": "md5"}, {"sequence": 1}, {"position": 1}]
    assert len({tokenize(lazy(**variant)) for variant in variants}) == len(variants)
    assert lazy().to_dask(7).name == lazy().to_dask(7).name != lazy().to_dask(8).name


def test_a_reduction_holds_only_a_few_chunks():
    array = Generator(6).lazy.normal(size=10**8, dtype="f4").to_dask(10**6)
    tracemalloc.start()
    try:
        mean = array.mean(dtype="f8").compute(scheduler="threads", num_workers=2)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert abs(mean) < 5e-4 and 4 * 10**6 < peak < array.nbytes / 10


def test_bad_arguments():
    with pytest.raises(ValueError, match="like must be"):
        Generator(7).lazy.random(9).to_dask(3, like="pycuda")
    code = """
        import sys, hashrand
        sys.modules["dask"] = None
        hashrand.Generator(7).lazy.random(9).to_dask(3)
    """
    assert "pip install 'dask[array]>=2024.1'" in run_python(code, check=False).stderr


@pytest.mark.parametrize("like", ["numpy", pytest.param("cupy", marks=pytest.mark.gpu)])
def test_a_cluster_survives_losing_a_worker(tmp_path, like):
    distributed, library = pytest.importorskip("distributed"), pytest.importorskip(like)

    def slowly(chunk):
        time.sleep(0.05)
        return chunk

    array = Generator(8).lazy.normal(size=(80, 1000)).to_dask((1, 1000), like)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    # Without a dashboard the scheduler still serves HTTP.
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        # The oldest scheduler that is allowed loses track of queued tasks when a worker dies.
        pytest.importorskip("dask").config.set({"distributed.scheduler.worker-saturation": "inf"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        processes = client.run(os.getpid)
        assert len({*processes.values(), os.getpid()}) == 3
        array = client.persist(array.map_blocks(slowly, meta=library.empty((0, 0))))
        futures = distributed.futures_of(array)
        first = next(distributed.as_completed(futures))
        (victim, *_) = client.who_has([first])[first.key]
        assert not all(future.done() for future in futures)
        os.kill(processes[victim], signal.SIGKILL)
        distributed.wait(futures, timeout=120)
        assert_same(array.compute(), Generator(8, device="cpu").normal(size=(80, 1000)))
        assert victim not in client.scheduler_info()["workers"]
