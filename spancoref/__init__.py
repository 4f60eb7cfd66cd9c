"""Coreference resolution on the Hugging Face stack.

>>> import spancoref
>>> spancoref.load().rewrite("The baker shut the shop. She went home.")
'The baker shut the shop. The baker went home.'
"""

from .english.rewriting import rewrite_text
from .errors import InputError
from .linking.resolver import Resolver
from .rendering import show
from .runtime.loading import load
from .runtime.sources import MODEL_VARIABLE

__version__ = "0.1.0"
__all__ = ["MODEL_VARIABLE", "InputError", "Resolver", "load", "rewrite_text", "show"]
