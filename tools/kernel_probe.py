"""Runs as a notebook's kernel starts. Logs each finished cell, and the digest of what is read."""


def _watch() -> None:
    import importlib.util
    import os
    import sys
    import time
    from pathlib import Path

    from IPython import get_ipython

    from tools import ROOT
    from tools.sources import digest, is_output

    watched = tuple(f"{ROOT / folder}{os.sep}" for folder in ("book", "helpers"))
    log = Path(os.environ["BOOK_LOG"]).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
    started = time.time()
    seen = {ROOT / "book"}  # whose list of files changes with every new page and output

    def note_file(event: str, arguments: tuple) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        name = os.path.abspath(os.fsdecode(arguments[0]))
        if not name.startswith(watched) or os.path.isdir(name):
            return
        path = Path(importlib.util.source_from_cache(name) if name.endswith(".pyc") else name)
        # What the notebook writes before it reads it, even in another process, is no input.
        is_new_output = is_output(path) and path.exists() and path.stat().st_mtime > started
        if is_new_output or arguments[2] & (os.O_WRONLY | os.O_RDWR):
            seen.add(path)
        if path not in seen:
            # Its folder too: code may ask whether a file exists there, which no hook reports.
            for read in {path, path.parent} - seen:
                seen.add(read)
                print(digest(read), read.relative_to(ROOT).as_posix(), file=log)

    os.chdir(ROOT / "book")  # as in JupyterLab
    sys.addaudithook(note_file)
    get_ipython().events.register("post_run_cell", lambda result: print("cell", file=log))


_watch()
del _watch
