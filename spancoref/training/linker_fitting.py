"""Learn the linker's weights from its own decisions, mistakes included. The encoder reads each document once."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ..data import Document
from ..data.document import join
from ..english.phrases import describe
from ..errors import InputError
from ..linking.decisions import DEFAULT_WEIGHTS, PRIOR, Features, Judge, Weights
from ..linking.linker import Linker
from ..linking.resolution import Found, Resolution
from ..model.modeling_coref import CorefModel
from ..runtime.sources import saved_settings
from ..text.mention import Kind
from ..text.passage import Passage, Span
from .corpora import Corpus

logger = logging.getLogger(__name__)

# Each decision is fitted to what the earlier ones give. `entity` comes again, to meet the mistakes of its new weights.
_ORDER = ("alias", "entity", "entity", "speaker", "speaker", "party", "confidence")
_JOINED = 8  # documents in one text, which shows how seldom a link over a great distance is right
_PENALTIES = {"alias": 5.0, "entity": 10.0, "speaker": 0.5, "party": 1.0, "confidence": 2.0}  # on squared weights
# Added to the probability of the right answer. A head is now and then sure and wrong, which no feature can mend, and
# without this those few cases would flatten all its opinions.
_NOISE = {"alias": 0.1, "entity": 0.2}
_FEWEST_CASES = 50  # of a decision, to learn it from
_CASES_OF_A_NAME = 8  # for confidence. They stand or fall together, so one long chain would outweigh many texts
_FEWEST_USES = 4  # of a feature

Case = tuple[Sequence[Features], list[bool]]  # the options, and which of them are right


@dataclass(frozen=True)
class Reading:
    """What the head found in an annotated document."""

    document: Document
    passage: Passage
    found: list[Found]

    @cached_property
    def gold(self) -> list[int | None]:
        """Each found mention's gold entity: that of the same span, or else of one with the same head by rule."""
        exact = self.document.entity_of
        by_head = {describe(self.passage, span).head: entity for span, entity in sorted(exact.items(), reverse=True)}
        spans = (item.mention.span for item in self.found)
        return [exact.get(span, by_head.get(describe(self.passage, span).head)) for span in spans]

    def speaker_of(self, quotation: Span) -> int | None:
        """The gold entity, or -1 for nobody; None if unknown. Without marked speakers, a quoted `I` tells."""
        start, end = quotation
        if self.document.quotations is not None:
            speakers = [own for (first, last), own in self.document.quotations.items() if first < end and start < last]
            return -1 if not speakers else self.document.entity_of.get(speakers[0]) if speakers[0] else None
        inside = (index for index, item in enumerate(self.found) if start < item.mention.head < end)
        return _commonest(self.gold[index] for index in inside if self.found[index].mention.kind == Kind.FIRST_SINGULAR)


class _Pupil(Judge):
    """Decides as any judge does, and notes the cases of one decision with their right answers."""

    def __init__(self, weights: Weights, decision: str, reading: Reading, cases: list[Case]) -> None:
        super().__init__({decision: {}, **weights})
        self.decision, self.reading, self.cases = decision, reading, cases
        self._entities: dict[int, int | None] = {}
        self._asked: Counter[tuple[int, bool]] = Counter()

    def weigh(self, decision: str, options: Sequence[Features], about: Any) -> list[float]:
        if decision == self.decision and any(right := getattr(self, f"_{decision}")(*about)):
            self.cases.append((options, right))
        return super().weigh(decision, options, about)

    def _gold(self, mentions: Iterable[int]) -> int | None:
        return _commonest(self.reading.gold[index] for index in mentions)

    def _alias(self, mentions: list[int], groups: list[list[int]]) -> list[bool]:
        own = self._gold(mentions)
        right = [self._gold(group) == own for group in groups]
        return [] if own is None else [not any(right), *right]

    def _entity(self, index: int, entities: list[Any], has_home: bool) -> list[bool]:
        own = self.reading.gold[index]
        right = [own is not None and self._gold(entity.members[-12:]) == own for entity in entities]
        # A name that two joined documents share says nothing of a name that returns in a book.
        return [] if has_home and not any(right) else [not any(right), *right]

    def _among(self, gold: int | None, entities: list[int], resolution: Resolution) -> list[bool]:
        """A cluster stands for the gold entity of its mentions, but for the quoted ones that are in question."""
        if not self._entities:
            members: dict[int, list[int]] = {}
            for index, mention in enumerate(resolution):
                if mention.kind > Kind.SECOND or not self.reading.passage.quotation_of[mention.head]:
                    members.setdefault(mention.entity, []).append(index)
            self._entities = {entity: self._gold(own) for entity, own in members.items()}
        return [gold is not None and self._entities.get(entity) == gold for entity in entities]

    def _speaker(self, quotation: Span, entities: list[int], resolution: Resolution) -> list[bool]:
        gold = self.reading.speaker_of(quotation)
        return [gold == -1, *self._among(gold, entities, resolution)]

    def _party(self, members: list[int], entities: list[int], resolution: Resolution) -> list[bool]:
        right = self._among(self._gold(members), entities, resolution)
        return [not any(right), *right]

    def _confidence(self, index: int, representative: int) -> list[bool]:
        self._asked[key := (representative, self.reading.found[index].mention.kind.is_pronoun)] += 1
        if self._asked[key] > _CASES_OF_A_NAME:
            return []
        same = self.reading.gold[index] is not None and self.reading.gold[index] == self.reading.gold[representative]
        return [not same, same]


def fit_linker(model: CorefModel, corpora: list[Corpus], linker_from: str | None = None) -> None:
    """The links and speakers are learned from the training documents, and confidence from the dev documents.

    A model is too sure of what it was trained on, so those can't show how often it is wrong.
    """
    if not isinstance(model, CorefModel) or not model.head.sums_over_entities:
        raise InputError("only the long head has a linker to fit")
    train, long, dev = [], [], []
    for corpus in (corpus for corpus in corpora if (linker_from or corpus.args.fit_linker_on) and not corpus.partial):
        documents, scheme, count = corpus.train, corpus.args.scheme, corpus.args.fit_linker_joined
        train += (own := read(model, documents[: corpus.args.fit_linker_on], scheme))
        joined = [
            join(documents[first : min(count, first + _JOINED)])
            for first in range(0, min(count, len(documents)), _JOINED)
        ]
        long += read(model, joined, scheme) or own
        if scheme not in model.config.schemes_without_singletons:
            dev += read(model, corpus.validation, scheme)
    borrowed = saved_settings(linker_from, "--linker_from").get("linker_weights") if linker_from else None
    weights = dict(borrowed or DEFAULT_WEIGHTS)
    for decision in _ORDER:
        if readings := {"entity": long, "confidence": dev}.get(decision, train):
            weights |= fit_decision(decision, readings, weights, model.is_english)
    model.config.linker_weights = weights


def read(model: CorefModel, documents: Sequence[Document], scheme: str | None) -> list[Reading]:
    passages = [document.located_passage() for document in documents]  # with its paragraphs, if the file has them
    found = dict(model.find(passages, model.check_scheme(scheme), progress=False))
    return [Reading(documents[index], passages[index], found[index]) for index in sorted(found)]


def fit_decision(decision: str, readings: Sequence[Reading], weights: Weights, english: bool) -> Weights:
    """The new weights of `decision`, or none if the documents hold too few cases of it."""
    cases: list[Case] = []
    for reading in readings:
        Linker(_Pupil(weights, decision, reading, cases), english=english).link(reading.passage, reading.found)
    logger.info("The linker has %d cases of `%s` to learn from.", len(cases), decision)
    if len(cases) < _FEWEST_CASES:
        return {}
    return {
        decision: _maximise_likelihood(
            cases, DEFAULT_WEIGHTS.get(decision, {}), _PENALTIES[decision], _NOISE.get(decision, 0.0)
        )
    }


def _maximise_likelihood(cases: list[Case], start: Any, penalty: float, noise: float) -> dict[str, float]:
    """Of the right options together, with the weights drawn towards `start`."""
    options = [option for own, _ in cases for option in own]
    uses = Counter(name for option in options for name in option if name != PRIOR)
    columns = {
        name: n for n, name in enumerate(sorted({*start, *(name for name in uses if uses[name] >= _FEWEST_USES)}))
    }
    cells = [
        (row, columns[name], value) for row, own in enumerate(options) for name, value in own.items() if name in columns
    ]
    rows, places, values = zip(*cells, strict=True)
    features = csr_array((values, (rows, places)), shape=(len(options), len(columns)))
    priors = np.array([option.get(PRIOR, 0.0) for option in options])
    right = np.array([flag for _, flags in cases for flag in flags])
    case_of = np.repeat(np.arange(len(cases)), [len(flags) for _, flags in cases])  # [options]
    centre = np.array([start.get(name, 0.0) for name in columns])

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp((priors + features @ weights).clip(-60, 60))
        probabilities = odds / np.bincount(case_of, odds)[case_of]
        hit = np.bincount(case_of, probabilities * right)  # [cases]
        errors = probabilities * (hit[case_of] - right) / (hit + noise)[case_of]
        value = penalty * ((weights - centre) ** 2).sum() - np.log(hit + noise).sum()
        return value, features.T @ errors + 2 * penalty * (weights - centre)

    best = minimize(loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    return {name: round(weight, 3) for name, weight in zip(columns, best.tolist(), strict=True) if abs(weight) >= 0.01}


def _commonest(values: Iterable[int | None]) -> int | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)
