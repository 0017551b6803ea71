"""`categorical` against a plain statement of its definition, and against its law."""

import ml_dtypes
import numpy as np
import pytest
from helpers import AxisError, assert_rate, assert_same, portable_code, to_device
from scipy import special, stats

from hashrand import Generator, GeneratorArray, asnumpy

FILTERS = [
    {},
    {"temperature": 0.7},
    {"temperature": 0},
    {"top_k": 1},
    {"top_k": 5},
    {"top_k": 3000},
    {"top_p": 0.9},
    {"top_p": 0.05, "temperature": 2.5},
    {"min_p": 0.1},
    {"top_k": 50, "top_p": 0.9, "min_p": 0.02, "temperature": 1.3},
]


def pick_of(logits, noise, temperature=1.0, top_k=0, top_p=1.0, min_p=0.0):
    order = np.argsort(-logits, kind="stable")[: top_k or None]
    order = order[logits[order] > -np.inf]
    if temperature == 0:
        return order[0]
    with np.errstate(all="ignore"):
        own = logits[order]
        shares = np.exp(np.where(own == own[0], 0, (own - own[0]) / temperature))
        weights = np.floor(2.0**40 * shares).astype(np.uint64)
        ahead = np.cumsum(weights) - weights
        kept = order[((top_p == 1) | (ahead < top_p * weights.sum())) & (shares >= min_p)]
        scores = logits[kept] / temperature + noise[kept]
    return kept[np.lexsort((kept, -noise[kept], -scores))[0]]


def by_definition(rng, logits, axis=-1, **options):
    """It moves `rng` on as the draw would."""
    noise = asnumpy(rng.gumbel(size=logits.shape, dtype="f4"))
    lines, noise = (np.moveaxis(array.astype(float), axis, -1) for array in (logits, noise))
    picks = np.empty(lines.shape[:-1], np.int64)
    each = {name: np.broadcast_to(value, picks.shape) for name, value in options.items()}
    for i in np.ndindex(picks.shape):
        picks[i] = pick_of(lines[i], noise[i], **{name: own[i] for name, own in each.items()})
    return picks


def check(logits, device, engine="philox", position=3, given=None, **options):
    rng = Generator(5, engine=engine, device=device, position=position)
    twin = Generator(5, engine=engine, device="cpu", position=position)
    picks = rng.categorical(logits if given is None else given, **options)
    assert_same(picks, by_definition(twin, logits, **options))
    assert rng.position == twin.position


def some_logits(shape, dtype="f4", spread=3.0):
    return (spread * np.random.default_rng(1).standard_normal(shape)).astype(dtype)


@pytest.mark.parametrize(
    "shape", [(40, 1), (700, 2), (300, 8), (90, 33), (50, 257), (9, 4099), (3, 50257)], ids=str
)
def test_the_definition(shape, device):
    for options in FILTERS:
        check(some_logits(shape), device, **options)


@pytest.mark.parametrize("dtype", ["f8", "f2", ml_dtypes.bfloat16], ids=["f8", "f2", "bf16"])
@pytest.mark.parametrize("shape", [(200, 7), (5, 20_011), (24, 1024)], ids=str)
def test_every_dtype_and_the_ties_of_narrow_ones(dtype, shape, device):
    for options in FILTERS:
        check(some_logits(shape, dtype), device, position=2**34 - 1000, **options)


@pytest.mark.parametrize("shape", [(200, 7), (3, 9001)], ids=str)
def test_md5(shape, device):
    for options in ({}, FILTERS[-1]):
        check(some_logits(shape), device, "md5", **options)


@pytest.mark.parametrize("level", ["portable", "avx2"])
def test_every_instruction_set(level):
    with portable_code(level):
        for options in FILTERS:
            check(some_logits((11, 2100)), "cpu", **options)


def test_a_line_of_ten_million(device):
    logits = some_logits(10**7)
    noise = Generator(5, device="cpu").gumbel(size=10**7, dtype="f4").astype(float)
    rng, given = Generator(5, device=device), to_device(logits, device)
    assert int(rng.at(0).categorical(given)) == np.argmax(logits + noise)
    best = np.flatnonzero(logits > 12)  # which holds the first 50
    expected = best[pick_of(logits[best].astype(float), noise[best], top_k=50, top_p=0.9)]
    assert len(best) > 50 and int(rng.at(0).categorical(given, top_k=50, top_p=0.9)) == expected


@pytest.mark.parametrize("shape", [(2**17, 8), (40_000, 100)], ids=str)
def test_many_short_lines(shape, device):
    logits = some_logits(shape)
    noise = Generator(5, device="cpu").gumbel(size=shape, dtype="f4").astype(float)
    assert_same(Generator(5, device=device).categorical(logits), (logits + noise).argmax(1))


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_any_axis_and_strides(axis, device):
    whole = some_logits((70, 9, 140))
    key = np.s_[::-1, 1:7, 3::2]
    for options in ({}, FILTERS[-1]):
        check(whole[key], device, given=to_device(whole, device)[key], axis=axis, **options)
        check(whole[:, :2, 1:], device, given=to_device(whole, device)[:, :2, 1:], **options)


@pytest.mark.parametrize("length", [12, 700, 6000])
def test_ties_at_a_filters_edge(length, device):
    for levels in (1, 3):
        logits = np.random.default_rng(2).integers(levels, size=(20, length)).astype("f4")
        logits[:, ::2] *= -1  # which also makes zeros of both signs
        for options in ({"top_k": 4}, {"top_k": length // 2}, {"top_p": 0.25}, {"min_p": 1}):
            check(logits, device, **options)
        check(logits, device, temperature=0)


@pytest.mark.parametrize("dtype", ["f4", ml_dtypes.bfloat16], ids=["f4", "bf16"])
@pytest.mark.parametrize("step", [1e-3, 2.0], ids=["distinct", "tied"])
def test_top_p_just_beside_the_weight_ahead_of_the_winner(dtype, step, device):
    gaps = np.repeat([1e-8, 1e-6, 2e-5, 5e-5, 3e-4], 16) * np.tile([1, -1], 40)
    logits = (np.round(some_logits((len(gaps), 20_011)) / step) * step).astype(dtype)
    shares = []
    winners = by_definition(Generator(5, device="cpu", position=3), logits)
    for line, winner in zip(logits.astype(float), winners, strict=True):
        is_earlier = np.arange(len(line)) < winner
        is_ahead = (line > line[winner]) | ((line == line[winner]) & is_earlier)
        shares.append(special.softmax(line)[is_ahead].sum())
    check(logits, device, top_p=np.clip(shares + gaps, 1e-9, 1))


@pytest.mark.parametrize("length", [9, 3000])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_masked_and_huge_logits(length, dtype, device):
    largest, logits = np.finfo(dtype).max, some_logits((8, length), dtype)
    logits[0, 1:] = -np.inf
    logits[1, :-2] = -np.inf
    logits[2, ::3] = np.inf
    logits[3] += 1e30
    logits[4] = -largest
    logits[5, ::2], logits[5, 1::2] = largest, -largest
    logits[6] *= 1e-30
    logits[7] += 1e6
    for options in [*FILTERS, {"temperature": 1e-30}, {"temperature": 1e30, "top_p": 0.5}]:
        check(logits, device, **options)


@pytest.mark.parametrize("length", [10, 5000])
def test_options_for_each_line(length, device):
    choose = np.random.default_rng(3).choice
    options = {
        "temperature": choose([0, 0.5, 1, 2], (6, 7)).astype("f4"),
        "top_k": choose([0, 1, 7, 10**6], 7).astype("i4"),
        "top_p": choose([1, 0.9, 0.3], (6, 1)),
        "min_p": choose([0, 0.2], (6, 7)),
    }
    check(some_logits((6, 7, length)), device, **options)


@pytest.mark.parametrize("length", [6, 2500])
def test_weights_are_read_as_their_logarithms(length, device):
    weights = np.exp(some_logits((30, length))) * (some_logits((length, 30)).T < 2)
    weights[:, 0] += 1e-42
    with np.errstate(divide="ignore"):
        logits = np.log(weights.astype(float))
    for options in FILTERS:
        picks = Generator(5, device=device).categorical(p=weights, **options)
        assert_same(picks, by_definition(Generator(5, device="cpu"), logits, **options))
    assert int(Generator(5, device=device).categorical(p=[0, 0, 7])) == 2


@pytest.mark.parametrize("length", [5, 300, 40_000])
def test_a_generator_for_each_line(length, device):
    logits, seeds = some_logits((4, 2, length)), [3, 9, 2**63, 3]
    rngs = GeneratorArray(seeds, device=device, position=[0, 1, 2**34 - 2, 7])
    alone = list(rngs)
    for options in ({}, FILTERS[-1], {"check": False}):
        expected = [
            asnumpy(g.categorical(x, **options)) for g, x in zip(alone, logits, strict=True)
        ]
        assert_same(rngs.categorical(logits, **options), np.stack(expected))
    assert [rng.state for rng in rngs] == [rng.state for rng in alone]
    with pytest.raises(ValueError, match="across the generators"):
        rngs.categorical(logits, axis=0)


@pytest.mark.parametrize("length", [5, 300, 70_001])
@pytest.mark.parametrize("options", [{}, {"top_p": 0.9}], ids=str)
def test_unchecked_lines_move_their_generators_and_spoil_an_overrun(length, options, device):
    logits = some_logits((3, length))
    rngs = GeneratorArray([3, 9, 4], device=device, position=[0, 2**64 - 2 * length - 1, 2**34 - 2])
    alone = list(rngs)
    for call in range(4):
        expected = [
            -1 if i == 1 and call > 1 else int(rng.categorical(logits[i], **options))
            for i, rng in enumerate(alone)
        ]
        assert asnumpy(rngs.categorical(logits, **options, check=False)).tolist() == expected
    assert [rngs[i].state for i in (0, 2)] == [alone[i].state for i in (0, 2)]


@pytest.mark.parametrize(
    ("options", "kept"), [({}, 6), ({"top_k": 3}, 3), ({"top_p": 0.8}, 4), ({"min_p": 0.5}, 2)]
)
def test_the_law(options, kept, device):
    logits = np.log([0.16, 0.04, 0.33, 0.08, 0.25, 0.14])
    picks = Generator(1, device=device).categorical(
        np.broadcast_to(logits, (200_000, 6)), **options
    )
    counts, survivors = np.bincount(asnumpy(picks), minlength=6), np.argsort(-logits)[:kept]
    expected = 200_000 * special.softmax(logits[survivors])
    assert stats.chisquare(counts[survivors], expected).pvalue > 1e-4


def test_tokens_twenty_logits_down_come_at_their_true_rate(device):
    lines, length = (2**17, 2**17) if device == "cuda" else (2**13, 2**16)
    line = np.full(length, -20, "f4")
    line[77] = 0
    logits = np.broadcast_to(line, (lines, length))
    rounds = 1 if device == "cuda" else 2
    rng = Generator(1, device=device)
    hits = sum((asnumpy(rng.categorical(logits)) != 77).sum() for _ in range(rounds))
    chance = 1 - 1 / (1 + (length - 1) * np.exp(-20))
    assert hits > 0 and stats.binomtest(int(hits), rounds * lines, chance).pvalue > 1e-4


def test_tokens_twelve_logits_down_come_at_their_true_rate(device):
    line = np.full(1024, -12, "f4")
    line[77] = 0
    picks = Generator(1, device=device).categorical(np.broadcast_to(line, (50_000, 1024)))
    assert_rate((asnumpy(picks) != 77).sum(), 50_000, 1 - 1 / (1 + 1023 * np.exp(-12)))


def test_out_and_dtype(device):
    logits, rng = some_logits((6, 100)), Generator(5, device=device)
    expected, out = asnumpy(rng.at(0).categorical(logits)), to_device(np.zeros(12, "i4"), device)
    assert_same(rng.at(0).categorical(logits, dtype="i1"), expected.astype("i1"))
    for is_checked in (True, False):
        rng.at(0).categorical(logits, out=out[is_checked::2], check=is_checked)
    assert_same(out, np.repeat(expected, 2).astype("i4"))
    assert rng.categorical(logits[:0]).shape == (0,)


@pytest.mark.parametrize("length", [4, 900, 70_000])
@pytest.mark.parametrize("options", [{}, {"top_k": 2}], ids=str)
def test_bad_lines(length, options, device):
    rng, logits = Generator(5, device=device), some_logits((3, length))
    good, out = asnumpy(rng.at(0).categorical(logits, **options)), to_device(np.full(3, 9), device)
    logits[1, -1], logits[2] = np.nan, -np.inf
    with pytest.raises(ValueError, match=r"line \[1\] of logits has a NaN"):
        rng.categorical(logits, out=out, **options)
    with pytest.raises(ValueError, match="nothing to pick"):
        rng.categorical(logits[2], **options)
    with pytest.raises(ValueError, match="negative, infinite or NaN weight"):
        rng.categorical(p=logits[0] - logits[0].mean(), **options)
    assert rng.position == 0 and asnumpy(out).tolist() == [9, 9, 9]
    assert asnumpy(rng.categorical(logits, check=False, **options)).tolist() == [good[0], -1, -1]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"temperature": -1}, ValueError, "temperature must be non-negative"),
        ({"temperature": np.nan}, ValueError, "temperature"),
        ({"temperature": [1, -1.5]}, ValueError, r"is -1.5 for line \[1\]"),
        ({"temperature": [1, 1, 1]}, ValueError, "does not broadcast"),
        ({"top_p": 0}, ValueError, r"top_p must be in \(0, 1\]"),
        ({"top_p": 1.1}, ValueError, r"top_p must be in \(0, 1\]"),
        ({"top_p": [0.5, 0]}, ValueError, "top_p"),
        ({"min_p": 2}, ValueError, "min_p"),
        ({"top_k": -1}, ValueError, "top_k"),
        ({"top_k": 1.5}, TypeError, "top_k must be an integer"),
        ({"p": [1, 2]}, TypeError, "not both"),
        ({"logits": None}, TypeError, "not neither"),
        ({"logits": np.zeros((2, 0))}, ValueError, "empty"),
        ({"logits": 3.0}, ValueError, "must have an axis"),
        ({"logits": ["a"]}, TypeError, "real numbers"),
        ({"logits": np.broadcast_to(0.0, 2**31)}, ValueError, r"under 2\*\*31"),
        ({"logits": np.broadcast_to(0.0, 2**24), "top_p": 0.5}, ValueError, "with top_p"),
        ({"logits": np.zeros(129), "dtype": "i1"}, ValueError, "overflow"),
        ({"axis": 2}, AxisError, "axis"),
        ({"dtype": "f4"}, TypeError, "dtype must be int64"),
        ({"out": np.zeros(3, int)}, ValueError, "out must have shape"),
    ],
)
def test_bad_arguments_take_no_position(arguments, error, message, device):
    for rng in (Generator(1, device=device), GeneratorArray(1, device=device)):
        with pytest.raises(error, match=message):
            rng.categorical(**{"logits": np.zeros((2, 5)), **arguments})
        assert (rng if isinstance(rng, Generator) else rng[()]).position == 0
