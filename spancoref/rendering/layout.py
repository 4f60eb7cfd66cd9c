"""Lay a marked text out in paragraphs and blocks, under the bar that steps through its marks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from .marks import Mark, escape, mark_up, outside_marks

LONG_TEXT = 10_000  # characters, from which a text is shown as a book
_BLOCK = 4_000  # characters that the browser lays out together, once they come near the screen
_PARAGRAPH_END = re.compile(r"\n(?:[^\S\n]*\n)+")
# Where to cut a paragraph that is longer than a block, the best first.
_LESSER_ENDS = (re.compile(r"\n"), re.compile(r"[.!?]\S?\s+|。"), re.compile(r"\s+"))
_BREAK_IN_SENTENCE = re.compile(r"[\w,] ?\r?\n\w")  # which only a wrapped text has
_WRAPPED_WIDTHS = range(45, 101)
_OWN_LINE = re.compile(r"\s|[-*+>#|•]\s|\d+[.)]\s|[\[(]?\d+:\d\d|[A-Z][\w .]{0,24}:\s")  # code, lists, turns


def _paragraph_starts(text: str) -> list[int]:
    """The start of every paragraph but the first."""
    starts = []
    for start, end in pairwise([0, *(gap.end() for gap in _PARAGRAPH_END.finditer(text)), len(text)]):
        while end - start > 2 * _BLOCK:
            found = (pattern.search(text, start + _BLOCK, start + 2 * _BLOCK) for pattern in _LESSER_ENDS)
            start = next((match.end() for match in found if match), start + _BLOCK)
            starts.append(start)
        starts.append(end)
    return [start for start in starts if start < len(text)]


def _is_wrapped(paragraph: str) -> bool:
    """Whether its line breaks are only those of a fixed width, so that it may flow to the width of the screen."""
    lines = paragraph.strip().splitlines()
    return (
        len(lines) > 1
        and all(len(line) in _WRAPPED_WIDTHS for line in lines[:-1])
        and not any(map(_OWN_LINE.match, lines[1:]))
    )


def _blocks(text: str, marks: Sequence[Mark], labels: Mapping[int, str] | None) -> Iterator[str]:
    cuts = outside_marks(_paragraph_starts(text), marks)
    may_flow = bool(_BREAK_IN_SENTENCE.search(text))
    paragraphs, block_start = [], 0
    for (start, end), marked in zip(pairwise([0, *cuts, len(text)]), mark_up(text, marks, cuts, labels), strict=True):
        wrapped = ' class="sc-wrapped"' * (may_flow and _is_wrapped(text[start:end]))
        paragraphs.append(f'<div dir="auto"{wrapped}>{marked}</div>')
        if end - block_start >= _BLOCK or end == len(text):
            yield f'<div class="sc-block" style="--length:{end - block_start}">{"".join(paragraphs)}</div>'
            paragraphs, block_start = [], end


def render_marked(text: str, marks: Sequence[Mark], name: str, labels: Mapping[int, str] | None = None) -> str:
    return text_box("".join(_blocks(text, marks, labels)), name, len(text))


def text_box(body: str, name: str, length: int) -> str:
    """One Tab stop, however many marks it holds."""
    return (
        f'<div class="sc-text{" sc-long" * (length >= LONG_TEXT)}" data-length="{length}" tabindex="0" role="group" '
        f'aria-label="{escape(name)}. The left and right arrow keys go through the marks.">{body}</div>'
    )


def render_bar(title: str, hint: str, stops: str, first_button: str = "") -> str:
    """Previous and next go through what the CSS selector `stops` finds, or through the entity that is pinned."""
    return (
        f'<div class="sc-bar" data-stops="{stops}">{first_button}<div class="sc-status" role="status">'
        f'<b class="sc-title" dir="auto">{escape(title)}</b> <span class="sc-place"></span>'
        f'<span class="sc-detail">{escape(hint)}</span></div>'
        '<button type="button" class="sc-release" aria-label="Let go" title="Let go (Esc)" hidden></button>'
        '<button type="button" data-step="-1" aria-label="Previous" title="Previous (← or P)"></button>'
        '<button type="button" data-step="1" aria-label="Next" title="Next (→ or N)"></button>'
        '<svg class="sc-strip" viewBox="0 0 400 1" preserveAspectRatio="none" aria-hidden="true">'
        '<path/><rect width="0" height="1"/></svg></div>'
    )
