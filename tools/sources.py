"""Tell whether files have changed. Needs no library, as publishing runs without any."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

SITE_SOURCES = (
    *("book", "helpers", "tools"),
    *("_config.yml", "_toc.yml", "pyproject.toml", "requirements.txt"),
)
OUTPUT_SUFFIXES = (".csv", ".html", ".keras", ".tflite", ".txt")  # .gitignore has them too


def is_output(path: Path) -> bool:
    """Whether it is a kind of file that the notebooks write beside themselves."""
    return path.parent.name == "book" and path.suffix in OUTPUT_SUFFIXES


def children(folder: Path) -> list[Path]:
    names = sorted(path.name for path in folder.iterdir())
    return [folder / name for name in names if not name.startswith((".", "__pycache__"))]


def digest(path: Path) -> str:
    """Of a file's content, or of the names in a folder."""
    if path.is_dir():
        return hash_of([child.name for child in children(path)])
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


def hash_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def files_in(place: Path) -> Iterator[Path]:
    if place.is_dir():
        for child in children(place):
            if not is_output(child):
                yield from files_in(child)
    else:
        yield place


def fingerprint(checkout: Path, places: Sequence[str] = SITE_SOURCES) -> str:
    """Changes when a file in those places is edited, added or removed."""
    files = [file for place in places for file in files_in(checkout / place)]
    return hash_of([(file.relative_to(checkout).as_posix(), digest(file)) for file in files])
