"""The published test scores stay above their floors. docs/measurements.md has the spreads."""

import pytest
from bs4 import BeautifulSoup


@pytest.mark.parametrize(
    ("page", "recipe", "least"),
    [
        ("01_init_adam_decay", "The post", 97.6),
        ("01_init_adam_decay", "+ 800 units, smoothing", 98.5),
        ("02_dropout", "55,000, distorted, longer", 99.05),
        ("03_cnn", "the post's CNN", 98.85),
        ("going_further", "quick", 99.2),
    ],
)
def test_published_accuracy(site, page, recipe, least):
    html = BeautifulSoup((site / "book" / f"{page}.html").read_bytes(), "html.parser")
    accuracy = html.find("td", string=recipe).find_next_siblings("td")[-1].text
    assert float(accuracy.removesuffix("%")) >= least
