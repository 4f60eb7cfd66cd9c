"""The coreference scores, summed over a corpus as the CoNLL reference scorer (version 8.01) sums them.

Every score of a document follows from the sizes of its clusters and of their overlaps, so no list of
mention pairs is ever built.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .mention_matching import Heads, Mention, check_match, pair_mentions

Clusters = Sequence[Sequence[Sequence[int]]]
ClusterHeads = Sequence[Sequence[int]]  # the head word of each mention of each cluster
Links = Iterable[Sequence[Sequence[int]]]  # (mention, antecedent) pairs
Counts = dict[str, float]  # numerators and denominators, which add up over documents

METRICS = ("mention", "muc", "b_cubed", "ceaf_e", "ceaf_m", "lea", "blanc")
_CONLL_METRICS = ("muc", "b_cubed", "ceaf_e")
_LINK_FIGURES = ("anaphor_detection_rate", "antecedent_accuracy", "resolution_accuracy")


def score_corpus(
    references: Sequence[Clusters],
    predictions: Sequence[Clusters],
    antecedents: Sequence[Links] | None = None,
    keep_singletons: bool = True,
    match: str = "exact",
    reference_heads: Sequence[ClusterHeads] | None = None,
    prediction_heads: Sequence[ClusterHeads] | None = None,
) -> dict[str, float]:
    """All scores in percent. The three antecedent figures need `antecedents`, each document's predicted links."""
    inputs = (references, predictions, antecedents, reference_heads, prediction_heads)
    if any(given is not None and len(given) != len(references) for given in inputs):
        raise ValueError("References, predictions, antecedents and heads must list the same number of documents.")
    columns: list[Any] = [[None] * len(references) if given is None else given for given in inputs]
    return summarise(
        count_document(key, response, links, keep_singletons, match, *heads)
        for key, response, links, *heads in zip(*columns, strict=True)
    )


def count_document(
    reference: Clusters,
    prediction: Clusters,
    links: Links | None = None,
    keep_singletons: bool = True,
    match: str = "exact",
    reference_heads: ClusterHeads | None = None,
    prediction_heads: ClusterHeads | None = None,
) -> Counts:
    check_match(match)
    key_heads = _by_span(reference, reference_heads, "reference_heads", match) if match != "exact" else {}
    response_heads = _by_span(prediction, prediction_heads, "prediction_heads", match) if match == "head" else {}
    for side, clusters in (("key", reference), ("response", prediction)):
        if repeats := sum(map(len, clusters)) - len({tuple(span) for cluster in clusters for span in cluster}):
            message = f"The {side} repeats {repeats} span(s); each is counted once, in its first cluster."
            warnings.warn(message, stacklevel=2)

    def matched(singletons: bool) -> tuple[list[list[Mention]], list[list[Mention]], list[list[Mention]]]:
        """Key, response and links, where a response mention goes by its partner's span, or by one that is no span."""
        key, response = scored_clusters(reference, singletons), scored_clusters(prediction, singletons)
        pairs = pair_mentions(_cluster_numbers(key), _cluster_numbers(response), match, key_heads, response_heads)

        def renamed(groups: Links) -> list[list[Mention]]:
            return [[pairs.get(tuple(span), (*span, -1)) for span in group] for group in groups]

        return key, renamed(response), renamed(links if singletons and links is not None else [])

    linked_only = _count_clusters(*matched(singletons=False)[:2])
    key, response, linked = matched(singletons=True)
    counts = _count_clusters(key, response) if keep_singletons else dict(linked_only)
    counts.update({f"linked_{name}": value for name, value in linked_only.items()})
    if links is not None:
        counts.update(_count_links(key, response, linked))
    return counts


def _by_span(clusters: Clusters, heads: ClusterHeads | None, name: str, match: str) -> Heads:
    if heads is None:
        raise ValueError(
            f"match={match!r} needs `{name}`: the head word of each mention, in the shape of the clusters."
        )
    if list(map(len, heads)) != list(map(len, clusters)):
        raise ValueError(f"`{name}` must hold one head word for each mention of each cluster.")
    by_span: dict[Mention, int] = {}
    for cluster, own in zip(clusters, heads, strict=True):
        for (start, end), head in zip(cluster, own, strict=True):
            if not start <= head <= end:
                raise ValueError(f"`{name}` puts the head of [{start}, {end}] at {head}, outside the mention.")
            by_span.setdefault((start, end), head)
    return by_span


def summarise(documents: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Add up the counts of `count_document` and turn them into percentages."""
    totals: Counts = defaultdict(float)
    for counts in documents:
        for name, value in counts.items():
            totals[name] += value

    scores: dict[str, float] = {}
    for metric in METRICS:
        if metric == "blanc":
            # The mean over both kinds of link, or over the one kind that the key has.
            kinds = [kind for kind in ("coreference", "non_coreference") if totals[f"{kind}_key"]]
            figures = np.mean([_precision_recall_f1(totals, kind) for kind in kinds or ["coreference"]], 0).tolist()
        else:
            figures = _precision_recall_f1(totals, metric)
        scores.update(zip((f"{metric}_precision", f"{metric}_recall", f"{metric}_f1"), figures, strict=True))
    for name, prefix in (("conll_f1", ""), ("conll_f1_no_singletons", "linked_")):
        scores[name] = sum(_precision_recall_f1(totals, prefix + metric)[2] for metric in _CONLL_METRICS) / 3
    if "anaphors" in totals:
        scores.update({name: _percent(totals[name], totals["anaphors"]) for name in _LINK_FIGURES})
    return scores


def _percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def _precision_recall_f1(totals: Counts, metric: str) -> list[float]:
    precision = _percent(totals[f"{metric}_precise"], totals[f"{metric}_response"])
    recall = _percent(totals[f"{metric}_recalled"], totals[f"{metric}_key"])
    return [precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0]


def scored_clusters(clusters: Clusters, keep_singletons: bool = True) -> list[list[Mention]]:
    """The clusters that count. A span that is listed twice belongs to the first of them that has it."""
    least = 1 if keep_singletons else 2
    owner: dict[Mention, int] = {}
    for number, cluster in enumerate(clusters):
        for mention in cluster if len(cluster) >= least else ():
            owner.setdefault(tuple(mention), number)
    members = defaultdict(list)
    for span, number in owner.items():
        members[number].append(span)
    return [cluster for cluster in members.values() if len(cluster) >= least]


def _cluster_numbers(clusters: list[list[Mention]]) -> dict[Mention, int]:
    return {mention: number for number, cluster in enumerate(clusters) for mention in cluster}


def _pairs(sizes: np.ndarray) -> np.ndarray:
    return sizes * (sizes - 1) / 2


def _count_clusters(key: list[list[Mention]], response: list[list[Mention]]) -> Counts:
    in_key, in_response = _cluster_numbers(key), _cluster_numbers(response)
    overlaps = Counter((number, in_response[mention]) for mention, number in in_key.items() if mention in in_response)
    rows, columns = np.array(list(overlaps), dtype=int).reshape(-1, 2).T  # [overlaps] key and response cluster
    shared = np.array(list(overlaps.values()), dtype=float)  # [overlaps]
    key_sizes, response_sizes = (np.array([len(cluster) for cluster in side], dtype=float) for side in (key, response))
    row_sizes, column_sizes = key_sizes[rows], response_sizes[columns]  # [overlaps]

    common = shared.sum()
    common_links = _pairs(shared).sum()
    # Pairs of common mentions, less those that the key or the response links.
    linked = _pairs(np.bincount(rows, shared)).sum() + _pairs(np.bincount(columns, shared)).sum() - common_links
    both_alone = ((row_sizes == 1) & (column_sizes == 1)).sum()  # LEA gives a singleton a link to itself
    matched = {
        "mention": common,
        "muc": (shared - 1).sum(),
        "ceaf_m": _best_alignment(rows, columns, shared),
        "ceaf_e": _best_alignment(rows, columns, 2 * shared / (row_sizes + column_sizes)),
        "coreference": common_links,
        "non_coreference": _pairs(common) - linked,
    }

    counts = {}
    sides = (("recalled", "key", key_sizes, row_sizes), ("precise", "response", response_sizes, column_sizes))
    for found, side, sizes, own_sizes in sides:
        mentions, links = sizes.sum(), _pairs(sizes).sum()
        matched["b_cubed"] = (shared**2 / own_sizes).sum()
        matched["lea"] = (own_sizes * _pairs(shared) / np.maximum(_pairs(own_sizes), 1)).sum() + both_alone
        totals = {
            "muc": mentions - len(sizes),
            "ceaf_e": len(sizes),
            "coreference": links,
            "non_coreference": _pairs(mentions) - links,
        }
        for metric, value in matched.items():
            counts[f"{metric}_{found}"] = float(value)
            counts[f"{metric}_{side}"] = float(totals.get(metric, mentions))
    return counts


def _settle_leaves(
    rows: np.ndarray, columns: np.ndarray, similarities: np.ndarray
) -> tuple[float, list[tuple[int, int, float]]]:
    """The similarity that needs no solver, and the (row, column, similarity) pairs that are left for it.

    A cluster that overlaps only one other assures that one of its similarity, so rivals count by what they add.
    """
    overlaps: defaultdict[int, dict[int, float]] = defaultdict(dict)  # column c is node ~c
    for row, column, similarity in zip(rows.tolist(), columns.tolist(), similarities.tolist(), strict=True):
        overlaps[row][~column] = overlaps[~column][row] = similarity
    assured = dict.fromkeys(overlaps, 0.0)
    leaves = [node for node, others in overlaps.items() if len(others) == 1]
    total = 0.0
    for leaf in leaves:  # the list grows as settled leaves uncover new ones
        if overlaps[leaf]:
            partner, similarity = overlaps[leaf].popitem()
            gain = max(0.0, similarity - assured[leaf] - assured[partner])
            total += gain
            assured[partner] += gain
            del overlaps[partner][leaf]
            if len(overlaps[partner]) == 1:
                leaves.append(partner)
    left = ((r, ~c, s - assured[r] - assured[c]) for r in overlaps if r >= 0 for c, s in overlaps[r].items())
    return total, [pair for pair in left if pair[2] > 0]


def _best_alignment(rows: np.ndarray, columns: np.ndarray, similarities: np.ndarray) -> float:
    """The greatest total similarity of a one-to-one alignment, given the pairs of clusters that overlap."""
    total, contested = _settle_leaves(rows, columns, similarities)
    if not contested:
        return total
    # Imported only now, because that takes longer than scoring a small file, which seldom gets this far.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns, similarities = map(np.array, zip(*contested, strict=True))
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    height, width = rows.max() + 1, columns.max() + 1
    # The solver wants every row matched, so each gets a spare column worth nothing. Whole-number weights
    # keep its comparisons exact, and adding 1 keeps them from vanishing in a sparse matrix.
    spare = np.arange(height)
    index = (np.r_[rows, spare].astype(np.int32), np.r_[columns, width + spare].astype(np.int32))
    values = np.r_[similarities, np.zeros(height)]
    weights = csr_array((np.round(values * 2**30) + 1, index))
    return float(total + csr_array((values, index))[min_weight_full_bipartite_matching(weights, maximize=True)].sum())


def _count_links(key: list[list[Mention]], response: list[list[Mention]], links: Links) -> Counts:
    in_key, in_response = _cluster_numbers(key), _cluster_numbers(response)
    antecedent_of = {tuple(mention): tuple(antecedent) for mention, antecedent in links}
    counts = dict.fromkeys(("anaphors", *_LINK_FIGURES), 0.0)
    for number, cluster in enumerate(key):
        first, *anaphors = sorted(cluster)
        earlier_clusters = {in_response.get(first)}
        for anaphor in anaphors:
            predicted = in_response.get(anaphor)
            counts["anaphors"] += 1
            counts["anaphor_detection_rate"] += predicted is not None
            counts["antecedent_accuracy"] += in_key.get(antecedent_of.get(anaphor, ())) == number
            counts["resolution_accuracy"] += predicted is not None and predicted in earlier_clusters
            earlier_clusters.add(predicted)
    return counts
