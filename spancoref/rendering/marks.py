"""Put tags around spans of a text, which may nest and cross."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def escape(text: str) -> str:
    """Users' text as text. A bare CR would reach the page as a line feed."""
    return html.escape(_UNWRITABLE.sub("\ufffd", text)).replace("\r", "&#13;")


def shorten(text: str, limit: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def entity_attributes(cluster: int, rank: int) -> str:
    """What ties an element to an entity. The golden angle keeps the commonest entities' hues far apart."""
    return f'data-cluster="{cluster}" style="--hue:{round(255 + rank * 137.508) % 360}"'


@dataclass(frozen=True, slots=True)
class Mark:
    """All that it adds to the text is in attributes, so that copying and searching leave it out."""

    start: int
    end: int
    classes: str
    tip: str
    attributes: str = ""
    tag: str = "mark"

    def open(self, start: int, end: int) -> str:
        """The tag for the piece `start:end`."""
        classes = self.classes + " sc-resumed" * (start > self.start) + " sc-unfinished" * (end < self.end)
        return (
            f'<{self.tag} class="{classes}" {self.attributes} data-start="{self.start}" data-end="{self.end}" '
            f'data-tip="{escape(self.tip)}">'
        )


def outside_marks(positions: Iterable[int], marks: Iterable[Mark]) -> list[int]:
    """Those of the ascending `positions` at which the text can be cut without cutting a mark."""
    waiting = sorted(((mark.start, mark.end) for mark in marks), reverse=True)
    free, reach = [], 0
    for position in positions:
        while waiting and waiting[-1][0] < position:
            reach = max(reach, waiting.pop()[1])
        if reach <= position:
            free.append(position)
    return free


def mark_up(
    text: str, marks: Iterable[Mark], cuts: Sequence[int] = (), labels: Mapping[int, str] | None = None
) -> list[str]:
    """The text once, as HTML, in one more piece than there are `cuts`. `labels` are HTML to insert, by position.

    A mark that crosses an earlier one's end goes on in a second tag.
    """
    starting: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        starting[mark.start].append(mark)
    labels, cut_at = labels or {}, set(cuts)
    ends = (mark.end for own in starting.values() for mark in own)
    pieces: list[list[str]] = [[]]
    position = 0
    stack: list[tuple[Mark, int]] = []  # the open marks, each with the end of its present piece
    for edge in sorted({*starting, *ends, *cuts, *labels, len(text)}):
        pieces[-1].append(escape(text[position:edge]))
        position = edge
        opening = list(starting.get(edge, ()))
        while stack and stack[-1][1] == edge:
            mark, _ = stack.pop()
            pieces[-1].append(f"</{mark.tag}>")
            opening += [mark] * (mark.end > edge)
        if edge in cut_at:
            pieces.append([])
        pieces[-1].append(labels.get(edge, ""))
        for mark in sorted(opening, key=lambda mark: -mark.end):
            end = min(mark.end, stack[-1][1]) if stack else mark.end
            pieces[-1].append(mark.open(edge, end))
            stack.append((mark, end))
    return ["".join(parts) for parts in pieces]
