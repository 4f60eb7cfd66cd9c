"""Follow the characters of whole novels: `python benchmarks/characters.py $COREF_DATA/pdnc`.

A cluster stands for the character whose aliases it holds most often. Aliases that two characters share, and gold
labels of nobody listed, are left out. A gold mention or quotation that the model misses counts as wrong.
"""

import argparse
import csv
from ast import literal_eval
from bisect import bisect_right
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import spancoref

MEASURES = ("aliases in their character's largest cluster", "mentions inside quotations", "speakers")


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def plain(name: str) -> str:
    return " ".join(name.split())


def characters_by_alias(novel: Path) -> dict[str, str]:
    owners = defaultdict(set)
    for row in rows(novel / "character_info.csv"):
        for alias in [row["Main Name"], *literal_eval(row["Aliases"])]:
            owners[plain(alias)].add(row["Main Name"])
    return {alias: owner.pop() for alias, owner in owners.items() if len(owner) == 1}


def verdicts(novel: Path, result: dict[str, Any]) -> tuple[list[bool], list[bool], list[bool]]:
    """Whether each case of the three measures is right."""
    character_of = characters_by_alias(novel)
    uses = Counter(
        (cluster["id"], character_of[alias])
        for cluster in result["clusters"]
        for mention in cluster["mentions"]
        if (alias := plain(mention["text"])) in character_of
    )
    stands_for: dict[int | None, str] = {}
    largest: dict[str, int] = {}
    for (cluster, character), _ in uses.most_common():
        if stands_for.setdefault(cluster, character) == character:
            largest.setdefault(character, cluster)
    aliases = [largest.get(character) == cluster for cluster, character in uses.elements()]

    cluster_at = {(m["start"], m["end"]): cluster["id"] for cluster in result["clusters"] for m in cluster["mentions"]}
    starts = [quotation["start"] for quotation in result["quotations"]]
    mentions, speakers = [], []
    for row in rows(novel / "quotation_info.csv"):
        for spans, labels in zip(
            literal_eval(row["mentionSpansList"]), literal_eval(row["mentionEntitiesList"]), strict=True
        ):
            for span, names in zip(spans, labels, strict=True):
                if len(names) == 1 and (character := character_of.get(plain(names[0]))):
                    mentions.append(stands_for.get(cluster_at.get(tuple(span))) == character)
        if character := character_of.get(plain(row["speaker"])):
            start = literal_eval(row["quoteByteSpans"])[0][0]
            found = result["quotations"][bisect_right(starts, start) - 1]
            speakers.append(found["start"] <= start < found["end"] and stands_for.get(found["speaker"]) == character)
    return aliases, mentions, speakers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()

    model, by_novel = spancoref.load(args.model), {}
    for novel in sorted(filter(Path.is_dir, args.data.iterdir())):
        text = (novel / "novel_text.txt").read_text(encoding="utf-8")
        by_novel[novel.name] = verdicts(novel, model.predict(text, scheme="litbank"))
    by_novel["pooled"] = tuple(sum(cases, []) for cases in zip(*by_novel.values(), strict=True))
    for number, measure in enumerate(MEASURES):
        print(measure)
        for name, cases in by_novel.items():
            print(f"  {name:32}{100 * sum(cases[number]) / len(cases[number]):6.1f} of {len(cases[number])}")


if __name__ == "__main__":
    main()
