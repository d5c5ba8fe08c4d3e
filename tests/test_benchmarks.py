"""The benchmark's bookkeeping, with scripted times in place of training."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import __main__ as bench

SECONDS = {"sprint": [1, 9, 2, 2, 3], "record": [5] * 5, "post2": [300]}


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(*rows):
        order = []

        def measure(name, seed):
            order.append((name, seed))
            return SECONDS[name][seed], 0.9 + seed**2 / 1000

        monkeypatch.setattr(bench, "measure", measure)
        monkeypatch.setattr(bench, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
        monkeypatch.setattr(bench, "RESULTS", tmp_path / "bench.json")
        monkeypatch.setattr("sys.argv", ["benchmarks", *rows])
        bench.main()
        return order, json.loads(bench.RESULTS.read_text())

    return run


def test_rivals_take_turns_seed_by_seed(run):
    order, _ = run("sprint", "post2", "record")
    turns = [(name, seed) for seed in range(5) for name in ("record", "sprint")]
    assert order == [*turns, ("post2", 0)]


def test_it_reports_median_seconds_mean_accuracy_and_the_ratio(run, capsys):
    _, results = run("sprint", "record")
    assert results["sprint"] == {"seconds": 2, "accuracy": pytest.approx(0.906)}
    assert "2.50× record" in capsys.readouterr().out


def test_an_unknown_row_is_named(run, capsys):
    with pytest.raises(SystemExit):
        run("quik")
    assert "no row quik" in capsys.readouterr().err
