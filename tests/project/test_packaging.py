"""The source archive and its wheel work away from the checkout, and hints to install are true."""

import configparser
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig

import pytest
from helpers import ROOT

from hashrand import _native
from hashrand._core.extras import EXTRAS, install_command


@pytest.fixture
def python(tmp_path):
    """Runs in a folder that has a clean copy of the tree as `source`."""

    def run(*arguments, **environment):
        command = [sys.executable, *arguments]
        environment = {**os.environ, "CUDA_VISIBLE_DEVICES": "", **environment}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.egg-info")
    shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=unwanted)
    return run


def test_the_wheel_installs_and_runs(tmp_path, python):
    # Around the extension that is under test, which takes minutes to compile.
    setup = ("-c", "import os, runpy; os.chdir('source'); runpy.run_path('setup.py')")
    python(*setup, "build_py", PYTHONPATH="")
    (package,) = (tmp_path / "source" / "build").glob("lib*/hashrand")
    shutil.copy(_native.__file__, package)
    python(*setup, "bdist_wheel", "--skip-build", "--dist-dir", "../dist", PYTHONPATH="")
    (wheel,) = (tmp_path / "dist").glob("*-abi3-*.whl")
    shutil.rmtree(tmp_path / "source")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", str(wheel))

    site = tmp_path / "site"
    assert "known answers match" in python("site/bin/hashrand", "selftest", PYTHONPATH=str(site))
    include = site / "hashrand" / "include"
    assert str(include) in python("-m", "hashrand", "info", PYTHONPATH=str(site))
    for header in (ROOT / "cuda").rglob("*.*"):
        assert (include / header.relative_to(ROOT / "cuda")).is_file()
    assert (site / "hashrand" / "py.typed").is_file()
    assert not (site / "cuda").exists()  # it would hide NVIDIA's package


def test_the_source_archive_has_tests_that_run(tmp_path, python):
    def files(root):
        paths = (path.relative_to(root) for path in root.glob("*/**/*") if path.is_file())
        return {p for p in paths if not re.search(r"__pycache__|egg-info|hashrand/include", str(p))}

    here = ("--no-isolation", "--skip-dependency-check")  # an archive needs no NumPy 2
    python("-m", "build", "--sdist", *here, "--outdir", "dist", "source", PYTHONPATH="")
    (archive,) = (tmp_path / "dist").iterdir()
    python("-m", "tarfile", "--extract", archive, "unpacked")
    (root,) = (tmp_path / "unpacked").iterdir()
    assert files(root) == files(tmp_path / "source")

    shutil.copy(_native.__file__, root / "hashrand")
    chosen = "test_a_stored_pickle_still_reads or test_the_links_lead_somewhere"
    tests = [root / "tests" / name for name in ("lazy/test_lazy.py", "project/test_docs.py")]
    assert " passed" in python("-m", "pytest", *tests, "-k", chosen, PYTHONPATH=str(root))


def test_a_free_threaded_python_is_told_why_it_cannot_install(monkeypatch):
    pytest.importorskip("setuptools.command.build_ext")
    monkeypatch.setattr(sysconfig, "get_config_var", {"Py_GIL_DISABLED": 1}.get)
    with pytest.raises(SystemExit, match="free-threaded"):
        runpy.run_path(ROOT / "setup.py")


@pytest.mark.parametrize("extra", EXTRAS)
def test_a_hint_installs_what_its_extra_would(extra):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    packages = setup["options.extras_require"][extra].split()
    assert shlex.split(install_command(extra)) == ["pip", "install", *packages]


def test_no_hint_asks_an_index_for_hashrand():
    patterns = ("*.md", "docs/*.md", "examples/*.py", "hashrand/**/*.py", "notebooks/*.ipynb")
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    hint = re.compile(r"pip install (-\S+ )*\W*hashrand")
    assert paths and [path.name for path in paths if hint.search(path.read_text())] == []
