"""Check written texts against the guidelines, as far as a program can: `python corpus/check.py FILE_OR_FOLDER...`."""

import sys
from collections import Counter
from collections.abc import Iterator

from spancoref.data import Document, read_documents
from spancoref.english.lexicon import PRONOUNS
from spancoref.errors import one_line_messages
from spancoref.text.mention import TYPES, Kind

LONGEST_TEXT = 400  # words
_MAY_BE_EMPTY = {"it", "you", "mine", "ye", "i"}  # `it rains`, `you know`, `a mine`, `(i)`


def faults(document: Document) -> Iterator[str]:
    passage, types = document.passage(), document.types or {}
    if len(passage.text.split()) > LONGEST_TEXT:
        yield f"has more than {LONGEST_TEXT} words"
    for span, count in Counter(span for cluster in document.clusters for span in cluster).items():
        if count > 1:
            yield f"{passage.slice(span)!r} is marked twice"
        if passage.words[span[0]] in ",;:" or passage.words[span[1]] in ",;:":
            yield f"{passage.slice(span)!r} has punctuation at an end"
    for cluster in document.clusters:
        if types.get(cluster[0]) not in TYPES:
            yield f"{passage.slice(cluster[0])!r} needs one of the ten types, or its entity's name is mistyped"
        kinds = {PRONOUNS.get(passage.slice(span).lower()) for span in cluster}
        if {Kind.MASCULINE, Kind.FEMININE} <= kinds:
            yield f"{passage.slice(cluster[0])!r} is both `he` and `she`"
    marked = {word for start, end in document.mentions for word in (start, end)}
    for index, word in enumerate(passage.words):
        start, end = passage.offsets[index]
        in_code = passage.text.count("`", 0, start) % 2 or "/" in passage.text[max(0, start - 1) : end + 1]
        must_refer = word == "I" or (word.lower() in PRONOUNS.keys() - _MAY_BE_EMPTY and word not in ("US", "IT"))
        if must_refer and index not in marked and not in_code:
            yield f"the pronoun in {passage.text[max(0, start - 20) : end + 20]!r} is not marked"


def main(paths: list[str]) -> None:
    documents = [document for path in paths for document in read_documents(path)]
    found = [f"{document.place}: {fault}" for document in documents for fault in faults(document)]
    words = sum(len(document.passage().text.split()) for document in documents)
    mentions = sum(len(document.mentions) for document in documents)
    print(*found, f"{len(documents)} documents, {words} words, {mentions} mentions, {len(found)} faults", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    with one_line_messages():
        main(sys.argv[1:])
