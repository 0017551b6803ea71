"""Writes the tables and charts of docs/performance.md from the benchmark report."""

import argparse
import json
import re
import statistics
import sys
from collections import defaultdict

from quality_tables import DOCS, table

REGION = re.compile(r"(<!-- tools/performance_tables.py (\w+) -->\n).*?(<!-- end -->\n)", re.DOTALL)
DEVICES = {"cuda": "GPU", "cpu": "CPU"}
PEERS = ("cuRAND", "CuPy", "JAX", "NumPy", "PyTorch", "SciPy")
KINDS = {
    "fills": "large fills",
    "distributions": "distributions",
    "array_parameters": "array parameters",
    "calls": "small calls",
    "host_calls": "small calls",
    "shuffles": "shuffles",
    "choice": "choice",
    "rows": "multivariate rows",
    "generator_arrays": "arrays of generators",
    "draws": "tokens, dropout, orders, Sobol",
    "frameworks": "functions of a key",
    "in_kernel": "inside a kernel",
    "sweep": "the sweep of shapes",
}
WORST_SHOWN = 6
# Patterns, each for the first GPU result whose work it matches.
COMMON_JOBS = [
    r"uniform float32",
    r"MD5 uniform float32",
    r"normal float32",
    r"out of \d+ x \d+, in memory as 10",
    r"out of .*, in memory as 3210",
    r"columns 8192:.*",
    r"rows of 4 by int64 id",
    r"normal\(out=tensor\) float32",
    r"normal\(out=tensor\), 256 x 16",
    r"child\(ids, step\).*",
    r"categorical, 256 x .*16",
    r"categorical, 256 x .*top_k.*",
    r"categorical, 256 x .*16, top_p.*",
    r"ht.dropout.*",
    r"hj.normal.*",
    r"permutation of 2\^28, int32",
    r"shuffled_range.*",
    r"sobol\(37\).normal.*",
]
CHARTED = ["uniform float32", "normal float32", "normal float64", "integers below 1000, int32"]
CHARTED_PEERS = ["cuRAND", "PyTorch", "CuPy", "JAX"]
BLUE, ORANGE, GREY = "#1f6fb2", "#d9730d", "#b8bec6"


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def gain(result, rivals=PEERS):
    """How many times as fast hashrand is as the fastest rival, and that one's name; or None."""
    values, unit = result["values"], result["unit"]
    power = 1 if unit.endswith("/s") else -1
    if "hashrand" not in values or not (power == 1 or unit in ("s", "ms", "us")):
        return None
    others = [name for name in values if name.startswith(rivals) and "hashrand" not in name]
    return min((((values["hashrand"] / values[n]) ** power, n) for n in others), default=None)


def compared(results):
    """Those that have a peer, the worst first."""
    return sorted(filter(gain, results), key=gain)


def comparison(results):
    rows = []
    for result in results:
        (ratio, rival), values = gain(result) or gain(result, ""), result["values"]
        ours, theirs = (f"{number(values[name])} {result['unit']}" for name in ("hashrand", rival))
        work = result["work"]
        rows.append([work, DEVICES[result["device"]], ours, f"{rival} {theirs}", f"{ratio:.2f}"])
    return table(["work", "device", "hashrand", "beside it", "speed ratio"], rows)


def by_kind(report, device):
    kinds = defaultdict(list)
    for result in compared(report["results"]):
        if result["device"] == device and result["suite"] in KINDS:
            kinds[KINDS[result["suite"]]].append(result)
    return {kind: kinds[kind] for kind in KINDS.values() if kind in kinds}


def machine(report):
    return "; ".join(f"{name}: {value}" for name, value in report["machine"].items()) + ".\n"


def sweep(report):
    worst = (by_kind(report, device)[KINDS["sweep"]][:WORST_SHOWN] for device in DEVICES)
    return comparison(result for results in worst for result in results)


def losses(report):
    kinds = (results for device in DEVICES for results in by_kind(report, device).values())
    return comparison(r for r, *_ in kinds if r["suite"] != "sweep" and gain(r)[0] < 1)


def jobs(report):
    results = [result for result in report["results"] if result["device"] == "cuda"]
    return comparison(next(r for r in results if re.fullmatch(p, r["work"])) for p in COMMON_JOBS)


def layouts(report):
    (result,) = (r for r in report["results"] if r["suite"] == "random_layouts")
    ratios = [f"{ratio:.2f}" for ratio in result["values"].values()]
    return table(["", *result["values"]], [[result["work"], *ratios]])


SECTIONS = {section.__name__: section for section in (machine, sweep, losses, jobs, layouts)}


def draw_ratios(report, path):
    import matplotlib.pyplot as plt

    figure, panels = plt.subplots(1, 2, figsize=(9.6, 3.8), sharex=True, layout="tight")
    for panel, (device, title) in zip(panels, DEVICES.items(), strict=True):
        kinds = by_kind(report, device)
        for row, results in enumerate(kinds.values()):
            ratios = [gain(result)[0] for result in results]
            heights = [row + (i * 0.618 % 1 - 0.5) / 2 for i in range(len(ratios))]
            colours = [BLUE if ratio >= 1 else ORANGE for ratio in ratios]
            panel.scatter(ratios, heights, 9, colours, alpha=0.7, linewidths=0)
            panel.vlines(statistics.median(ratios), row - 0.4, row + 0.4, "black", linewidth=1.2)
        panel.axvline(1, color=GREY, zorder=0)
        panel.set_yticks(range(len(kinds)), kinds, fontsize=8)
        panel.set(xscale="log", ylim=(len(kinds) - 0.4, -0.6))
        panel.xaxis.set_major_formatter("{x:g}")
        panel.set_title(title if device == "cuda" else "one CPU thread", fontsize=9)
        panel.tick_params(axis="y", length=0)
        panel.spines[["left", "right", "top"]].set_visible(False)
    figure.suptitle("hashrand's speed over the fastest peer's, with the median", fontsize=10)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def draw_fills(report, path):
    import matplotlib.pyplot as plt

    rows = {r["work"]: r["values"] for r in report["results"] if r["device"] == "cuda"}
    figure, panels = plt.subplots(1, len(CHARTED), figsize=(9.6, 2.3), sharey=True, layout="tight")
    names = ["hashrand", *CHARTED_PEERS]
    limit = max(rows[work]["cudaMemset"] for work in CHARTED)
    for panel, work in zip(panels, CHARTED, strict=True):
        values = rows[work]
        best = [max((v for k, v in values.items() if k.startswith(n)), default=0) for n in names]
        bars = panel.barh(names, best, color=[BLUE] + [GREY] * len(CHARTED_PEERS))
        labels = [number(value) if value else "" for value in best]
        for label, value in zip(panel.bar_label(bars, labels, fontsize=8), best, strict=True):
            is_long = value > limit / 2
            label.set(ha="right" if is_long else "left", position=(-3 if is_long else 3, 0))
            label.set_color("white" if value == best[0] and is_long else "black")
        panel.axvline(limit, color="black", linestyle=":", linewidth=1)
        panel.set(xlim=(0, 1.03 * limit), xticks=[limit], xticklabels=["cudaMemset"])
        panel.get_xticklabels()[0].set(ha="right", fontsize=8)
        panel.set_title(work, fontsize=9)
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)
    panels[0].invert_yaxis()
    card = report["machine"]["gpu"].partition(",")[0]
    figure.suptitle(f"Filling 1 GiB on an {card}, in GB/s", fontsize=10)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date")
    page = DOCS / "performance.md"
    report = json.loads((DOCS / "results" / "benchmark.json").read_text())
    text = REGION.sub(lambda at: at[1] + SECTIONS[at[2]](report) + at[3], page.read_text())
    if not parser.parse_args().check:
        page.write_text(text)
        draw_fills(report, DOCS / "results" / "speed.png")
        draw_ratios(report, DOCS / "results" / "ratios.png")
    elif text != page.read_text():
        sys.exit(f"{page.name} is out of date: run `make results`")


if __name__ == "__main__":
    main()
