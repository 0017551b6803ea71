"""The manual's Python examples run, and its links lead somewhere."""

import re
from importlib.util import find_spec

import pytest
from helpers import ROOT, run_python

import hashrand

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])
EXAMPLE = re.compile(r"(<!-- gpu -->\n)?```python\n(.*?)```", re.DOTALL)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, device, tmp_path):
    found = EXAMPLE.findall(page.read_text())
    examples = [text for needs_gpu, text in found if device == "cuda" or not needs_gpu]
    code = "\n".join(text for text in examples if "to_dask" not in text or find_spec("dask"))
    for module in re.findall(
        r"^(?:import|from) (torch|cupy|jax|numba|triton|sklearn)", code, re.MULTILINE
    ):
        pytest.importorskip(module)
    (script := tmp_path / "examples.py").write_text(code)  # Triton reads a kernel's source
    settings = {"TRITON_INTERPRET": str(int(device == "cpu")), "HASHRAND_DEVICE": device}
    run = f"import runpy; runpy.run_path({str(script)!r})"
    assert run_python(run, XLA_PYTHON_CLIENT_PREALLOCATE="false", **settings).returncode == 0


@every_page
def test_the_links_lead_somewhere(page):
    prose = EXAMPLE.sub("", page.read_text())
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def entries_of(page):
    """The names that have a heading, or stand in a table's column of names."""
    names = set(re.findall(r"^#+ `?(\w+)`?$", page, re.MULTILINE)) & set(hashrand.__all__)
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        header, _, *rows = (re.split(r"(?<!\\)\|", line) for line in table.splitlines())
        for column, title in enumerate(header):
            if title.strip() in ("class", "exception", "function", "member", "samplers"):
                cells = " ".join(row[column] for row in rows)
                names.update(re.findall(r"`(?:hashrand\.)?(\w+)[^`]*`", cells))
    return names


def test_a_mention_is_no_entry():
    page = "## Generator\n`seed`\n\n| function | does |\n|---|---|\n| `rand(key)` | as `randn` |\n"
    assert entries_of(page) == {"Generator", "rand"}


def test_the_reference_names_everything_public():
    entries = entries_of((ROOT / "docs" / "api.md").read_text())
    names = [*hashrand.__all__, *dir(hashrand.Generator)]
    assert [name for name in names if not name.startswith("_") and name not in entries] == []
