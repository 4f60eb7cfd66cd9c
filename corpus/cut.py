"""Join the checked labels with their public texts: `python corpus/cut.py $COREF_DATA output/checked`."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from spancoref.data.files import read_lines, write_whole
from spancoref.data.jsonlines import dump_object

LABELS = Path(__file__).parent / "checked"
SOURCES = {"masc": "unlabelled/masc.jsonl.gz", "fiction": "unlabelled/fiction.jsonl.gz", "tne": "tne/train.jsonl.gz"}

Record = dict[str, Any]


def records(path: Path) -> list[Record]:
    return [json.loads(line) for _, line in read_lines(path)]


@cache
def documents(data: Path, source: str) -> dict[str, Record]:
    return {record["id"]: record for record in records(data / SOURCES[source])}


def with_text(data: Path, labels: Record) -> Record:
    """`range` counts the source's sentences, where it has those, or else its characters."""
    document, (start, end) = documents(data, labels["source"])[labels["document"]], labels["range"]
    key = "sentences" if "sentences" in document else "text"
    return {"id": f"{labels['source']}-{labels['document']}-{start}", key: document[key][start:end], **labels}


def main(data: Path, folder: Path) -> None:
    for path in sorted(LABELS.glob("*.jsonl")):
        with write_whole(folder / path.name) as file:
            file.writelines(dump_object(with_text(data, labels)) for labels in records(path))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
