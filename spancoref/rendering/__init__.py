"""Show results to people: as HTML for pages, notebooks and the demo, and in colour in a terminal."""

from .page import show

__all__ = ["show"]
