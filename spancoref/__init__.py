"""Coreference resolution on the Hugging Face stack.

>>> import spancoref
>>> spancoref.load().rewrite("The baker shut the shop. She went home.")
'The baker shut the shop. The baker went home.'
"""

from .english.rewriting import rewrite_text
from .errors import InputError
from .linking.resolver import Resolver
from .rendering import show
from .rendering.tables import table_csv, tables
from .runtime.loading import load
from .runtime.sources import BUNDLED_MODELS, MODEL_VARIABLE

__version__ = "0.2.0"
__all__ = [
    "BUNDLED_MODELS",
    "MODEL_VARIABLE",
    "InputError",
    "Resolver",
    "load",
    "rewrite_text",
    "show",
    "table_csv",
    "tables",
]
