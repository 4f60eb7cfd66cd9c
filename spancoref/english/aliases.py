"""What to call an entity in a list: one name, and the other proper names that it goes by."""

from collections import Counter
from collections.abc import Sequence

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .naming import core_of


def name_and_aliases(passage: Passage, cluster: Sequence[Mention], representative: Span) -> tuple[str, list[str]]:
    """The aliases are in order of frequency."""

    def spell(mention: Mention) -> str:
        return " ".join(passage.slice(core_of(passage, mention) or mention.span).split())

    name = spell(next(mention for mention in cluster if mention.span == representative))
    names = (
        Counter(spell(mention) for mention in cluster if mention.kind == Kind.NAME) if len(cluster) > 1 else Counter()
    )
    spellings = {name.lower(): name}
    for alias, _ in names.most_common():
        spellings.setdefault(alias.lower(), alias)
    return name, list(spellings.values())[1:]
