"""Show results to people: as HTML for pages, notebooks and the demo, and in colour in a terminal."""

from .marks import escape
from .page import HEAD, show, show_rewritten

__all__ = ["HEAD", "escape", "show", "show_rewritten"]
