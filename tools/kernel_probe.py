"""Runs as a notebook's kernel starts. Logs each finished cell, and each file that is read."""


def _watch() -> None:
    import importlib.util
    import os
    import sys
    from pathlib import Path

    from IPython import get_ipython

    root = Path(os.environ["BOOK_ROOT"])
    watched = tuple(f"{root / folder}{os.sep}" for folder in ("book", "helpers"))
    log = Path(os.environ["BOOK_LOG"]).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
    seen = set()

    def note_file(event: str, arguments: tuple) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path.startswith(watched) and path not in seen:
            seen.add(path)
            # A file that the notebook writes before it reads it is no input.
            if not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                is_compiled = path.endswith(".pyc")
                print(importlib.util.source_from_cache(path) if is_compiled else path, file=log)

    os.chdir(root / "book")  # as in JupyterLab
    sys.addaudithook(note_file)
    get_ipython().events.register("post_run_cell", lambda result: print("cell", file=log))


_watch()
del _watch
