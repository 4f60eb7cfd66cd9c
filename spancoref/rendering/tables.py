"""A result as flat tables: entities, mentions, quotations and a network."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from ..data.files import inert_cell
from ..linking.results import Result
from .network import find_addressees, network_rows, number_paragraphs, pronouns_of

Row = dict[str, Any]

COLUMNS = {
    "entities": "id name aliases type pronouns mentions first_offset quotations words_spoken".split(),
    "mentions": "start end paragraph text head entity name confidence".split(),
    "quotations": "start end paragraph text speaker speaker_name probability addressee addressee_name".split(),
    "network": "Source Target Type Kind Weight".split(),
}
_LONGEST_CELL = 32_767  # in UTF-16 units; Excel spills a longer cell into the rows below
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


def tables(text: str, result: Result) -> dict[str, list[Row]]:
    """`result = model.predict(text)` as `entities`, `mentions`, `quotations` and `network`: lists of flat dicts."""
    clusters, quotations = result["clusters"], result.get("quotations", [])
    if any(text[m["start"] : m["end"]] != m["text"] for cluster in clusters for m in cluster["mentions"]):
        raise ValueError("This result is not of this text: its mentions stand elsewhere.")
    paragraph_of = number_paragraphs(text)
    # Results that were saved before clusters had names, types or heads have tables too.
    names = {c["id"]: c.get("name") or " ".join(c["representative"]["text"].split()) for c in clusters}

    mentions = [
        {
            "start": mention["start"],
            "end": mention["end"],
            "paragraph": paragraph_of(mention["start"]),
            "text": mention["text"],
            "head": text[slice(*mention["head"])] if "head" in mention else None,
            "entity": cluster["id"],
            "name": names[cluster["id"]],
            "confidence": mention.get("confidence"),
        }
        for cluster in clusters
        for mention in cluster["mentions"]
    ]
    mentions.sort(key=lambda row: (row["start"], -row["end"]))

    speech = [
        {
            "start": quotation["start"],
            "end": quotation["end"],
            "paragraph": paragraph_of(quotation["start"]),
            "text": text[quotation["start"] : quotation["end"]],
            "speaker": quotation["speaker"],
            "speaker_name": names.get(quotation["speaker"]),
            "probability": quotation["probability"],
            "addressee": addressee,
            "addressee_name": names.get(addressee),
        }
        for quotation, addressee in zip(quotations, find_addressees(quotations, mentions, paragraph_of), strict=True)
    ]
    entities = _entities(clusters, names, speech)
    network = network_rows(entities, mentions, speech)
    return {"entities": entities, "mentions": mentions, "quotations": speech, "network": network}


def _entities(clusters: list[Row], names: dict[int, str], speech: list[Row]) -> list[Row]:
    spoken: defaultdict[int, list[int]] = defaultdict(list)  # the length in words of each of a speaker's quotations
    for quotation in speech:
        spoken[quotation["speaker"]].append(len(_WORD.findall(quotation["text"])))
    rows = [
        {
            "id": cluster["id"],
            "name": names[cluster["id"]],
            "aliases": " | ".join(cluster.get("aliases", ())),
            "type": cluster.get("type"),
            "pronouns": " | ".join(
                f"{word} {n}" for word, n in Counter(pronouns_of(cluster["mentions"])).most_common()
            ),
            "mentions": len(cluster["mentions"]),
            "first_offset": min(mention["start"] for mention in cluster["mentions"]),
            "quotations": len(spoken[cluster["id"]]),
            "words_spoken": sum(spoken[cluster["id"]]),
        }
        for cluster in clusters
    ]
    return sorted(rows, key=lambda row: (-row["mentions"], row["first_offset"]))


def table_csv(name: str, rows: Iterable[Mapping[str, Any]]) -> str:
    """One of `tables` as the content of a CSV file for Excel or Gephi, to be saved as UTF-8.

    The table's `name` gives the header where there are no rows.
    """
    if name not in COLUMNS:
        raise ValueError(f"Unknown table {name!r}; choose from {', '.join(COLUMNS)}.")
    rows = list(rows)
    columns = list(dict.fromkeys(chain.from_iterable(rows))) or COLUMNS[name]
    return csv_header(columns) + csv_lines([row.get(column) for column in columns] for row in rows)


def csv_header(columns: list[str]) -> str:
    return "\ufeff" + csv_lines([columns])  # without the byte order mark, Excel doesn't take the file for UTF-8


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    content = io.StringIO()
    csv.writer(content).writerows([_cell(value) if isinstance(value, str) else value for value in row] for row in rows)
    return content.getvalue()


def _cell(text: str) -> str:
    units = inert_cell(text).encode("utf-16-le", errors="replace")
    if len(units) <= 2 * _LONGEST_CELL:
        return units.decode("utf-16-le")
    return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"
