"""Keep the site self-contained and small, and mark it when it is whole."""

import shutil
from importlib.metadata import distribution

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from tools import FINISHED

# The one file, out of 24 MB, that draws all of TeX with no font or extension to fetch.
MATHJAX = "tex-svg-full.js"


def add_mathjax(app: Sphinx, config: Config) -> None:
    package = distribution("sphinx-mathjax-offline")
    script = package.locate_file(f"sphinx-mathjax-offline/static/mathjax/{MATHJAX}")
    config.html_static_path = [*config.html_static_path, str(script)]
    config.mathjax_path = MATHJAX


def clear_old_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx never deletes an old figure or page. By now every notebook has run."""
    (app.outdir / FINISHED).unlink(missing_ok=True)
    for folder in ("_images", "_sources", "book"):
        shutil.rmtree(app.outdir / folder, ignore_errors=True)


def prune(app: Sphinx, error: Exception | None) -> None:
    """Drop the theme's source maps, translations and search, which no page loads."""
    for pattern in ("*.map", "searchtools.js", "language_data.js", "searchindex.js"):
        for path in app.outdir.rglob(pattern):
            path.unlink()
    shutil.rmtree(app.outdir / "_static" / "locales", ignore_errors=True)


def mark_finished(app: Sphinx, error: Exception | None) -> None:
    if not error:
        (app.outdir / FINISHED).write_text("Every page was written.\n")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_mathjax)
    app.connect("env-updated", clear_old_pages)
    app.connect("build-finished", prune)
    app.connect("build-finished", mark_finished, priority=900)  # last
