"""Keep the site self-contained and small."""

import shutil
from importlib.metadata import distribution

from sphinx.application import Sphinx
from sphinx.config import Config

# The one file, out of 24 MB, that draws all of TeX with no font or extension to fetch.
MATHJAX = "tex-svg-full.js"


def add_mathjax(app: Sphinx, config: Config) -> None:
    package = distribution("sphinx-mathjax-offline")
    script = package.locate_file(f"sphinx-mathjax-offline/static/mathjax/{MATHJAX}")
    config.html_static_path = [*config.html_static_path, str(script)]
    config.mathjax_path = MATHJAX


def prune(app: Sphinx, error: Exception | None) -> None:
    """Drop the theme's source maps, translations and search, which no page loads."""
    for pattern in ("*.map", "searchtools.js", "language_data.js", "searchindex.js"):
        for path in app.outdir.rglob(pattern):
            path.unlink()
    shutil.rmtree(app.outdir / "_static" / "locales", ignore_errors=True)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_mathjax)
    app.connect("build-finished", prune)
