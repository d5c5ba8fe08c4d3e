"""Pictures of handwriting, brought into MNIST's form."""

from helpers.photo.digit import digit_stages, load_digit

__all__ = ["digit_stages", "load_digit"]
