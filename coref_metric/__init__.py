"""Coreference scores: `coref_scores` holds the arithmetic, and `coref_metric` wraps it for `evaluate.load`."""
