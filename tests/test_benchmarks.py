"""The benchmark: its rows and peers on real training, and its bookkeeping on scripted times."""

import json
from concurrent.futures import ThreadPoolExecutor

import keras
import pytest

from benchmarks import __main__ as bench
from benchmarks import rows

SECONDS = {"sprint": [1, 9, 2, 2, 3], "record": [5] * 5, "post2": [300]}


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(*names):
        order = []

        def measure(name, seed):
            order.append((name, seed))
            return SECONDS[name][seed], 0.9 + seed**2 / 1000

        monkeypatch.setattr(bench, "measure", measure)
        monkeypatch.setattr(bench, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
        monkeypatch.setattr(bench, "RESULTS", tmp_path / "bench.json")
        monkeypatch.setattr("sys.argv", ["benchmarks", *names])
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


@pytest.mark.slow
@pytest.mark.parametrize("name", ["post1", "sprint", "record"])
def test_a_short_row_trains_to_its_accuracy(name):
    seconds, accuracy = rows.measure(name, seed=0)
    assert seconds > 0 and accuracy > (0.975 if name == "post1" else 0.985)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parameters"),
    [("post2", 5_592_010), ("post3", 3_274_634), ("keras_io", 34_826), ("best", 453_962)],
)
def test_a_long_row_starts_to_train_the_network_that_it_names(name, parameters, monkeypatch):
    class StartedError(Exception):
        pass

    def stop(callback, batch, logs=None):
        raise StartedError(callback.model, logs["loss"])

    rows.warm_cells(name)
    monkeypatch.setattr(keras.callbacks.CallbackList, "on_train_batch_end", stop)
    with pytest.raises(StartedError) as started:
        rows.measure(name, seed=0)
    model, loss = started.value.args
    assert model.count_params() == parameters and 0 < loss < 1e4


def test_an_unknown_row_is_named(run, capsys):
    with pytest.raises(SystemExit):
        run("quik")
    assert "no row quik" in capsys.readouterr().err
