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
# Each has one value for each document, which is stored beside that side's clusters. As a feature of its own it would
# be required in every call.
_OPTIONAL = {"antecedents": "predictions", "prediction_heads": "predictions", "reference_heads": "references"}


class CorefMetric(evaluate.Metric):
    __doc__ = _DESCRIPTION + _INPUTS

    def _info(self) -> evaluate.MetricInfo:
        heads = datasets.List(datasets.List(datasets.Value("int64")))
        clusters = datasets.List(heads)
        features = {
            "predictions": {"clusters": clusters, "antecedents": clusters, "prediction_heads": heads},
            "references": {"clusters": clusters, "reference_heads": heads},
        }
        return evaluate.MetricInfo(
            description=_DESCRIPTION, citation="", inputs_description=_INPUTS, features=datasets.Features(features)
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **inputs: Any) -> None:
        """Add one document."""
        inputs = {"predictions": prediction, "references": reference, **inputs}  # `evaluate.combine` uses the plurals
        self.add_batch(**{name: [value] for name, value in inputs.items() if value is not None})

    def add_batch(self, *, predictions: Any = None, references: Any = None, **inputs: Any) -> None:
        """Add several documents."""
        given = {name: values for name in _OPTIONAL if (values := inputs.pop(name, None)) is not None}
        if (
            predictions is None
            or references is None
            or len({*map(len, (predictions, references, *given.values()))}) > 1
        ):
            raise ValueError("References, predictions, antecedents and heads must list the same number of documents.")
        for side, documents in (("predictions", predictions), ("references", references)):
            own = {name: given.get(name, [None] * len(documents)) for name in _OPTIONAL if _OPTIONAL[name] == side}
            rows = zip(documents, *own.values(), strict=True)
            inputs[side] = [dict(zip(("clusters", *own), row, strict=True)) for row in rows]
        super().add_batch(**inputs)

    def compute(self, *, predictions: Any = None, references: Any = None, **inputs: Any) -> dict[str, float] | None:
        """Score the documents given here and those added before. With none here, an optional input is for those."""
        check_match(inputs.get("match", "exact"))
        if predictions is not None or references is not None:
            optional = {name: inputs.pop(name, None) for name in _OPTIONAL}
            self.add_batch(predictions=predictions, references=references, **optional)
        return super().compute(**inputs)

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, float]:
        sides = {"predictions": predictions, "references": references}
        for name, side in _OPTIONAL.items():
            values = [document[name] for document in sides[side]]
            if options.get(name) is None and any(value is not None for value in values):
                if None in values:
                    raise ValueError(f"`{name}` was given for some documents and not for others.")
                options[name] = values
        key, response = ([document["clusters"] for document in side] for side in (references, predictions))
        return score_corpus(key, response, **options)
