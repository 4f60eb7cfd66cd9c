"""The text with its pronouns replaced, and why the others were left."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..english.rewriting import Edit, apply_edits
from .layout import render_bar, render_marked
from .marks import Mark, counted, escape

Left = dict[str, Any]  # the start, end, text and reason of a pronoun that stays


def render_rewritten(text: str, edits: Sequence[Edit], left: Sequence[Left] = ()) -> str:
    # [edits + 1] how much longer the text has become before each edit, and after the last
    shifts = list(accumulate((len(edit["replacement"]) - (edit["end"] - edit["start"]) for edit in edits), initial=0))
    marks = [
        Mark(edit["start"] + before, edit["end"] + after, "sc-edit", f"was “{edit['original']}”", tag="ins")
        for edit, before, after in zip(edits, shifts, shifts[1:], strict=False)
        if edit["replacement"]
    ]
    title = counted(len(marks), "replacement") + f", {counted(len(left), 'pronoun')} left" * bool(left)
    ends = [edit["end"] for edit in edits]
    for pronoun in left:
        shift = shifts[bisect(ends, pronoun["start"])]
        tip = f"left as it is: {pronoun['reason']}"
        marks.append(Mark(pronoun["start"] + shift, pronoun["end"] + shift, "sc-left", tip, tag="span"))
    return (
        '<div class="sc-view sc-rewrite">'
        + render_bar(title, "Choose a marked word to see what it was, or why it was left." * bool(marks), "[data-tip]")
        + render_marked(apply_edits(text, edits), marks, "The rewritten text")
        + _notes(left)
        + "</div>"
    )


def _notes(left: Sequence[Left]) -> str:
    by_reason: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pronoun in left:
        by_reason[pronoun["reason"]][pronoun["text"]] += 1
    notes = []
    for reason, words in by_reason.items():
        listed = ", ".join(f"“{word}”" + f" ×{count:,}" * (count > 1) for word, count in words.most_common())
        notes.append(f'<p class="sc-note"><b>Left, {escape(reason)}:</b> {escape(listed)}</p>')
    return "".join(notes)
