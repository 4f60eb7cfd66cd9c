"""Surface features of mention pairs for the long head: distances, shared words, quotations, speakers."""

import zlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, reduce
from itertools import accumulate
from operator import add, or_

import torch
from torch import Tensor

from ..english.lexicon import FUNCTION_WORDS
from ..english.phrases import without_possessive
from ..text.mention import Kind, Mention
from ..text.passage import Passage

_CONTENT_WORDS = 4
# Columns of a mention's traits. Strings are checksums, and 0 stands for "none".
_START, _END, _SENTENCE, _QUOTATION, _SPEAKER, _KIND, _STRING, _HEAD, _FIRST, _INITIALS, _CONTENT = range(11)

_MENTION_DISTANCES = (2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128)
_SENTENCE_DISTANCES = (1, 2, 3, 4, 6, 10, 20)
_QUOTATION_DISTANCES = (1, 2, 3, 4, 5)
# How many values each feature takes, in the order in which `pair_features` lists them.
_SIZES = (len(_MENTION_DISTANCES) + 1, len(_SENTENCE_DISTANCES) + 1, len(Kind) ** 2, 9, 3, 3, 4, 4, 5, 2)
*_FIRST_INDICES, FEATURE_COUNT = accumulate(_SIZES, initial=0)


def checksum(text: str | None) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1 if text else 0


def mention_traits(passage: Passage, mentions: Sequence[Mention]) -> Tensor:
    """What `pair_features` needs to know of each span: [spans, traits]."""
    rows = []
    for mention in mentions:
        (start, end), kind, head = mention.span, mention.kind, mention.head - mention.span[0]
        words = without_possessive(passage.words[start : end + 1])
        lower = [word.lower() for word in words]
        # The head first, then its neighbours: those before it say most about which entity is meant.
        nearby = [] if kind.is_pronoun else lower[head::-1] + lower[head + 1 :]
        content = [word for word in nearby if word not in FUNCTION_WORDS and word[:1].isalnum()][:_CONTENT_WORDS]
        initials = "".join(word[0] for word in words if word[:1].isupper() and word.lower() not in FUNCTION_WORDS)
        rows.append(
            [
                start,
                end,
                passage.sentence_of[start],
                passage.quotation_of[start],
                checksum(passage.speaker_of(start)),
                kind,
                checksum(" ".join(lower)),
                checksum(passage.words[mention.head].lower().replace(".", "")),
                checksum(lower[0]),
                checksum(initials.lower() if len(initials) > 1 else None),
                *map(checksum, content),
                *[0] * (_CONTENT_WORDS - len(content)),
            ]
        )
    return torch.tensor(rows, dtype=torch.long).view(len(rows), _CONTENT + _CONTENT_WORDS)


def kinds(traits: Tensor) -> Tensor:
    """Each mention's kind, told apart by whether it is quoted: [mentions], below `2 * len(Kind)`."""
    return traits[:, _KIND] * 2 + (traits[:, _QUOTATION] > 0)


def pair_features(anaphors: Tensor, antecedents: Tensor, distances: Tensor) -> Tensor:
    """Every pair's features, as indices below FEATURE_COUNT: [anaphors, antecedents, features]."""
    later = anaphors.T[:, :, None]  # [traits, anaphors, 1]
    earlier = antecedents.T.contiguous()[:, None, :]  # [traits, 1, antecedents]

    def same(column: int) -> Tensor:
        return (later[column] == earlier[column]).long()

    def bucket(values: Tensor, bounds: tuple[int, ...]) -> Tensor:
        table = _buckets(bounds, values.device)  # faster than a search
        return table.index_select(0, values.clamp(0, bounds[-1]).flatten()).view(values.shape)

    def found_in(word: Tensor, mention: Tensor) -> Tensor:
        word = word.where(word > 0, -1)  # "none" matches nothing
        return reduce(or_, (word == content for content in mention[_CONTENT:]))

    later_quoted, earlier_quoted = later[_QUOTATION] > 0, earlier[_QUOTATION] > 0
    quotation = torch.where(
        later_quoted & earlier_quoted,
        3 + bucket(later[_QUOTATION] - earlier[_QUOTATION], _QUOTATION_DISTANCES),
        later_quoted + 2 * earlier_quoted,
    )
    speaker = ((later[_SPEAKER] > 0) & (earlier[_SPEAKER] > 0)) * (1 + same(_SPEAKER))
    nesting = (later[_END] <= earlier[_END]).long() + (later[_START] <= earlier[_END])
    shared = reduce(add, (found_in(word, earlier).long() for word in later[_CONTENT:]))
    shorter = torch.minimum((later[_CONTENT:] > 0).sum(0), (earlier[_CONTENT:] > 0).sum(0))
    features = [
        bucket(distances, _MENTION_DISTANCES),
        bucket(later[_SENTENCE] - earlier[_SENTENCE], _SENTENCE_DISTANCES),
        later[_KIND] * len(Kind) + earlier[_KIND],
        quotation,
        speaker,
        nesting,
        torch.where(same(_STRING) > 0, 3, same(_HEAD) * (1 + same(_FIRST))),
        found_in(later[_HEAD], earlier) + 2 * found_in(earlier[_HEAD], later),
        (shared > 0) * (1 + (shared > 1) + 2 * (shared >= shorter)),
        ((later[_INITIALS] > 0) & (later[_INITIALS] == earlier[_HEAD]))
        | ((earlier[_INITIALS] > 0) & (earlier[_INITIALS] == later[_HEAD])),
    ]
    return torch.stack([feature + first for feature, first in zip(features, _FIRST_INDICES, strict=True)], 2)


@cache
def _buckets(bounds: tuple[int, ...], device: torch.device) -> Tensor:
    return torch.tensor([bisect_right(bounds, value) for value in range(bounds[-1] + 1)], device=device)
