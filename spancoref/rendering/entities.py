"""A result's entities, the commonest first, and the list that shows them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..linking.results import Result
from .marks import counted, entity_attributes, escape, shorten

_STRIP_CELLS = 100
_LOWEST_BAR = 0.25  # of a strip's height, so that one mention still shows; tour.js has the same
_FIRST_ROWS = 100  # the page's script makes the others' rows when they are needed: a book has tens of thousands
_LEADING = 12  # about as many colours as anyone can tell apart


@dataclass(frozen=True, slots=True)
class Entity:
    id: int
    rank: int
    name: str
    aliases: list[str]
    type: str | None
    mentions: list[dict[str, Any]]

    @property
    def attributes(self) -> str:
        return entity_attributes(self.id, self.rank)

    @property
    def about(self) -> str:
        return " · ".join(filter(None, [self.type, ", ".join(map(shorten, self.aliases))]))

    @property
    def classes(self) -> str:
        return " sc-alone" if len(self.mentions) == 1 else " sc-minor" * (self.rank >= _LEADING)


def ranked_entities(result: Result) -> list[Entity]:
    """Results that were saved by release 0.1 have no names, aliases or types."""
    clusters = sorted(result["clusters"], key=lambda cluster: -len(cluster["mentions"]))
    return [
        Entity(
            cluster["id"],
            rank,
            shorten(cluster.get("name") or cluster["representative"]["text"]),
            cluster.get("aliases", []),
            cluster.get("type"),
            cluster["mentions"],
        )
        for rank, cluster in enumerate(clusters)
    ]


def render_entities(entities: Sequence[Entity], length: int) -> str:
    if not entities:
        return '<p class="sc-note">No entities found.</p>'
    search = f"Search {counted(len(entities), 'entity', 'entities')}"
    rarer = json.dumps([[e.id, e.name, e.about] for e in entities[_FIRST_ROWS:]], ensure_ascii=False)
    return (
        f'<input type="search" class="sc-search" autocomplete="off" placeholder="{search}" aria-label="{search}">'
        f'<div class="sc-list"><div class="sc-rarer" hidden>{escape(rarer)}</div><ol class="sc-entities">'
        f"{''.join(_row(entity, length) for entity in entities[:_FIRST_ROWS])}</ol>"
        f'<button type="button" class="sc-more"{" hidden" * (len(entities) <= _FIRST_ROWS)}>Show more</button>'
        '<p class="sc-note" hidden>No name, alias or type matches.</p></div>'
    )


def _bars(entity: Entity, length: int) -> str:
    """Their heights go with the mentions in each cell, since a book's heroine is in every one."""
    cells = Counter(mention["start"] * _STRIP_CELLS // length for mention in entity.mentions)
    most = max(cells.values())
    return "".join(f"M{cell} 1h1v-{max(count / most, _LOWEST_BAR):.2f}h-1z" for cell, count in cells.items())


def _row(entity: Entity, length: int) -> str:
    return (
        f'<li><button type="button" class="sc-entity{entity.classes}" '
        f'{entity.attributes} tabindex="{-1 if entity.rank else 0}">'
        f'<span class="sc-name" dir="auto">{escape(entity.name)}</span> '
        f'<span class="sc-count">{len(entity.mentions):,}</span> '
        f'<span class="sc-about">{escape(entity.about)}</span>'
        f'<svg class="sc-strip" viewBox="0 0 {_STRIP_CELLS} 1" preserveAspectRatio="none" aria-hidden="true">'
        f'<path d="{_bars(entity, length)}"/></svg></button></li>'
    )
