"""How often `rewrite` names the right entity: `python benchmarks/rewrite.py $COREF_DATA/gum/dev`.

The model reads each document's raw text. A replacement is right when the pronoun's gold cluster has a mention
with the same head word, at the same place, as the name put in. Recall is over the gold third-person,
non-reflexive pronouns whose cluster has any mention that isn't a pronoun.
"""

import argparse

import spancoref
from spancoref.data import Document, read_documents
from spancoref.english.lexicon import PRONOUNS
from spancoref.english.naming import core_of
from spancoref.english.phrases import describe, head_index, kind_of
from spancoref.english.rewriting import Edit
from spancoref.text.mention import Kind
from spancoref.text.passage import Passage, Span
from spancoref.text.words import covering_span, split_text

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99)


def head_of(passage: Passage, span: Span) -> int:
    start, end = core_of(passage, describe(passage, span)) or span
    return start + head_index(passage.words[start : end + 1])


def is_right(edit: Edit, document: Document, gold: Passage) -> bool:
    pronoun = covering_span(gold.offsets, edit["start"], edit["start"] + 1)
    name = covering_span(gold.offsets, edit["source"]["start"], edit["source"]["end"])
    cluster = next((cluster for cluster in document.clusters if pronoun in cluster), [])
    if name is None:
        return False
    return any(span == name or head_of(gold, span) == head_of(gold, name) for span in cluster)


def replaceable(document: Document, gold: Passage) -> int:
    count = 0
    for cluster in document.clusters:
        phrases = [gold.words[start : end + 1] for start, end in cluster]
        pronouns = [words[0].lower() for words in phrases if kind_of(words).is_pronoun]
        if len(pronouns) < len(phrases):
            count += sum(PRONOUNS[word] > Kind.SECOND and "sel" not in word for word in pronouns)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--model")
    parser.add_argument("--sweep", action="store_true", help="try many thresholds; for dev data only")
    args = parser.parse_args()

    model, documents = spancoref.load(args.model), read_documents(args.data)
    golds = [document.located_passage() for document in documents]
    passages = [split_text(gold.text) for gold in golds]
    resolutions = model.resolve(passages)
    possible = sum(map(replaceable, documents, golds))
    print("threshold  replacements  precision  recall")
    for threshold in THRESHOLDS if args.sweep else [model.rewrite_threshold]:
        verdicts = [
            is_right(edit, document, gold)
            for document, gold, passage, resolution in zip(documents, golds, passages, resolutions, strict=True)
            for edit in model.find_edits(passage, resolution, threshold)
        ]
        precision, recall = 100 * sum(verdicts) / max(len(verdicts), 1), 100 * sum(verdicts) / possible
        print(f"{threshold:9.2f}{len(verdicts):14}{precision:11.1f}{recall:8.1f}")


if __name__ == "__main__":
    main()
