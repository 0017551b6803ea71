"""One rank of test_torch_distributed.py. Arguments: a file to meet in, device, rank, world size."""

import os
import sys

import pytest
import torch
import torch.distributed as dist
from torch.distributed.tensor import (
    DeviceMesh,
    DTensor,
    Partial,
    Replicate,
    Shard,
    distribute_tensor,
)
from torch.distributed.tensor.placement_types import _StridedShard

import hashrand.torch as ht
from hashrand import Generator


def check(mesh, placements, shape, draw):
    rng, twin = (Generator(42).child("layer.weight") for _ in range(2))
    zeros = distribute_tensor(torch.zeros(shape), mesh, placements, src_data_rank=None)
    parameter = torch.nn.Parameter(zeros)
    assert draw(rng, parameter) is parameter
    whole = draw(twin, torch.zeros(shape))
    assert rng.position == twin.position
    if mesh.get_coordinate() is not None:
        own = distribute_tensor(whole, mesh, placements, src_data_rank=None).to_local()
        assert own.device.type == mesh.device_type
        assert torch.equal(parameter.to_local(), own), (placements, shape)
        if mesh.device_type == "cpu":  # ranks that share a GPU cannot gather there
            assert torch.equal(parameter.full_tensor(), whole), (placements, shape)


def weights(rng, out):
    return rng.normal(0, 0.02, out=out)


def main(store, device, rank, world_size):
    dist.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=world_size)
    line, square = DeviceMesh(device, [0, 1, 2, 3]), DeviceMesh(device, [[0, 1], [2, 3]])
    three = DeviceMesh(device, [0, 1, 2])
    for shape in ((8, 12), (7, 5), (1, 3), (5, 2, 9)):
        for placement in (Shard(0), Shard(1), Replicate()):
            check(line, [placement], shape, weights)
            check(three, [placement], shape, weights)
            for second in (Shard(0), Shard(len(shape) - 1), Replicate()):
                check(square, [placement, second], shape, weights)
    for shape in ((8, 3), (11, 3)):
        check(square, [_StridedShard(0, split_factor=2), Shard(0)], shape, weights)
    check(line, [Shard(1)], (3, 5), lambda rng, out: rng.gamma([1, 2, 3, 4, 5], out=out))
    check(square, [Shard(0), Shard(1)], (5, 3), lambda rng, out: rng.dirichlet([1, 2, 3], out=out))

    rng, summed = Generator(1), DTensor.from_local(torch.zeros(3), line, [Partial()])
    with pytest.raises(ValueError, match="sharded or replicated"):
        rng.normal(out=summed)
    assert rng.position == 0

    dealt = [None] * world_size
    dist.all_gather_object(dealt, list(ht.ShuffleSampler(10, seed=1)))
    assert sorted(index for part in dealt for index in part) == list(range(10))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:3], *map(int, sys.argv[3:]))
    # A mesh keeps gloo's threads alive, and one that frees a tensor while Python shuts down aborts
    # the process: https://github.com/pytorch/pytorch/issues/190489
    os._exit(0)
