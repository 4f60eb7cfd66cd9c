"""Mentions as tensors for the pair model: which pairs there are, and the twenty features of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..english.lexicon import FUNCTION_WORDS
from ..model.pair_features import checksum
from ..text.mention import Kind
from ..text.passage import Passage
from .configuration_pair import PairConfig
from .profiles import EntityType, Profile

FEATURES = (
    "sentence_distance", "word_distance", "mention_distance",
    "exact_match", "partial_match", "head_match",
    "anaphor_is_pronoun", "anaphor_is_name", "anaphor_is_definite",
    "antecedent_is_pronoun", "antecedent_is_name", "antecedent_is_definite",
    "gender_agreement", "number_agreement", "type_agreement",
    "same_sentence", "anaphor_is_first", "antecedent_is_first", "pronoun_after_name", "name_after_pronoun",
)  # fmt: skip
_CONTENT_WORDS = 4  # of each mention that a partial match looks at: the head, then its nearest neighbours
# Columns of a mention's traits. Strings are checksums, and 0 stands for "unknown".
(_START, _END, _SENTENCE, _NUMBER, _IS_FIRST, _PRONOUN, _NAME, _DEFINITE, _GENDER, _PLURAL, _TYPE, _STRING, _HEAD,
 _CONTENT) = range(14)  # fmt: skip
_TYPES = [None, *EntityType]


@dataclass(frozen=True)
class MentionTable:
    """One passage's mentions, in document order."""

    traits: Tensor  # [mentions, traits]

    @classmethod
    def of(cls, passage: Passage, mentions: Sequence[Profile]) -> "MentionTable":
        rows: list[list[int]] = []
        for number, mention in enumerate(mentions):
            sentence = passage.sentence_of[mention.span[0]]
            place = [*mention.span, sentence, number, not rows or rows[-1][_SENTENCE] != sentence]
            form = [mention.kind.is_pronoun, mention.kind == Kind.NAME, mention.is_definite]
            agreement = [
                mention.gender or 0,
                {None: 0, False: 1, True: 2}[mention.plural],
                _TYPES.index(mention.category),
            ]
            strings = [" ".join(mention.words), mention.head_word, *_content_words(mention)]
            rows.append([*place, *form, *agreement, *map(checksum, strings)])
        return cls(torch.tensor(rows, dtype=torch.long).view(len(rows), _CONTENT + _CONTENT_WORDS))

    def __len__(self) -> int:
        return len(self.traits)

    @property
    def spans(self) -> Tensor:
        return self.traits[:, _START : _END + 1]  # [mentions, 2]

    def pairs(self, anaphors: range, config: PairConfig) -> Tensor:
        """Each of `anaphors` with every earlier mention within reach, the nearest first: [pairs, 2]."""
        later = torch.arange(anaphors.start, anaphors.stop)[:, None]
        earlier = later - torch.arange(1, min(config.max_antecedents, anaphors.stop) + 1)  # [anaphors, distances]
        sentences = self.traits[:, _SENTENCE]
        near = (earlier >= 0) & (sentences[later] - sentences[earlier.clamp(min=0)] <= config.max_sentence_distance)
        return torch.stack([later.expand_as(earlier)[near], earlier[near]], 1)

    def features(self, pairs: Tensor) -> Tensor:
        """[pairs, 20], in the order of FEATURES. Distances are log(1 + d); an agreement is 1, -1, or 0 if unknown."""
        later, earlier = (self.traits.index_select(0, column).T.contiguous() for column in pairs.T)  # [traits, pairs]

        def agreement(column: int) -> Tensor:
            return ((later[column] > 0) & (earlier[column] > 0)) * (2 * (later[column] == earlier[column]) - 1)

        shared = (later[_CONTENT:, None] == earlier[None, _CONTENT:]) & (later[_CONTENT:, None] > 0)
        columns = [
            *((later[column] - earlier[column]).log1p() for column in (_SENTENCE, _START, _NUMBER)),
            later[_STRING] == earlier[_STRING],
            shared.flatten(0, 1).any(0),
            later[_HEAD] == earlier[_HEAD],
            *later[_PRONOUN : _DEFINITE + 1],
            *earlier[_PRONOUN : _DEFINITE + 1],
            *map(agreement, (_GENDER, _PLURAL, _TYPE)),
            later[_SENTENCE] == earlier[_SENTENCE],
            later[_IS_FIRST],
            earlier[_IS_FIRST],
            later[_PRONOUN] & earlier[_NAME],
            later[_NAME] & earlier[_PRONOUN],
        ]
        return torch.stack([column.float() for column in columns], 1)


def _content_words(mention: Profile) -> list[str]:
    head = mention.words.index(mention.head_word)
    nearby = () if mention.kind.is_pronoun else mention.words[head::-1] + mention.words[head + 1 :]
    content = [word for word in nearby if word not in FUNCTION_WORDS and word[:1].isalnum()]
    return (content + [""] * _CONTENT_WORDS)[:_CONTENT_WORDS]
