"""Weights that are the same under any sharding, and an epoch that survives a new world size."""

import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from helpers import ROOT, run_python

from hashrand import Generator

torch = pytest.importorskip("torch")
ht = pytest.importorskip("hashrand.torch")


def test_four_processes_hold_the_parts_of_one_draw(tmp_path, device):
    command = [sys.executable, Path(__file__).with_name("sharded_worker.py"), tmp_path / "store"]
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": "lo", "HASHRAND_DEVICE": device}
    ranks = [subprocess.Popen([*command, device, str(r), "4"], env=environment) for r in range(4)]
    try:
        assert [rank.wait(timeout=200) for rank in ranks] == [0] * 4
    finally:
        for rank in ranks:
            rank.kill()


@pytest.mark.gpu
def test_a_large_shard_on_the_gpu():
    code = """
        import torch, torch.distributed as dist, hashrand
        from torch.distributed.tensor import DeviceMesh, Shard, distribute_tensor
        from torch.testing._internal.distributed.fake_pg import FakeStore

        dist.init_process_group("fake", store=FakeStore(), rank=2, world_size=3)
        mesh = DeviceMesh("cuda", [0, 1, 2])
        x = distribute_tensor(torch.zeros(3001, 4000), mesh, [Shard(1)], src_data_rank=None)
        hashrand.Generator(1).normal(out=x)
        whole = hashrand.Generator(1).normal(out=torch.zeros(3001, 4000))
        assert x.is_cuda and torch.equal(x.to_local().cpu(), whole[:, 2668:])
    """
    assert run_python(code).returncode == 0


def world(n, size, state=None, epoch=3, **options):
    samplers = [ht.ShuffleSampler(n, 7, rank=r, world_size=size, **options) for r in range(size)]
    for sampler in samplers:
        if state:
            sampler.load_state_dict(json.loads(json.dumps(state)))
        sampler.set_epoch(epoch)
    return samplers


def in_turn(samplers, count):
    parts = [list(islice(sampler, count)) for sampler in samplers]
    return [part[i] for i in range(count) for part in parts if i < len(part)]


def order(n, epoch=3):
    return Generator(7, device="cpu").child(epoch).shuffled_range(n)


def test_ten_billion_indices_resume_under_another_world_size():
    n, seen, state = 10**10, [], None
    for size, count in ((4, 1000), (3, 20_000), (7, 5)):
        samplers = world(n, size, state)
        assert sum(map(len, samplers)) == n - len(seen)
        seen += in_turn(samplers, count)
        state = samplers[-1].state_dict()
        assert state == samplers[0].state_dict()
    assert seen == order(n)[: len(seen)].tolist() and len(set(seen)) == len(seen)
    last = in_turn(world(n, 5, {**state, "done": n - 13}), 100)
    assert last == order(n)[-13:].tolist()


@pytest.mark.parametrize("n", [0, 1, 10, 101])
@pytest.mark.parametrize("stop", [0, 2, 200])
def test_a_whole_epoch_has_each_index_once(n, stop):
    first = world(n, 4)
    seen = in_turn(first, stop)
    second = world(n, 3, first[0].state_dict())
    assert seen + in_turn(second, 200) == list(order(n))
    for sampler in second:
        sampler.set_epoch(4)
    assert in_turn(second, 200) == list(order(n, 4))


def test_drop_last_evens_the_ranks():
    samplers = world(11, 3, drop_last=True)
    assert list(map(len, samplers)) == [3, 3, 3] and in_turn(samplers, 9) == list(order(11))[:9]


def test_a_loader_that_reads_ahead_resumes_from_what_was_consumed():
    (sampler,) = world(range(50), 1)
    loader = torch.utils.data.DataLoader(
        range(50), 4, sampler=sampler, num_workers=1, multiprocessing_context="fork"
    )
    seen = torch.cat(list(islice(loader, 3))).tolist()
    assert sampler.state_dict()["done"] > 12
    assert seen + in_turn(world(50, 2, sampler.state_dict(consumed=12)), 50) == list(order(50))


def test_a_stored_state_resumes():
    state = json.loads((ROOT / "tests/fixtures/shuffle_sampler_v1.json").read_text())
    assert in_turn(world(10**10, 2, state), 2) == order(10**10)[4000:4004].tolist()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda s: ht.ShuffleSampler(5, None), TypeError, "seed must be given"),
        (lambda s: ht.ShuffleSampler(-1, 1), ValueError, "n must be"),
        (lambda s: ht.ShuffleSampler(5, 1, world_size=2), ValueError, "rank must be given"),
        (lambda s: ht.ShuffleSampler(5, 1, rank=2, world_size=2), ValueError, "rank must be below"),
        (lambda s: s.load_state_dict({}), ValueError, "state lacks"),
        (lambda s: s.load_state_dict({**s.state_dict(), "n": 6}), ValueError, "state has n 6"),
        (lambda s: s.load_state_dict({**s.state_dict(), "done": 6}), ValueError, "at most n"),
        (lambda s: ht.ShuffleSampler(5, 2).load_state_dict(s.state_dict()), ValueError, "seed"),
        (lambda s: s.state_dict(consumed=1), ValueError, "only 0 indices"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(ht.ShuffleSampler(5, 1))
