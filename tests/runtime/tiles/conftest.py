import pytest
from strided_fills import DRAWS, KERNELS, drawing


@pytest.fixture(autouse=True)
def tile_small_fills(tune):
    tune(least_tiled=0, tiles_per_try=0)


# Only a long fill would give a thread block a processor to itself, and many tiles.
@pytest.fixture(
    params=[(kernel, 0) for kernel in KERNELS]
    + [("bands", 640), ("rings", 768), ("boxes", 768), ("boxes", 512)],
    ids=lambda choice: f"{choice[0]} of {choice[1]} hashers" if choice[1] else choice[0],
)
def each_kernel(request, tune):
    kernel, hashers = request.param
    tune(strided_kernel=KERNELS.index(kernel))
    if hashers:
        tune(hashers=hashers, processors=3, sews_seams=2)


@pytest.fixture(
    params=[(name, "philox") for name in DRAWS] + [("normal float32", "md5")], ids=" ".join
)
def draw(request):
    name, engine = request.param
    return drawing(*DRAWS[name], engine)
