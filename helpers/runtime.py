"""Start TensorFlow without its log noise, and set the book's figure style."""

import gc
import importlib
import logging
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style

STYLE = Path(__file__).with_name("book.mplstyle")
# Passes on what it was sent, unless that ends with the zero byte that means "all went well".
HOLD = "import os; text = open(0, 'rb').read(); text.endswith(bytes(1)) or os.write(2, text)"


def set_up() -> None:
    """Start TensorFlow quietly and set the figure style. Call it before importing Keras."""
    if "tensorflow" not in sys.modules:
        _import_tensorflow()
    # A recent GPU would otherwise multiply with ten bits of precision, and disagree with NumPy.
    sys.modules["tensorflow"].config.experimental.enable_tensor_float_32_execution(False)
    # Each new model is traced once, which TensorFlow mistakes for wasteful retracing.
    logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())
    matplotlib.style.use(STYLE)


def thread_count() -> int:
    """How many threads TensorFlow may use for one operation. Times and rounding depend on it."""
    import tensorflow as tf

    chosen = tf.config.threading.get_intra_op_parallelism_threads()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return chosen or int(os.environ.get("TF_NUM_INTRAOP_THREADS", 0)) or cores


def _import_tensorflow() -> None:
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if platform.machine() == "x86_64":
        # On Linux, TensorFlow leaves its fast convolutions off for older processors that gain too.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    gc.disable()  # collections would slow the import by a tenth
    try:
        with _stderr_only_on_failure():
            importlib.import_module("tensorflow").config.list_logical_devices()
    finally:
        gc.enable()
    # Spares later collections a walk through the libraries' million objects. No model exists yet.
    gc.freeze()


@contextmanager
def _stderr_only_on_failure() -> Iterator[None]:
    """TensorFlow's C++ code writes its first lines straight to descriptor 2, whatever the level.

    Another process holds them, because a fatal line is followed by the end of this one.
    """
    # A Jupyter kernel relays descriptor 2 from a thread, which would end too.
    lasting = getattr(sys.stderr, "_original_stdstream_copy", None) or 2
    command = [sys.executable, "-I", "-S", "-c", HOLD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=lasting) as holder:
        assert holder.stdin
        stderr = os.dup(2)
        os.dup2(holder.stdin.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        holder.stdin.write(bytes(1))
