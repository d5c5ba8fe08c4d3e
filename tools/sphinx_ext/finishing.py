"""Start each site afresh, and mark it when it is whole."""

import shutil

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools import FINISHED


def clear_old_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx never deletes an old figure or page. By now every notebook has run."""
    (app.outdir / FINISHED).unlink(missing_ok=True)
    for folder in ("_images", "_sources", "book"):
        shutil.rmtree(app.outdir / folder, ignore_errors=True)


def mark_finished(app: Sphinx, error: Exception | None) -> None:
    if not error:
        (app.outdir / FINISHED).write_text("Every page was written.\n")


def setup(app: Sphinx) -> None:
    app.connect("env-updated", clear_old_pages)
    app.connect("build-finished", mark_finished, priority=900)  # last
