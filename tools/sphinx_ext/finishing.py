"""Start each site afresh, and mark it only when it is whole and clean."""

import shutil
from functools import partial

from sphinx.application import Sphinx
from sphinx.config import Config

from tools import FINISHED, ROOT
from tools.execute import bring_up_to_date
from tools.machine import claim_build_folder
from tools.notebooks import select
from tools.sources import fingerprint


def start(app: Sphinx, config: Config) -> None:
    claim_build_folder()
    (app.outdir / FINISHED).unlink(missing_ok=True)
    app.connect("build-finished", partial(mark_finished, fingerprint(ROOT)), priority=900)  # last
    bring_up_to_date(select())
    # Sphinx never deletes an old file, and does not warn again about a page that it has read.
    for folder in (app.outdir, app.doctreedir, app.outdir.with_name("jupyter_execute")):
        if folder.exists():
            shutil.rmtree(folder)
    app.outdir.mkdir()


def mark_finished(sources: str, app: Sphinx, error: Exception | None) -> None:
    # A page that a full disk cuts short is only a warning to Sphinx.
    if not error and not app._warncount:
        (app.outdir / FINISHED).write_text(sources)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", start, priority=100)  # before any extension writes to the site
