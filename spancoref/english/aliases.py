"""What to call an entity in a list: one name, and the other proper names that it goes by."""

from collections import defaultdict
from collections.abc import Sequence

from ..text.mention import Mention
from ..text.passage import Passage, Span
from .names import Name, name_at
from .naming import core_of


def name_and_aliases(passage: Passage, cluster: Sequence[Mention], representative: Span) -> tuple[str, list[str]]:
    """The aliases are in order of frequency."""

    def spell(mention: Mention) -> str:
        return passage.on_one_line(core_of(passage, mention) or mention.span)

    best = next(mention for mention in cluster if mention.span == representative)
    uses: defaultdict[Name | None, list[Mention]] = defaultdict(list)
    for mention in cluster if len(cluster) > 1 else ():
        uses[name_at(passage, mention, ())].append(mention)
    spellings = [
        spell(min(own, key=lambda mention: (passage.slice(mention.span).isupper(), mention.span[1] - mention.span[0])))
        for name, own in sorted(uses.items(), key=lambda item: -len(item[1]))
        if name
    ]
    name = spell(best)
    return name, [alias for alias in dict.fromkeys(spellings) if alias.lower() != name.lower()]
