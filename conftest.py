"""Which tests and notebooks pytest runs, and how its workers share the computer."""

import os

import pytest

from tools import ROOT
from tools.machine import job_count, thread_limits
from tools.notebooks import select

if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
    os.environ.update(thread_limits(int(workers)))


def pytest_xdist_auto_num_workers():
    return min(job_count(), 4)  # more would only import TensorFlow more often


def pytest_ignore_collect(collection_path):
    """A reader's own notebooks are no part of the book."""
    if collection_path.suffix == ".ipynb" and collection_path.is_relative_to(ROOT / "book"):
        return collection_path not in select() or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "site" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")
        if item.get_closest_marker("maintainer") and os.environ.get("MAINTAINER_RULES") != "1":
            item.add_marker(pytest.mark.skip(reason="a maintainers' rule: MAINTAINER_RULES=1"))
