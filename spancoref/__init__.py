"""Coreference resolution on the Hugging Face stack.

>>> import spancoref
>>> spancoref.load().rewrite("The baker shut the shop. She went home.")
'The baker shut the shop. The baker went home.'
"""

from .errors import InputError
from .loading import load
from .model.rewriting import rewrite_text
from .rendering import show

__version__ = "0.1.0"
__all__ = ["InputError", "load", "rewrite_text", "show"]
