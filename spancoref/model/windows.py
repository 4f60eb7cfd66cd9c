"""Turn words into subwords, and subwords into windows that fit the encoder."""

import copy
import math
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from .passage import Passage

_WORDS_PER_TOKENIZER_CALL = 2048  # bounds the tokenizer's memory on a novel


class Capitals(IntEnum):
    """What an uncased encoder is told of a word's spelling. Trained weights depend on these numbers."""

    NONE = 0
    FIRST = 1
    ALL = 2


@dataclass(frozen=True)
class Subwords:
    """A whole passage in subwords. Neighbouring words may share one, as `does` and `n't` share `doesn`."""

    ids: list[int]  # [subwords]
    first: list[int]  # [words] position of each word's first subword
    last: list[int]  # [words]

    def count(self, start: int, end: int) -> int:
        """How many subwords the words `start:end` take."""
        return self.last[end - 1] - self.first[start] + 1 if end > start else 0


@dataclass(frozen=True)
class Window:
    """The words `start:end` of a passage, as one input of the encoder."""

    passage: Passage
    start: int
    end: int
    ids: list[int]  # [subwords] with special tokens and context
    first: list[int]  # [end - start] positions in `ids`
    last: list[int]  # [end - start]

    def capitals(self, length: int) -> list[int]:
        """The `Capitals` of each subword's word, padded to `length`."""
        marks = [Capitals.NONE.value] * length
        for word, first, last in zip(self.passage.words[self.start : self.end], self.first, self.last, strict=True):
            if word[:1].isupper():
                mark = Capitals.ALL if len(word) > 1 and word.isupper() else Capitals.FIRST
                marks[first : last + 1] = [mark.value] * (last + 1 - first)
        return marks


class WindowCutter:
    """Training and prediction both get their encoder inputs here, so the two can't drift apart."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, mark_capitals: bool = False) -> None:
        if not tokenizer.is_fast:
            raise ValueError("The encoder needs a fast tokenizer (a tokenizer.json), because words map to offsets.")
        # A private copy whose settings never change is safe to call from several threads.
        self.backend = copy.deepcopy(tokenizer.backend_tokenizer)
        self.backend.no_truncation()
        self.backend.no_padding()
        self.backend.encode_special_tokens = True  # `<mask>` in a text is text
        # Added here and not by the tokenizer, since some tokenizers add none by themselves.
        self.prefix = _first_known(tokenizer.cls_token_id, tokenizer.bos_token_id)
        self.suffix = _first_known(tokenizer.sep_token_id, tokenizer.eos_token_id)
        self.pad_id = _first_known(tokenizer.pad_token_id, 0)[0]
        self.unknown_id = _first_known(tokenizer.unk_token_id, self.pad_id)[0]
        self.special_ids = frozenset(tokenizer.all_special_ids)
        self.mark_capitals = mark_capitals

    def subwords(self, passage: Passage) -> Subwords:
        result = Subwords([], [], [])
        start = 0
        while start < len(passage):
            end = min(start + _WORDS_PER_TOKENIZER_CALL, len(passage))
            end = next((i for i in range(end, min(end + 64, len(passage))) if passage.spaces[i]), end)
            self._append(passage.words[start:end], passage.spaces[start:end], result)
            start = end
        return result

    def _append(self, words: list[str], spaces: list[bool], result: Subwords) -> None:
        text = "".join(" " * space + word for word, space in zip(words, spaces, strict=True))
        encoding = self.backend.encode(text, add_special_tokens=False)
        # A unigram vocabulary can still spell out a special token.
        ids = [self.unknown_id if token in self.special_ids else token for token in encoding.ids]
        offsets = encoding.offsets
        cursor = word_end = 0
        for word, space in zip(words, spaces, strict=True):
            word_start = word_end + space
            word_end = word_start + len(word)
            shares_previous = cursor > 0 and offsets[cursor - 1][1] > word_start
            first = len(result.ids) - shares_previous
            while cursor < len(ids) and offsets[cursor][0] < word_end:
                result.ids.append(ids[cursor])
                cursor += 1
            if first == len(result.ids):  # the tokenizer's normaliser removed the whole word
                result.ids.append(self.unknown_id)
            result.first.append(first)
            result.last.append(len(result.ids) - 1)

    def cut(
        self, passage: Passage, subwords: Subwords, length: int, words: tuple[int, int] | None = None, context: int = 0
    ) -> list[Window]:
        """Cover `words` (default: all) with windows of similar size that end with sentences where they can.

        A window has at most `length` subwords, and up to `context` more of the text before it.
        """
        start, stop = words or (0, len(passage))
        room = length - len(self.prefix) - len(self.suffix)
        windows = []
        while start < stop:
            end = _window_end(passage.sentence_starts, subwords, start, stop, room)
            windows.append(self._window(passage, subwords, start, end, room, context))
            start = end
        return windows

    def _window(self, passage: Passage, subwords: Subwords, start: int, end: int, room: int, context: int) -> Window:
        origin = subwords.first[start]
        if subwords.count(start, end) > room:
            warnings.warn(
                f"Word {start} is longer than a window; only its first {room} subwords are read.", stacklevel=2
            )
        stop = min(subwords.last[end - 1] + 1, origin + room)
        origin = max(0, origin - context)
        shift = len(self.prefix) - origin
        return Window(
            passage,
            start,
            end,
            ids=self.prefix + subwords.ids[origin:stop] + self.suffix,
            first=[position + shift for position in subwords.first[start:end]],
            last=[min(position, stop - 1) + shift for position in subwords.last[start:end]],
        )

    def pad(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        lengths = [len(window.ids) for window in windows]
        longest = max(lengths)
        input_ids = torch.tensor([window.ids + [self.pad_id] * (longest - len(window.ids)) for window in windows])
        attention_mask = torch.arange(longest) < torch.tensor(lengths)[:, None]
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask.long()}  # [windows, subwords]
        if self.mark_capitals:
            inputs["capitals"] = torch.tensor([window.capitals(longest) for window in windows])
        return inputs


def batch_by_budget(windows: Iterable[Window], budget: int) -> Iterator[list[Window]]:
    """Group consecutive windows so that no batch exceeds `budget` subwords once it is padded."""
    batch: list[Window] = []
    longest = 0
    for window in windows:
        longest = max(longest, len(window.ids))
        if batch and longest * (len(batch) + 1) > budget:
            yield batch
            batch, longest = [], len(window.ids)
        batch.append(window)
    if batch:
        yield batch


def _window_end(sentence_starts: list[int], subwords: Subwords, start: int, stop: int, room: int) -> int:
    remaining = subwords.count(start, stop)
    if remaining <= room:
        return stop
    # Equal shares, with slack for ending on a sentence, leave no last window too short to give context.
    share = remaining / math.ceil(remaining / (0.95 * room))
    furthest = max(start + 1, bisect_left(subwords.last, subwords.first[start] + room, start, stop))
    ends = sentence_starts[bisect_right(sentence_starts, start) : bisect_right(sentence_starts, furthest)]
    return min(ends, key=lambda end: abs(subwords.count(start, end) - share), default=furthest)


def _first_known(*ids: int | None) -> list[int]:
    return [token for token in ids if token is not None][:1]
