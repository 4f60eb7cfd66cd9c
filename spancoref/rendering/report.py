"""The page that `spancoref evaluate --report` writes."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from coref_metric.coref_scores import METRICS, count_document, summarise

from ..data import Document
from ..english.phrases import describe
from ..linking.resolution import ResolvedMention
from ..linking.results import build_result
from ..scoring.error_analysis import (
    DISTANCES,
    ERROR_KINDS,
    MENTION_TYPES,
    RESAMPLES,
    Error,
    bootstrap_intervals,
    find_errors,
)
from .marks import escape, render_text
from .page import PAGE_END, page_start

_STYLE = (Path(__file__).parent / "report.css").read_text(encoding="utf-8")
_COLUMNS = ("precision", "recall", "f1")


def render_report(
    title: str, key: Sequence[Document], response: Sequence[Document], keep_singletons: bool = True
) -> Iterator[str]:
    pairs = list(zip(key, response, strict=True))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # scoring has already reported any repeated spans
        counts = [count_document(gold.clusters, ours.clusters, ours.links, keep_singletons) for gold, ours in pairs]
    if not keep_singletons:
        pairs = [(_without_singletons(gold), _without_singletons(ours)) for gold, ours in pairs]
    errors = [find_errors(gold, ours) for gold, ours in pairs]

    yield page_start(title, _STYLE)
    yield f"<h1>{escape(title)}</h1><h2>Scores</h2>"
    yield f"<p>In percent, with 95% intervals from {RESAMPLES:,} bootstrap samples of the {len(pairs):,} documents.</p>"
    yield _score_tables(summarise(counts), bootstrap_intervals(counts))
    yield _charts([error for found in errors for error in found])
    yield "<h2>Documents, worst first</h2>"
    scores = [summarise([document])["conll_f1"] for document in counts]
    for rank, index in enumerate(sorted(range(len(pairs)), key=scores.__getitem__)):
        gold, ours = pairs[index]
        tally = ", ".join(f"{kind}: {count}" for kind, count in Counter(e.kind for e in errors[index]).most_common())
        yield (
            f"<details{' open' * (rank == 0)}><summary><b>{scores[index]:.1f}</b> {escape(gold.id)} "
            f'<small>{tally or "no errors"}</small></summary><div class="pair">'
            f"{_side('Gold', gold)}{_side('Predicted', ours)}</div></details>\n"
        )
    yield PAGE_END


def _without_singletons(document: Document) -> Document:
    return replace(document, clusters=[cluster for cluster in document.clusters if len(cluster) > 1])


def _score_tables(scores: dict[str, float], intervals: dict[str, tuple[float, float]]) -> str:
    def cell(name: str) -> str:
        return f"<td>{scores[name]:.2f} <small>{intervals[name][0]:.1f}–{intervals[name][1]:.1f}</small></td>"

    singles = "".join(f"<tr><th>{name}</th>{cell(name)}</tr>" for name in scores if not name.startswith(METRICS))
    header = "<tr><th></th>" + "".join(f"<th>{column}</th>" for column in _COLUMNS) + "</tr>"
    rows = "".join(f"<tr><th>{m}</th>{''.join(cell(f'{m}_{column}') for column in _COLUMNS)}</tr>" for m in METRICS)
    return f'<div class="row"><table>{singles}</table><table>{header}{rows}</table></div>'


def _charts(errors: list[Error]) -> str:
    legend = "".join(f'<span><i class="kind-{number}"></i>{kind}</span>' for number, kind in enumerate(ERROR_KINDS))
    return (
        "<h2>Errors</h2><p>A gold entity that lies in several predicted clusters counts one split for each further "
        "piece, at the mention that starts it; a merge is the reverse. Distance is back to the previous mention "
        f'of the same cluster.</p><p class="legend">{legend}</p><div class="row">'
        + _chart("By kind", ERROR_KINDS, Counter((error.kind, error.kind) for error in errors))
        + _chart("By mention type", MENTION_TYPES, Counter((error.mention_type, error.kind) for error in errors))
        + _chart("By distance", DISTANCES, Counter((error.distance, error.kind) for error in errors))
        + "</div>"
    )


def _chart(title: str, groups: Sequence[str], counts: Counter[tuple[str, str]]) -> str:
    totals = {group: sum(counts[group, kind] for kind in ERROR_KINDS) for group in groups}
    rows = []
    for group, total in totals.items():
        bars = "".join(
            f'<i class="kind-{number}" style="width:{counts[group, kind] / max(totals.values()):.1%}" '
            f'title="{kind}: {counts[group, kind]}"></i>'
            for number, kind in enumerate(ERROR_KINDS)
            if counts[group, kind]
        )
        rows.append(f'<span>{group}</span><span class="bar">{bars}</span><span class="total">{total}</span>')
    return f'<figure><figcaption>{title}</figcaption><div class="chart">{"".join(rows)}</div></figure>'


def _side(heading: str, document: Document) -> str:
    antecedents = dict(document.links or ())
    entity_of = {span: number for number, cluster in enumerate(document.clusters) for span in cluster}
    passage = document.located_passage()
    resolution = [
        ResolvedMention.of(describe(passage, s), 1.0, entity_of[s], antecedents.get(s)) for s in sorted(entity_of)
    ]
    marked = render_text(passage.text, build_result(passage, resolution))
    return f'<section class="sc-view"><h3>{heading}</h3>{marked}</section>'
