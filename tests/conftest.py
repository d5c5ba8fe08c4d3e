"""Fixtures for the tests that need a browser or the built site, and plots that need no screen."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import matplotlib
import pytest

from tools import FINISHED, ROOT

matplotlib.use("Agg")  # not MPLBACKEND, which the notebooks' kernels would inherit


def unavailable(message, required_by):
    """Skip, unless the named environment variable says that a skip would hide a failure."""
    if os.environ.get(required_by) == "1":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium: the one on PATH, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    if sys.platform == "win32":  # nbmake has chosen an event loop that cannot start a process
        asyncio.set_event_loop_policy(None)
    with sync_playwright() as playwright:
        names = ["chromium", "google-chrome", "chromium-browser"]
        candidates = [*map(shutil.which, names), playwright.chromium.executable_path]
        path = next((path for path in candidates if path and Path(path).exists()), None)
        if path is None:
            unavailable(
                "Browser tests need Chromium: put `chromium` on PATH, "
                "or run `.venv/bin/python -m playwright install chromium`.",
                required_by="REQUIRE_BROWSER",
            )
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def site():
    """The folder of the built site."""
    folder = ROOT / "_build" / "html"
    if not (folder / FINISHED).exists():
        unavailable("Site tests need a clean build: run `make site`.", required_by="REQUIRE_SITE")
    return folder
