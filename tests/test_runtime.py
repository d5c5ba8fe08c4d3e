"""`helpers.set_up`, each time in a new process, and the names that editors see."""

import os
import subprocess
import sys

import pytest

from tools import ROOT


def python(*arguments, cwd=ROOT, **env):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | env,
        capture_output=True,
        errors="replace",
    )


def test_it_is_silent_turns_tf32_off_and_lets_later_models_be_collected():
    code = """
import gc, weakref, helpers
helpers.set_up()
import keras, tensorflow as tf
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
model.itself, alive = [model], weakref.ref(model)
helpers.set_up()
del model
gc.collect()
print(alive(), tf.config.experimental.tensor_float_32_execution_enabled(), helpers.thread_count())
"""
    done = python("-c", code, TF_NUM_INTRAOP_THREADS="3")
    assert (done.stdout.split(), done.stderr) == (["None", "False", "3"], "")


@pytest.mark.parametrize("end", ["os._exit(134)", "raise ImportError"])
def test_a_fatal_message_from_the_import_reaches_the_reader(tmp_path, end):
    (tmp_path / "tensorflow.py").write_text(f"import os\nos.write(2, b'F needs AVX')\n{end}")
    done = python("-c", "import helpers; helpers.set_up()", cwd=tmp_path)
    assert done.returncode and "F needs AVX" in done.stderr


@pytest.mark.slow
def test_mypy_sees_names_and_signatures():
    code = "import helpers\nhelpers.lod_mnist(1, 2, 3)\nhelpers.load_mnist(1, 2, 3)"
    report = python("-m", "mypy", "--config-file=", "--ignore-missing-imports", "-c", code).stdout
    assert 'no attribute "lod_mnist"' in report
    assert 'Too many arguments for "load_mnist"' in report
