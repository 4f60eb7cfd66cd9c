"""Turn words into subwords, and subwords into windows that fit the encoder."""

import copy
import math
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from ..text.passage import Passage

_WORDS_PER_TOKENIZER_CALL = 2048  # bounds the tokenizer's memory on a novel
_LONGEST_OPENING = 8  # words, in a script without spaces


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
class _Opening(Subwords):
    """The first words that the encoder reads in a window, in subwords of their own."""

    word: int  # the first of them
    resume: int  # where the passage's subwords go on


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

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        mark_capitals: bool = False,
        bare_first_word: bool = False,
        end_before_stop: bool = False,
    ) -> None:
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
        self.bare_first_word = bare_first_word
        self.end_before_stop = end_before_stop

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.backend.encode_special_tokens = True  # a copied tokenizer forgets this

    def subwords(self, passage: Passage) -> Subwords:
        result = Subwords([], [], [])
        start = 0
        while start < len(passage):
            end = min(start + _WORDS_PER_TOKENIZER_CALL, len(passage))
            end = next((i for i in range(end, min(end + 64, len(passage))) if passage.spaces[i]), end)
            self._append(passage, range(start, end), result)
            start = end
        return result

    def _append(self, passage: Passage, words: range, result: Subwords, bare: bool = False) -> None:
        """The `>` of a quoted line is not read, or it would cut a name in two. It shares the next word's subword."""
        read = [word for word in words if word not in passage.margins or word == words[-1]]
        spaces = [passage.spaces[word] or word - 1 in passage.margins for word in read]
        spaces[0] &= not bare
        text = "".join(" " * space + passage.words[word] for word, space in zip(read, spaces, strict=True))
        encoding = self.backend.encode(text, add_special_tokens=False)
        # A unigram vocabulary can still spell out a special token.
        ids = [self.unknown_id if token in self.special_ids else token for token in encoding.ids]
        offsets = encoding.offsets
        cursor = word_end = 0
        for previous, word, space in zip([words[0] - 1, *read], read, spaces, strict=False):
            word_start = word_end + space
            word_end = word_start + len(passage.words[word])
            shares_previous = cursor > 0 and offsets[cursor - 1][1] > word_start
            first = len(result.ids) - shares_previous
            while cursor < len(ids) and offsets[cursor][0] < word_end:
                result.ids.append(ids[cursor])
                cursor += 1
            if first == len(result.ids):  # the tokenizer's normaliser removed the whole word
                result.ids.append(self.unknown_id)
            result.first.extend([first] * (word - previous))
            result.last.extend([first] * (word - previous - 1) + [len(result.ids) - 1])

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
            opening = self._opening(passage, subwords, start, stop, context)
            # The opening may take more subwords than it does in running text. Context pays for that, if it can.
            growth = len(opening.ids) + subwords.first[start] - opening.resume - context
            end = _window_end(passage.sentence_starts, subwords, start, stop, room - max(0, growth))
            windows.append(self._window(passage, subwords, start, end, opening, room + context))
            start = end
        return windows

    def _opening(self, passage: Passage, subwords: Subwords, start: int, stop: int, context: int) -> _Opening:
        """Spell the words up to the first space as a text's first: in pretraining, no space stood before those."""
        origin = max(0, subwords.first[start] - context)
        if not self.bare_first_word:
            return _Opening([], [], [], word=start, resume=origin)
        word = bisect_left(subwords.first, origin, hi=start)
        furthest = min(word + _LONGEST_OPENING, stop)
        end = next((i for i in range(word + 1, furthest) if passage.spaces[i]), furthest)
        while end < stop and subwords.first[end] == subwords.last[end - 1]:  # a shared subword can't be halved
            end += 1
        opening = _Opening([], [], [], word, resume=subwords.last[end - 1] + 1)
        self._append(passage, range(word, end), opening, bare=True)
        return opening

    def _window(
        self, passage: Passage, subwords: Subwords, start: int, end: int, opening: _Opening, room: int
    ) -> Window:
        shift, rest = len(opening.ids) - opening.resume, max(start, opening.word + len(opening.first))
        own = slice(start - opening.word, end - opening.word)
        first = opening.first[own] + [position + shift for position in subwords.first[rest:end]]
        last = opening.last[own] + [position + shift for position in subwords.last[rest:end]]
        ids = (opening.ids + subwords.ids[opening.resume : subwords.last[end - 1] + 1])[: last[-1] + 1]
        if len(ids) > room:
            warnings.warn(
                f"Word {start} is longer than a window; only its first {room} subwords are read.", stacklevel=2
            )
        if self.end_before_stop:  # RoBERTa-large gives all full stops one state, which can't show where a name ends
            words = zip(passage.words[start:end], first, last, strict=True)
            last = [max(begins, ends - word.endswith(".")) for word, begins, ends in words]
        return Window(
            passage,
            start,
            end,
            ids=self.prefix + ids[:room] + self.suffix,
            first=[min(position, room - 1) + len(self.prefix) for position in first],
            last=[min(position, room - 1) + len(self.prefix) for position in last],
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
