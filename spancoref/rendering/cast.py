"""A small picture of who appears with whom."""

import math
from collections.abc import Sequence
from itertools import combinations, islice

from .entities import Entity
from .marks import counted, escape, shorten
from .network import number_paragraphs, pronouns_of

_CAST = 10
_WIDTH, _HEIGHT, _RADIUS = 320, 156, 58
_LETTER_WIDTH = 5.8


def _is_named_person(entity: Entity) -> bool:
    """Where the model gives no type, the pronouns tell."""
    if entity.type is None and not {"he", "she", "I"}.intersection(pronouns_of(entity.mentions)):
        return False
    is_pronoun = entity.name != "I" and any(pronouns_of([{"text": entity.name}]))  # but a narrator counts
    return entity.type in (None, "person") and entity.name != entity.name.lower() and not is_pronoun


def render_cast(text: str, entities: Sequence[Entity]) -> str:
    """The people on a circle. A line is the thicker, the more paragraphs its two share."""
    cast, paragraph_of = list(islice(filter(_is_named_person, entities), _CAST)), number_paragraphs(text)
    paragraphs = [{paragraph_of(mention["start"]) for mention in entity.mentions} for entity in cast]
    pairs = combinations(range(len(cast)), 2)
    shared = {(a, b): count for a, b in pairs if (count := len(paragraphs[a] & paragraphs[b]))}
    if len(cast) < 3 or not shared:
        return ""
    # Half a step from the top, so that the labels of the topmost two run away from each other.
    angles = [2 * math.pi * (number + 0.5) / len(cast) for number in range(len(cast))]
    points = [(-_RADIUS * math.sin(angle), -_RADIUS * math.cos(angle)) for angle in angles]

    shapes, most = [], max(shared.values())
    for (a, b), count in sorted(shared.items(), key=lambda item: item[1]):
        (ax, ay), (bx, by), weight = points[a], points[b], count / most
        tip = f"{cast[a].name} and {cast[b].name}\n{counted(count, 'paragraph')} together"
        shapes.append(
            f'<path d="M{ax:.0f} {ay:.0f}Q{(ax + bx) / 4:.0f} {(ay + by) / 4:.0f} {bx:.0f} {by:.0f}" '
            f'stroke-width="{0.5 + 4 * weight:.1f}" stroke-opacity="{0.12 + 0.5 * weight:.2f}" '
            f'data-between="{cast[a].id} {cast[b].id}" data-tip="{escape(tip)}"/>'
        )
    for entity, (x, y) in zip(cast, points, strict=True):
        radius = 3 + 5 * math.sqrt(len(entity.mentions) / len(cast[0].mentions))
        anchor, dx, dy = ("start", radius + 3, 4.0) if x > 0 else ("end", -radius - 3, 4.0)
        if abs(x) < 1:  # the lowest of an odd number
            anchor, dx, dy = "middle", 0, radius + 11
        label = shorten(entity.name, int((_WIDTH / 2 - abs(x + dx)) / _LETTER_WIDTH))
        shapes.append(
            f'<g {entity.attributes}><circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.1f}"/><text x="{x + dx:.0f}" '
            f'y="{y + dy:.0f}" text-anchor="{anchor}">{escape(label)}</text></g>'
        )
    first, second = max(shared, key=shared.__getitem__)
    summary = f"{cast[first].name} and {cast[second].name} share the most paragraphs: {most:,}."
    return (
        '<details class="sc-network" open><summary>Who appears with whom</summary>'
        f'<svg viewBox="{-_WIDTH // 2} {-_HEIGHT // 2 + 4} {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{escape(summary)}">{"".join(shapes)}</svg></details>'
    )
