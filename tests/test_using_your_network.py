"""What leaves the notebook: the script, its saved model, the LiteRT file and the web page."""

import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import keras
import numpy as np
import pytest
from playwright.sync_api import expect
from test_interactive_steps import find, opened

import helpers
from tools.cells import read_cells
from tools.notebooks import tagged
from tools.script import script_text

pytestmark = pytest.mark.slow
CELLS = read_cells("using_your_network")
RUN_SCRIPT = """
import runpy, sys, keras, numpy
sys.modules["helpers"] = None
arrays = list(numpy.load("data.npz").values())
keras.datasets.mnist.load_data = lambda: (arrays[:2], arrays[2:])
script = runpy.run_path("train_mnist.py")
assert script["stop"].stopped_epoch > 0 and script["test_accuracy"] > 0.93
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder in which the script has run, and then the cells that export its model."""
    folder = tmp_path_factory.mktemp("project")
    (images, labels), (test_images, test_labels) = helpers.load_raw_mnist()
    # The script sets 5,000 aside, so this leaves it 2,000 to train on.
    np.savez(folder / "data", images[:7000], labels[:7000], test_images, test_labels)
    (folder / "train_mnist.py").write_text(script_text("train_mnist.py"), encoding="utf-8")
    subprocess.run([sys.executable, "-c", RUN_SCRIPT], cwd=folder, check=True)
    model = keras.models.load_model(folder / "mnist_cnn.keras")
    x_test, y_test = helpers.load_mnist().test
    scope = {"loaded": model, "x_test": x_test, "y_test": y_test}
    with chdir(folder):
        for cell in (cell for cell in CELLS if tagged(cell, "export")):
            exec(cell.source, scope | {"helpers": helpers, "Path": Path})
    return folder, model(x_test[:20], training=True)  # which would switch on any random layer


def test_litert_gives_keras_s_logits_without_tensorflow(project):
    folder, logits = project
    (code,) = re.findall(r"```python\n(.*?)```", "".join(c.source for c in CELLS), re.DOTALL)
    code = f"import sys; sys.modules.update(tensorflow=None, keras=None)\n{code}"
    code += "np.save('logits', [logits_for(x) for x in np.load('data.npz')['arr_2'][:20]])"
    subprocess.run([sys.executable, "-X", "utf8", "-c", code], cwd=folder, check=True)
    np.testing.assert_allclose(np.load(folder / "logits.npy"), logits, atol=1e-4)
    assert np.min(logits) < 0, "logits, not probabilities"


def test_the_saved_pad_reads_a_digit_offline(project, browser):
    with opened(browser, project[0] / "my_pad.html") as page:
        expect(find(page, "pad").get_by_role("status")).to_contain_text(re.compile("eads 3"))
