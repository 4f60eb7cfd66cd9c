"""Several annotations of one document side by side, with the places that need a look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from ..data import Document
from ..english.aliases import name_and_aliases
from ..english.naming import representative
from ..english.phrases import describe
from ..scoring.error_analysis import ERROR_KINDS
from ..text.passage import Passage, Span
from .layout import render_bar, text_box
from .marks import Mark, counted, entity_attributes, escape, mark_up, outside_marks, shorten

_ROW = 240  # characters, after which the next sentence starts level in all columns


@dataclass(frozen=True)
class Flag:
    span: Span  # need not be a mention of its column
    kind: str
    note: str = ""
    groups: Sequence[str] = ()  # the bars of a chart that count it


@dataclass(frozen=True)
class Column:
    heading: str
    document: Document
    flags: Sequence[Flag] = ()
    pairs: Mapping[Span, Span] = field(default_factory=dict)  # the gold span that a mention counts as, if another


def kind_class(kind: str) -> str:
    return f"kind-{ERROR_KINDS.index(kind)}" if kind in ERROR_KINDS else "kind-other"


def _clusters(document: Document) -> dict[int, list[Span]]:
    """The clusters as the scorer sees them, where a span is in one only."""
    clusters = defaultdict(list)
    for span, number in sorted(document.entity_of.items()):
        clusters[number].append(span)
    return clusters


def entity_names(document: Document, passage: Passage) -> dict[Span, str]:
    """What to call each mention's entity."""
    names: dict[Span, str] = {}
    for spans in _clusters(document).values():
        mentions = [describe(passage, span) for span in spans]
        name, _ = name_and_aliases(passage, mentions, representative(passage, mentions))
        names |= dict.fromkeys(spans, shorten(name))
    return names


def _shared_numbers(columns: Sequence[Column]) -> list[dict[Span, int]]:
    """For each column, its mentions' entity numbers. A cluster takes that of the earlier one it overlaps most."""
    fresh = count()
    known: dict[Span, int] = {}
    numbered = []
    for column in columns:
        clusters = _clusters(column.document)
        paired = ((own, column.pairs.get(span, span)) for own, spans in clusters.items() for span in spans)
        overlaps = Counter((own, known[span]) for own, span in paired if span in known)
        numbers: dict[int, int] = {}
        taken = set()
        for (own, number), _ in overlaps.most_common():
            if own not in numbers and number not in taken:
                numbers[own] = number
                taken.add(number)
        for own in sorted(clusters.keys() - numbers.keys(), key=lambda own: (-len(clusters[own]), own)):
            numbers[own] = next(fresh)
        numbered.append({span: numbers[own] for own, spans in clusters.items() for span in spans})
        known = numbered[-1] | known
    return numbered


def _marks(column: Column, passage: Passage, numbers: dict[Span, int]) -> Iterator[Mark]:
    names, sizes = entity_names(column.document, passage), Counter(numbers.values())
    antecedents = dict(column.document.links or ())
    for flag in column.flags:  # first, so that a flag goes around the mention of the same span
        tip = flag.kind[:1].upper() + flag.kind[1:] + f"\n{flag.note}" * bool(flag.note)
        label = flag.kind.split()[0] if flag.kind in ERROR_KINDS else flag.kind
        attributes = f'data-label="{escape(label)}" data-groups="{escape("|".join([flag.kind, *flag.groups]))}"'
        yield Mark(*passage.locate(flag.span), f"sc-flag {kind_class(flag.kind)}", tip, attributes, "span")
    for span, number in numbers.items():
        link = f"\nlinked to “{shorten(passage.slice(antecedents[span]))}”" if span in antecedents else ""
        classes = "sc-mention" + " sc-alone" * (sizes[number] == 1)
        yield Mark(*passage.locate(span), classes, names[span] + link, entity_attributes(number, number))


def render_aligned(columns: Sequence[Column], noun: str = "error") -> str:
    """The documents must have the same words. An entity has one number and colour in all columns."""
    passage = columns[0].document.located_passage()
    numbers = _shared_numbers(columns)
    marks = [list(_marks(column, passage, own)) for column, own in zip(columns, numbers, strict=True)]
    sentence_starts = [passage.offsets[first][0] for first, end in passage.sentence_ranges if first < end]
    cuts = [0]
    for start in outside_marks(sentence_starts, (mark for own in marks for mark in own)):
        if start - cuts[-1] >= _ROW:
            cuts.append(start)

    headings, rows = [escape(column.heading) for column in columns], []
    pieces = [mark_up(passage.text, own, cuts[1:]) for own in marks]  # [columns, rows]
    for (start, end), *row in zip(pairwise([*cuts, len(passage.text)]), *pieces, strict=True):
        cells = "".join(
            f'<div dir="auto" data-column="{heading}">{cell}</div>' for heading, cell in zip(headings, row, strict=True)
        )
        rows.append(f'<div class="sc-block" style="--length:{end - start}">{cells}</div>')
    flags = sum(len(column.flags) for column in columns)
    hint = f"Go through the {noun}s, or choose" if flags else "Choose"
    return (
        f'<div class="sc-view sc-aligned" style="--columns:{len(columns)}">'
        + render_bar(counted(flags, noun), f"{hint} a mention to follow its entity.", ".sc-flag")
        + text_box("".join(rows), " beside ".join(column.heading for column in columns), len(passage.text))
        + "</div>"
    )
