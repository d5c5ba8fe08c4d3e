"""Building, checking and publishing the book. Not part of the installed package."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FINISHED = ".finished"  # a file that the site holds only once all of it has been written
