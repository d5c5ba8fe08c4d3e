"""The playground's training, run by Deno: against Keras, and against what its page says."""

import base64
import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import deno
import numpy as np
import pytest

from helpers.data import Split, load_mnist, load_raw_mnist
from helpers.interactive import playground
from helpers.interactive.digits import pack_digits
from tools.cells import read_cells

SEEDS = range(int(os.environ.get("PLAYGROUND_SEEDS", 3)))
PRESETS = ["Weights that are too small", "A rate that is too high", "Overfitting and its cure"]


@pytest.fixture(scope="module")
def mnist():
    return load_mnist()


@pytest.fixture(scope="module")
def digits(mnist):
    return pack_digits(mnist)


def call_deno(digits, runs):
    command = [deno.find_deno_bin(), "run", Path(__file__).with_name("playground_runs.js")]
    request = json.dumps({"digits": digits, "runs": runs})
    quiet = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
    return json.loads(subprocess.check_output(command, input=request, text=True, env=quiet))


def train(digits, seeds=SEEDS, **run):
    return call_deno(digits, [{**run, "seed": seed} for seed in seeds])["results"]


def curve(run, split, metric="accuracy"):
    return np.array([score[split][metric] for score in run["scores"]])


def unpack(packed):
    pairs = np.frombuffer(gzip.decompress(base64.b64decode(packed["images"])), np.uint8)
    images = np.stack([pairs // 16, pairs % 16], axis=1).reshape(-1, 784) / 15
    return Split(images, np.frombuffer(base64.b64decode(packed["labels"]), np.uint8))


def run_paragraph(program, containing):
    """The names that the program's imports and one of its paragraphs define."""
    imports, *paragraphs = program.split("\n\n")
    scope = {}
    exec("\n".join([imports, *(text for text in paragraphs if containing in text)]), scope)
    return scope


def keras_twin(run):
    """The run's network, with its program's optimiser. Dropout's masks are inputs, to match."""
    import keras

    settings = run["settings"]
    width = settings["width"]
    masks = [keras.Input((width,)) for _ in range(settings["depth"])]
    signal = images = keras.Input((784,))
    for mask in masks:
        signal = keras.layers.Dense(width, activation="relu")(signal) * mask
    model = keras.Model([images, *masks], keras.layers.Dense(10)(signal))
    for weight, values in zip(model.weights, run["weights"], strict=True):
        weight.assign(np.reshape(values, weight.shape))
    optimizer = run_paragraph(run["program"], "optimizer =")["optimizer"]
    model.compile(optimizer, keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    return model


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"optimiser": "SGD", "rate": 0.1},
        {"optimiser": "Momentum", "rate": 0.03},
        {"optimiser": "Adam", "rate": 0.001},
        {"depth": 3, "width": 20, "dropout": 0.3, "decay": "Cosine", "steps": 200},
        {"depth": 0, "optimiser": "Momentum", "rate": 0.1, "decay": "Exponential", "steps": 200},
    ],
    ids=lambda changes: "-".join(map(str, changes.values())),
)
def test_twenty_losses_match_keras(digits, changes):
    (run,) = train(digits, seeds=SEEDS[-1:], changes=changes, record=20)
    model, settings = keras_twin(run), run["settings"]
    shape = (settings["depth"], 100, settings["width"])

    validation = unpack(digits["validation"])
    logits = model([validation.images, *np.ones((shape[0], 2000, shape[2]))])
    accuracy = np.mean(np.argmax(logits, axis=1) == validation.labels)
    expected = {"loss": float(model.loss(validation.labels, logits)), "accuracy": accuracy}
    assert run["scores"][0]["validation"] == pytest.approx(expected, abs=1e-4)

    losses = []
    for step in run["steps"]:
        masks = np.reshape(step["kept"] or np.ones(shape), shape) / (1 - settings["dropout"])
        inputs = [np.reshape(step["images"], (100, 784)), *masks]
        model.reset_metrics()
        losses.append(model.train_on_batch(inputs, np.array(step["labels"])))
    ours = [step["loss"] for step in run["steps"]]
    print(f"largest difference: {np.abs(np.subtract(ours, losses)).max():.1e}")
    assert len(losses) == 20
    np.testing.assert_allclose(ours, losses, atol=1e-4, rtol=0)


def test_a_run_has_the_weights_images_labels_and_dropout_that_were_asked_for(digits):
    changes = {"images": 300, "wrong": 0.3, "dropout": 0.2, "width": 50}
    (run,) = train(digits, seeds=[0], changes=changes, record=3)
    assert np.std(run["weights"][0]) == pytest.approx((2 / 784) ** 0.5, rel=0.02)
    assert np.mean([step["kept"] for step in run["steps"]]) == pytest.approx(0.8, abs=0.02)
    images, labels = unpack(digits["train"]).first(300)
    truth = {image.tobytes(): label for image, label in zip(images, labels, strict=True)}
    given = {
        image.tobytes(): label
        for step in run["steps"]
        for image, label in zip(np.reshape(step["images"], (-1, 784)), step["labels"], strict=True)
    }
    assert given.keys() == truth.keys()
    assert sum(given[image] != truth[image] for image in truth) == 90


def test_the_packed_digits_are_mnists_with_their_labels(digits, mnist):
    images, labels = unpack(digits["validation"]).first(10)
    originals = mnist.validation.images.reshape(-1, 784)
    for image, label in zip(images, labels, strict=True):
        errors = np.abs(originals - image).max(axis=1)
        assert errors.min() < 1 / 30 + 1e-6
        assert mnist.validation.labels[errors.argmin()] == label


def test_names_what_is_wrong_with_its_data(mnist):
    images, labels = mnist.validation
    for data, cause in [
        (mnist.train, "not one split"),
        (mnist._replace(train=mnist.train.first(500)), "mnist.train has 500 images"),
        (mnist._replace(validation=Split(images, labels + 1)), "from 0 to 9"),
        (mnist._replace(validation=Split(images, labels[1:])), "4,?999 labels"),
        (mnist._replace(validation=Split(255 * images, labels)), "from 0 to 1"),
        (mnist._replace(validation=Split(images[:, 1:], labels)), "28×28"),
    ]:
        with pytest.raises(ValueError, match=cause):
            playground(data)


def section(title):
    text = "\n\n".join(c.source for c in read_cells("playground") if c.cell_type == "markdown")
    return text.split(f"# {title}\n")[1].split("\n## ")[0]


def promised(title):
    """The section's table, as {button: [training accuracy, validation accuracy]}."""
    rows = re.findall(r"^\| \*\*(.+?)\*\* \| (.+?) \| (.+?) \|$", section(title), re.M)
    return {button: cells for button, *cells in rows}


def test_the_page_and_the_menus_have_every_preset(digits):
    found = call_deno(digits, [])
    assert list(found["presets"]) == PRESETS
    for title, preset in found["presets"].items():
        assert list(promised(title)) == list(preset["trials"])
        assert f'title="{title}"' in section(title)
        assert f"**{preset['button']}**" in section(title)
        for settings in [preset["settings"], *preset["trials"].values()]:
            for name, value in settings.items():
                assert value in found["controls"][name]["options"]


def limits(text):
    return map(int, re.fullmatch(r"(\d+) to (\d+)%", text).groups())


def check_range(text, runs, split):
    if text == "diverges":
        assert {run["end"] for run in runs} == {"diverged"}
        return
    low, high = limits(text)
    ends = [round(100 * curve(run, split)[-1], 2) for run in runs]
    print(f"  {split}: {min(ends)} to {max(ends)}%, and the page says {text}")
    assert {run["end"] for run in runs} == {"finished"}
    assert low <= min(ends) and max(ends) <= high


def checked_trials(digits, title):
    """Each trial's runs, having checked them against the section's table."""
    trials = {}
    for trial, cells in promised(title).items():
        print(trial)
        trials[trial] = train(digits, preset=title, trial=trial)
        for split, text in zip(["training", "validation"], cells, strict=True):
            check_range(text, trials[trial], split)
    return trials


def best_accuracy(digits, preset, trial, rates):
    """The best final validation accuracy at any of these rates, so that a rival is tuned too."""
    runs = [{"preset": preset, "trial": trial, "changes": {"rate": r}, "seed": 0} for r in rates]
    results = call_deno(digits, runs)["results"]
    return max(curve(run, "validation")[-1] for run in results if run["end"] == "finished")


@pytest.mark.slow
def test_the_first_run(digits):
    (text,) = re.findall(r"\d+ to \d+%", section("The playground"))
    check_range(text, train(digits), "validation")


@pytest.mark.slow
def test_weights_that_are_too_small(digits):
    small = {"preset": PRESETS[0], "trial": list(promised(PRESETS[0]))[-1]}  # the last pressed
    for run in checked_trials(digits, PRESETS[0])["Gaussian 0.01"]:
        assert curve(run, "validation", "loss") == pytest.approx(2.3, abs=0.02)
    assert best_accuracy(digits, **small, rates=[0.01, 0.3, 1, 3, 10, 30, 100]) < 0.15
    for changes in [{"depth": 1}, {"optimiser": "Adam", "rate": 0.003}]:
        assert all(
            curve(r, "validation")[-1] > 0.5 for r in train(digits, **small, changes=changes)
        )


@pytest.mark.slow
def test_a_rate_that_is_too_high(digits):
    slow, _, wild = checked_trials(digits, PRESETS[1]).values()
    assert all((np.diff(curve(run, "validation", "loss"))[-5:] < 0).all() for run in slow)
    assert all(run["step"] <= 10 for run in wild)


@pytest.mark.slow
def test_overfitting_and_its_cure(digits):
    trials = checked_trials(digits, PRESETS[2])
    for run in trials["No cure"]:
        accuracy, loss = curve(run, "validation"), curve(run, "validation", "loss")
        assert accuracy.argmax() < len(accuracy) / 2 and accuracy.max() - accuracy[-1] > 0.03
        assert loss[-1] > loss.min()
    # "Low rate" is the tuned rival: neither of its neighbours in the menu is clearly better.
    tuned = curve(trials["Low rate"][0], "validation")[-1]
    assert best_accuracy(digits, PRESETS[2], "No cure", rates=[0.01, 0.1]) < tuned + 0.01


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "trial"), [*zip(PRESETS, ["He", "Rate 30", "Dropout"], strict=True)]
)
def test_the_keras_program_gives_the_pages_result(digits, monkeypatch, preset, trial):
    monkeypatch.setattr("keras.datasets.mnist.load_data", load_raw_mnist)
    (run,) = train(digits, seeds=[0], preset=preset, trial=trial, record=1)
    scope = {}
    exec(run["program"], scope)
    for split, text in zip(["train", "val"], promised(preset)[trial], strict=True):
        if text == "diverges":
            assert not scope["history"].history["loss"][0] < 100  # or it is nan
            continue
        logits = scope["model"](scope[f"x_{split}"])
        low, high = limits(text)
        assert low - 5 <= 100 * np.mean(np.argmax(logits, 1) == scope[f"y_{split}"]) <= high + 5
    two_passes = scope["batches"].take(2 * len(scope["y_train"]) // 100)
    first, second = np.reshape([labels for _, labels in two_passes], (2, -1)).tolist()
    assert first != second and sorted(first) == sorted(second)


@pytest.mark.slow
def test_the_keras_program_starts_from_weights_like_the_playgrounds(digits):
    starts = call_deno(digits, [])["controls"]["start"]["options"]
    runs = [
        {"changes": {"start": s, "depth": 3, "width": 50}, "seed": 0, "record": 1} for s in starts
    ]
    for run in call_deno(digits, runs)["results"]:
        weights = run_paragraph(run["program"], "Sequential")["model"].get_weights()
        for ours, theirs in zip(run["weights"], weights, strict=True):
            assert np.size(ours) == theirs.size
            assert np.std(ours) == pytest.approx(theirs.std(), rel=0.2)
