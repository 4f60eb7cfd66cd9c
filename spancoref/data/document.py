"""The one type that every format is read into and written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from ..linking.resolution import Doubt, Resolution, cluster_type, group_by_entity
from ..text.passage import Offsets, Passage, Span


@dataclass(frozen=True)
class Source:
    """Where a document came from. Writing it in the same format keeps whatever else `record` holds."""

    format: str
    path: str
    line: int
    record: Any = None


@dataclass(frozen=True)
class Question:
    """A GAP example: which of two names does the pronoun mean?"""

    pronoun: Span
    names: tuple[Span, Span]


@dataclass(frozen=True)
class Document:
    id: str
    sentences: list[list[str]]
    clusters: list[list[Span]]  # word indices over the whole document, both ends included
    speakers: list[str | None] | None = None  # [sentences]
    text: str | None = None  # the original text, where the file has one that the words can be found in
    offsets: list[Offsets] | None = None  # [words] in `text`
    split: Passage | None = None  # set where the file had only text, which we split
    annotated: bool = True  # false where the file says nothing of clusters
    question: Question | None = None
    links: list[tuple[Span, Span]] | None = None  # (mention, antecedent), where a model made the clusters
    source: Source | None = field(default=None, compare=False, repr=False)
    types: dict[Span, str] | None = None  # of the mentions whose entity has one
    quotations: dict[Span, Span | None] | None = None  # each with a mention of its speaker, where a corpus has them
    heads: dict[Span, int] | None = None  # the head word of the mentions for which the file or the model gives one
    doubts: dict[Span, Doubt] | None = None  # where a teacher made the clusters; some of the spans are in none

    @classmethod
    def from_passage(cls, id: str, passage: Passage, clusters: list[list[Span]], **fields: Any) -> "Document":
        words = [passage.text[start:end] for start, end in passage.offsets]
        sentences = [words[start:end] for start, end in passage.sentence_ranges]
        return cls(id, sentences, clusters, passage.speakers, passage.text, passage.offsets, passage, **fields)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence]

    @property
    def sentence_starts(self) -> list[int]:
        return list(accumulate(map(len, self.sentences), initial=0))[:-1]

    @property
    def mentions(self) -> list[Span]:
        return sorted({span for cluster in self.clusters for span in cluster})

    @property
    def entity_of(self) -> dict[Span, int]:
        """Each mention's cluster. A span in two belongs to the first, as it does for the scorer."""
        return {span: number for number, cluster in reversed(list(enumerate(self.clusters))) for span in cluster}

    @property
    def place(self) -> str:
        """The file, line and id, for messages."""
        return (f"{self.source.path}:{self.source.line}: " if self.source else "") + f"document {self.id!r}"

    def record(self, format: str) -> Any:
        """What the document was read from, if that was in `format`."""
        return self.source.record if self.source and self.source.format == format else None

    def passage(self) -> Passage:
        return Passage.from_sentences(self.sentences, self.speakers) if self.split is None else self.split

    def located_passage(self) -> Passage:
        """The same words, placed in the original text if there is one."""
        if self.split is not None or self.text is None or self.offsets is None:
            return self.passage()
        return replace(self.passage(), text=self.text, offsets=self.offsets)

    def with_resolution(self, resolution: Resolution) -> "Document":
        return replace(
            self,
            clusters=[[mention.span for mention in cluster] for cluster in group_by_entity(resolution)],
            links=[(mention.span, mention.antecedent) for mention in resolution if mention.antecedent],
            types={m.span: kind for own in group_by_entity(resolution) if (kind := cluster_type(own)) for m in own}
            or None,
            heads={mention.span: mention.head for mention in resolution},
            doubts=None,
            annotated=True,
        )


def join(documents: Sequence[Document]) -> Document:
    """One long document. No entity of one document is in another, so every link across them is an error."""
    sentences, clusters, words = [], [], 0
    for document in documents:
        sentences += document.sentences
        clusters += [[(start + words, end + words) for start, end in cluster] for cluster in document.clusters]
        words += len(document.words)
    return Document("joined", sentences, clusters)


def find_offsets(words: Sequence[str], text: str) -> list[Offsets] | None:
    """Where each word stands in `text`, or None unless the words spell the text."""
    offsets, position = [], 0
    for word in words:
        while position < len(text) and text[position].isspace():
            position += 1
        if not text.startswith(word, position):
            return None
        offsets.append((position, position + len(word)))
        position += len(word)
    return offsets
