"""A GeneratorArray beside PyTorch and CuPy: their arrays as states, their streams and graphs."""

import contextlib

import numpy as np
import pytest
from helpers import ROOT, assert_same, run_python

from hashrand import DeviceError, Generator, GeneratorArray, asnumpy

torch = pytest.importorskip("torch")

SEEDS = [5, 6, 7]


class PyTorch:
    like = "torch"

    def on_gpu(self, array):
        return torch.as_tensor(np.asarray(array), device="cuda")

    @contextlib.contextmanager
    def capture(self):
        self.graph = torch.cuda.CUDAGraph()
        # JAX, if another test has started it, has a thread whose calls would end a global capture.
        with torch.cuda.graph(self.graph, capture_error_mode="thread_local"):
            yield

    def replay(self):
        self.graph.replay()
        torch.cuda.synchronize()


class CuPy:
    like = "cupy"

    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.stream = self.cupy.cuda.Stream(non_blocking=True)

    def on_gpu(self, array):
        return self.cupy.asarray(array)

    @contextlib.contextmanager
    def capture(self):
        self.cupy.cuda.runtime.deviceSynchronize()
        with self.stream:
            self.stream.begin_capture()
            try:
                yield
            finally:
                self.graph = self.stream.end_capture()

    def replay(self):
        self.cupy.cuda.runtime.deviceSynchronize()
        self.graph.launch(self.stream)
        self.stream.synchronize()


@pytest.fixture(params=[PyTorch, CuPy])
def library(request):
    return request.param()


# Each takes the generators, and a way to fetch an array that is on their device.
DRAWS = {
    "short rows": lambda g, have: g.normal(size=(3, 5), dtype="f4"),
    "long rows": lambda g, have: g.random((3, 5001)),
    "parameters": lambda g, have: g.poisson(have("rates"), check=False),
    "rows": lambda g, have: g.dirichlet(have("rates"), (3, 2), check=False),
    "covariance": lambda g, have: g.multivariate_normal(have("rates"), have("cov"), check=False),
    "permutation": lambda g, have: g.permutation(6000),
    "permuted": lambda g, have: g.permuted(have("cov"), axis=1),
    "advance": lambda g, have: g.advance(3).advance(have("ids"), check=False).random(),
    "categorical": lambda g, have: g.categorical(have("logits"), check=False),
    "filters": lambda g, have: g.categorical(have("logits"), top_k=have("ids"), check=False),
    "dropout": lambda g, have: g.dropout(have("logits")),
    "round_stochastic": lambda g, have: g.round_stochastic(have("logits"), "float16"),
    "child": lambda g, have: g.child(have("ids"), "noise").normal(size=(3, 2)),
}
ARRAYS = {"rates": np.array([1.5, 20, 300]), "cov": np.eye(3) + 0.5, "ids": np.array([9, 8, 1])}
ARRAYS["logits"] = Generator(1, device="cpu").normal(size=(3, 50_257), dtype="f4")


@pytest.mark.gpu
@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_replay_k_is_call_k(library, draw):
    rngs, eager = GeneratorArray(SEEDS, like=library.like), GeneratorArray(SEEDS, device="cpu")
    arrays = {name: library.on_gpu(array) for name, array in ARRAYS.items()}
    with library.capture():
        result = draw(rngs, arrays.get)
    assert_same(asnumpy(rngs.states).view("u4"), eager.states)
    for _ in range(3):
        library.replay()
        assert_same(result, draw(eager, ARRAYS.get))
    assert_same(asnumpy(rngs.states).view("u4"), eager.states)


@pytest.mark.gpu
def test_a_state_overwritten_between_replays_takes_effect(library):
    states = library.on_gpu(GeneratorArray(SEEDS, device="cpu").states.view("i4"))
    rngs, one = GeneratorArray.from_states(states), GeneratorArray(3, device="cuda")
    out, other = library.on_gpu(np.zeros((3, 4))), library.on_gpu(np.zeros(9))
    with library.capture():
        rngs.normal(out=out)
        one.normal(out=other)
    library.replay()
    states[1] = GeneratorArray(99, like=library.like).states.view(states.dtype)
    library.replay()
    alone = [Generator(5, position=4), Generator(99), Generator(7, position=4)]
    assert_same(out, np.stack([asnumpy(rng.normal(size=4)) for rng in alone]))
    assert_same(other, Generator(3, position=9).normal(size=9))


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda g, out: g.normal(out, out=out), "pass check=False"),
        (lambda g, out: g.normal([1, 2, 3], out=out, check=False), "move it to the GPU"),
        (lambda g, out: g.normal(), "out=, or use like="),
        (lambda g, out: Generator(1).normal(out=out), "A GeneratorArray's draw can"),
    ],
)
@pytest.mark.parametrize("wraps", [False, True])
def test_what_a_graph_cannot_hold_is_refused_and_the_capture_goes_on(library, call, cure, wraps):
    rngs, out = GeneratorArray(SEEDS, device="cuda"), library.on_gpu(np.zeros(3))
    rngs = (
        GeneratorArray.from_states(library.on_gpu(asnumpy(rngs.states).view("i4")))
        if wraps
        else rngs
    )
    with library.capture():
        with pytest.raises(DeviceError, match=cure):
            call(rngs, out)
        rngs.random(out=out)
    library.replay()
    assert_same(out, GeneratorArray(SEEDS, device="cpu").random())


@pytest.mark.gpu
def test_the_first_call_of_a_process_may_be_captured(tmp_path):
    code = """
        import hashrand, torch
        states = torch.tensor([[5, 0, 0, 0, 0, 0]], dtype=torch.int32, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            out = hashrand.GeneratorArray.from_states(states, like="torch").gamma(2, size=(1, 4))
        graph.replay()
        assert out[0].tolist() == hashrand.Generator(5, device="cpu").gamma(2, size=4).tolist()
    """
    assert run_python(code, HASHRAND_CACHE_DIR=str(tmp_path)).returncode == 0


@pytest.mark.gpu
def test_draws_on_two_streams_from_a_gpuarray_of_states_take_turns():
    rngs, streams = GeneratorArray(SEEDS, device="cuda"), [torch.cuda.Stream() for _ in range(2)]
    outs = torch.empty(8, 3, 2**21, device="cuda")
    for k, out in enumerate(outs):
        with torch.cuda.stream(streams[k % 2]):
            rngs.random(out=out)
    torch.cuda.synchronize()
    eager = GeneratorArray(SEEDS, device="cpu")
    for out in outs:
        assert_same(out, eager.random(out.shape, "f4"))


def test_tensors_as_ids_states_and_results(device, tmp_path):
    rng = Generator(1, device=device, like="torch")
    for ids in ([4], [4, 9]):
        rngs = rng.child(torch.tensor(ids, device=device), torch.tensor(2, device=device))
        assert [g.state for g in rngs] == [rng.child(i, 2).state for i in ids]
    assert type(rng.child(torch.tensor(2))) is Generator
    version = rngs.states._version
    assert rngs.normal().device.type == rngs.states.device.type == device
    assert rngs.states.dtype == torch.int32 and rngs.states._version > version
    torch.save(rngs.states, tmp_path / "states.pt")
    assert_same(
        GeneratorArray.from_states(torch.load(tmp_path / "states.pt")).random(), rngs.random()
    )


def test_states_that_pytorch_stored_open(device):
    path = ROOT / "tests" / "fixtures" / "states_v1.pt"
    rngs = GeneratorArray.from_states(torch.load(path, map_location=device), "md5")
    assert_same(asnumpy(rngs.states).view("u4"), np.load(path.with_suffix(".npy")))
    assert rngs[1].state == Generator(2**64 - 1, engine="md5", sequence=9, position=2**40 + 1).state
