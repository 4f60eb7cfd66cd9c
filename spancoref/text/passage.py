"""The input of every model: a text, its words and its sentences."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise

Span = tuple[int, int]  # word indices, both ends included
Offsets = tuple[int, int]  # characters, the end excluded

# One character for one, so that offsets into the translated text hold for the original.
PLAIN_QUOTES = str.maketrans("‘’‚ʼ“”„«»", '\'\'\'\'"""""')
CLITIC = re.compile(r"(?:n't|'(?:s|ll|re|ve|d|m))$", re.IGNORECASE)

_TREEBANK_SPELLINGS = {
    "``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?",
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_OPENERS = {"“", "‘", "«", "„", "``", "`", "(", "[", "{", "$", "£", "-LRB-", "-LSB-", "-LCB-"}
_CLOSERS = {"”", "’", "»", "''", ")", "]", "}", "-RRB-", "-RSB-", "-RCB-", "/.", "/?", "...", *",.;:!?%"}
_JOINERS = {"-", "--", "—", "/"}
_SURROGATE = re.compile("[\ud800-\udfff]")


def spell(word: str) -> str:
    """The one spelling that models see of a word's typographic variants."""
    word = _TREEBANK_SPELLINGS.get(word, word)
    if word.isascii():
        return word
    word = _SURROGATE.sub("\ufffd", word.translate(PLAIN_QUOTES).replace("\xad", ""))
    return unicodedata.normalize("NFC", word)


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in word)


@dataclass(frozen=True)
class Passage:
    """Words and sentences, located in the caller's text."""

    text: str
    offsets: list[Offsets]  # [words]
    sentence_starts: list[int]  # [sentences] index of each sentence's first word
    spaces: list[bool]  # [words] whether the encoder reads a space before the word
    speakers: list[str | None] | None = None  # [sentences]
    verbatim: frozenset[int] = frozenset()  # words of code, addresses and markup, which no mention starts or ends with
    margins: frozenset[int] = frozenset()  # those of them that mark a line as quoted: `>`
    code: Mapping[int, int] = field(default_factory=dict)  # inline code: its last backtick, by its first

    @classmethod
    def from_sentences(
        cls, sentences: Sequence[Sequence[str]], speakers: Sequence[str | None] | None = None
    ) -> "Passage":
        """Wrap words that are already split. The text is the words joined by spaces."""
        filled = [sentence for sentence in sentences if sentence]
        words = [word for sentence in filled for word in sentence]
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        if speakers is not None:
            speakers = [speaker for speaker, sentence in zip(speakers, sentences, strict=True) if sentence]
        return cls(
            text=" ".join(words),
            offsets=[(start, start + len(word)) for start, word in zip(starts, words, strict=False)],
            sentence_starts=list(accumulate(map(len, filled), initial=0))[:-1],
            spaces=_guess_spaces(filled),
            speakers=speakers,
        )

    def __len__(self) -> int:
        return len(self.offsets)

    @cached_property
    def words(self) -> list[str]:
        """The words as models see them; `slice` gives the caller's spelling."""
        spellings: dict[str, str] = {}  # a novel repeats its words, so they share their strings
        words = [spellings.setdefault(word := spell(self.text[start:end]), word) for start, end in self.offsets]
        for first, last in self.code.items():  # these backticks are no quotation marks
            words[first : last + 1] = [
                self.slice((index, index)) if self.text[self.offsets[index][0]] == "`" else words[index]
                for index in range(first, last + 1)
            ]
        return words

    @cached_property
    def sentence_ranges(self) -> list[tuple[int, int]]:
        return list(pairwise([*self.sentence_starts, len(self)]))

    @cached_property
    def sentence_of(self) -> list[int]:
        return [number for number, (start, end) in enumerate(self.sentence_ranges) for _ in range(start, end)]

    @cached_property
    def quotation_of(self) -> list[int]:
        """For each word, the number of the quotation that it stands in, or 0 outside quotation marks."""
        numbers, count, open_mark = [], 0, ""
        for index, word in enumerate(self.words):
            if word in ('"', "'") and index not in self.verbatim:
                opens = index + 1 < len(self) and not self.spaces[index + 1] and self.words[index + 1][:1].isalnum()
                follows_word = index > 0 and not self.spaces[index] and self.words[index - 1][-1:].isalnum()
                possessive = word == "'" and follows_word and self.words[index - 1].endswith("s")
                if opens and not follows_word and (word == '"' or open_mark != '"'):
                    count, open_mark = count + 1, word
                elif word == open_mark and not possessive:
                    open_mark = ""
            numbers.append(count if open_mark else 0)
        return numbers

    @cached_property
    def quoting_depth_of(self) -> list[int]:
        """For each word, how many `>` open its line."""
        depths, depth, previous_end = [], 0, 0
        for index, (start, end) in enumerate(self.offsets):
            if depth and any(mark in self.text[previous_end:start] for mark in "\r\n"):
                depth = 0
            depth, previous_end = depth + (index in self.margins), end
            depths.append(depth)
        return depths

    def speaker_of(self, word: int) -> str | None:
        return self.speakers[self.sentence_of[word]] if self.speakers else None

    def locate(self, span: Span) -> Offsets:
        return self.offsets[span[0]][0], self.offsets[span[1]][1]

    def slice(self, span: Span) -> str:
        start, end = self.locate(span)
        return self.text[start:end]

    def on_one_line(self, span: Span) -> str:
        """The caller's spelling, without line breaks and the quote marks that follow them."""
        kept = [self.offsets[word] for word in range(span[0], span[1] + 1) if word not in self.margins]
        ends = [start for start, _ in kept[:1]] + [end for _, end in kept]
        return "".join(
            " " * (start > gap) + self.text[start:end] for (start, end), gap in zip(kept, ends, strict=False)
        )

    def without_speakers(self) -> "Passage":
        return replace(self, speakers=None)


def _guess_spaces(sentences: Sequence[Sequence[str]]) -> list[bool]:
    """Undo a corpus's tokenisation, because encoders were pretrained on `"Don't," she said`."""
    spaces = []
    inside = {'"': False, "'": False}
    for sentence in sentences:
        glue_next = False
        for position, word in enumerate(sentence):
            opens = word in _OPENERS
            closes = word in _CLOSERS or CLITIC.match(spell(word)) is not None
            if word in inside:
                possessive = word == "'" and sentence[position - 1].endswith("s")
                opens = position == 0 or not (inside[word] or possessive or position == len(sentence) - 1)
                closes, inside[word] = not opens, opens
            spaces.append(position == 0 or not (glue_next or closes or word in _JOINERS))
            glue_next = opens or word in _JOINERS
    return spaces
