"""How often generated pictures are read. docs/photos.md has the figures, from larger samples."""

import os

import digit_pictures as pictures
import numpy as np
import pytest
from digit_pictures import BLANK_KINDS, DIGITS, KINDS, PAGE_KINDS
from scipy.stats import binom

import helpers
from helpers.photo.scoring import score
from tools.cells import run_cells

PER_KIND = int(os.environ.get("PHOTOS_PER_KIND", 3))
# The measured share of misses over all kinds, and a share for one kind that shows if it is broken.
DIGIT_MISSES, PAGE_MISSES = (0.03, 0.1), (0.031, 0.1)
MOST_BLANKS_READ = 0.02  # no network takes part, so this count repeats and needs no margin
CROP_REFUSALS = 0.002
FALSE_ALARM = 0.002  # another processor trains another network, which misses other digits

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def read():
    scope = run_cells("going_further", "setup", "quick")
    model = helpers.repeat(scope["train_quick"], seeds=[0])[0].model
    return lambda images: "".join(map(str, model.predict_on_batch(images).argmax(axis=1)))


def rng_for(kind):
    return np.random.default_rng([1, *kind.encode()])


def unless_refused(load, path):
    try:
        return [load(path)]
    except ValueError:
        return []


def hold_to(rates, counts):
    """Fail if there are more misses than chance explains. `counts` has misses and tries by kind."""
    counts = counts | {"all": np.sum(list(counts.values()), axis=0)}
    for kind, (misses, tries) in counts.items():
        print(f"{kind}: {misses} missed of {tries}")
    for kind, (misses, tries) in counts.items():
        assert misses <= binom.isf(FALSE_ALARM, tries, rates[kind != "all"]), kind


def test_single_digits_are_read(tmp_path, read):
    counts = {}
    for kind, style in KINDS.items():
        rng, misses = rng_for(kind), 0
        for index in rng.choice(len(DIGITS.labels), PER_KIND, replace=False):
            path = pictures.save(tmp_path, [DIGITS.images[index]], style, rng)
            found = unless_refused(helpers.load_digit, path)
            misses += not found or read(np.array(found)) != str(DIGITS.labels[index])
        counts[kind] = misses, PER_KIND
    hold_to(DIGIT_MISSES, counts)


def test_pages_are_read(tmp_path, read):
    counts = {}
    for kind, (style, *shape) in PAGE_KINDS.items():
        rng, counts[kind] = rng_for(kind), np.zeros(2, int)
        for indices in rng.choice(len(DIGITS.labels), (PER_KIND // 4 or 1, *shape)):
            path = pictures.save_page(tmp_path, DIGITS.images[indices], style, rng)[0]
            answers = [
                read(row) for rows in unless_refused(helpers.load_digits, path) for row in rows
            ]
            result = score(answers, ["".join(map(str, row)) for row in DIGITS.labels[indices]])
            counts[kind] += result.total - result.correct, result.total
    hold_to(PAGE_MISSES, counts)


def test_blank_pages_are_refused(tmp_path):
    counts, tries = {}, 5 * PER_KIND
    for kind, style in BLANK_KINDS.items():
        rng = rng_for(kind)
        paths = (pictures.save(tmp_path, [], style, rng) for _ in range(tries))
        counts[kind] = sum(len(unless_refused(helpers.load_digits, path)) for path in paths)
    print(f"Of {tries} blank pages of each kind, these gave a digit: {counts}")
    assert sum(counts.values()) <= MOST_BLANKS_READ * tries * len(counts)


@pytest.mark.parametrize("kind", ["16×16 crop", "16×16 crop, on black"])
def test_tiny_crops_are_not_refused(tmp_path, kind):
    rng, images = rng_for(kind), DIGITS.images[: 15 * PER_KIND]
    paths = (pictures.save(tmp_path, [image], KINDS[kind], rng) for image in images)
    refused = sum(not unless_refused(helpers.load_digit, path) for path in paths)
    hold_to((CROP_REFUSALS,) * 2, {kind: (refused, len(images))})
