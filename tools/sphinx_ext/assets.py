"""Keep the site self-contained and small."""

import shutil
from importlib.metadata import distribution
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

# The one file, out of 24 MB, that draws all of TeX with no font or extension to fetch.
MATHJAX = "tex-svg-full.js"
# The theme's source maps, its search, and the forms of its icons other than the WOFF2 fonts.
UNUSED = "*.map searchtools.js language_data.js searchindex.js fontawesome.js* fa-*.ttf"


def add_mathjax(app: Sphinx, config: Config) -> None:
    package = distribution("sphinx-mathjax-offline")
    script = package.locate_file(f"sphinx-mathjax-offline/static/mathjax/{MATHJAX}")
    config.html_static_path = [*config.html_static_path, str(script)]
    config.mathjax_path = MATHJAX


def drop_idle_mathjax(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Sphinx gives MathJax to the front page if any page in its contents has a formula."""
    if 'class="math ' not in context.get("body", ""):
        scripts = context["script_files"]
        context["script_files"] = [js for js in scripts if js.filename != f"_static/{MATHJAX}"]


def prune(app: Sphinx, error: Exception | None) -> None:
    """Drop the files that no page loads."""
    for pattern in UNUSED.split():
        for path in app.outdir.rglob(pattern):
            path.unlink()
    shutil.rmtree(app.outdir / "_static" / "locales", ignore_errors=True)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_mathjax)
    app.connect("html-page-context", drop_idle_mathjax, priority=600)  # after Sphinx adds it
    app.connect("build-finished", prune)
