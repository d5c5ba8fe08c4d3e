"""Building, checking and publishing the book. Not part of the installed package."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FINISHED = ".finished"  # only in a whole, clean site; holds the fingerprint of its sources
