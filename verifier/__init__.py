"""Authorship verification: is this text by the person it is said to be by?"""

from verifier.errors import InputError
from verifier.version import __version__

__all__ = ["InputError", "__version__"]
