"""The stand-alone scripts, each made from the cells of one notebook that are tagged `script`."""

from tools import ROOT
from tools.notebooks import code_cells, read, tagged

SCRIPTS = {"train_mnist.py": "book/using_your_network", "train_pictures.py": "book/your_own_data"}
# What stands in for the cells that need `helpers`.
OPENINGS = {
    "train_mnist.py": '''"""Train a neural network on MNIST. First: pip install tensorflow"""

import keras
import tensorflow as tf

(images, labels), (test_images, test_labels) = keras.datasets.mnist.load_data()''',
    "train_pictures.py": '''"""Train a neural network on pictures, with a folder for each class.

First: pip install tensorflow pillow scikit-learn
"""

import argparse
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("FOLDER", help="holds CLASS/PICTURE, as in FOLDER/cats/1.jpg")
FOLDER = parser.parse_args().FOLDER
sys.stdout.reconfigure(errors="replace")  # not every terminal can print every name''',
}


def script_text(name: str) -> str:
    cells = code_cells(read(ROOT / f"{SCRIPTS[name]}.ipynb"))
    sources = [cell.source.strip() for cell in cells if tagged(cell, "script")]
    if not sources:
        raise LookupError(f"{SCRIPTS[name]}.ipynb has no code cell tagged script.")
    return "\n\n\n".join([OPENINGS[name], *sources]) + "\n"
