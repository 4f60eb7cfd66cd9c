"""`predict` and `rewrite`, for any system that can `resolve` passages."""

import operator
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from ..english.chunks import ChunkRewriter
from ..english.rewriting import Edit, Rewrite, Rewriter, apply_edits
from ..english.wording import Entity
from ..text.inputs import read_inputs
from ..text.passage import Offsets, Passage, Span
from .resolution import Resolution, confident_clusters, drop_singletons, group_by_entity
from .results import build_result

Given = Sequence[Sequence[Span]] | None  # the mentions of each passage, if the caller gives them
CHUNK_THRESHOLD = 0.5  # lower than for `rewrite`: in a search, a missing name costs more than a wrong one


class Resolver:
    """Calls keep no state on the object, so that several threads may share one."""

    @property
    def schemes(self) -> list[str]:
        """The annotation rules that this system can follow; the first is the default."""
        return ["default"]

    @property
    def rewrite_threshold(self) -> float:
        return 0.5

    @property
    def is_english(self) -> bool:
        """Whether the system uses the rules of English, for heads, names and rewriting."""
        return True

    def resolve(
        self,
        passages: Sequence[Passage],
        scheme: str | None = None,
        mentions: Given = None,
        threshold: float = 0.0,
        progress: bool | None = None,
    ) -> list[Resolution]:
        """Find and link each passage's mentions, in word indices."""
        return self._resolve(passages, self.check_scheme(scheme), mentions, threshold, progress)

    def _resolve(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> list[Resolution]:
        raise NotImplementedError

    def is_common_word(self, word: str) -> bool:
        """Whether `word` is known to be commoner in lower case than with a capital."""
        return False

    def check_scheme(self, scheme: str | None) -> str:
        if scheme is not None and scheme not in self.schemes:
            raise ValueError(f"Unknown scheme {scheme!r}; this model knows {', '.join(self.schemes)}.")
        return scheme or self.schemes[0]

    def predict(
        self,
        text: str | Iterable[str] | None = None,
        *,
        sentences: Sequence[Any] | None = None,
        scheme: str | None = None,
        speakers: Sequence[Any] | None = None,
        mentions: Sequence[Any] | None = None,
        singletons: bool = True,
        threshold: float = 0.0,
        progress: bool | None = None,
        rewrite: bool = False,
        rewrite_threshold: float | None = None,
        all_pronouns: bool = False,
    ) -> Any:
        """Find which words mean the same thing. A list of inputs gives a list of results.

        Args:
            text: A text, or a list of texts.
            sentences: Instead of `text`, a list of sentences that are lists of words; or a list of such lists.
            scheme: The annotation rules to follow, one of `schemes`.
            speakers: A name for each sentence. With `text` also a name for each line, or (start, end, name) triples.
            mentions: Link exactly these: (start, end) characters of `text`, or (first, last) words of `sentences`.
            singletons: Whether to keep the mentions that nothing else refers to.
            threshold: Make no link whose probability is below this.
            progress: Whether to show a progress bar. By default long work has one.
            rewrite: Whether to add the `rewritten` text, and the `edits` and `left` of `rewrite`, from the same pass.
            rewrite_threshold: The `threshold` of that rewrite.
            all_pronouns: Whether that rewrite also replaces reflexives, and `I`, `we` and `you`.

        Returns:
            `{"mentions", "clusters", "antecedents", "quotations"}`. A mention is `{"start", "end", "text", "score",
            "head", "confidence"}`, in characters with the end excluded; for `sentences` also `first_word` and
            `last_word`.
        """
        inputs = read_inputs(text, sentences, speakers, mentions)
        rewrite_threshold = self._threshold(rewrite_threshold)
        resolutions = self.resolve(inputs.passages, scheme, inputs.mentions, check_threshold(threshold), progress)
        results = []
        for passage, resolution in zip(inputs.passages, resolutions, strict=True):
            result = build_result(passage, resolution if singletons else drop_singletons(resolution), inputs.is_split)
            if rewrite:
                found = self.find_rewrite(passage, resolution, rewrite_threshold, all_pronouns)
                result |= {
                    "rewritten": apply_edits(passage.text, found.edits),
                    "edits": found.edits,
                    "left": found.left,
                }
            results.append(result)
        return results if inputs.is_batch else results[0]

    def rewrite(
        self,
        text: str | Iterable[str],
        *,
        scheme: str | None = None,
        speakers: Sequence[Any] | None = None,
        threshold: float | None = None,
        all_pronouns: bool = False,
        return_edits: bool = False,
        progress: bool | None = None,
    ) -> Any:
        """Replace pronouns by what they mean. A list of texts gives a list.

        Args:
            threshold: The confidence that a pronoun needs in its name. By default `rewrite_threshold`.
            all_pronouns: Also replace reflexives, and `I`, `we` and `you`.
            return_edits: Give `{"text", "edits", "left"}` in place of the string. An edit is `{"start", "end",
                "original", "replacement", "source"}`, with offsets into the input. `left` has the pronouns
                that stay, each `{"start", "end", "text", "reason"}`.

        The other arguments are those of `predict`.
        """
        inputs = read_inputs(text, None, speakers, None)
        threshold = self._threshold(threshold)
        results: list[Any] = []
        for passage, resolution in zip(
            inputs.passages, self.resolve(inputs.passages, scheme, progress=progress), strict=True
        ):
            found = self.find_rewrite(passage, resolution, threshold, all_pronouns)
            rewritten = apply_edits(passage.text, found.edits)
            results.append({"text": rewritten, "edits": found.edits, "left": found.left} if return_edits else rewritten)
        return results if inputs.is_batch else results[0]

    def rewrite_chunks(
        self,
        text: str,
        chunks: Iterable[Sequence[int]],
        *,
        scheme: str | None = None,
        speakers: Sequence[Any] | None = None,
        threshold: float = CHUNK_THRESHOLD,
        all_pronouns: bool = False,
        return_edits: bool = False,
        progress: bool | None = None,
    ) -> list[Any]:
        """Resolve `text` once, and give each chunk so that it reads alone.

        In each chunk an entity's first mention becomes its full name, and its later pronouns stay.

        Args:
            chunks: (start, end) characters, in any order. They may overlap.
            threshold: The confidence that a mention needs in its name.
            return_edits: Give `{"text", "edits", "entities"}` in place of each string. The edits' offsets are
                into the whole text, and `entities` are the names of those that the chunk mentions.

        The other arguments are those of `rewrite`.
        """
        if not isinstance(text, str):
            raise TypeError(f"`text` is one string, not a {type(text).__name__}.")
        (passage,) = read_inputs(text, None, speakers, None).passages
        bounds, threshold = _check_chunks(chunks, len(text)), check_threshold(threshold)
        resolution = self.resolve([passage], scheme, progress=progress)[0] if bounds else []
        found = self.find_chunks(passage, resolution, bounds, threshold, all_pronouns)
        return found if return_edits else [chunk["text"] for chunk in found]

    def find_edits(
        self, passage: Passage, resolution: Resolution, threshold: float | None = None, all_pronouns: bool = False
    ) -> list[Edit]:
        """The edits of `rewrite`, for a passage that is already resolved."""
        rewriter = self._rewriter(passage, resolution, threshold, all_pronouns)
        return rewriter.edits() if rewriter else []

    def find_rewrite(
        self, passage: Passage, resolution: Resolution, threshold: float | None = None, all_pronouns: bool = False
    ) -> Rewrite:
        """The same, and the pronouns that are left."""
        rewriter = self._rewriter(passage, resolution, threshold, all_pronouns)
        if rewriter is None:
            return Rewrite()
        entities = [Entity(passage, cluster) for cluster in group_by_entity(resolution)]
        uncut = {m.span[0]: entity for entity in entities for m in entity.mentions if m.kind.is_pronoun}
        return rewriter.rewrite(doubtful=lambda word: word in uncut and bool(uncut[word].namings))

    def find_chunks(
        self,
        passage: Passage,
        resolution: Resolution,
        chunks: Sequence[Offsets],
        threshold: float = CHUNK_THRESHOLD,
        all_pronouns: bool = False,
    ) -> list[dict[str, Any]]:
        """What `rewrite_chunks` gives with `return_edits`, for a passage that is already resolved."""
        rewriter = self._rewriter(passage, resolution, threshold, all_pronouns)
        finder = ChunkRewriter(rewriter) if rewriter else None
        results = []
        for chunk in chunks:
            edits, entities = (finder.edits(chunk), finder.entities(chunk)) if finder else ([], [])
            results.append({"text": apply_edits(passage.text, edits, *chunk), "edits": edits, "entities": entities})
        return results

    def _threshold(self, threshold: float | None) -> float:
        return self.rewrite_threshold if threshold is None else check_threshold(threshold)

    def _rewriter(
        self, passage: Passage, resolution: Resolution, threshold: float | None, all_pronouns: bool
    ) -> Rewriter | None:
        if not self.is_english:
            warnings.warn("Only English is rewritten, so this model's pronouns stay as they are.", stacklevel=4)
            return None
        threshold = self._threshold(threshold)
        # A quotation's span begins with its mark.
        speakers = {span[0]: m.span for m in resolution for span, probability in m.speaks if probability >= threshold}
        return Rewriter(passage, confident_clusters(resolution, threshold), all_pronouns, self.is_common_word, speakers)


def _check_chunks(chunks: Iterable[Sequence[int]], length: int) -> list[Offsets]:
    try:
        bounds = [(operator.index(start), operator.index(end)) for start, end in chunks]
    except (TypeError, ValueError) as error:
        raise ValueError("Each of `chunks` is a pair of whole numbers, (start, end), in characters.") from error
    for start, end in bounds:
        if not 0 <= start <= end <= length:
            raise ValueError(f"The chunk ({start}, {end}) is no part of the text, which has {length} characters.")
    return bounds


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability from 0 to 1, not {threshold}.")
    return threshold
