"""Start TensorFlow without its log noise, and set the book's figure style."""

import gc
import importlib
import logging
import os
import platform
import tempfile
from pathlib import Path

import matplotlib.style

STYLE = Path(__file__).with_name("static") / "book.mplstyle"


def set_up() -> None:
    """Call once, before importing Keras."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if platform.machine() == "x86_64":
        # On Linux, TensorFlow leaves its fast convolutions off for older processors that gain too.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    # TensorFlow's C++ code writes its first lines straight to descriptor 2, whatever the level.
    stderr = os.dup(2)
    with tempfile.TemporaryFile() as sink:
        os.dup2(sink.fileno(), 2)
        gc.disable()  # collections would slow the import by a tenth
        try:
            importlib.import_module("tensorflow").config.list_logical_devices()
        finally:
            gc.enable()
            os.dup2(stderr, 2)
            os.close(stderr)
    # Each new model is traced once, which TensorFlow mistakes for wasteful retracing.
    logging.getLogger("tensorflow").addFilter(lambda log: "retracing" not in log.getMessage())
    matplotlib.style.use(STYLE)
    # Spares every later collection a walk through the libraries' million objects.
    gc.freeze()
