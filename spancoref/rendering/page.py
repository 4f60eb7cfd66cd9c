"""Wrap rendered results as a self-contained page, or for a notebook."""

from dataclasses import dataclass
from pathlib import Path

from ..linking.results import Result
from .marks import escape, render_result

STYLE = (Path(__file__).parent / "style.css").read_text(encoding="utf-8")
SCRIPT = (Path(__file__).parent / "highlight.js").read_text(encoding="utf-8")
HEAD = f"<style>{STYLE}</style><script>{SCRIPT}</script>"  # what a page needs, once, to hold any `View.html`
_PAGE_STYLE = """:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 0 auto; padding: 1rem 1.25rem 4rem; }
h2 { overflow-wrap: anywhere; }"""
PAGE_END = "</body></html>\n"


def page_start(title: str, style: str = "") -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
        f"<style>{_PAGE_STYLE}{STYLE}{style}</style><script>{SCRIPT}</script></head><body>\n"
    )


@dataclass(frozen=True, repr=False)
class View:
    """Rendered HTML, which a notebook displays."""

    html: str

    def _repr_html_(self) -> str:
        return HEAD + self.html

    def page(self, title: str = "Coreference") -> str:
        """The same as a self-contained page."""
        return page_start(title) + self.html + PAGE_END


def show(text: str, result: Result) -> View:
    """Display `result = model.predict(text)`, as the last expression of a notebook cell."""
    if any(text[mention["start"] : mention["end"]] != mention["text"] for mention in result["mentions"]):
        raise ValueError("This result is not of this text: its mentions stand elsewhere.")
    return View(render_result(text, result, result.get("edits")))
