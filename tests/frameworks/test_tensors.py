"""What a tensor has beyond its memory: a gradient, a version, a lazy sign, a place in a mesh."""

from collections import UserList

import numpy as np
import pytest
from helpers import assert_same, run_python

from hashrand import Generator, asnumpy

torch = pytest.importorskip("torch")

WRITES = {
    "out": lambda rng, z: rng.normal(out=z),
    "out of a view": lambda rng, z: rng.normal(out=z[::2]),
    "out of an alias": lambda rng, z: rng.normal(out=z.detach()),
    "out of a subclass": lambda rng, z: rng.normal(out=z.as_subclass(Marked)),
    "lazy out": lambda rng, z: rng.lazy.normal(size=8, dtype="f4").read(out=z),
    "shuffle": lambda rng, z: rng.shuffle(z),
    "permuted": lambda rng, z: rng.permuted(z, out=z),
}
each_write = pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)


class Marked(torch.Tensor):
    pass


def ramp(device, **options):
    return torch.arange(8.0, device=device, **options)


def written(write):
    wanted = ramp("cpu")
    write(Generator(1), wanted)
    assert not torch.equal(wanted, ramp("cpu"))
    return wanted


@each_write
def test_autograd_learns_of_a_write(device, write):
    w, z = ramp(device, requires_grad=True), ramp(device)
    y = (w * z).sum()
    write(Generator(1), z)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


@each_write
def test_a_tensor_with_a_tangent_is_not_written(device, write):
    forward = torch.autograd.forward_ad
    with forward.dual_level():
        dual = forward.make_dual(ramp(device), ramp(device))
        alias = dual.detach()  # which has no tangent
        if write is WRITES["out of an alias"]:
            write(Generator(1), dual)
            assert torch.equal(alias.cpu(), written(write))
        else:
            with pytest.raises(ValueError, match="tangent"):
                write(Generator(1), dual)
            assert torch.equal(alias, ramp(device))


def test_float8_keeps_its_values(device):
    x, order = ramp(device).to(torch.float8_e4m3fn), Generator(1, device="cpu").permutation(8)
    assert asnumpy(Generator(1).permutation(x)).tolist() == order.tolist()
    result = Generator(1, like="torch").permutation(x)
    assert (result.dtype, result.float().tolist()) == (x.dtype, order.tolist())
    with pytest.raises(TypeError, match="dtype"):
        Generator(1).permuted(x, out=x.to(torch.float8_e5m2))


def test_reads_and_refusals_leave_the_gradient_alone(device):
    w, z, rng = ramp(device, requires_grad=True), ramp(device), Generator(1, device=device)
    y = (w * z).sum()
    rng.normal(z, dtype="f4"), rng.permutation(z), rng.permuted(z), rng.choice(z, 3), asnumpy(z)
    last = rng.at(2**64)
    for refused in (lambda: rng.normal(0, -1, out=z), lambda: last.shuffle(z)):
        with pytest.raises(ValueError):
            refused()
    y.backward()
    assert_same(w.grad, z)


@each_write
def test_a_leaf_parameter_is_written(device, write):
    weight = torch.nn.Parameter(ramp(device))
    write(Generator(1), weight)
    assert_same(weight, written(write))
    (2 * weight).sum().backward()
    assert weight.grad.tolist() == [2] * 8


@each_write
def test_an_inference_tensor_is_written(device, write):
    with torch.inference_mode():
        z = ramp(device)
        write(Generator(1), z)
    assert_same(z, written(write))


def test_a_view_of_a_computed_tensor_is_refused(device):
    rng, computed = Generator(1), 2 * ramp(device, requires_grad=True)
    with pytest.raises(ValueError, match="no leaf"):
        rng.normal(out=computed[::2])
    assert rng.position == 0


def test_lazy_signs_are_read():
    z, rng = torch.tensor([1j, 2j]).conj(), Generator(1, device="cpu")
    assert rng.normal(z.imag, 0).tolist() == asnumpy(z.imag).tolist() == [-1, -2]
    assert rng.lazy.normal(z.imag, 0)[:].tolist() == [-1, -2]
    assert set(rng.permutation(z).tolist()) == set(rng.choice(z, 99).tolist()) == {-1j, -2j}
    with pytest.raises(ValueError, match="conjugated"):
        rng.shuffle(z)


def test_a_new_tensor_cannot_be_fake():
    rng = Generator(1, device="cpu", like="torch")
    calls = [
        lambda: rng.normal(size=3),
        lambda: rng.permutation(3),
        lambda: rng.permuted([1, 2]),
        lambda: rng.choice(9, 3),
    ]
    for call in calls:
        with torch._subclasses.FakeTensorMode(), pytest.raises(TypeError, match="FakeTensor"):
            call()
    assert rng.position == 0


def test_harmless_modes_change_nothing():
    rng, out = Generator(1, device="cpu", like="torch"), torch.zeros(3)
    wanted = rng.at(0).normal(size=3, dtype="f4")
    counter = pytest.importorskip("torch.utils.flop_counter").FlopCounterMode(display=False)
    for mode in (torch.device("meta"), counter):
        with mode:
            results = rng.at(0).normal(size=3, dtype="f4"), rng.at(0).normal(out=out.zero_())
        for result in results:
            assert_same(result, wanted)


def test_a_sequence_of_tensor_rows_keeps_them():
    rows, table = UserList(), np.arange(18).reshape(9, 2)
    rows.data = torch.tensor(table)
    Generator(1).shuffle(rows)
    assert_same(rows.data, Generator(1).permutation(table))


def test_a_dtensor_is_only_a_samplers_out():
    run_python(
        """
        import pytest, torch, torch.distributed as dist, hashrand
        from torch.distributed.tensor import DeviceMesh, Shard, distribute_tensor

        dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
        x = distribute_tensor(torch.zeros(8), DeviceMesh("cpu", [0]), [Shard(0)])
        rng = hashrand.Generator(1, device="cpu")
        lazy = rng.at(0).lazy.normal(size=8, dtype="f4")
        for call in (
            rng.normal, rng.shuffle, rng.permutation, rng.permuted, rng.choice, hashrand.asnumpy,
            lambda x: lazy.read(out=x), lambda x: lazy[x.long()],
        ):
            with pytest.raises(TypeError, match="DTensor with no memory"):
                call(x)
        for out in (x, x.to_local()):
            x.zero_()
            rng.at(0).normal(out=out)
            assert x.full_tensor().tolist() == lazy[:].tolist()
        dist.destroy_process_group()
        """,
        GLOO_SOCKET_IFNAME="lo",
    )
