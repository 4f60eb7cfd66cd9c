"""How often a reader of `review.py`'s sheets agrees with GUM, on 300 pronouns of its dev split.

    python corpus/agreement.py $COREF_DATA/gum/dev FOLDER --model large    # writes a sheet; with answers, scores them

A pronoun agrees if the nearest earlier mention of its entity that GUM also has is in its gold cluster; or, if there
is none, if GUM has none in the passage either.
"""

import argparse
import random
from bisect import bisect_left
from pathlib import Path

from cut import Record, records
from review import WORDS, answered, draft, sheet

import spancoref
from spancoref.data import Document, read_documents
from spancoref.data.jsonlines import dump_object
from spancoref.english.lexicon import PRONOUNS

PRONOUNS_TO_CHECK = 300


def passages(documents: list[Document]) -> list[Record]:
    """Two from each document, with their gold clusters."""
    generator, listed = random.Random(0), []
    for document in documents:
        starts = [*document.sentence_starts, len(document.words)]
        cuts = sorted({bisect_left(starts, word) for word in range(0, starts[-1], WORDS)})
        for part in generator.sample(range(len(cuts) - 1), min(2, len(cuts) - 1)):
            first, stop = starts[cuts[part]], starts[cuts[part + 1]]
            gold = [[(s - first, e - first) for s, e in cluster if first <= s < stop] for cluster in document.clusters]
            listed.append({"sentences": document.sentences[cuts[part] : cuts[part + 1]], "gold": gold})
    return listed


def agrees(labels: Record, pronoun: list[int]) -> bool:
    gold = {tuple(span): number for number, cluster in enumerate(labels["gold"]) for span in cluster}
    own, span = gold.get(tuple(pronoun)), tuple(pronoun)
    cluster = next((c for c in (list(map(tuple, cluster)) for cluster in labels["clusters"]) if span in c), [])
    if earlier := [other for other in cluster if other < span and other in gold]:
        return gold[earlier[-1]] == own
    return not any(other < span and number == own for other, number in gold.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()

    if any(args.folder.glob("answers-*.txt")):
        drafts = [labels for labels in records(args.folder / "draft.jsonl") if labels["checked"]]
        for name, versions in (("model", drafts), ("reader", answered(args.folder))):
            verdicts = [agrees(own, span) for old, own in zip(drafts, versions, strict=True) for span in old["checked"]]
            print(f"The {name} agrees on {sum(verdicts)} of {len(verdicts)}.")
        return
    listed = passages(read_documents(args.data))
    texts = [Document("", labels["sentences"], []) for labels in listed]
    drafts, left = list(draft(listed, texts, spancoref.load(args.model), 10**6)), PRONOUNS_TO_CHECK
    for labels, text in zip(drafts, texts, strict=True):
        labels["checked"] = [s for s in labels["checked"] if s[0] == s[1] and text.words[s[0]].lower() in PRONOUNS][
            :left
        ]
        left -= len(labels["checked"])
    args.folder.mkdir(parents=True, exist_ok=True)
    (args.folder / "draft.jsonl").write_text("".join(map(dump_object, drafts)))
    (args.folder / "sheet-1.txt").write_text("".join(sheet(n, own) for n, own in enumerate(drafts) if own["checked"]))


if __name__ == "__main__":
    main()
