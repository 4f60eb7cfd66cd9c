"""What the rules know of a pair of mentions, as further features for the pair model."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from ..model.lexicon import Kind
from ..model.pair_features import checksum
from ..model.passage import Passage
from .profiles import Profile
from .rules import SIEVES
from .sieves import Sieves

RULE_FEATURES = (
    "rules_join_them", "rules_link_them", "rules_link_the_anaphor", "entity_size", "entity_gender_agreement",
    "anaphor_is_quoted", "antecedent_is_quoted", "same_turn", "one_turn_apart", "two_turns_apart", "speaker_agreement",
    "same_kind", "same_participant", "i_and_you", "nested",
)  # fmt: skip
# Columns of a mention's traits. 0 stands for "none" from _BACK on.
_START, _END, _NUMBER, _KIND, _ENTITY, _SIZE, _BACK, _GENDER, _TURN, _SPEAKER = range(10)


def rule_traits(passage: Passage, mentions: Sequence[Profile]) -> Tensor:
    """Run the sieves, and note what `rule_features` needs of each mention: [mentions, traits]."""
    sieves = Sieves(passage, list(mentions))
    sieves.run(list(SIEVES))
    entities = [sieves.root(number) for number in range(len(mentions))]
    genders = {entity: mention.gender for entity, mention in zip(entities, mentions, strict=True) if mention.gender}
    sizes: Counter[int] = Counter()
    rows = []
    for number, (mention, entity) in enumerate(zip(mentions, entities, strict=True)):
        sizes[entity] += 1
        start = mention.span[0]
        back = number - sieves.links[number][0] if number in sieves.links else 0
        voice = [sieves.turns.get(passage.quotation_of[start], 0), checksum(passage.speaker_of(start))]
        rows.append([*mention.span, number, mention.kind, entity, sizes[entity], back, genders.get(entity, 0), *voice])
    return torch.tensor(rows, dtype=torch.long).view(len(rows), _SPEAKER + 1)


def rule_features(later: Tensor, earlier: Tensor) -> list[Tensor]:
    """Both are [traits, pairs]. Gives [pairs] for each of RULE_FEATURES."""
    quoted, turns = (later[_TURN] > 0) & (earlier[_TURN] > 0), later[_TURN] - earlier[_TURN]
    same_kind = later[_KIND] == earlier[_KIND]
    both_take_part = (later[_KIND] <= Kind.SECOND) & (earlier[_KIND] <= Kind.SECOND)
    return [
        later[_ENTITY] == earlier[_ENTITY],
        later[_BACK] == later[_NUMBER] - earlier[_NUMBER],
        later[_BACK] > 0,
        earlier[_SIZE].log(),
        agreement(later[_GENDER], earlier[_GENDER]),
        later[_TURN] > 0,
        earlier[_TURN] > 0,
        *(quoted & (turns == apart) for apart in range(3)),
        agreement(later[_SPEAKER], earlier[_SPEAKER]),
        same_kind,
        both_take_part & same_kind,
        both_take_part & ~same_kind & (later[_KIND] != Kind.FIRST_PLURAL) & (earlier[_KIND] != Kind.FIRST_PLURAL),
        later[_START] <= earlier[_END],
    ]


def agreement(later: Tensor, earlier: Tensor) -> Tensor:
    """1 where the values agree, -1 where they clash, and 0 where either is 0, which stands for "unknown"."""
    return ((later > 0) & (earlier > 0)) * (2 * (later == earlier) - 1)
