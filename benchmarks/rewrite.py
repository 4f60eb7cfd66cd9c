"""How often `rewrite` names the right entity: `python benchmarks/rewrite.py $COREF_DATA/gum/dev`.

The model reads each document's raw text. A replacement is right when the pronoun's gold cluster has a mention
with the same head word, at the same place, as the name put in. Recall is over the gold third-person,
non-reflexive pronouns whose cluster has any mention that isn't a pronoun. That may be a clause, so for CoNLL-U
`--gold` also gives the recall over the clusters with a noun phrase.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import conllu

import spancoref
from spancoref.data import Document, read_documents
from spancoref.english.grammar import is_pair
from spancoref.english.lexicon import PRONOUNS
from spancoref.english.naming import core_of
from spancoref.english.phrases import describe, head_index, kind_of
from spancoref.english.rewriting import Edit, Rewriter
from spancoref.text.mention import Kind
from spancoref.text.passage import Passage, Span
from spancoref.text.words import covering_span, split_text

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.83, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99)


def head_of(passage: Passage, span: Span) -> int:
    start, end = core_of(passage, describe(passage, span)) or span
    return start + head_index(passage.words[start : end + 1])


def is_right(edit: Edit, document: Document, gold: Passage) -> bool:
    pronoun = covering_span(gold.offsets, edit["start"], edit["start"] + 1)
    whole = covering_span(gold.offsets, edit["start"], edit["end"])  # `he or she` is one mention
    name = covering_span(gold.offsets, edit["source"]["start"], edit["source"]["end"])
    cluster = next((cluster for cluster in document.clusters if pronoun in cluster or whole in cluster), [])
    if name is None:
        return False
    return any(span == name or head_of(gold, span) == head_of(gold, name) for span in cluster)


def pronoun_of(words: list[str]) -> str | None:
    lower = [word.lower() for word in words]
    if is_pair(lower):
        return lower[-1]
    return lower[0] if kind_of(words).is_pronoun else None


def replaceable(document: Document, gold: Passage) -> int:
    count = 0
    for cluster in document.clusters:
        phrases = [gold.words[start : end + 1] for start, end in cluster]
        pronouns = [word for words in phrases if (word := pronoun_of(words))]
        if len(pronouns) < len(phrases):
            count += sum(PRONOUNS[word] > Kind.SECOND and "sel" not in word for word in pronouns)
    return count


def gold_edits(document: Document, gold: Passage) -> list[Edit]:
    clusters = [[describe(gold, span) for span in sorted(cluster)] for cluster in document.clusters]
    return Rewriter(gold, clusters).edits()


def with_noun_phrases(document: Document, gold: Passage) -> Document:
    """Only the clusters with a mention whose head in the tree is a noun that has no copula inside the mention."""
    sentences = conllu.parse(Path(document.source.path).read_text(encoding="utf-8"))
    tokens = [token for sentence in sentences for token in sentence if isinstance(token["id"], int)]

    def is_noun_phrase(span: Span) -> bool:
        head, own = tokens[document.heads[span]], tokens[span[0] : span[1] + 1]
        is_clause = any(token["deprel"] == "cop" and token["head"] == head["id"] for token in own)
        return head["upos"] in ("NOUN", "PROPN") and not is_clause and not describe(gold, span).kind.is_pronoun

    return replace(document, clusters=[cluster for cluster in document.clusters if any(map(is_noun_phrase, cluster))])


def print_row(label: str, documents: list[Document], golds: list[Passage], edits: list[list[Edit]]) -> None:
    verdicts = [
        is_right(edit, document, gold)
        for document, gold, own in zip(documents, golds, edits, strict=True)
        for edit in own
    ]
    possible = sum(map(replaceable, documents, golds))
    precision, recall = 100 * sum(verdicts) / max(len(verdicts), 1), 100 * sum(verdicts) / max(possible, 1)
    print(f"{label:>9}{len(verdicts):14}{precision:11.1f}{recall:8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", help="each gets its own table")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model")
    source.add_argument("--gold", action="store_true", help="rewrite by the gold clusters, with no model")
    parser.add_argument("--sweep", action="store_true", help="try many thresholds; for dev data only")
    args = parser.parse_args()

    model = None if args.gold else spancoref.load(args.model)
    for path in args.data:
        documents = read_documents(path)
        golds = [document.located_passage() for document in documents]
        print(f"{path}\nthreshold  replacements  precision  recall")
        if model is None:
            print_row("gold", documents, golds, list(map(gold_edits, documents, golds)))
            if all(str(document.source.path).endswith(".conllu") for document in documents):
                named = list(map(with_noun_phrases, documents, golds))
                print_row("nouns", named, golds, list(map(gold_edits, named, golds)))
            continue
        passages = [split_text(gold.text) for gold in golds]
        resolved = list(zip(passages, model.resolve(passages), strict=True))
        for threshold in THRESHOLDS if args.sweep else [model.rewrite_threshold]:
            print_row(f"{threshold:.2f}", documents, golds, [model.find_edits(*pair, threshold) for pair in resolved])


if __name__ == "__main__":
    main()
