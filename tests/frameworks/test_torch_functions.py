"""hashrand.torch against the Generator: eagerly, under vmap and in its derivatives."""

import numpy as np
import pytest
from helpers import assert_same
from keyed import (
    ONE_EACH,
    REFUSED,
    SAMPLERS,
    SEEDS,
    WITH_ARRAYS,
    bound,
    lone,
    narrow,
    several,
)

from hashrand import Generator, asnumpy

torch = pytest.importorskip("torch")
ht = pytest.importorskip("hashrand.torch")
each_with_arrays = pytest.mark.parametrize("draw", WITH_ARRAYS.values(), ids=WITH_ARRAYS)


@pytest.fixture
def key(device):
    return ht.key(lone(), device=device)


def on(device):
    return lambda values: torch.as_tensor(narrow(values), device=device)


@pytest.mark.parametrize("case", SAMPLERS, ids=str)
def test_a_sampler_is_the_generators_next_draw(case, key):
    before = key.clone()
    assert_same(case.draw(bound(ht, key), (7, 43)), case.draw(lone(), (7, 43)))
    assert torch.equal(key, before)


@pytest.mark.parametrize("case", ONE_EACH[::4], ids=str)
def test_leading_axes_and_vmap_make_an_array_of_generators(case, device, engine):
    keys, wanted = ht.key(several(engine), device=device), case.draw(several(engine), (3, 9))
    assert_same(case.draw(bound(ht, keys, engine=engine), (3, 9)), wanted)
    assert_same(torch.vmap(lambda key: case.draw(bound(ht, key, engine=engine), 9))(keys), wanted)


@each_with_arrays
def test_tensors_as_arguments(draw, device):
    keys, wanted = ht.key(several(), device=device), draw(several(), narrow)
    assert_same(draw(bound(ht, keys), on(device)), wanted)
    twice = torch.vmap(lambda keys: draw(bound(ht, keys), on(device)), in_dims=1)
    assert_same(twice(torch.stack([keys, keys], dim=1)), np.stack([wanted, wanted]))


def test_vmap_over_arguments_shares_the_key(key):
    rates, scales = torch.tensor([[0.5, 9], [40, 2]], device=key.device), [1.0, 4.0]
    for row, found in zip(rates.T, torch.vmap(ht.poisson, (None, 1))(key, rates), strict=True):
        assert_same(found, lone().poisson(asnumpy(row)))
    covs = torch.stack([scale * torch.eye(2, device=key.device) for scale in scales])
    found = torch.vmap(lambda cov: ht.multivariate_normal(key, rates[0], cov, 3))(covs)
    for scale, rows in zip(scales, found, strict=True):
        assert_same(rows, lone().multivariate_normal([0.5, 9], scale * np.eye(2), 3, dtype="f4"))


def test_keys_are_states(device, engine):
    def assert_state(key, rng):
        assert key.device.type == device
        assert_same(key, ht.key(rng))

    for seed in (0, 2**31, 2**64 - 1, 2**70, np.random.SeedSequence(3)):
        assert_state(ht.key(seed, device=device), Generator(seed))
    signed = torch.tensor(np.array(SEEDS, np.uint64).view(np.int64), device=device)
    assert_same(ht.key(signed), torch.stack([ht.key(seed) for seed in SEEDS]))
    key, ids = ht.key(lone(), device=device), torch.tensor([[4], [9]], device=device)
    indices = (3, "noise", 2**64 - 1, 0, 1, 2, 8)
    assert_state(ht.child(key, *indices, engine=engine), lone(engine).child(*indices))
    assert_state(ht.child(key, ids, [5, 6, 7]), lone().child([[4], [9]], [5, 6, 7]))
    assert_state(torch.vmap(ht.child, (None, 0))(key, ids[:, 0]), lone().child([4, 9]))
    assert_state(ht.advance(key, 2**63), lone().advance(2**63))
    assert_state(ht.advance(key, ids)[1, 0], lone().advance(9))


def test_the_default_dtypes_are_pytorchs(key):
    assert (ht.normal(key).dtype, ht.poisson(key).dtype) == (torch.float32, torch.int64)
    torch.set_default_dtype(torch.float64)
    try:
        assert ht.normal(key).item() == lone().normal()
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("name", ["normal", "uniform", "dropout"])
def test_the_derivatives_match_differences(name, key):
    low = torch.tensor([[0.5], [1.0]], dtype=torch.float64, device=key.device, requires_grad=True)
    high = torch.tensor([2.0, 3, 4], dtype=torch.float64, device=key.device, requires_grad=True)

    def draw(low, high):
        if name == "dropout":
            return ht.dropout(key, low * high, 0.4)
        return getattr(ht, name)(key, low, high, (4, 2, 3), torch.float64)

    batched = {"check_batched_grad": True, "check_batched_forward_grad": True}
    assert torch.autograd.gradcheck(draw, (low, high), check_forward_ad=True, **batched)
    assert torch.autograd.gradgradcheck(lambda *both: draw(*both) ** 2, (low, high))
    (wanted,) = torch.autograd.grad(draw(low, high).sum(), high)
    torch.testing.assert_close(torch.func.grad(lambda high: draw(low, high).sum())(high), wanted)


def test_batched_gradients_of_dropout_have_the_bits_of_single_ones(key):
    x = torch.ones(500, dtype=torch.bfloat16, device=key.device, requires_grad=True)
    y, given = ht.dropout(key, x, 0.3), ht.normal(ht.child(key, 1), size=(3, 500), dtype=x.dtype)
    (together,) = torch.autograd.grad(y, x, given, is_grads_batched=True)
    assert torch.equal(together, torch.stack([ht.dropout(key, row, 0.3) for row in given]))


def test_dropout_saves_only_its_key(key):
    saved, x = [], torch.ones(1000, device=key.device, requires_grad=True)
    with torch.autograd.graph.saved_tensors_hooks(lambda t: saved.append(t) or t, lambda t: t):
        y = ht.dropout(key, x)
    y.sum().backward()
    assert [tensor.shape for tensor in saved] == [(6,)] and torch.equal(x.grad, y)
    y = ht.dropout(key, x)
    key += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_a_gradient_that_would_be_lost_is_refused(key):
    x = torch.ones(3, device=key.device, requires_grad=True)
    for draw in (ht.gamma, ht.poisson, ht.categorical):
        with pytest.raises(ValueError, match="needs a gradient"):
            draw(key, x)
        with pytest.raises(ValueError, match="needs a gradient"):
            torch.func.grad(lambda x, draw=draw: (draw(key, x) * x).sum())(x)
        with torch.no_grad():
            assert_same(draw(key, x), draw(key, x.detach()))


def test_invalid_tensors_give_the_documented_values(key):
    bad = torch.tensor([-1, float("nan"), float("inf"), 2], device=key.device)
    assert ht.gamma(key, bad).isnan().tolist() == [True, True, True, False]
    assert (ht.poisson(key, bad) == -1).tolist() == [True, True, True, False]
    assert ht.categorical(key, bad).item() == -1
    assert ht.normal(ht.advance(key, 2**64 - 1), size=3).isnan().all()


@pytest.mark.parametrize(("call", "error", "message"), REFUSED)
def test_bad_arguments_are_named(call, error, message, key):
    with pytest.raises(error, match=message):
        call(ht, key)


def test_a_tensor_on_another_device_is_named(key):
    with pytest.raises(ValueError, match="scale is on meta, but the key is on"):
        ht.normal(key, 0, torch.ones(3, device="meta"))
    assert ht.normal(key.to("meta"), size=(2, 3)).shape == (2, 3)


@pytest.mark.parametrize("name", ["normal", "dropout", "child", "categorical", "poisson"])
def test_opcheck(name, key):
    x = torch.rand(4, 6, device=key.device, requires_grad=name in ("normal", "dropout"))
    arguments = {
        "normal": ([x, x * 2], 0, "aa", [], [], [4, 6], x.dtype),
        "dropout": ([x], 0, "af", [0.3], [], [4, 6], x.dtype),
        "child": ([], 1, "iu", [], [5, -1], [6], key.dtype),
        "categorical": ([x], 0, "aiififf", [1.0, 1.0, 0.0], [-1, 0, 3], [4], torch.int64),
        "poisson": ([x], 0, "a", [], [], [4, 6], torch.int64),
    }[name]
    arrays = [array.detach().requires_grad_(array.requires_grad) for array in arguments[0]]
    verdicts = torch.library.opcheck(
        getattr(torch.ops.hashrand, name), (key, arrays, *arguments[1:])
    )
    assert set(verdicts.values()) == {"SUCCESS"}
