"""Cut the training documents into the examples of each epoch: crops of long ones and packs of short ones."""

import logging
import random
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from torch.utils.data import Dataset

from ..data import Document
from ..english.gender_swap import Clusters, GenderSwapper
from ..english.lexicon import PRONOUNS
from ..errors import InputError
from ..model.labeller import Labels
from ..model.loss import Annotation, Example
from ..model.modeling_coref import CorefModel
from ..model.windows import Subwords, Window
from ..text.mention import TYPES, Kind
from ..text.passage import Passage, Span
from ..text.words import covering_span
from .arguments import DataArguments
from .corpora import Corpus

logger = logging.getLogger(__name__)

_CROP_SIZES = (0.35, 0.6, 0.9, 2.15)  # relative to the mean: many cheap steps, and some that see far back
_SNIPPET_SIZES = (10, 14, 20, 28, 40, 64)  # subwords
_SNIPPET_PACK = 512  # subwords


@dataclass
class _Text:
    """Words, with every annotation that the corpora have of them."""

    passage: Passage
    subwords: Subwords
    annotations: list[Annotation] = field(default_factory=list)
    labels: Labels = field(default_factory=Labels)
    swap_share: float = 0.0
    clusters: Clusters = ()  # they tell which names are men's and women's
    windows: list[Window] = field(default_factory=list)  # of the whole text, once they are fixed

    @property
    def size(self) -> int:
        return len(self.subwords.ids)


_Piece = tuple[_Text, tuple[int, int] | None]  # a text, and the words of it to use


class TrainingSet(Dataset[list[Example]]):
    """Every epoch has the same length and new crops. They follow from the seed, so that resuming is exact."""

    def __init__(
        self,
        corpora: list[Corpus],
        model: CorefModel,
        args: DataArguments,
        seed: int,
        labels_only: bool = False,
        fixed_windows: bool = False,
    ) -> None:
        """With `fixed_windows`, a crop is a run of the windows in which its whole document is predicted."""
        if fixed_windows and (args.snippet_share or any(corpus.args.swap_share for corpus in corpora)):
            raise InputError("--head_only reads each text once, so it takes no --snippet_share or --swap_share")
        self.fixed_windows = fixed_windows
        self.corpora = corpora
        self.labels_only = labels_only
        self.model = model
        self.args = args
        self.seed = seed
        self._swapper = self._learn_names() if any(corpus.args.swap_share for corpus in corpora) else None
        self._shared: dict[tuple[str, str], _Text] = {}
        self._sources = [(corpus, self._prepare(corpus)) for corpus in corpora if corpus.train]
        self._passes: dict[tuple[int, int], list[list[_Piece]]] = {}
        self.set_epoch(0)
        if not self._items:
            raise InputError("the training documents have no words")

    def _prepare(self, corpus: Corpus) -> list[list[_Text]]:
        """The corpus's groups of texts, less those whose words an earlier corpus has."""
        if corpus.partial and not corpus.args.scheme:
            schemes = list(range(len(self.model.schemes)))  # which name a pronoun means holds under any rules
        else:
            schemes = [self.model.schemes.index(self.model.check_scheme(corpus.args.scheme))]
        groups, own, unreachable = [], {}, Counter[str]()
        for documents in corpus.groups():
            group = []
            for document in filter(lambda document: document.sentences, documents):
                key = (document.id, " ".join(document.words))
                text = self._shared.get(key)
                if text is None:
                    passage = document.passage()
                    text = own[key] = _Text(passage, self.model.cutter.subwords(passage))
                    group.append(text)
                    text.swap_share, text.clusters = corpus.args.swap_share, document.clusters
                text.annotations += _annotations(document, corpus, schemes)
                # The earlier corpus wins, so that a teacher's labels of the same words don't replace gold ones.
                types = {span: TYPES.index(own) for span, own in (document.types or {}).items() if own in TYPES}
                text.labels = Labels((document.heads or {}) | text.labels.heads, types | text.labels.types)
                if not corpus.partial:
                    unreachable += self._unreachable(document, text)
            groups += [group] if group else []
        self._shared.update(own)

        mentions = sum(len(document.mentions) for document in corpus.train)
        causes = "".join(f"; {count} {cause}" for cause, count in unreachable.most_common())
        message = "Training on %s: %d documents, %d mentions, of which %d can't be reached%s."
        logger.info(message, corpus.name or "the data", len(corpus.train), mentions, unreachable.total(), causes)
        return groups

    def _learn_names(self) -> GenderSwapper:
        if not self.model.is_english:
            raise InputError("--swap_share knows English only")
        documents = (document for corpus in self.corpora if not corpus.partial for document in corpus.train)
        return GenderSwapper((document.passage(), document.clusters) for document in documents)

    def _unreachable(self, document: Document, text: _Text) -> Counter[str]:
        """Count the gold mentions that are no candidates, by cause."""
        passage, config, causes = text.passage, self.model.config, Counter[str]()
        window_starts = [w.start for w in self.model.cutter.cut(passage, text.subwords, config.window_length)]
        for start, end in document.mentions:
            if end - start >= config.max_span_width:
                causes[f"wider than {config.max_span_width} words"] += 1
            elif passage.sentence_of[start] != passage.sentence_of[end]:
                causes["across sentences"] += 1
            elif not (
                self.model.head.can_bound(passage.words[start]) and self.model.head.can_bound(passage.words[end])
            ):
                causes["with punctuation at an end"] += 1
            elif bisect_left(window_starts, start + 1) != bisect_left(window_starts, end + 1):
                causes["across windows"] += 1
        return causes

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch
        self._swapped: dict[int, _Text] = {}  # by the original's id
        self._items: list[list[_Piece]] = []
        for source, (corpus, groups) in enumerate(self._sources):
            if groups:
                # Epochs take their share from one pass through the corpus after another.
                length = len(self._pass(source, 0))
                share = max(1, round(corpus.args.weight * length))
                self._items += [
                    self._pass(source, i // length)[i % length] for i in range(epoch * share, (epoch + 1) * share)
                ]
        self._passes = {key: items for key, items in self._passes.items() if key[1] == 0}

    def _pass(self, source: int, number: int) -> list[list[_Piece]]:
        if (source, number) not in self._passes:
            generator = random.Random(f"{self.seed} {source} {number}")
            items: list[list[_Piece]] = []
            short = []
            for group in self._sources[source][1]:
                if sum(text.size for text in group) <= self.args.pack_subwords:
                    short.append(group)
                else:
                    items += [[(text, words)] for text in group for words in self._crops(text, generator)]
            if not self._sources[source][0].partial:
                items += self._snippets([text for ((text, _),) in items], generator)
            items += self._packs(short, generator)
            generator.shuffle(items)
            self._passes[source, number] = items
        return self._passes[source, number]

    def _crops(self, text: _Text, generator: random.Random) -> list[tuple[int, int]]:
        """Split all the words into crops of unequal size, always as many, that start with sentences if they can."""
        words = len(text.passage)
        count = min(max(1, round(text.size / self.args.crop_subwords)), words)
        offset = generator.randrange(len(_CROP_SIZES))
        sizes = [_CROP_SIZES[(offset + i) % len(_CROP_SIZES)] * generator.uniform(0.8, 1.2) for i in range(count)]
        generator.shuffle(sizes)
        bounds, starts = [0], text.passage.sentence_starts
        for left, reached in zip(range(count - 1, 0, -1), accumulate(sizes), strict=False):
            target = round(words * reached / sum(sizes))
            sentence = starts[min(bisect_left(starts, target), len(starts) - 1)]
            cut = sentence if abs(sentence - target) < words / count / 4 else target
            bounds.append(min(max(cut, bounds[-1] + 1), words - left))
        return list(pairwise([*bounds, words]))

    def _snippets(self, texts: list[_Text], generator: random.Random) -> list[list[_Piece]]:
        """Packs of a few sentences each, read alone. A model that has seen only long crops fails on short texts."""
        share = self.args.snippet_share * sum({id(text): text.size for text in texts}.values())
        packs = []
        for number in range(round(share / _SNIPPET_PACK)):
            size = _SNIPPET_SIZES[number % len(_SNIPPET_SIZES)]
            packs.append([_snippet(texts, size, generator) for _ in range(_SNIPPET_PACK // size)])
        return packs

    def _packs(self, groups: list[list[_Text]], generator: random.Random) -> list[list[_Piece]]:
        def size(group: list[_Text]) -> tuple[int, int]:
            return max(text.size for text in group), len(group)

        # Only groups of equal size change places between passes, so the number of packs stays the same.
        packs: list[list[_Piece]] = []
        for group in sorted(generator.sample(groups, len(groups)), key=size):
            if not packs or (len(packs[-1]) + len(group)) * size(group)[0] > self.args.pack_subwords:
                packs.append([])
            packs[-1] += [(text, None) for text in group]
        return packs

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> list[Example]:
        generator = random.Random(f"{self.seed} {self._epoch} {index}")
        hides_speakers = generator.random() < self.args.speaker_dropout
        examples = []
        for text, words in self._items[index]:
            shown = self._swap(text) if text.swap_share and generator.random() < text.swap_share else text
            passage = shown.passage.without_speakers() if hides_speakers and shown.passage.speakers else shown.passage
            windows = self._windows(shown, passage, words)
            annotations = [] if self.labels_only else text.annotations
            examples.append(Example(windows, annotations, text.labels, share=1 / len(self._items[index])))
        return examples

    def _windows(self, text: _Text, passage: Passage, words: tuple[int, int] | None) -> list[Window]:
        """`passage` is the text's own, perhaps without its speakers."""
        cutter, config = self.model.cutter, self.model.config
        if not self.fixed_windows:
            return cutter.cut(passage, text.subwords, config.window_length, words)
        start, end = words or (0, len(passage))
        if not text.windows:
            text.windows = cutter.cut(text.passage, text.subwords, config.window_length, context=config.context_length)
        touched = [replace(own, passage=passage) for own in text.windows if start < own.end and own.start < end]
        return [window for window in touched if window.start >= start] or touched

    def _swap(self, text: _Text) -> _Text:
        """With its men and women swapped. Each epoch gives them other names, so that a long run can't learn those."""
        assert self._swapper is not None
        if id(text) not in self._swapped:
            generator = random.Random(f"{self.seed} {self._epoch} {text.passage.words}")
            passage = self._swapper.swap(text.passage, text.clusters, generator)
            self._swapped[id(text)] = _Text(passage, self.model.cutter.subwords(passage))
        return self._swapped[id(text)]


def _annotations(document: Document, corpus: Corpus, schemes: list[int]) -> list[Annotation]:
    doubts = (not corpus.args.hard_labels and document.doubts) or {}
    # A span that the teacher left out of its clusters is an entity of its own.
    entity_of = {span: number for number, span in enumerate(doubts, len(document.clusters))} | document.entity_of
    options = (corpus.partial, _link_weights(document, corpus), corpus.args.corpus_similarity_weight, doubts)
    return [Annotation(entity_of, scheme, *options) for scheme in schemes]


def _link_weights(document: Document, corpus: Corpus) -> dict[Span, float]:
    weights = {}
    if corpus.args.pronoun_weight != 1:
        third_person = {i for i, word in enumerate(document.words) if PRONOUNS.get(word.lower(), 0) > Kind.SECOND}
        weights = {(word, word): corpus.args.pronoun_weight for word in third_person}
    checked = (document.record("jsonlines") or {}).get("checked") or ()
    spans = (covering_span(document.split.offsets, *own) if document.split else tuple(own) for own in checked)
    return weights | {(span[0], span[1]): corpus.args.checked_weight for span in spans if span}


def _snippet(texts: list[_Text], size: int, generator: random.Random) -> _Piece:
    """Of some random runs of whole sentences, the one closest to `size` subwords, so that a pack needs no padding."""
    runs = []
    for text in generator.choices(texts, k=32):
        sentences = text.passage.sentence_ranges
        first = generator.randrange(len(sentences))
        runs += [(text, (sentences[first][0], end)) for _, end in sentences[first : first + 4]]
    return min(runs, key=lambda run: abs(run[0].subwords.count(*run[1]) - size))
