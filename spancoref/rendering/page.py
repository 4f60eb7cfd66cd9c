"""Wrap rendered results as a self-contained page, or for a notebook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..english.rewriting import Edit
from ..linking.results import Result
from .layout import LONG_TEXT
from .marks import counted, escape, shorten
from .reader import render_reader
from .rewritten import Left, render_rewritten


def read_assets(*names: str) -> str:
    return "".join((Path(__file__).parent / "assets" / name).read_text(encoding="utf-8") for name in names)


_STYLE = read_assets("marks.css", "reader.css")
# The scripts share one scope. Every cell of a notebook brings them, but they must listen only once.
_SCRIPT = (
    '(() => {"use strict"; if (window.spancorefReads) return; window.spancorefReads = true;\n'
    + read_assets("tour.js", "entities.js", "pointer.js", "controls.js")
    + "})();"
)
HEAD = f"<style>{_STYLE}</style><script>{_SCRIPT}</script>"  # what a page needs, once, to hold any `View.html`
PAGE_END = "</main></body></html>\n"


def page_start(title: str, style: str = "", script: str = "") -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
        f"<style>{_STYLE}{read_assets('page.css')}{style}</style><script>{_SCRIPT}{script}</script></head>"
        f'<body><main class="sc-page"><h1>{escape(title)}</h1>\n'
    )


@dataclass(frozen=True)
class Reading:
    """One text of a page."""

    name: str
    text: str
    result: Result
    edits: Sequence[Edit] | None = None
    left: Sequence[Left] = ()

    def render(self) -> str:
        reader = render_reader(self.text, self.result)
        if self.edits is None:
            return reader
        is_long = len(self.text) >= LONG_TEXT
        rewritten = (
            f'<details class="sc-fold"{" open" * (not is_long)}><summary>With pronouns replaced</summary>'
            f"{render_rewritten(self.text, self.edits, self.left)}</details>"
        )
        return rewritten + reader if is_long else reader + rewritten  # nobody would look behind a book


def render_page(readings: Iterable[Reading]) -> Iterator[str]:
    """A self-contained page. Several texts get contents, and headings that differ even where their names don't."""
    texts = [(reading.name, shorten(reading.text[:400], 80), reading.render()) for reading in readings]
    if len(texts) == 1:
        [(name, _, body)] = texts
        yield from (page_start(name or "Coreference"), body, PAGE_END)
        return
    headings = list(map(escape, _distinct([name or "Text" for name, _, _ in texts])))
    yield page_start(f"Coreference in {counted(len(texts), 'text')}")
    yield '<nav id="contents" aria-label="Contents"><ol>'
    for number, (heading, (_, opening, _)) in enumerate(zip(headings, texts, strict=True), 1):
        yield f'<li><a href="#text-{number}">{heading}</a> <small dir="auto">{escape(opening)}</small></li>'
    yield "</ol></nav>\n"
    for number, (heading, (_, _, body)) in enumerate(zip(headings, texts, strict=True), 1):
        yield f'<article id="text-{number}"><header><h2>{heading}</h2><a href="#contents">Contents</a></header>'
        yield body + "</article>\n"
    yield PAGE_END


def _distinct(names: Sequence[str]) -> Iterator[str]:
    totals, seen = Counter(names), Counter[str]()
    for name in names:
        seen[name] += 1
        yield f"{name} ({seen[name]} of {totals[name]})" if totals[name] > 1 else name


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
    return View(Reading("", text, result, result.get("edits"), result.get("left", ())).render())


def show_rewritten(text: str, result: Result) -> View:
    """Display only the rewritten text of `result = model.predict(text, rewrite=True)`."""
    return View(render_rewritten(text, result["edits"], result.get("left", ())))
