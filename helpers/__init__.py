"""The book's chores: data, repeated runs, plots, exercises and interactive figures."""

import lazy_loader

__version__ = "2.0.0"

# __init__.pyi lists the names, for editors and for this. Importing each on first use spares
# TensorFlow's start-up to those who only want the data.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
