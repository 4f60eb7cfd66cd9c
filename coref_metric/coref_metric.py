"""The coreference scores as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

from .coref_scores import score_corpus

_DESCRIPTION = """Mention detection, MUC, B³, CEAF-e, CEAF-m, LEA, BLANC and CoNLL F1 for coreference resolution,
summed over the corpus as the CoNLL reference scorer does. Mentions match by exact span."""

_INPUTS = """
Args:
    predictions: For each document its clusters; a cluster is a list of [start, end] mentions.
    references: The gold clusters, in the same form.
    antecedents: Optional. For each document its predicted [mention, antecedent] pairs.
    keep_singletons: Whether clusters of one mention count (default True).

Returns:
    Percentages: `{mention,muc,b_cubed,ceaf_e,ceaf_m,lea,blanc}_{precision,recall,f1}`, `conll_f1` and
    `conll_f1_no_singletons`; with `antecedents` also `anaphor_detection_rate`, `antecedent_accuracy` and
    `resolution_accuracy`.

Examples:
    >>> metric = CorefMetric()
    >>> gold = [[[0, 1], [5, 5], [9, 9]]]
    >>> predicted = [[[0, 1], [5, 5]], [[9, 9]]]
    >>> scores = metric.compute(predictions=[predicted], references=[gold])
    >>> scores["muc_precision"], scores["muc_recall"]
    (100.0, 50.0)
"""


class CorefMetric(evaluate.Metric):
    __doc__ = _DESCRIPTION + _INPUTS

    def _info(self) -> evaluate.MetricInfo:
        clusters = datasets.List(datasets.List(datasets.List(datasets.Value("int64"))))
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": clusters, "references": clusters}),
        )

    def _compute(
        self, predictions: Any, references: Any, antecedents: Any = None, keep_singletons: bool = True
    ) -> dict[str, float]:
        return score_corpus(references, predictions, antecedents, keep_singletons)
