"""Fixtures for the tests that need a browser or the built site."""

import os
import shutil
from pathlib import Path

import pytest

from tools import FINISHED, ROOT


def unavailable(message, required_by):
    """Skip, unless the named environment variable says that a skip would hide a failure."""
    if os.environ.get(required_by) == "1":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium: the one on PATH, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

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
        unavailable("Site tests need the built site: run `make book`.", required_by="REQUIRE_SITE")
    return folder
