"""What to call an entity in a list: one name, and the other proper names that it goes by."""

from collections import defaultdict
from collections.abc import Sequence

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .name_uses import NameUses
from .names import Name, name_at, read_name
from .naming import core_of, find_namings


def name_and_aliases(passage: Passage, cluster: Sequence[Mention], representative: Span) -> tuple[str, list[str]]:
    name = _name(passage, cluster, next(mention for mention in cluster if mention.span == representative))
    aliases = _aliases(passage, cluster, name) if len(cluster) > 1 else []
    return name, [alias for alias in dict.fromkeys(aliases) if alias.lower() != name.lower()]


def _name(passage: Passage, cluster: Sequence[Mention], best: Mention) -> str:
    """A proper name goes without what is said of it: `the poet`, `of Sawston`."""
    for naming in find_namings(passage, cluster)[:1] if len(cluster) > 1 and best.kind == Kind.NAME else ():
        span = naming.parts[0].span[0], naming.parts[-1].span[1]
        if naming.is_proper and naming.mention.span == best.span:
            return passage.on_one_line(span) if span[1] <= best.span[1] else " ".join(naming.words)  # `Mr. | Lund`
    return passage.on_one_line(core_of(passage, best) or best.span)


def _aliases(passage: Passage, cluster: Sequence[Mention], name: str) -> list[str]:
    """In order of frequency. Among many uses, a single one of an unlike name is more likely a wrong link."""
    named = [(own, mention) for mention in cluster if (own := name_at(passage, mention, ()))]
    mentions: defaultdict[Name, list[Mention]] = defaultdict(list)
    for own, mention in named:
        mentions[own].append(mention)
    cores = {}
    for own, spellings in mentions.items():
        plainest = min(spellings, key=lambda m: (passage.slice(m.span).isupper(), m.span[1] - m.span[0]))
        cores[own] = core_of(passage, plainest) or plainest.span
    words = {own: tuple(passage.words[start : end + 1]) for own, (start, end) in cores.items()}
    uses = NameUses(passage, ((words[own], mention.span[0]) for own, mention in named))
    sure = [own for own in mentions if len(mentions[own]) > 1 or not uses.is_rare(words[own])]
    known = [*sure, *filter(None, [read_name(name.split())])]
    return [
        passage.on_one_line(cores[own])
        for own in sorted(mentions, key=lambda own: -len(mentions[own]))
        if uses.is_real(words[own]) and any(own.resembles(other) for other in known)
    ]
