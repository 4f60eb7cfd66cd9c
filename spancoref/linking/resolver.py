"""`predict` and `rewrite`, for any system that can `resolve` passages."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from ..english.rewriting import Edit, Rewriter, apply_edits
from ..text.inputs import read_inputs
from ..text.passage import Passage, Span
from .resolution import Resolution, confident_clusters, drop_singletons
from .results import build_result

Given = Sequence[Sequence[Span]] | None  # the mentions of each passage, if the caller gives them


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
            rewrite: Whether to add the `rewritten` text and the `edits` of `rewrite`, from the same pass.

        Returns:
            `{"mentions", "clusters", "antecedents"}`. A mention is `{"start", "end", "text", "score"}`, in
            characters with the end excluded; for `sentences` also `first_word` and `last_word`.
        """
        inputs = read_inputs(text, sentences, speakers, mentions)
        resolutions = self.resolve(inputs.passages, scheme, inputs.mentions, check_threshold(threshold), progress)
        results = []
        for passage, resolution in zip(inputs.passages, resolutions, strict=True):
            result = build_result(passage, resolution if singletons else drop_singletons(resolution), inputs.is_split)
            if rewrite:
                edits = self.find_edits(passage, resolution)
                result |= {"rewritten": apply_edits(passage.text, edits), "edits": edits}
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
            threshold: The probability that every link between a pronoun and its name needs.
                By default `rewrite_threshold`.
            all_pronouns: Also replace reflexives, and `I`, `we` and `you`.
            return_edits: Give `{"text", "edits"}` in place of the string. An edit is `{"start", "end",
                "original", "replacement", "source"}`, with offsets into the input.

        The other arguments are those of `predict`.
        """
        inputs = read_inputs(text, None, speakers, None)
        threshold = None if threshold is None else check_threshold(threshold)
        results: list[Any] = []
        for passage, resolution in zip(
            inputs.passages, self.resolve(inputs.passages, scheme, progress=progress), strict=True
        ):
            edits = self.find_edits(passage, resolution, threshold, all_pronouns)
            rewritten = apply_edits(passage.text, edits)
            results.append({"text": rewritten, "edits": edits} if return_edits else rewritten)
        return results if inputs.is_batch else results[0]

    def find_edits(
        self, passage: Passage, resolution: Resolution, threshold: float | None = None, all_pronouns: bool = False
    ) -> list[Edit]:
        """The edits of `rewrite`, for a passage that is already resolved."""
        if not self.is_english:
            warnings.warn("Only English is rewritten, so this model's pronouns stay as they are.", stacklevel=3)
            return []
        clusters = confident_clusters(resolution, self.rewrite_threshold if threshold is None else threshold)
        return Rewriter(passage, clusters, all_pronouns, self.is_common_word).edits()


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a probability from 0 to 1, not {threshold}.")
    return threshold
