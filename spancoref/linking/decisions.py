"""The linker decides everything in one way: each option has named features, and each name a learned weight."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

Features = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]  # by decision, then by feature

PRIOR = "prior"  # the feature that holds the head's own opinion, as a logarithm; its weight is always 1
_COUNTS = (1, 2, 3, 5, 10)
_SHARES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.95)

# For a model that has learned none, chosen on dev. It names no speakers, and its confidence is the weakest link.
DEFAULT_WEIGHTS: Weights = {
    "alias": {
        **dict.fromkeys(["miss surname", "mr surname", "title added"], 1.0),
        **dict.fromkeys(["longer", "first name", "surname"], 0.5),
        **dict.fromkeys(["longer, people False", "first name, people False"], -1.5),
        **dict.fromkeys(["mrs surname", "nickname", "overlap", "other first name"], -1.5),
        "has a more frequent namesake": -1.5,
        **dict.fromkeys(["unrelated", "has another first name", "has another title, in a family True"], -4.0),
        **dict.fromkeys(["same gender False, alike", "same gender False, unrelated"], -5.0),
        **{"near pointers, alike": 6.0, "far pointers, alike": 3.0},
        **{"near pointers, unrelated": 8.0, "far pointers, unrelated": 4.0},
    },
    "entity": {
        **{f"home {count}": 1.0 + count for count in range(1, 6)},
        **dict.fromkeys(["other name unrelated", "own subject", "gender of its name False"], -1.0),
        **{f"{kind} class 0 against {n}, most False": -1.0 for kind in ("masculine", "feminine") for n in (1, 2)},
        "away from home": 0.8,
        **{"first_singular speaker has its name": 1.0, "first_singular speaker same": 0.5},
        **{"second speaker has its name": -1.0, "second speaker same": -0.5, "second speaker other": 1.0},
    },
}


class Judge:
    def __init__(self, weights: Weights | None) -> None:
        self.weights = weights or DEFAULT_WEIGHTS

    def knows(self, decision: str) -> bool:
        return decision in self.weights

    def weigh(self, decision: str, options: Sequence[Features], about: Any) -> list[float]:
        """Each option's probability. `about` lets a judge in training look up the right answer."""
        weights = self.weights.get(decision, {})
        scores = [
            option.get(PRIOR, 0.0) + sum([weights.get(name, 0.0) * value for name, value in option.items()])
            for option in options
        ]
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [own / total for own in odds]


def count_bucket(count: float) -> int:
    return bisect_right(_COUNTS, count)


def share_bucket(share: float) -> int:
    return bisect_right(_SHARES, share)


def logit(probability: float, limit: float = 1e-3) -> float:
    probability = min(max(probability, limit), 1 - limit)
    return math.log(probability / (1 - probability))
