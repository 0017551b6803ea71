"""Writes the tables of docs/quality.md from the batteries' reports in docs/results."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from hashrand._core.origin import ENGINES
from hashrand.cli.battery import to_json
from hashrand.cli.dieharder import caveat
from hashrand.cli.sizes import format_size

DOCS = Path(__file__).resolve().parents[1] / "docs"
REGION = re.compile(r"(<!-- tools/quality_tables.py -->\n).*(<!-- end -->\n)", re.DOTALL)
# These have a row even without a report, which says so.
LONG_RUNS = [("Dieharder", "full"), ("TestU01", "BigCrush"), ("TestU01", "Crush")]


def load_reports(folder):
    reports = {path: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}
    return {path: report for path, report in reports.items() if "battery" in report}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)


def name_cells(report):
    stream = report["stream"]
    interleave = f"`{stream['interleave']}`" if stream["interleave"] else "one"
    return [f"{report['battery']} {report['form']}", stream["engine"], interleave]


def run_row(path, report):
    tally = Counter(result["assessment"] for result in report["results"])
    failed = {result["test"] for result in report["results"] if result["assessment"] == "FAILED"}
    verdict = f"**failed** {', '.join(sorted(failed))}" if failed else "passed"
    if report["problems"]:
        verdict = f"**incomplete**: {'; '.join(report['problems'])}"
    counts = [tally[assessment] for assessment in ("PASSED", "WEAK", "FAILED")]
    data = format_size(report["bytes_fed"])
    link = f"[{verdict}](results/{path.name})"
    return [*name_cells(report), report["stream"]["seed"], data, *counts, link]


def notable_rows(report):
    """Every weak or failed result, those that Dieharder went on to resolve included."""
    earlier = report.get("earlier_rounds", [])
    for result in [*earlier, *report["results"]]:
        if result["assessment"] == "PASSED":
            continue
        test = result["test"] + (f", ntuple {result['ntuple']}" if result.get("ntuple") else "")
        outcome = result["assessment"].lower()
        if result in earlier:
            same = (result["test"], result["ntuple"])
            final = [r for r in report["results"] if (r["test"], r["ntuple"]) == same]
            verdicts = " and ".join(sorted({r["assessment"].lower() for r in final}))
            outcome += f" at {result['psamples']} samples; {verdicts} at {final[0]['psamples']}"
        else:
            outcome += caveat(result["test"])
        yield [*name_cells(report), test, f"{result['p']:.8g}", outcome]


def tables(reports):
    def order(path):
        report = reports[path]
        is_long = (report["battery"], report["form"]) in LONG_RUNS
        return not is_long, report["battery"], report["stream"]["interleave"] or "", path

    paths = sorted(reports, key=order)
    present = [name_cells(report) for report in reports.values()]
    planned = [[" ".join(run), engine, "one"] for run in LONG_RUNS for engine in ENGINES]
    runs = [run_row(path, reports[path]) for path in paths]
    runs += [[*cells, *[""] * 5, "no finished run"] for cells in planned if cells not in present]
    notable = [row for path in paths for row in notable_rows(reports[path])]
    versions = sorted({f"{report['battery']} {report['version']}" for report in reports.values()})
    names = ["battery", "engine", "streams"]
    return (
        table([*names, "seed", "input", "passed", "weak", "failed", "report"], runs)
        + f"\nThe reports come from {' and '.join(versions)}.\n"
        + "\n## Every weak or failed result\n\n"
        + (table([*names, "test", "p-value", "outcome"], notable) if notable else "None.\n")
    )


def main(arguments=None, docs=DOCS):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args(arguments).check
    reports, page = load_reports(docs / "results"), docs / "quality.md"
    text, found = REGION.subn(lambda match: match[1] + tables(reports) + match[2], page.read_text())
    if not found:
        sys.exit(f"{page.name} has lost the comments that mark its tables")
    wanted = {page: text, **{path: to_json(report) for path, report in reports.items()}}
    for path, text in wanted.items():
        if path.read_text() != text:
            if check:
                sys.exit(f"{path.name} is out of date: run `make results`")
            path.write_text(text)


if __name__ == "__main__":
    main()
