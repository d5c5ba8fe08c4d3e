"""Pictures of handwriting, brought into MNIST's form. docs/photos.md has the method."""

from helpers.photo.answers import show_answers
from helpers.photo.reading import digit_stages, load_digit, load_digits

__all__ = ["digit_stages", "load_digit", "load_digits", "show_answers"]
