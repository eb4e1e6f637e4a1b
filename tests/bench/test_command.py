"""Runs `theia bench` against a real daemon, with its OCR and with a scripted model server."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.support.chat_server import ChatServer, Raw
from tests.support.daemon import Daemon
from theia_daemon.cli import theia

SCREEN = Path(__file__).parents[2] / "benchmarks/cases/dev/images/mousepad-search.png"
WINDOW_TOP = (280, 166, 880, 240)
FILE_MENU, HELP_MENU, SCISSORS = [0, 0, 38, 26], [270, 0, 316, 26], [313, 30, 350, 65]
CASES = [
    ("File menu", FILE_MENU, "text"),
    ("file  MENU", FILE_MENU, "text"),
    ("Help menu", HELP_MENU, "text"),
    ("Edit menu", HELP_MENU, "text"),
    ("Invoices menu", HELP_MENU, "text"),
    ("scissors icon", SCISSORS, "icon"),
    ("Purchase button", None, "absent"),
    ("View menu", None, "absent"),
]


@pytest.fixture(scope="module")
def model_server():
    with ChatServer() as server:
        yield server


@pytest.fixture(scope="module")
def home(tmp_path_factory, model_server):
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    settings = {"openai_url": model_server.url, "openai_retries": 0, "model_engine": "none"}
    with Daemon(tmp_path_factory.mktemp("home"), env, **settings) as daemon:
        yield daemon.home


@pytest.fixture
def folder(tmp_path):
    with Image.open(SCREEN) as screen:
        screen.crop(WINDOW_TOP).save(tmp_path / "top.png")
    write_cases(tmp_path, CASES)
    return tmp_path


@pytest.fixture
def bench(home, folder):
    def run(*options, exit_code=0, home=home):
        env = {"THEIA_HOME": str(home), "THEIA_URL": None, "THEIA_TOKEN": None}
        result = CliRunner().invoke(
            theia, ["bench", *map(str, (folder, *options))], env=env, catch_exceptions=False
        )
        assert result.exit_code == exit_code, result.output
        return result.output

    return run


def write_cases(folder, cases):
    lines = (
        json.dumps({"image": "top.png", "description": d, "box": b, "kind": k}) for d, b, k in cases
    )
    (folder / "cases.jsonl").write_text("\n".join(lines))


def edit_baseline(path, change):
    saved = json.loads(path.read_text(encoding="utf-8"))
    change(saved)
    path.write_text(json.dumps(saved))


def test_counts_hits_wrong_clicks_and_refusals_by_kind(bench):
    report = json.loads(bench("--json", "--backend", "ocr"))
    counts = {
        kind: [tally[name] for name in ("hits", "wrong", "refused", "right")]
        for kind, tally in report["kinds"].items()
    }
    assert counts == {"text": [3, 1, 1, 3], "icon": [1, 0, 0, 1], "absent": [0, 1, 1, 1]}
    assert sum(look["requests"] for look in report["latency"].values()) == 2


def test_prints_wrong_clicks_and_on_request_refusals(bench):
    output = bench()
    assert ["all", "8", "4", "2", "2", "0", "62.5%"] in [
        line.split()[:7] for line in output.split("\n")
    ]
    assert 'wrong: top.png: "Edit menu"' in output
    assert "Invoices" not in output
    assert 'not_found: top.png: "Invoices menu"' in bench("--misses")


def test_a_baseline_allows_its_tolerance_and_no_more(bench, folder):
    baseline = folder / "baseline.json"
    bench("--save-baseline", baseline, "--tolerance", 4)

    def move(saved):
        saved["answers"][0]["point"][0] += 4

    edit_baseline(baseline, move)
    assert "differ from the baseline: 0" in bench("--baseline", baseline)
    edit_baseline(baseline, move)
    assert '"File menu" moved from' in bench("--baseline", baseline, exit_code=1)
    bench("--baseline", baseline, "--tolerance", 8)


def test_changed_answers_and_changed_cases_are_drift(bench, folder):
    baseline = folder / "baseline.json"
    bench("--save-baseline", baseline)
    edit_baseline(baseline, lambda saved: saved["answers"][1].update(status="ambiguous"))
    write_cases(folder, [("File menu", HELP_MENU, "text"), *CASES[1:-1], ("Tools", None, "absent")])
    assert json.loads(bench("--baseline", baseline, "--json", exit_code=1))["drift"] == [
        'top.png: "File menu" now misses its box',
        'top.png: "file  MENU" was ambiguous and is found',
        'top.png: "View menu" is no longer among the cases',
        'top.png: "Tools" is not in the baseline',
    ]


def test_a_baseline_of_another_version_is_refused(bench, folder):
    baseline = folder / "baseline.json"
    baseline.write_text('{"version": 2, "backend": "auto", "tolerance": 5, "answers": []}')
    assert "not a baseline: version" in bench("--baseline", baseline, exit_code=2)


def test_an_engine_failure_is_not_a_refusal(bench, folder, model_server):
    model_server.reply = lambda asked: Raw(500) if "Purchase" in asked.text else "[]"
    write_cases(folder, CASES[-2:])
    baseline = folder / "baseline.json"
    options = ("--backend", "openai", "--batch-size", 1, "--save-baseline", baseline, "--json")
    output = bench(*options, exit_code=1)
    assert [result["verdict"] for result in json.loads(output)["results"]] == ["error", "refused"]
    assert not baseline.exists()


def test_bad_input_names_its_cause(bench, folder):
    assert "backend" in bench("--backend", "crystal-ball", exit_code=2)
    assert "no such folder" in bench("--save-baseline", folder / "gone/baseline.json", exit_code=2)
    write_cases(folder, [("File menu", [700, 0, 740, 20], "text")])
    assert "outside its 600x74 pixels" in bench(exit_code=2)
    (folder / "top.png").write_text("not an image")
    assert "top.png" in bench(exit_code=2)


def test_says_when_no_daemon_is_running(bench, tmp_path):
    assert "theia serve" in bench(exit_code=3, home=tmp_path / "empty")
