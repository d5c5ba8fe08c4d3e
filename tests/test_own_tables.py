"""The cells of "Your own data" that read tables, on files as people have them."""

import numpy as np
import pandas as pd
import pytest

import helpers
from tools.cells import run_cells

RAW, LABELS = (array[:100] for array in helpers.load_raw_mnist()[1])
PIXELS = pd.DataFrame(RAW.reshape(100, 784)).add_prefix("pixel")
LABEL = pd.Series(LABELS, name="label")
FIRST, LAST = pd.concat([LABEL, PIXELS], axis=1), pd.concat([PIXELS, LABEL], axis=1)
SCALED = pd.concat([LABEL, (PIXELS / 255).round(4)], axis=1)
KAGGLE = {"header": True, "separator": ",", "label_column": 0, "shape": (28, 28, 1), "largest": 255}


def csv(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


@pytest.fixture(scope="module")
def cells():
    return run_cells("your_own_data", "setup", "tables")


@pytest.fixture
def load(cells, tmp_path):
    def load(text, saved_as="utf-8", **facts):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return cells["load_table"](tmp_path / "table.csv", **KAGGLE | facts)

    return load


FORMS = {
    "label first": (csv(FIRST), {}),
    "no header": (csv(FIRST, header=False), {"header": False}),
    "label last": (csv(LAST), {"label_column": -1}),
    "0 to 1": (csv(SCALED), {"largest": 1}),
    "semicolons": (csv(FIRST, sep=";"), {"separator": ";", "saved_as": "utf-8-sig"}),
    "a mark and no header": (csv(FIRST, header=False), {"header": False, "saved_as": "utf-8-sig"}),
    "commas in numbers": (
        csv(SCALED, sep=";", decimal=","),
        {"separator": ";", "largest": 1, "decimal": ","},
    ),
    "Unicode text": (
        csv(FIRST, sep="\t"),
        {"separator": "\t", "saved_as": "utf-16", "encoding": "utf-16"},
    ),
    "Windows line ends": (csv(FIRST, lineterminator="\r\n"), {}),
    "old Mac line ends": (csv(FIRST, lineterminator="\r"), {}),
    "empty rows": (csv(FIRST).replace("\n", f"\n\n{',' * 784}\n", 3) + "," * 784, {}),
    "quoted": (csv(FIRST, quoting=1), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_images_and_labels(load, form):
    text, facts = FORMS[form]
    images, labels = load(text, **facts)
    np.testing.assert_allclose(images, RAW[..., None] / 255, atol=1e-4)
    assert images.dtype == np.float32 and list(map(str, labels)) == list(map(str, LABELS))


def test_sorted_rows_and_a_file_with_no_labels_keep_their_order(load):
    order = np.argsort(LABELS)
    images, labels = load(csv(LAST.iloc[order], header=False), header=False, label_column=-1)
    assert np.array_equal(labels, LABELS[order])
    unlabelled, nothing = load(csv(PIXELS), label_column=None)
    assert nothing is None and np.array_equal(unlabelled[order], images)


def test_labels_may_be_any_words_and_images_may_have_colour(load):
    colour = np.random.default_rng(0).integers(256, size=(3, 28, 28, 3))
    table = pd.DataFrame(colour.reshape(3, -1)).assign(name=["None", "café", "NA"])
    facts = {"label_column": -1, "shape": (28, 28, 3), "encoding": "cp1252"}
    images, labels = load(csv(table), saved_as="cp1252", **facts)
    assert np.allclose(images, colour / 255) and labels.tolist() == ["None", "café", "NA"]
    with pytest.raises(ValueError, match="needs 784 columns of pixels, not 2352"):
        load(csv(table), label_column=-1)


FAULTS = {
    "label last": (csv(LAST), {}, "Every label is 0"),
    "label first": (csv(FIRST), {"label_column": -1}, "Every label is 0"),
    "no labels": (csv(PIXELS), {}, "784 columns of pixels, not 783"),
    "row numbers": (csv(FIRST, index=True), {}, "784 columns of pixels, not 785"),
    "separator": (csv(FIRST, sep=";"), {}, "Check the separator"),
    "header": (csv(FIRST), {"header": False}, "Row 1 .*Check the header"),
    "already scaled": (csv(SCALED), {}, "from 0 to 1, not from 0 to 255"),
    "too large": (csv(FIRST), {"largest": 1}, "from 0 to 255, not from 0 to 1"),
    "a gap": (csv(FIRST.assign(pixel9=PIXELS.pixel9.drop(4))), {}, "Row 5 has a pixel"),
    "a label left out": (csv(FIRST.assign(label=LABEL.drop(6))), {}, "Row 7 has no label"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fact_that_the_file_contradicts_is_named(load, fault):
    text, facts, cause = FAULTS[fault]
    with pytest.raises(ValueError, match=cause):
        load(text, **facts)


def test_arrays_get_the_same_checks(cells):
    assert np.allclose(cells["as_images"](RAW, (28, 28, 1), 255), RAW[..., None] / 255)
    with pytest.raises(ValueError, match="from 0 to 1, not"):
        cells["as_images"](RAW / 255, (28, 28, 1), 255)
