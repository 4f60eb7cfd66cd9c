"""The one HTML renderer: a text with its mentions, its entities, and its rewritten form."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..english.rewriting import Edit
from ..linking.results import Result

_STRIP_CELLS = 100
_MAX_ENTITIES = 200
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def escape(text: str) -> str:
    """Users' text as text. A bare CR would reach the page as a line feed."""
    return html.escape(_UNWRITABLE.sub("\ufffd", text)).replace("\r", "&#13;")


def _colour(cluster: int) -> str:
    return f"--hue:{round(210 + cluster * 137.508) % 360}"  # the golden angle keeps neighbours far apart


def _short(text: str, limit: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


@dataclass(frozen=True)
class _Mark:
    start: int
    end: int
    cluster: int
    alone: bool
    tip: str

    def open(self, start: int, end: int) -> str:
        """The tag for the piece `start:end`. Numbers and tooltips are attributes, so that copying leaves them out."""
        classes = ["sc-mention", *["sc-alone"] * self.alone, *["sc-last"] * (end == self.end)]
        focus = ' tabindex="0"' if start == self.start else ""
        return (
            f'<mark class="{" ".join(classes)}" style="{_colour(self.cluster)}" data-cluster="{self.cluster}" '
            f'data-start="{self.start}" data-end="{self.end}" data-tip="{escape(self.tip)}"{focus}>'
        )


def _marks(result: Result) -> Iterator[_Mark]:
    links = {(link["mention"]["start"], link["mention"]["end"]): link for link in result["antecedents"]}
    for cluster in result["clusters"]:
        name, alone = _short(cluster["representative"]["text"]), len(cluster["mentions"]) == 1
        for mention in cluster["mentions"]:
            tip = f"{cluster['id']} · {name}"
            if link := links.get((mention["start"], mention["end"])):
                probability = f" ({link['probability']:.0%})" if link["probability"] else ""
                tip += f"\nlinked to “{_short(link['antecedent']['text'])}”{probability}"
            elif mention is cluster["mentions"][0]:
                tip += "\nonly mention" if alone else "\nfirst mention"
            yield _Mark(mention["start"], mention["end"], cluster["id"], alone, tip)


def render_text(text: str, result: Result) -> str:
    """The text once, each mention a `<mark>`. One that crosses an earlier one's end goes on in a second `<mark>`."""
    starting: dict[int, list[_Mark]] = defaultdict(list)
    for mark in _marks(result):
        starting[mark.start].append(mark)
    edges = sorted({*starting, *(mark.end for marks in starting.values() for mark in marks)})
    parts, position = [], 0
    stack: list[tuple[_Mark, int]] = []  # the open marks, each with the end of its present piece
    for edge in edges:
        parts.append(escape(text[position:edge]))
        position = edge
        opening = list(starting.get(edge, ()))
        while stack and stack[-1][1] == edge:
            mark, _ = stack.pop()
            parts.append("</mark>")
            opening += [mark] * (mark.end > edge)
        for mark in sorted(opening, key=lambda mark: -mark.end):
            end = min(mark.end, stack[-1][1]) if stack else mark.end
            parts.append(mark.open(edge, end))
            stack.append((mark, end))
    return f'<div class="sc-text" dir="auto">{"".join(parts)}{escape(text[position:])}</div>'


def render_entities(text: str, result: Result) -> str:
    """The entities by frequency, each with a strip that shows where in the text it occurs."""
    clusters = sorted(result["clusters"], key=lambda cluster: -len(cluster["mentions"]))
    if not clusters:
        return '<p class="sc-note">No entities found.</p>'
    rows = []
    for cluster in clusters[:_MAX_ENTITIES]:
        cells = sorted({mention["start"] * _STRIP_CELLS // len(text) for mention in cluster["mentions"]})
        count = len(cluster["mentions"])
        rows.append(
            f'<li class="sc-entity{" sc-alone" * (count == 1)}" style="{_colour(cluster["id"])}" '
            f'data-cluster="{cluster["id"]}" tabindex="0"><span class="sc-number">{cluster["id"]}</span>'
            f'<span class="sc-name">{escape(_short(cluster["representative"]["text"]))}</span>'
            f'<span class="sc-count">{count}×</span>'
            f'<svg class="sc-strip" viewBox="0 0 {_STRIP_CELLS + 1} 1" preserveAspectRatio="none" role="img" '
            f'aria-label="from {cells[0]}% to {cells[-1]}% of the text">'
            f'<path d="{"".join(f"M{cell} 0h1.5v1h-1.5z" for cell in cells)}"/></svg></li>'
        )
    more = f'<p class="sc-note">and {len(clusters) - len(rows)} rarer ones</p>' * (len(clusters) > len(rows))
    return f'<ol class="sc-entities">{"".join(rows)}</ol>{more}'


def render_rewrite(text: str, edits: Sequence[Edit]) -> str:
    parts, position = [], 0
    for edit in edits:
        parts.append(escape(text[position : edit["start"]]))
        parts.append(
            f'<ins data-tip="was “{escape(edit["original"])}”" tabindex="0">{escape(edit["replacement"])}</ins>'
        )
        position = edit["end"]
    return f'<div class="sc-text sc-rewrite" dir="auto">{"".join(parts)}{escape(text[position:])}</div>'


def render_result(text: str, result: Result, edits: Sequence[Edit] | None = None) -> str:
    """The marked text, and beside it the entities and, given its `edits`, the rewritten text."""
    rewritten = "" if edits is None else f"<section><h3>Pronouns replaced</h3>{render_rewrite(text, edits)}</section>"
    return (
        '<div class="sc-view sc-columns">'
        f'<section class="sc-main"><h3>Mentions</h3>{render_text(text, result)}</section>'
        f'<section class="sc-side"><h3>Entities</h3>{render_entities(text, result)}</section>{rewritten}</div>'
    )
