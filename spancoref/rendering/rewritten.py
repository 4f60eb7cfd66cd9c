"""The text with its pronouns replaced."""

from collections.abc import Sequence

from ..english.rewriting import Edit, apply_edits
from .layout import render_bar, render_marked
from .marks import Mark, counted


def render_rewritten(text: str, edits: Sequence[Edit]) -> str:
    marks, shift = [], 0
    for edit in edits:
        start, size = edit["start"] + shift, len(edit["replacement"])
        shift += size - (edit["end"] - edit["start"])
        if size:
            marks.append(Mark(start, start + size, "sc-edit", f"was “{edit['original']}”", tag="ins"))
    return (
        '<div class="sc-view sc-rewrite">'
        + render_bar(counted(len(marks), "replacement"), "Choose one to see what it was." * bool(marks), "[data-tip]")
        + render_marked(apply_edits(text, edits), marks, "The rewritten text")
        + "</div>"
    )
