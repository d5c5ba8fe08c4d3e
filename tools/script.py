"""The stand-alone training script, made from a notebook's cells that are tagged `script`."""

from tools import ROOT
from tools.notebooks import code_cells, read, tagged

NAME = "train_mnist.py"
PAGE = "book/using_your_network"
OPENING = '''"""Train a neural network on MNIST, with Keras alone."""

import keras

(images, labels), (test_images, test_labels) = keras.datasets.mnist.load_data()'''


def script_text() -> str:
    cells = code_cells(read(ROOT / f"{PAGE}.ipynb"))
    sources = [cell.source.strip() for cell in cells if tagged(cell, "script")]
    if not sources:
        raise LookupError(f"{PAGE}.ipynb has no code cell tagged script.")
    return "\n\n".join([OPENING, *sources]) + "\n"
