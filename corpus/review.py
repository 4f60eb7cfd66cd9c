"""Have a model label real text, and a reader check the links that it is least sure of.

    python corpus/review.py sheets $COREF_DATA FOLDER --model large    # writes draft.jsonl and sheet-N.txt
    python corpus/review.py apply $COREF_DATA FOLDER                   # reads answers-N.txt, writes corpus/checked/

A sheet shows a mention as `[words]ENTITY`, and one to check as `[words]ENTITY?LETTERS`. An answer is a line for each
passage: its number, then `ok` or its corrections, such as `12 a=7 c=new d=new2 e=new2 f=none g=skip`. `none` is no
mention, and `skip` one that can't be decided.
"""

import argparse
import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from string import ascii_lowercase

from cut import LABELS, SOURCES, Record, documents, records, with_text

import spancoref
from spancoref.data import Document
from spancoref.data.jsonlines import dump_object, from_records
from spancoref.english.lexicon import PRONOUNS
from spancoref.linking.resolution import Resolution, confidences, group_by_entity
from spancoref.text.mention import Kind

PASSAGES = {"masc": 420, "tne": 330, "fiction": 70}
WORDS = 190  # in a passage, about
CHECKS = 9000
SHEETS = 4
LETTERS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]


def passages(data: Path, source: str) -> list[Record]:
    """Those with many third-person pronouns, of which `it` and `they` are the hardest and count double."""
    ranked, generator = [], random.Random(0)
    for id, document in documents(data, source).items():
        if "sentences" in document:
            units = [" ".join(sentence) for sentence in document["sentences"]]
            edges = list(range(len(units) + 1))
        else:
            units = re.split(r"(?<=\n\n)", document["text"])
            edges = list(accumulate(map(len, units), initial=0))
        start = 0
        for end in range(1, len(units) + 1):
            words = re.findall(r"\w+", " ".join(units[start:end]).lower())
            if len(words) >= WORDS or (end == len(units) and not start):
                kinds = [PRONOUNS.get(word, 0) for word in words]
                pronouns = min(14, sum((kind > Kind.SECOND) + (kind > Kind.FEMININE) for kind in kinds))
                if len(words) < 1.5 * WORDS:
                    labels = {"source": source, "document": id, "range": [edges[start], edges[end]]}
                    ranked.append((pronouns + 4 * generator.random(), labels))
                start = end
    return [labels for _, labels in sorted(ranked, key=lambda item: -item[0])[: PASSAGES[source]]]


def doubts(document: Document, resolution: Resolution) -> Iterator[tuple[float, tuple[int, int]]]:
    """How sure the model is of each third-person pronoun and each description that refers back."""
    for cluster in group_by_entity(resolution):
        for mention, sure in zip(cluster, confidences(cluster, cluster[0].span).values(), strict=True):
            is_definite = document.words[mention.span[0]].lower() in ("the", "this", "that", "these", "those")
            if Kind.SECOND < mention.kind < Kind.NAME:
                yield (sure if mention.antecedent else 0.0) - 0.02, mention.span
            elif mention.kind == Kind.NOUN and (
                mention.antecedent or (is_definite and mention.span[0] == mention.span[1])
            ):
                yield sure if mention.antecedent else 0.0, mention.span


def draft(listed: list[Record], texts: list[Document], model: spancoref.Resolver, checks: int) -> Iterator[Record]:
    """Each passage's labels, in the units of its source, with the `checks` least sure of all as `checked`."""
    resolutions = model.resolve([document.passage() for document in texts], "gum")
    doubted = [list(doubts(*pair)) for pair in zip(texts, resolutions, strict=True)]
    limit = sorted(sure for own in doubted for sure, _ in own)[:checks][-1]
    for labels, document, resolution, own in zip(listed, texts, resolutions, doubted, strict=True):
        place = document.split.locate if document.split else tuple
        clusters = [[place(mention.span) for mention in cluster] for cluster in group_by_entity(resolution)]
        yield labels | {"clusters": clusters, "checked": sorted(place(span) for sure, span in own if sure <= limit)}


def sheet(number: int, record: Record) -> str:
    passage = next(from_records([(1, {**record, "clusters": []})], "draft")).passage()
    letters = {tuple(span): f"?{letter}" for span, letter in zip(record["checked"], LETTERS, strict=False)}
    marks = []
    for entity, cluster in enumerate(record["clusters"], 1):
        for span in map(tuple, cluster):
            start, end = passage.locate(span) if "sentences" in record else span
            marks += [(start, 1, -end, "["), (end, 0, -start, f"]{entity}{letters.get(span, '')}")]
    text = passage.text.replace("[", "(").replace("]", ")")
    for position, _, _, mark in sorted(marks, reverse=True):
        text = text[:position] + mark + text[position:]
    return f"#{number} " + re.sub(r"\s*\n\s*", " ¶ ", text.strip()) + "\n"


def corrected(labels: Record, answer: str) -> Record:
    entity_of = {tuple(span): str(n) for n, cluster in enumerate(labels["clusters"], 1) for span in cluster}
    entities, checked = set(entity_of.values()), dict(zip(LETTERS, map(tuple, labels["checked"]), strict=False))
    changes = 0
    for letter, verdict in (item.split("=") for item in answer.split() if item != "ok"):
        if verdict not in entities and not re.fullmatch(r"new\d*|none|skip", verdict):
            raise ValueError(f"{answer}: {verdict} is no entity of the passage")
        changes += verdict not in ("skip", entity_of[checked[letter]])
        if verdict in ("none", "skip"):
            span = checked.pop(letter)
            if verdict == "none":
                del entity_of[span]
        else:
            entity_of[checked[letter]] = f"new {letter}" if verdict == "new" else verdict
    clusters: dict[str, list[tuple[int, ...]]] = {}
    for span, entity in sorted(entity_of.items()):
        clusters.setdefault(entity, []).append(span)
    return labels | {"clusters": list(clusters.values()), "checked": list(checked.values()), "corrections": changes}


def answered(folder: Path) -> list[Record]:
    drafts = records(folder / "draft.jsonl")
    lines = [line for path in sorted(folder.glob("answers-*.txt")) for line in path.read_text().splitlines()]
    answers = dict(line.lstrip("#").split(maxsplit=1) for line in lines if line.strip())
    return [corrected(drafts[number], answers[str(number)]) for number in sorted(map(int, answers))]


def dev_documents(listed: list[Record]) -> set[str]:
    """Whole documents that hold a tenth of each source's passages."""
    held = set()
    for source in SOURCES:
        sizes = Counter(labels["document"] for labels in listed if labels["source"] == source)
        room = round(sizes.total() / 10)
        for document in sorted(sizes, key=lambda id: zlib.crc32(id.encode())):
            if sizes[document] <= room:
                held.add(document)
                room -= sizes[document]
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["sheets", "apply"])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()

    if args.step == "apply":
        listed = answered(args.folder)
        held = dev_documents(listed)
        LABELS.mkdir(exist_ok=True)
        for name in ("train", "dev"):
            own = [labels for labels in listed if (labels["document"] in held) == (name == "dev")]
            (LABELS / f"{name}.jsonl").write_text(
                "".join(json.dumps(labels, separators=(",", ":")) + "\n" for labels in own)
            )
        return
    listed = [labels for source in SOURCES for labels in passages(args.data, source)]
    random.Random(0).shuffle(listed)
    texts = list(from_records(enumerate(with_text(args.data, labels) for labels in listed), "passages"))
    drafts = list(draft(listed, texts, spancoref.load(args.model), CHECKS))
    args.folder.mkdir(parents=True, exist_ok=True)
    (args.folder / "draft.jsonl").write_text("".join(map(dump_object, drafts)))
    sheets = [sheet(n, with_text(args.data, labels)) for n, labels in enumerate(drafts) if labels["checked"]]
    for part in range(SHEETS):
        (args.folder / f"sheet-{part + 1}.txt").write_text("".join(sheets[part::SHEETS]))


if __name__ == "__main__":
    main()
