"""`hashrand test` and the TestU01 driver, with the real batteries."""

import errno
import json
import os
import runpy
import shutil
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np
import pytest
from helpers import ROOT

import hashrand
from hashrand.cli import dieharder, main
from hashrand.cli.battery import EARLY_END

needs_dieharder = pytest.mark.skipif(not shutil.which("dieharder"), reason="no dieharder")
needs_testu01 = pytest.mark.skipif(
    not os.path.exists("/usr/include/testu01/bbattery.h"), reason="no TestU01"
)
RESULTS = ROOT / "docs" / "results"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    yield
    shutil.rmtree(tmp_path)  # the dumps are large


@pytest.fixture
def one_short_test(monkeypatch):
    monkeypatch.setitem(dieharder.FORMS, "quick", (dieharder.Run("-d 15 -t 10000", 2),))


def read_report():
    with open("report") as file:
        return json.load(file)


def run_test(arguments):
    return main(["test", "--json", "report", "--force", *arguments.split()]), read_report()


def run_small_crush(arguments):
    command = [sys.executable, ROOT / "tools" / "crush.py", "--battery", "SmallCrush"]
    status = subprocess.run([*command, "--json", "report", *arguments.split()]).returncode
    return status, read_report()


def stand_in(monkeypatch, code):
    monkeypatch.setattr(dieharder, "program", lambda: [sys.executable, "-c", code])


@needs_dieharder
def test_the_quick_form_passes_as_published(engine):
    status, report = run_test(f"--quick --engine {engine} --seed 1 --device cpu")
    assert (status, report["passed"], report["problems"]) == (0, True, [])
    published = json.loads((RESULTS / f"dieharder-quick-{engine}.json").read_text())
    assert report["arguments"] == published["arguments"]
    if report["version"] == published["version"]:
        expected = [result["p"] for result in published["results"]]
        assert [result["p"] for result in report["results"]] == pytest.approx(expected, abs=1e-6)


@needs_dieharder
def test_a_bad_stream_fails(capsys):
    powers = np.cumprod(np.full(10**6, 65539, np.uint32), dtype=np.uint32)
    with open("randu", "wb") as file:
        state = np.uint32(1)
        for _ in range(100):
            words = powers * state
            file.write(words)
            state = words[-1]
    status, report = run_test("--quick --file randu")
    assert (status, report["passed"], report["problems"]) == (1, False, [])
    assert capsys.readouterr().out.splitlines()[-1].startswith("FAILED: ")


@needs_dieharder
def test_the_start_of_a_shuffled_range_passes_the_quick_form():
    order = hashrand.Generator(1, device="cpu").shuffled_range(2**32)
    order.read(slice(10**8), dtype=np.uint32).tofile("order")
    status, report = run_test("--quick --file order")
    assert (status, report["problems"], len(report["results"])) == (0, [], 40)


@needs_dieharder
def test_a_short_file_is_not_rewound(capsys):
    hashrand.Generator(1).tofile("short", 10**6)
    status, report = run_test("--file short")
    assert (status, report["problems"][0], report["results"]) == (1, EARLY_END, [])
    assert "INCOMPLETE" in capsys.readouterr().out


@needs_dieharder
def test_dieharder_reads_from_the_first_word_and_skips_none(monkeypatch):
    monkeypatch.setitem(dieharder.FORMS, "quick", (dieharder.Run("-d 203 -n 0 -t 100 -p 1"),))
    words = hashrand.Generator(1, device="cpu").bits(100)  # just what that test sums

    def p_value():
        words.tofile("words")
        report = run_test("--file words")[1]
        assert report["problems"] == []
        return report["results"][0]["p"]

    before = p_value()
    words[0] ^= 1 << 31
    assert p_value() != before


@needs_dieharder
def test_a_dump_gives_the_results_of_its_stream(one_short_test):
    stream = "--seed 3 --engine md5 --position 5 --interleave items:100"
    status, expected = run_test(f"{stream} --log log")
    assert (status, expected["stream"]["interleave"]) == (0, "items:100")
    with open("log") as log:
        assert f"{expected['results'][0]['p']:.8f}" in log.read()
    for format in ("raw", "ascii"):
        assert main(["dump", format, "--bytes=9MB", "--format", format, *stream.split()]) == 0
        assert run_test(f"--file {format}")[1]["results"] == expected["results"]


@needs_dieharder
def test_dieharder_reads_the_ascii_form_by_itself():
    def p_value(format, reader):
        hashrand.Generator(3).tofile(format, 400_000, format=format)
        command = f"dieharder -g {reader} -f {format} -d 203 -t 1000 -p 50 -D pvalues"
        return float(subprocess.check_output(command.split()))

    assert 0 < p_value("ascii", 202) == p_value("raw", 201) < 1


def row(ntuple, psamples, p, assessment):
    return f"   sts_serial|{ntuple:4}|    100000|{psamples:8}|{p}|{assessment:^10}\n"


@pytest.mark.parametrize(
    ("lines", "exit_status", "status", "problem"),
    [
        ([row(2, 100, 0.001, "WEAK")], 0, 0, None),
        ([row(2, 100, 0.001, "WEAK"), row(2, 200, 0.4, "PASSED")], 0, 0, None),
        ([row(2, 100, 0.001, "WEAK"), row(2, 200, 0.0, "FAILED")], 0, 1, None),
        ([], 0, 1, "1 results came instead of 2"),
        ([row(2, 100, "-nan", "PASSED")], 0, 1, "nan"),
        ([row(2, 100, 0.4, "PASSED"), "# The file was rewound 3 times\n"], 0, 1, "rewound"),
        ([row(2, 100, 0.4, "PASSED")], 3, 1, "status 3"),
    ],
)
def test_the_output_decides(lines, exit_status, status, problem, one_short_test, monkeypatch):
    output = "".join([row(1, 100, 0.5, "PASSED"), *lines])
    stand_in(monkeypatch, f"print({output!r}); raise SystemExit({exit_status})")
    actual, report = run_test("--seed 1 --device cpu")
    assert actual == status
    assert problem in report["problems"][0] if problem else not report["problems"]
    assert len(report["earlier_rounds"]) == output.count(" 200|")


@pytest.fixture
def two_passes(one_short_test, monkeypatch):
    output = row(1, 100, 0.5, "PASSED") + row(2, 100, 0.4, "PASSED")
    stand_in(monkeypatch, f"print({output!r})")


@pytest.mark.parametrize("cause", ["Broken pipe", "No space left on device"])
def test_a_failed_print_keeps_the_report(cause, two_passes, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with (
        open(writing, "w") as pipe,
        open("/dev/full", "w") as full,
        redirect_stdout(pipe if cause == "Broken pipe" else full),
    ):
        status, report = run_test("--seed 1 --device cpu")
    assert (status, len(report["results"])) == (0, 2)
    warning = f"hashrand: standard output: {cause}; carrying on without it\n"
    assert capsys.readouterr().err == warning


def test_a_failed_log_keeps_the_report(two_passes, capsys):
    status, report = run_test("--seed 1 --device cpu --log /dev/full")
    assert (status, len(report["results"])) == (0, 2)
    assert capsys.readouterr().err.count("hashrand: /dev/full: No space") == 1


def test_a_failed_report_keeps_the_summary(two_passes, capsys):
    assert main(["test", "--seed=1", "--device=cpu", "--json=/dev/full"]) == 1
    output, errors = capsys.readouterr()
    assert "PASSED: 2 passed" in output and errors.startswith("hashrand: /dev/full: No space")


def test_the_report_is_not_blamed_for_other_errors(monkeypatch, capsys):
    def fail(*arguments):
        raise OSError(errno.EMFILE, "Too many open files")

    stand_in(monkeypatch, "")
    monkeypatch.setattr("hashrand.cli.battery.feed", fail)
    assert main(["test", "--seed=1", "--device=cpu", "--json=report"]) == 1
    assert capsys.readouterr().err == "hashrand: Too many open files\n" and not os.listdir()


def test_the_log_may_be_a_stream(two_passes, tmp_path):
    (tmp_path / "log").write_text("kept")
    with open("log", "a") as log:
        assert run_test(f"--seed 1 --device cpu --log /dev/fd/{log.fileno()}")[0] == 0
    assert (tmp_path / "log").read_text().startswith("kept   sts_serial|")


def test_a_missing_dieharder_gets_its_install_command(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["test"]) == 1
    assert "apt-get install dieharder" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--file absent", "absent: No such file"),
        ("--file .", "regular file"),
        ("--file precious --seed 1", "--seed chooses a stream"),
        ("--file precious --json precious --force", "different files"),
        ("--json precious", "--force"),
        ("--json report --log precious", "--force"),
        ("--json absent/report", "absent/report: No such file"),
        ("--json report --log absent/log", "absent/log: No such file"),
    ],
)
def test_bad_files_are_refused_before_the_run(arguments, message, tmp_path, monkeypatch, capsys):
    stand_in(monkeypatch, "open('started', 'w')")
    (tmp_path / "precious").write_text("kept")
    assert main(["test", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert os.listdir() == ["precious"] and (tmp_path / "precious").read_text() == "kept"


@needs_testu01
def test_small_crush_passes():
    status, report = run_small_crush("--seed 1 --device cpu")
    assert (status, report["passed"], len(report["results"])) == (0, True, 15)


@needs_testu01
def test_small_crush_notices_an_early_end():
    hashrand.Generator(1).tofile("short", 1000)
    status, report = run_small_crush("--file short")
    assert (status, report["problems"][0]) == (1, EARLY_END)


def run_by_test(arguments):
    command = [sys.executable, ROOT / "tools" / "crush_by_test.py", "--battery", "SmallCrush"]
    command += ["--json", "report", *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True), read_report()


@needs_testu01
def test_a_battery_run_test_by_test_resumes_and_keeps_to_its_stream():
    ran, begun = run_by_test("--seed 1 --engine md5 --limit 2")
    assert (ran.returncode, begun["problems"]) == (1, ["2 of 10 tests have run"])

    ran, kept = run_by_test("--seed 2 --engine md5")
    assert ran.returncode == 1 and "another run" in ran.stderr and kept == begun

    ran, whole = run_by_test("--seed 1 --engine MD5 --jobs 2")
    assert (ran.returncode, whole["passed"], len(whole["results"])) == (0, True, 15)
    assert whole["tests"][:2] == begun["tests"] and whole["results"][:2] == begun["results"]
    assert [int(test["position"]) for test in whole["tests"]] == [t * 2**40 for t in range(10)]


def test_both_tails_of_testu01_count():
    assess = runpy.run_path(ROOT / "tools" / "crush.py")["assess"]
    assessments = [assess(p) for p in (0, 1e-4, 0.5, 1 - 1e-4, 1)]
    assert assessments == ["FAILED", "WEAK", "PASSED", "WEAK", "FAILED"]


def test_the_quality_page_follows_the_reports(tmp_path):
    update = runpy.run_path(ROOT / "tools" / "quality_tables.py")["main"]
    update(["--check"])

    report = json.loads((RESULTS / "dieharder-quick-md5.json").read_text())
    first = report["results"][0]
    first["test"] = "diehard_sums"
    report |= {"form": "full", "earlier_rounds": [first | {"psamples": 7, "assessment": "WEAK"}]}
    first |= {"p": 1e-8, "assessment": "FAILED"}
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "full.json").write_text(json.dumps(report))
    shutil.copy(ROOT / "docs" / "quality.md", tmp_path)
    with pytest.raises(SystemExit, match="out of date"):
        update(["--check"], tmp_path)
    update([], tmp_path)
    page = (tmp_path / "quality.md").read_text()
    assert page.count("| no finished run |") == 5
    assert "[**failed** diehard_sums](results/full.json)" in page
    assert "| weak at 7 samples; failed at 100 |" in page
    assert "| 1e-08 | failed (Dieharder marks this test 'do not use') |" in page
