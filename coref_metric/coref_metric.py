"""The coreference scores as an `evaluate` module."""

from typing import Any

import datasets
import evaluate

# `evaluate.load` copies only the files that this one imports itself.
from .coref_scores import score_corpus
from .mention_matching import check_match

_DESCRIPTION = """Mention detection, MUC, B³, CEAF-e, CEAF-m, LEA, BLANC and CoNLL F1 for coreference resolution,
summed over the corpus as the CoNLL reference scorer does. Mentions match by exact span, or by head or
in part as in the CRAC shared task."""

_INPUTS = """
Args:
    predictions: For each document its clusters; a cluster is a list of [start, end] mentions.
    references: The gold clusters, in the same form.
    antecedents: Optional. For each document its predicted [mention, antecedent] pairs.
    keep_singletons: Whether clusters of one mention count (default True).
    match: "exact" (default), "head" or "partial". The last two count words, with both ends of a mention included.
    reference_heads: For "head" and "partial". For each document and cluster, the head word of each mention.
    prediction_heads: For "head". The same for the predictions.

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
    >>> shorter = [[[1, 1], [5, 5], [9, 9]]]
    >>> heads = {"reference_heads": [[[1, 5, 9]]], "prediction_heads": [[[1, 5, 9]]]}
    >>> metric.compute(predictions=[shorter], references=[gold], match="head", **heads)["conll_f1"]
    100.0
"""
_OPTIONAL = ("antecedents", "reference_heads", "prediction_heads")  # each has one value for each document


class CorefMetric(evaluate.Metric):
    __doc__ = _DESCRIPTION + _INPUTS

    def _info(self) -> evaluate.MetricInfo:
        heads = datasets.List(datasets.List(datasets.Value("int64")))
        clusters = datasets.List(heads)
        features = {"predictions": clusters, "references": clusters, "antecedents": clusters}
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({**features, "reference_heads": heads, "prediction_heads": heads}),
        )

    # `evaluate` requires every feature in every call, so an optional input that is left out is stored as None.

    def add(self, *, prediction: Any = None, reference: Any = None, **inputs: Any) -> None:
        """Add one document."""
        super().add(prediction=prediction, reference=reference, **{**dict.fromkeys(_OPTIONAL), **inputs})

    def add_batch(self, *, predictions: Any = None, references: Any = None, **inputs: Any) -> None:
        """Add several documents."""
        absent = {name: [None] * len(references) for name in _OPTIONAL if inputs.get(name) is None}
        super().add_batch(predictions=predictions, references=references, **{**inputs, **absent})

    def compute(self, *, predictions: Any = None, references: Any = None, **inputs: Any) -> dict[str, float] | None:
        """Score the documents given here and those added before."""
        check_match(inputs.get("match", "exact"))
        if predictions is None and references is None:
            inputs["for_all"] = {name: value for name in _OPTIONAL if (value := inputs.pop(name, None)) is not None}
        return super().compute(predictions=predictions, references=references, **{**dict.fromkeys(_OPTIONAL), **inputs})

    def _compute(self, for_all: dict[str, Any] | None = None, **inputs: Any) -> dict[str, float]:
        inputs.update(for_all or {})
        for name in _OPTIONAL:
            absent = [value is None for value in inputs[name]]
            if all(absent):
                del inputs[name]
            elif any(absent):
                raise ValueError(f"`{name}` was given for some documents and not for others.")
        return score_corpus(**inputs)
