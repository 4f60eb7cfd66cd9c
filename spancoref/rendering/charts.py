"""The report's charts of errors. A bar is a button that lists its cases."""

from collections import Counter
from collections.abc import Sequence

from ..scoring.error_analysis import DISTANCES, ERROR_KINDS, MENTION_TYPES, Error
from .aligned import kind_class


def render_charts(errors: Sequence[Error]) -> str:
    legend = "".join(f'<span><i class="{kind_class(kind)}"></i>{kind}</span>' for kind in ERROR_KINDS)
    return (
        "<h2>Errors</h2><p>A gold entity that lies in several predicted clusters counts one split for each further "
        "piece, at the mention that starts it; a merge is the reverse. Distance is back to the previous mention "
        f'of the same cluster. Choose a bar to list its cases.</p><p class="legend">{legend}</p><div class="row">'
        + _chart("By kind", ERROR_KINDS, Counter((error.kind, error.kind) for error in errors))
        + _chart("By mention type", MENTION_TYPES, Counter((error.mention_type, error.kind) for error in errors))
        + _chart("By distance", DISTANCES, Counter((error.distance, error.kind) for error in errors))
        + '</div><div id="cases" hidden><h3 tabindex="-1"></h3><ol></ol></div>'
    )


def _chart(title: str, groups: Sequence[str], counts: Counter[tuple[str, str]]) -> str:
    totals = {group: sum(counts[group, kind] for kind in ERROR_KINDS) for group in groups}
    rows = []
    for group, total in totals.items():
        parts = "".join(
            f'<i class="{kind_class(kind)}" style="width:{counts[group, kind] / max(totals.values()):.1%}" '
            f'data-kind="{kind}" title="{kind}: {counts[group, kind]:,}"></i>'
            for kind in ERROR_KINDS
            if counts[group, kind]
        )
        rows.append(
            f'<button type="button" data-group="{group}"{" disabled" * (not total)}><span>{group}</span> '
            f'<span class="bar" aria-hidden="true">{parts}</span> <span class="total">{total:,}</span></button>'
        )
    return f'<figure><figcaption>{title}</figcaption><div class="chart">{"".join(rows)}</div></figure>'
