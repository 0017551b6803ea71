"""hashrand.jax against the Generator, under each of JAX's transformations."""

import os

import numpy as np
import pytest
from helpers import assert_same, run_python
from keyed import (
    LOGITS,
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

from hashrand import Generator

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jax = pytest.importorskip("jax")
jnp, hj = jax.numpy, pytest.importorskip("hashrand.jax")


@pytest.fixture(autouse=True)
def default_device(device):
    with jax.default_device(jax.devices(device)[0]):
        yield


@pytest.fixture(params=[False, True], ids=["32-bit", "64-bit"])
def x64(request):
    with jax.enable_x64(request.param):
        yield request.param


def of(values):
    return jnp.asarray(narrow(values))


def assert_all_same(found, wanted):
    for own, expected in zip(found, wanted, strict=True):
        assert_same(np.asarray(own), expected)


def test_each_sampler_under_jit_is_the_generators_next_draw(x64, device):
    cases = [case for case in SAMPLERS if case.dtype.endswith("64") == x64]
    draw_all = jax.jit(lambda key: [case.draw(bound(hj, key), (7, 43)) for case in cases])
    found = draw_all(hj.key(lone()))
    assert found[0].devices() == {jax.devices(device)[0]}
    assert_all_same(found, [case.draw(lone(), (7, 43)) for case in cases])
    assert "callback" not in draw_all.lower(hj.key(1)).as_text()


def test_leading_axes_and_vmap_make_an_array_of_generators(engine):
    def draw_all(key, *size):
        return [case.draw(bound(hj, key, engine=engine), (*size, 9)) for case in ONE_EACH[::4]]

    keys, wanted = hj.key(several(engine)), [c.draw(several(engine), (3, 9)) for c in ONE_EACH[::4]]
    with jax.enable_x64(True):
        assert_all_same(draw_all(keys, 3), wanted)
        assert_all_same(jax.jit(jax.vmap(draw_all))(keys), wanted)


@pytest.mark.parametrize("draw", WITH_ARRAYS.values(), ids=WITH_ARRAYS)
def test_arrays_as_arguments(draw):
    keys, wanted = hj.key(several()), draw(several(), narrow)
    twice = jax.vmap(lambda keys: draw(bound(hj, keys), of), in_axes=1)(jnp.stack([keys] * 2, 1))
    assert_all_same([draw(bound(hj, keys), of), *twice], [wanted] * 3)


def test_vmap_over_arguments_shares_the_key():
    key, scales = hj.key(lone()), [1.0, 4.0]
    found = jax.vmap(hj.poisson, (None, 1))(key, of([[0.5, 9], [40, 2]]))
    assert_all_same(found, [lone().poisson(lam, dtype="i4") for lam in ([0.5, 40], [9, 2])])
    found = jax.vmap(lambda s: hj.multivariate_normal(key, [0.5, 9], s * jnp.eye(2), 3))(of(scales))
    wanted = [lone().multivariate_normal([0.5, 9], s * np.eye(2), 3, dtype="f4") for s in scales]
    assert_all_same(found, wanted)


def test_64_bits_from_the_host_are_never_narrowed(x64):
    key, ids, loc = hj.key(lone()), np.array([2**40, 5]), np.array([0.1, 1e-60])
    assert_same(np.asarray(hj.child(key, ids, 2**64 - 1)), lone().child(ids, 2**64 - 1).states)
    assert_same(np.asarray(hj.gamma(key, loc + 1, dtype="f4")), lone().gamma(loc + 1, dtype="f4"))
    assert hj.normal(key).dtype == ("float64" if x64 else "float32")
    assert hj.poisson(key).dtype == ("int64" if x64 else "int32")


def test_a_wide_dtype_without_64_bit_mode_is_refused():
    with pytest.raises(TypeError, match="jax_enable_x64"):
        hj.normal(hj.key(1), dtype="float64")


def test_keys_are_states(x64, engine):
    key = hj.key(lone())
    found = [
        hj.key(np.array(SEEDS, np.uint64))[1],
        jax.jit(hj.key)(9),
        jax.jit(lambda step: hj.child(key, step, "noise", engine=engine))(4),
        jax.jit(hj.advance)(key, 77),
        jax.vmap(hj.child, (None, 0))(key, jnp.arange(3))[2],
    ]
    wanted = [SEEDS[1], 9, lone(engine).child(4, "noise"), lone().advance(77), lone().child(2)]
    assert_all_same(found, [np.asarray(hj.key(each)) for each in wanted])


def test_scan_carries_a_key_or_names_its_steps(x64):
    def body(key, step):
        named = hj.normal(hj.child(key, step), size=5, dtype="float32")
        return hj.advance(key, 5), (hj.gamma(key, 2.0, size=5, dtype="float32"), named)

    _, (carried, named) = jax.lax.scan(body, hj.key(lone()), jnp.arange(6))
    assert_same(np.asarray(carried), lone().gamma(2, size=(6, 5), dtype="f4"))
    assert_same(np.asarray(named), lone().child(np.arange(6)).normal(size=(6, 5), dtype="f4"))


def test_the_derivatives_are_those_of_the_formulas(x64):
    key, dtype = hj.key(lone()), "f8" if x64 else "f4"
    z, u = (getattr(lone(), law)((4, 3), dtype) for law in ("standard_normal", "random"))
    keep = lone().bernoulli(0.75, (4, 3))
    pairs = [
        (lambda a, b: hj.normal(key, a, b, (4, 3)), lambda a, b: a + b * z),
        (lambda a, b: hj.uniform(key, a, b, (4, 3)), lambda a, b: a + (b - a) * u),
        (lambda a, b: hj.normal(key, 1.0, b, (4, 3)), lambda a, b: 1 + b * z),
        (lambda a, b: hj.dropout(key, a * b + z, 0.25), lambda a, b: (a * b + z) * keep / 0.75),
    ]
    point = jnp.array(0.5), jnp.array([1.0, 2, 3])
    for pair in pairs:
        for way in (jax.grad, jax.jacfwd):
            own, wanted = (
                jax.jit(way(lambda a, b, f=f: (f(a, b) ** 2).sum(), (0, 1)))(*point) for f in pair
            )
            np.testing.assert_allclose(np.hstack(own), np.hstack(wanted), rtol=1e-5, atol=1e-6)


def test_dropout_keeps_no_mask():
    _, pull_back = jax.vjp(lambda x: hj.dropout(hj.key(1), x), of(LOGITS))
    assert sum(leaf.size for leaf in jax.tree.leaves(pull_back)) <= 6


def test_a_gradient_that_would_be_lost_is_refused():
    key = hj.key(lone())
    with pytest.raises(ValueError, match="needs a gradient"):
        jax.grad(lambda a: hj.gamma(key, a))(2.0)
    slope = jax.grad(lambda a: a * hj.gamma(key, jax.lax.stop_gradient(a)))(2.0)
    assert slope == lone().gamma(2, dtype="f4")


def test_shard_map(device):
    code = f"""
        import jax, numpy as np, hashrand, hashrand.jax as hj
        from jax.sharding import Mesh, PartitionSpec as P

        jax.config.update("jax_num_cpu_devices", 4)
        mesh = Mesh(np.array(jax.devices({device!r})), "rows")
        rows = 8 // mesh.size

        def part(key, keys, x):
            own = hj.advance(key, jax.lax.axis_index("rows") * rows * 5)
            return hj.dropout(own, x), hj.gamma(keys, 2.0, size=(rows, 5), dtype="f4")

        for x64 in (False, True):
            jax.config.update("jax_enable_x64", x64)
            specs = dict(in_specs=(P(), P("rows"), P("rows")), out_specs=P("rows"))
            draw = jax.jit(jax.shard_map(part, mesh=mesh, **specs))
            given, x = (hj.key(1), hj.key(np.arange(8))), np.ones((8, 5), "f4")
            dropped, gammas = draw(*given, x)
            rngs = hashrand.GeneratorArray(np.arange(8), device="cpu")
            assert np.array_equal(dropped, hashrand.Generator(1, device="cpu").dropout(x))
            assert np.array_equal(gammas, rngs.gamma(2, size=(8, 5), dtype="f4"))
            assert np.array_equal(jax.grad(lambda x: draw(*given, x)[0].sum())(x), dropped)
    """
    assert run_python(code).returncode == 0


def test_invalid_arrays_give_the_documented_values():
    key, bad = hj.key(1), of([-1, np.nan, np.inf, 2])
    assert jnp.isnan(hj.gamma(key, bad)).tolist() == [True, True, True, False]
    assert (hj.poisson(key, bad) == -1).tolist() == [True, True, True, False]
    assert hj.categorical(key, bad) == -1
    assert jnp.isnan(hj.normal(hj.advance(hj.advance(key, 2**64 - 1), 2), size=3)).all()


@pytest.mark.parametrize(("call", "error", "message"), REFUSED)
def test_bad_arguments_are_named_when_traced(call, error, message):
    with pytest.raises(error, match=message):
        jax.eval_shape(lambda key: call(hj, key), hj.key(1))


def test_one_of_jaxs_own_keys_is_refused():
    for key in (jax.random.key(0), jax.random.PRNGKey(0)):
        with pytest.raises((TypeError, ValueError), match="key must have"):
            hj.normal(key)


def test_a_new_step_compiles_nothing(caplog):
    key = hj.key(1)
    hj.normal(hj.child(key, 0), size=3)
    with jax.log_compiles():
        found = hj.normal(hj.child(key, 1), size=3)
    assert "Compiling" not in caplog.text
    assert_same(np.asarray(found), Generator(1).child(1).normal(size=3, dtype="f4"))
