"""Reduces a lazy array on two Dask workers. The values do not depend on the chunks or workers."""

from distributed import Client, LocalCluster

import hashrand

if __name__ == "__main__":
    normals = hashrand.Generator(42).lazy.normal(size=10**8)
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster):
        first, second = (normals.to_dask(chunks).max().compute() for chunks in (10**7, 3_141_592))
    print(f"largest of {normals.size} normals: {first} | with other chunks too: {first == second}")
