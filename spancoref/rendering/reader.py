"""The reader: a text with its mentions and speakers, and beside it the entities."""

from collections.abc import Iterator, Sequence

from ..linking.results import Result
from .cast import render_cast
from .entities import Entity, ranked_entities, render_entities
from .layout import LONG_TEXT, render_bar, render_marked
from .marks import Mark, counted, escape, shorten

DOUBTFUL = 0.5  # a mention or speaker that the model thinks likelier wrong than right gets a question mark
_DRAWER_BUTTON = '<button type="button" class="sc-open" aria-haspopup="true">Entities</button>'


def _mention_marks(result: Result, entities: Sequence[Entity]) -> Iterator[Mark]:
    links = {(link["mention"]["start"], link["mention"]["end"]): link for link in result["antecedents"]}
    for entity in entities:
        attributes, alone = entity.attributes, len(entity.mentions) == 1
        for mention in entity.mentions:
            link = links.get((mention["start"], mention["end"]))
            confidence = mention.get("confidence", link["probability"] if link else 1.0)
            facts = [] if alone else [f"{confidence:.0%} sure"]
            if link:
                differs = link["probability"] and abs(link["probability"] - confidence) >= 0.01
                own = f" ({link['probability']:.0%})" if differs else ""
                facts.append(f"linked to “{shorten(link['antecedent']['text'])}”{own}")
            elif mention is entity.mentions[0]:
                facts.append("only mention" if alone else "first mention")
            classes = f"sc-mention{entity.classes}" + " sc-doubtful" * (confidence < DOUBTFUL and not alone)
            yield Mark(mention["start"], mention["end"], classes, f"{entity.name}\n{' · '.join(facts)}", attributes)


def _speaker_labels(result: Result, entities: Sequence[Entity]) -> dict[int, str]:
    by_id, labels = {entity.id: entity for entity in entities}, {}
    for quotation in result.get("quotations", ()):
        if speaker := by_id.get(quotation["speaker"]):
            name = shorten(speaker.name, 24) + "?" * (quotation["probability"] < DOUBTFUL)
            tip = f"{speaker.name}\nsays this · {quotation['probability']:.0%} sure"
            labels[quotation["start"]] = (
                f'<span class="sc-speaker" {speaker.attributes} data-start="{quotation["start"]}" '
                f'data-name="{escape(name)}" data-tip="{escape(tip)}"></span>'
            )
    return labels


def render_reader(text: str, result: Result) -> str:
    entities = ranked_entities(result)
    marks = list(_mention_marks(result, entities))
    hint = "Choose a name or a marked word to follow it." if marks else ""
    hint += " A question mark means doubt." * any("sc-doubtful" in mark.classes for mark in marks)
    is_long = len(text) >= LONG_TEXT
    return (
        f'<div class="sc-view sc-reader{" sc-book" * is_long}"><div class="sc-main">'
        + render_bar(counted(len(marks), "mention"), hint, ".sc-mention", _DRAWER_BUTTON)
        + render_marked(text, marks, "The text", _speaker_labels(result, entities))
        + f'</div><div class="sc-side" style="--rows:{len(entities)}" popover role="group" aria-label="Entities">'
        '<button type="button" class="sc-close" aria-label="Close the list"></button>'
        + render_entities(entities, len(text))
        + (render_cast(text, entities) if is_long else "")
        + "</div></div>"
    )
