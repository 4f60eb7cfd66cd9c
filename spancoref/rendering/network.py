"""Who appears in a paragraph with whom, and who speaks to whom."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, groupby
from typing import Any

from ..english.lexicon import PRONOUNS
from ..text.mention import Kind

Row = dict[str, Any]

MAX_NODES = 100  # a picture holds no more, and this bounds the pairs of a paragraph
_AGENTS = ("person", "organization")
_PERSONAL = (Kind.MASCULINE, Kind.FEMININE, Kind.FIRST_SINGULAR)
_LONGEST_PAUSE = 2  # paragraphs from one quotation to the next of the same conversation

_LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
_BLANK_LINES = re.compile(rf"{_LINE_END}[^\S\r\n]*[\r\n]\s*|[\u2029\f]\s*")
_SENTENCE_AT_LINE_END = re.compile(r"""[.!?…:—"'”’»)][^\S\r\n]*[\r\n]\s*""")
_WIDEST_WRAP = 200


def number_paragraphs(text: str) -> Callable[[int], int]:
    """Gives the paragraph of an offset, from 1."""
    starts = {0, *(match.end() for match in _BLANK_LINES.finditer(text.rstrip()))} - {len(text) - len(text.lstrip())}
    if not starts - {0} or max(map(len, text.splitlines())) > _WIDEST_WRAP:  # as word processors save it
        starts |= {match.end() for match in _SENTENCE_AT_LINE_END.finditer(text)}
    later = sorted(starts - {0})
    return lambda offset: bisect_right(later, offset) + 1


def pronouns_of(mentions: Iterable[Row]) -> Iterator[str]:
    for mention in mentions:
        word = mention["text"].lower()
        if word in PRONOUNS and mention["text"] not in ("US", "IT"):
            yield "I" if word == "i" else word


def _kinds(mentions: Iterable[Row]) -> list[Kind]:
    return [PRONOUNS[word.lower()] for word in pronouns_of(mentions)]


def find_addressees(quotations: list[Row], mentions: list[Row], paragraph_of: Callable[[int], int]) -> list[int | None]:
    """For each quotation, whom its `you` means; or else who spoke just before, or else just after."""
    yous = [mention for mention in mentions if _kinds([mention]) == [Kind.SECOND]]
    starts = [mention["start"] for mention in yous]
    # An entity that is only ever `you` is nobody in particular.
    known = {mention["entity"] for mention in mentions if _kinds([mention]) != [Kind.SECOND]}

    conversations: list[list[Row]] = []
    for quotation in quotations:
        last = paragraph_of(conversations[-1][-1]["end"] - 1) if conversations else None
        if last is None or paragraph_of(quotation["start"]) - last > _LONGEST_PAUSE:
            conversations.append([])
        conversations[-1].append(quotation)

    addressees = []
    for conversation in conversations:
        turns = [(speaker, list(own)) for speaker, own in groupby(conversation, lambda q: q["speaker"])]
        speakers = [None, *(speaker for speaker, _ in turns), None]
        for (speaker, own), before, after in zip(turns, speakers, speakers[2:], strict=False):
            for quotation in own:
                inside = yous[bisect_left(starts, quotation["start"]) : bisect_left(starts, quotation["end"])]
                meant = Counter(m["entity"] for m in inside if m["entity"] != speaker and m["entity"] in known)
                partner = None if speaker is None else after if before is None else before
                addressees.append(meant.most_common(1)[0][0] if meant else partner)
    return addressees


def network_rows(entities: list[Row], mentions: list[Row], quotations: list[Row]) -> list[Row]:
    """Edges with Gephi's column names, from the other three tables."""
    mentions_of = defaultdict(list)
    for mention in mentions:
        mentions_of[mention["entity"]].append(mention)
    nodes = [entity for entity in entities if _is_character(entity, mentions_of[entity["id"]])][:MAX_NODES]
    rank = {entity["id"]: number for number, entity in enumerate(nodes)}
    labels: list[str] = []
    for entity in nodes:  # Gephi would join two nodes of one name
        labels.append(f"{entity['name']} ({entity['id']})" if entity["name"] in labels else entity["name"])

    together: Counter[tuple[int, int]] = Counter()
    for _, own in groupby(mentions, lambda mention: mention["paragraph"]):
        together.update(combinations(sorted({rank[m["entity"]] for m in own if m["entity"] in rank}), 2))
    speaks = Counter(
        (rank[q["speaker"]], rank[q["addressee"]])
        for q in quotations
        if q["speaker"] in rank and q["addressee"] in rank
    )
    return [
        {"Source": labels[source], "Target": labels[target], "Type": direction, "Kind": kind, "Weight": weight}
        for kind, direction, counts in (("appears with", "Undirected", together), ("speaks to", "Directed", speaks))
        for (source, target), weight in counts.most_common()
    ]


def _is_character(entity: Row, mentions: list[Row]) -> bool:
    if entity["quotations"]:
        return True
    kinds = _kinds(mentions)
    if len(kinds) == len(mentions) and Kind.FIRST_SINGULAR not in kinds:  # a stray `he`; but a narrator counts
        return False
    if entity["type"] is None:
        return 2 * sum(kind in _PERSONAL for kind in kinds) > sum(kind != Kind.SECOND for kind in kinds)
    is_named = (mentions[0]["head"] or mentions[0]["text"].split()[-1])[:1].isupper()
    return entity["type"] in _AGENTS and (len(mentions) > 1 or is_named)
