"""The page that `spancoref evaluate --report` writes."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean

from coref_metric.coref_scores import METRICS, Counts, summarise

from ..data import Document
from ..scoring.error_analysis import EXTRA, MERGED, MISSED, SPLIT, Error, find_errors
from ..scoring.matching import Scored, as_scored
from ..scoring.scores import count_documents
from ..scoring.significance import NO_INTERVAL, RESAMPLES, bootstrap_intervals
from .aligned import Column, Flag, entity_names, render_aligned
from .charts import render_charts
from .marks import escape, shorten
from .page import PAGE_END, page_start, read_assets

_COLUMNS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_LABELS = {
    "mention": "Mentions",
    "muc": "MUC",
    "b_cubed": "B³",
    "ceaf_e": "CEAF-e",
    "ceaf_m": "CEAF-m",
    "lea": "LEA",
    "blanc": "BLANC",
    "conll_f1": "CoNLL F1",
    "conll_f1_no_singletons": "CoNLL F1 without singletons",
}
_WRONG_LINK = "wrong link"


def report_start(title: str, settings: Mapping[str, str] | None = None) -> str:
    """The head of a page about a corpus, with the `settings` that its figures depend on."""
    listed = "".join(f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in (settings or {}).items())
    start = page_start(title, read_assets("report.css"), read_assets("cases.js"))
    return start + f'<dl class="settings">{listed}</dl>' * bool(listed)


def fold(summary: str, body: str, is_open: bool = False) -> str:
    """One document of such a page. Both arguments are HTML."""
    return f'<details class="document"{" open" * is_open}><summary>{summary}</summary>{body}</details>\n'


def render_report(
    title: str,
    key: Sequence[Document],
    response: Sequence[Document],
    keep_singletons: bool = True,
    match: str = "exact",
    settings: Mapping[str, str] | None = None,
) -> Iterator[str]:
    pairs = list(zip(key, response, strict=True))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # scoring has already reported any repeated spans
        counts = count_documents(key, response, keep_singletons, match)
    errors = [find_errors(gold, predicted, keep_singletons, match) for gold, predicted in pairs]

    yield report_start(title, settings)
    yield _scores(counts)
    yield render_charts([error for found in errors for error in found])
    yield (
        "<h2>Documents, worst first</h2><p>By CoNLL F1, less any metric that has nothing to count in the document. "
        "A link between two gold entities that an earlier merge has already joined is marked as a wrong link.</p>"
    )
    scores = [_document_score(document) for document in counts]
    for rank, index in enumerate(sorted(range(len(pairs)), key=scores.__getitem__)):
        gold, predicted = pairs[index]
        columns = _columns(as_scored(gold, predicted, keep_singletons, match), errors[index])
        kinds = Counter(flag.kind for column in columns for flag in column.flags)
        tally = ", ".join(f"{kind}: {count:,}" for kind, count in kinds.most_common()) or "no errors"
        summary = f'<b>{scores[index]:.1f}</b> <span class="id">{escape(gold.id)}</span> <small>{tally}</small>'
        yield fold(summary, render_aligned(columns), rank == 0)
    yield PAGE_END


def _document_score(counts: Counts) -> float:
    """The scorer gives 0 where there is nothing to count, such as MUC for a document that rightly has no links."""
    scores = summarise([counts])
    counting = [m for m in ("muc", "b_cubed", "ceaf_e") if counts[f"{m}_key"] or counts[f"{m}_response"]]
    return mean(scores[f"{metric}_f1"] for metric in counting) if counting else 100.0


def _scores(counts: Sequence[Counts]) -> str:
    scores, intervals = summarise(counts), bootstrap_intervals(counts)

    def row(name: str, keys: Sequence[str]) -> str:
        cells = (
            f"<td>{scores[key]:.2f}"
            + (" <small>{:.1f}–{:.1f}</small>".format(*intervals[key]) if intervals else "")
            + "</td>"
            for key in keys
        )
        return f'<tr><th scope="row">{_LABELS.get(name, name.replace("_", " ").capitalize())}</th>{"".join(cells)}</tr>'

    sampled = f"The 95% intervals are from {RESAMPLES:,} bootstrap samples of the {len(counts):,} documents."
    singles = "".join(row(name, [name]) for name in scores if not name.startswith(METRICS))
    header = "".join(f'<th scope="col">{label}</th>' for label in ["Metric", *_COLUMNS.values()])
    rows = "".join(row(metric, [f"{metric}_{column}" for column in _COLUMNS]) for metric in METRICS)
    return (
        f"<h2>Scores</h2><p>In percent. {sampled if intervals else escape(NO_INTERVAL)}</p>"
        f'<div class="row"><table>{singles}</table><table><tr>{header}</tr>{rows}</table></div>'
    )


def _columns(scored: Scored, errors: Sequence[Error]) -> list[Column]:
    """What the prediction lacks is flagged on the gold side, and what it adds on its own."""
    passage = scored.gold.located_passage()
    gold_names, predicted_names = (entity_names(side, passage) for side in (scored.gold, scored.predicted))

    def flag(error: Error) -> Flag:
        span = error.span
        if error.kind == MISSED:
            note = f"a gold mention of “{gold_names[span]}” that the prediction lacks"
        elif error.kind == SPLIT:
            note = f"is “{gold_names[span]}”, but the prediction parts it from the earlier mentions"
        elif error.kind == EXTRA:
            note = f"a predicted mention of “{predicted_names[span]}” that gold lacks"
        else:
            note = f"predicted as “{predicted_names[span]}”, but is another entity, “{gold_names[scored.pairs[span]]}”"
        return Flag(span, error.kind, note, (error.mention_type, error.distance))

    lacking = [flag(error) for error in errors if error.kind in (MISSED, SPLIT)]
    added = {error.span: flag(error) for error in errors if error.kind in (EXTRA, MERGED)}
    gold_entity = scored.gold.entity_of
    for mention, antecedent in scored.predicted.links or ():
        own, other = scored.pairs.get(mention), scored.pairs.get(antecedent)
        if own and other and gold_entity[own] != gold_entity[other]:
            note = f"is “{gold_names[own]}”, but linked to “{shorten(passage.slice(antecedent))}”"
            added.setdefault(mention, Flag(mention, _WRONG_LINK, note))
    return [
        Column("Gold", scored.gold, lacking),
        Column("Predicted", scored.predicted, [*added.values()], scored.pairs),
    ]
