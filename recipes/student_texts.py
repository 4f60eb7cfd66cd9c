"""Gather the text that the large model labels for its students: `python recipes/student_texts.py $COREF_DATA OUT`.

Two of the sources are Wikinews and Wikipedia, as parts of the dev and test data are. A document that shares a
passage with any of that is left out.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from spancoref.data import jsonlines, read_documents
from spancoref.data.files import read_lines, write_whole

ROOT = Path(__file__).parents[1]
SOURCES = {
    "wikipedia": "gap/gap-development.tsv",
    "news": "tne/train.jsonl.gz",
    "masc": "unlabelled/masc.jsonl.gz",
    "fiction": "unlabelled/fiction.jsonl.gz",
}
HELD_OUT = ("gum/dev", "gum/test", "litbank/dev", "litbank/test", "gap/gap-validation.tsv")
PASSAGE = 12  # words


def passages(text: str) -> Iterator[str]:
    words = re.findall(r"[^\W\d]+", text.lower())
    return (" ".join(words[start : start + PASSAGE]) for start in range(len(words) - PASSAGE + 1))


def held_out_texts(data: Path) -> Iterator[str]:
    for path in (*(data / name for name in HELD_OUT), ROOT / "corpus/written/dev"):
        yield from (" ".join(document.words) for document in read_documents(path))
    for path in (*data.glob("xquad/*.json*"), *data.glob("books/*.txt"), *data.glob("pdnc/*/novel_text.txt")):
        yield " ".join(line for _, line in read_lines(path))


def main(data: Path, folder: Path) -> None:
    held_out = {passage for text in held_out_texts(data) for passage in passages(text)}
    checked_dev = {json.loads(line)["document"] for _, line in read_lines(ROOT / "corpus/checked/dev.jsonl")}
    for name, path in SOURCES.items():
        documents = read_documents(data / path)
        kept = [d for d in documents if d.id not in checked_dev and held_out.isdisjoint(passages(" ".join(d.words)))]
        if name == "fiction":  # or old novels would outweigh today's text
            kept = kept[::2]
        with write_whole(folder / f"{name}.jsonl") as file:
            for d in kept:
                words = {"text": d.text} if d.split else {"sentences": d.sentences}
                file.write(jsonlines.dump_object({"id": d.id, **words}))
        print(f"{name}: {len(kept)} of {len(documents)} documents, {sum(len(d.words) for d in kept):,} words")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
