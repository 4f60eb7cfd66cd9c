"""Decide which predicted mention stands for which gold one, by the rule of the CRAC shared task's scorer."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

Mention = tuple[int, ...]  # first and last word
Heads = Mapping[Mention, int]

MATCHES = ("exact", "head", "partial")
_STRETCH = 2000  # mentions; a matrix over a whole novel's would take gigabytes


def check_match(match: str) -> str:
    if match not in MATCHES:
        raise ValueError(f"`match` is {match!r}; choose from {', '.join(MATCHES)}")
    return match


def pair_mentions(
    key: Collection[Mention], response: Collection[Mention], match: str, key_heads: Heads, response_heads: Heads
) -> dict[Mention, Mention]:
    """Each response mention that has a partner in the key, with that partner."""
    same = set(key) & set(response)
    if match == "head":
        same = {span for span in same if key_heads[span] == response_heads[span]}
    pairs = {span: span for span in same}
    if match != "exact":
        for gold, predicted in _stretches(set(key) - same, set(response) - same):
            pairs.update(_assign(gold, predicted, match, key_heads, response_heads))
    return pairs


def _stretches(key: set[Mention], response: set[Mention]) -> Iterator[tuple[list[Mention], list[Mention]]]:
    """Both sides in the order of the text, which decides ties. A long text is cut where no mention crosses."""
    sides: tuple[list[Mention], list[Mention]] = ([], [])
    reach = -1
    for span, side in sorted([*((span, 0) for span in key), *((span, 1) for span in response)]):
        if span[0] > reach and sum(map(len, sides)) >= _STRETCH:
            yield sides
            sides = ([], [])
        sides[side].append(span)
        reach = max(reach, span[1])
    yield sides


def _assign(
    key: list[Mention], response: list[Mention], match: str, key_heads: Heads, response_heads: Heads
) -> dict[Mention, Mention]:
    if not key or not response:
        return {}
    key_start, key_end, key_head = np.array([(*span, key_heads[span]) for span in key]).T[:, :, None]  # [key, 1]
    start, end = np.array(response).T  # [response]
    if match == "head":
        allowed = key_head == np.array([response_heads[span] for span in response])
    else:
        allowed = (key_start <= start) & (start <= key_head) & (key_head <= end) & (end <= key_end)
    shared = np.minimum(key_end, end) - np.maximum(key_start, start) + 1  # [key, response]
    weights = np.where(allowed, shared / (key_end - key_start + 1), 0.0)

    from scipy.optimize import linear_sum_assignment  # slow to import, and exact matching does without it

    rows, columns = linear_sum_assignment(-weights)
    return {response[column]: key[row] for row, column in zip(rows, columns, strict=True) if allowed[row, column]}
