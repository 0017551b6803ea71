"""hashrand.torch in compiled, exported, checkpointed and captured programs."""

import numpy as np
import pytest
from helpers import assert_same
from keyed import ONE_EACH, REFUSED, WITH_ARRAYS, lone, narrow, several

from hashrand import Generator

torch = pytest.importorskip("torch")
ht = pytest.importorskip("hashrand.torch")

WIDTH, LAYERS, CHANCE = 16, 2, 0.25


@pytest.fixture(autouse=True)
def fresh_dynamo():
    torch.compiler.reset()


class Layer(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.mix = torch.nn.Linear(WIDTH, 3 * WIDTH), torch.nn.Linear(WIDTH, WIDTH)

    def forward(self, x, drop):
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        x = x + drop((q @ k.mT / WIDTH**0.5).softmax(-1), "attention") @ v
        return x + drop(self.mix(x).tanh(), "output")


class Transformer(torch.nn.Module):
    def __init__(self, device, checkpoints=False):
        super().__init__()
        self.layers = torch.nn.ModuleList(Layer() for _ in range(LAYERS))
        self.register_buffer("key", ht.key(42))
        self.checkpoints = checkpoints
        for name, parameter in self.named_parameters():
            Generator(0).child(name).normal(0, 0.2, out=parameter)
        self.to(device)

    def dropout(self, x, step, number, name):
        return ht.dropout(ht.child(self.key, step, number, name), x, CHANCE)

    def forward(self, x, step):
        for number, layer in enumerate(self.layers):

            def run(x, number=number, layer=layer):
                return layer(x, lambda y, name: self.dropout(y, step, number, name))

            if self.checkpoints:
                x = torch.utils.checkpoint.checkpoint(run, x, use_reentrant=False)
            else:
                x = run(x)
        # The mask of these ones is the one that a test can see.
        return x.square().mean(), self.dropout(torch.ones_like(x), step, 0, "output")


class WithStoredMasks(Transformer):
    def dropout(self, x, step, number, name):
        rng = Generator(42, device="cpu", like="torch").child(int(step), number, name)
        return x * rng.bernoulli(1 - CHANCE, x.shape).to(x.device) * np.float32(1 / (1 - CHANCE))


def assert_trains(model, device, lengths, as_step, settled_after):
    reference = WithStoredMasks(device)
    optimizers = [torch.optim.SGD(each.parameters(), 0.05) for each in (model, reference)]
    for step, length in enumerate(lengths, 2):
        x = ht.normal(ht.key(step, device=device), size=(3, length, WIDTH))
        stance = "fail_on_recompile" if step - 2 >= settled_after else "default"
        with torch.compiler.set_stance(stance):
            loss, mask = model(x, as_step(step))
        loss.backward()
        wanted_loss, wanted_mask = reference(x, step)
        wanted_loss.backward()
        assert torch.equal(mask, wanted_mask)
        for own, wanted in zip(model.parameters(), reference.parameters(), strict=True):
            torch.testing.assert_close(own.grad, wanted.grad, rtol=1e-3, atol=1e-4)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()


@pytest.mark.parametrize("checkpoints", [False, True])
def test_training_eagerly(device, checkpoints):
    assert_trains(Transformer(device, checkpoints), device, [5, 5, 9], int, 0)


@pytest.mark.parametrize("checkpoints", [False, True])
def test_training_with_dynamic_shapes_and_a_python_step(device, checkpoints):
    model = Transformer(device, checkpoints)
    backend = "inductor" if device == "cuda" else "aot_eager"
    model.compile(fullgraph=True, dynamic=True, backend=backend)
    assert_trains(model, device, [5, 5, 9, 12], int, 1)


def test_training_with_less_overhead(device):
    """On a GPU that is a CUDA graph, which reads each step from a tensor."""
    model, counters = Transformer(device, checkpoints=True), torch._dynamo.utils.counters
    model.compile(fullgraph=True, mode="reduce-overhead")
    skipped = counters["inductor"]["cudagraph_skips"]
    assert_trains(model, device, [8] * 5, lambda step: torch.tensor(step, device=device), 1)
    if device == "cuda":
        manager = torch._inductor.cudagraph_trees.get_manager(0, create_if_none_exists=False)
        assert list(manager.get_roots()) and counters["inductor"]["cudagraph_skips"] == skipped


def test_every_function_is_one_graph(device):
    def of(values):
        return torch.as_tensor(narrow(values), device=device)

    def draw_all(key, keys):
        numbers = [getattr(ht, m)(key, *given, size=9, dtype=d) for m, given, d, _ in ONE_EACH]
        return numbers + [getattr(ht, name)(keys, *args, **kwargs) for name, args, kwargs in calls]

    class Recorder:
        def __getattr__(self, name):
            return lambda *args, **kwargs: (name, args, kwargs)

    calls = [draw(Recorder(), of) for draw in WITH_ARRAYS.values()]
    keys = ht.key(lone(), device=device), ht.key(several(), device=device)
    found = torch.compile(draw_all, fullgraph=True, backend="aot_eager")(*keys)
    wanted = [case.draw(lone(), 9) for case in ONE_EACH]
    wanted += [draw(several(), narrow) for draw in WITH_ARRAYS.values()]
    for own, expected in zip(found, wanted, strict=True):
        assert_same(own, expected)


def test_an_exported_program_reads_its_key(device, tmp_path):
    class Noise(torch.nn.Module):
        def forward(self, key, x):
            return ht.normal(ht.child(key, "noise"), x, 2.0)

    example = ht.key(0, device=device), torch.zeros(4, device=device)
    shapes = (None, {0: torch.export.Dim.DYNAMIC})
    torch.export.save(
        torch.export.export(Noise(), example, dynamic_shapes=shapes), tmp_path / "p.pt2"
    )
    found = torch.export.load(tmp_path / "p.pt2").module()(
        ht.key(7, device=device), torch.ones(9, device=device)
    )
    assert_same(found, Generator(7).child("noise").normal(1, 2, 9, "f4"))


@pytest.mark.parametrize(("call", "error", "message"), REFUSED[:5])
def test_a_bad_key_is_named_when_traced(call, error, message):
    with pytest.raises(Exception, match=message):
        torch.compile(lambda key: call(ht, key), fullgraph=True, backend="eager")(ht.key(1))
    with pytest.raises(error, match=message):
        call(ht, ht.key(1, device="meta"))


@pytest.mark.gpu
def test_a_captured_draw_reads_its_key_at_each_replay():
    key, graph = ht.key(1, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        found = ht.gamma(key, 2.0, size=100)
        key.copy_(ht.advance(key, 100))
    rng = Generator(1)
    for _ in range(3):
        graph.replay()
        assert_same(found, rng.gamma(2, size=100, dtype="f4"))
