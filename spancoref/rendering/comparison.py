"""The page that `spancoref compare --report` writes."""

from collections.abc import Iterator, Mapping, Sequence

from ..data import Document
from ..scoring.disagreements import find_disagreements
from ..scoring.error_analysis import EXTRA, MERGED, Error
from ..scoring.matching import Scored, as_scored
from ..scoring.significance import Difference, describe_test, difference_table
from .aligned import Column, Flag, entity_names, render_aligned
from .marks import counted, escape
from .page import PAGE_END
from .report import fold, report_start


def render_comparison(
    title: str,
    key: Sequence[Document],
    a: Sequence[Document],
    b: Sequence[Document],
    differences: dict[str, Difference],
    keep_singletons: bool = True,
    match: str = "exact",
    settings: Mapping[str, str] | None = None,
) -> Iterator[str]:
    documents = list(zip(key, a, b, strict=True))
    errors = [find_disagreements(*sides, keep_singletons, match) for sides in documents]
    amounts = {index: amount for index, own in enumerate(errors) if (amount := sum(map(len, own)))}

    yield report_start(title, settings)
    yield f"<h2>Scores</h2><p>In percent. {escape(describe_test(len(key)))}</p>{_table(differences)}"
    yield (
        f"<h2>Disagreements</h2><p>The systems differ in {len(amounts):,} of {counted(len(key), 'document')}. "
        "Each system's column marks the errors that the other doesn't make; those that they share are not marked.</p>"
    )
    for rank, index in enumerate(sorted(amounts, key=lambda index: -amounts[index])):
        gold, *systems = documents[index]
        scored = [as_scored(gold, system, keep_singletons, match) for system in systems]
        columns = [
            Column(name, side.predicted, _flags(side, own), side.pairs)
            for name, side, own in zip("AB", scored, errors[index], strict=True)
        ]
        tally = ", ".join(f"{counted(len(column.flags), 'error')} only in {column.heading}" for column in columns)
        summary = f'<b>{amounts[index]:,}</b> <span class="id">{escape(gold.id)}</span> <small>{tally}</small>'
        yield fold(summary, render_aligned([Column("Gold", scored[0].gold), *columns], "difference"), rank == 0)
    yield PAGE_END


def _flags(scored: Scored, errors: Sequence[Error]) -> list[Flag]:
    """The system's column shows what it made of each place, so the note says what is right."""
    names = entity_names(scored.gold, scored.gold.located_passage())
    flags = []
    for error in errors:
        gold = scored.pairs.get(error.span) if error.kind in (EXTRA, MERGED) else error.span
        flags.append(Flag(error.span, error.kind, f"in the key: “{names[gold]}”" if gold else "not in the key"))
    return flags


def _table(differences: dict[str, Difference]) -> str:
    (_, *headings), *rows = difference_table(differences)
    header = "".join(f'<th scope="col">{heading}</th>' for heading in ["Score", *headings])
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>' for name, *cells in rows
    )
    return f'<div class="row"><table><tr>{header}</tr>{body}</table></div>'
