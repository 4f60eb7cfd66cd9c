"""Say how sure a score is, and a difference between two, by drawing the documents with replacement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coref_metric.coref_scores import Counts

from .scores import summarise_counts

RESAMPLES = 1000
PAIRED_RESAMPLES = 10_000  # with 1,000, a p-value near 0.05 would be uncertain by 0.01
MIN_DOCUMENTS = 5
NO_INTERVAL = "There is no interval with fewer than five documents."

Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    a: float
    b: float
    interval: Interval | None  # 95%, of b - a; None with too few documents
    p_value: float | None  # two-sided

    @property
    def difference(self) -> float:
        return self.b - self.a

    def cells(self) -> list[str]:
        cells = [f"{self.a:.2f}", f"{self.b:.2f}", f"{self.difference:+.2f}"]
        if self.interval is not None:
            cells += ["{:+.2f} to {:+.2f}".format(*self.interval), f"{self.p_value:.4f}"]
        return cells


def bootstrap_intervals(documents: Sequence[Counts]) -> dict[str, Interval] | None:
    """Each score's 95% percentile interval, or None with too few documents."""
    if len(documents) < MIN_DOCUMENTS:
        return None
    return {name: _interval(samples) for name, samples in _resample(documents, RESAMPLES).items()}


def paired_bootstrap(a: Sequence[Counts], b: Sequence[Counts]) -> dict[str, Difference]:
    """The scores that two systems both have for the same documents. Each draw serves both systems."""
    if len(a) != len(b):
        raise ValueError("Both systems must list the same number of documents.")
    scores_a, scores_b = summarise_counts(a), summarise_counts(b)
    names = [name for name in scores_a if name in scores_b]
    if len(a) < MIN_DOCUMENTS:
        return {name: Difference(scores_a[name], scores_b[name], None, None) for name in names}
    samples_a, samples_b = _resample(a, PAIRED_RESAMPLES), _resample(b, PAIRED_RESAMPLES)
    differences = {}
    for name in names:
        gains = np.round(samples_b[name] - samples_a[name], 9)  # [resamples] rounded, so that a tie is one
        # Twice the share of draws on the far side of zero: below 0.05 just where the interval leaves zero out.
        against = min((gains <= 0).sum(), (gains >= 0).sum())
        p_value = min(1.0, float(2 * (against + 1) / (len(gains) + 1)))
        differences[name] = Difference(scores_a[name], scores_b[name], _interval(gains), p_value)
    return differences


def difference_table(differences: dict[str, Difference]) -> list[list[str]]:
    """A header and the rows of a paper's table, which leaves out precision and recall."""
    rows = [[name, *row.cells()] for name, row in differences.items() if not name.endswith(("_precision", "_recall"))]
    return [["", "A", "B", "B - A", "95% interval", "p"][: len(rows[0])], *rows]


def describe_test(documents: int) -> str:
    if documents < MIN_DOCUMENTS:
        return NO_INTERVAL
    return f"Paired bootstrap: {PAIRED_RESAMPLES:,} samples of the {documents:,} documents; p is two-sided."


def format_differences(differences: dict[str, Difference], documents: int) -> str:
    rows = difference_table(differences)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]
    return "\n".join([*lines, describe_test(documents)])


def _resample(documents: Sequence[Counts], times: int) -> dict[str, np.ndarray]:
    """Each score in each draw. The seed is fixed, so lists of one length get the same draws."""
    names = list(dict.fromkeys(name for document in documents for name in document))
    counts = np.array([[document.get(name, 0.0) for name in names] for document in documents])  # [documents, counts]
    generator = np.random.default_rng(0)
    samples = []
    for _ in range(times):
        times_drawn = np.bincount(generator.integers(len(counts), size=len(counts)), minlength=len(counts))
        samples.append(summarise_counts([dict(zip(names, (times_drawn @ counts).tolist(), strict=True))]))
    return {name: np.array([sample[name] for sample in samples]) for name in samples[0]}


def _interval(samples: np.ndarray) -> Interval:
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return low, high
