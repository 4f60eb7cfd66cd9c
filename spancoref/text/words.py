"""Split raw text into words and sentences, as the training corpora do, without changing a character."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from .markup import find_markup
from .mention import Kind
from .passage import CLITIC, PLAIN_QUOTES, Offsets, Passage, Span
from .turns import find_turns

# Longer runs are split, so that any word fits a window even at four subwords a character.
MAX_WORD_CHARACTERS = 60

# Their full stop ends no sentence. Those that may open a name stand with the gender that they give it.
SHORT_TITLES = {"Mr": Kind.MASCULINE, "Mrs": Kind.FEMININE, "Ms": Kind.FEMININE}
SHORT_TITLES |= dict.fromkeys(("Dr", "Prof", "Rev"), Kind.NAME)
_TITLES = [*SHORT_TITLES, *"Mx St Mt Ft Gen Col Capt Lt Sgt Maj Adm Cmdr Gov Sen Rep Hon Pres Fr".split()]
_TITLES += "Messrs Mme Mlle vs v cf".split()
_ABBREVIATIONS = (
    "Jr Sr Esq Inc Ltd Co Corp Bros Dept Univ Ave Blvd Rd Jan Feb Aug Sep Sept Oct Nov Dec Ph.D etc al approx pp ca"
).split()
_SENTENCE_OPENERS = frozenset(
    "He She It They We I You His Her Its Their Our My The This That These Those There But And However In On At "
    "When After Then If What".split()
)

# `\w` leaves out combining marks, which belong to the letter before them.
_MARKS = "".join(chr(code) for code in range(0x300, 0x10000) if unicodedata.category(chr(code)).startswith("M"))
_TRAILING = f"[{_MARKS}\xad\u200c\u200d\U0001f3fb-\U0001f3ff]"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0002ffff"  # scripts without spaces: a word for each character
_LETTER = f"[^\\W_{_UNSPACED}]"
# `it.md` and `it.example.org` are one word each.
_SUFFIXES = "md|rst|txt|pdf|html?|csv|jsonl?|ya?ml|toml|xml|ini|cfg|log|py|[jt]s|sh|png|jpg|zip|com|org|net|edu|gov|io"
_WORD = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]{{0,2000}}[\w/]
    | {_LETTER}[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}}
    | (?:{"|".join(map(re.escape, [*_TITLES, *_ABBREVIATIONS, "MR", "MRS", "DR"]))})\.(?!\.)
    | (?:[A-Za-z]\.){{2,8}}
    | (?:[A-HJ-Z]|I(?=\.\s[A-Z]\.))\.(?!\.)
    | (?:[Nn]o|Fig|Vol)\.(?=\s?\d)
    | \d{{1,20}}(?:[.,:/]\d+)+
    | {_LETTER}(?:{_LETTER}|{_TRAILING}|['&_](?={_LETTER}))*(?:(?:\.[a-z\d]{{1,20}}){{0,3}}\.(?:{_SUFFIXES})\b)?
    | 's\b
    | \.{{2,}} | -{{2,}} | [!?]+ | `` | ''
    | [^\s\u200b\ufeff]{_TRAILING}*
    """,
    re.VERBOSE,
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")  # of a terminal; it is read as a space of no width
_PARAGRAPH_MARK = re.compile(r"[\u2029\f]")
_FULL_STOP = re.compile(r"[.!?…。！？]+")
_CLOSING = frozenset(['"', "'", "''", ")", "]", "」", "』", "）", "*", "_"])


def split_text(text: str, word_breaks: Collection[int] = (), sentence_breaks: Collection[int] = ()) -> Passage:
    """Split `text`. Words also break at the characters `word_breaks`, and sentences at `sentence_breaks`."""
    plain = _COLOUR_CODE.sub(lambda code: "\u200b" * len(code[0]), text.translate(PLAIN_QUOTES))
    markup = find_markup(plain)
    turns = find_turns(markup.prose)
    edges = (edge for bounds in (*markup.verbatim, *markup.code) for edge in bounds)
    breaks = sorted({*word_breaks, *sentence_breaks, *edges})
    offsets = list(_cut(_find_words(plain), breaks) if breaks else _find_words(plain))
    previous_ends = [0, *(end for _, end in offsets)]
    spaces = [start > previous for (start, _), previous in zip(offsets, previous_ends, strict=False)]

    def word_at(position: int) -> int:
        return bisect_left(offsets, (position, 0))

    def words_in(ranges: Iterable[Offsets]) -> list[range]:
        return [range(word_at(start), word_at(end)) for start, end in ranges]

    margins = frozenset(chain(*words_in(markup.margins)))
    verbatim, code, markers = words_in(markup.verbatim), words_in(markup.code), words_in(markup.markers)
    read = [word for word in range(len(offsets)) if word not in margins] if margins else range(len(offsets))
    found = find_sentence_starts([plain[slice(*offsets[word])] for word in read], [spaces[word] for word in read])
    starts = {read[index - 1] + 1 if index else 0 for index in found}  # a sentence takes the quote marks before it
    starts.difference_update(*(words[1:] for words in (*verbatim, *code)))
    starts.difference_update(*(range(words.start + 1, words.stop + 1) for words in markers))
    paragraphs = (mark.start() for mark in _PARAGRAPH_MARK.finditer(plain))
    starts.update(map(word_at, chain([0], markup.breaks, turns.breaks, paragraphs, sentence_breaks)))
    starts.discard(len(offsets))
    for start in starts:
        spaces[start] = True
    sentence_starts = sorted(starts)
    return Passage(
        text,
        offsets,
        sentence_starts,
        spaces,
        speakers=[turns.speaker_at(offsets[start][0]) for start in sentence_starts] if turns.speakers else None,
        verbatim=margins.union(*verbatim, *markers),
        margins=margins,
        code={words[0]: words[-1] for words in code},
    )


def find_sentence_starts(words: Sequence[str], spaces: Sequence[bool]) -> Iterator[int]:
    if words:
        yield 0
    for index, word in enumerate(words):
        if word.isalnum():
            continue
        full_stop = _FULL_STOP.fullmatch(word) is not None
        if not full_stop and not (word.endswith(".") and word[:-1].capitalize() not in _TITLES):
            continue
        following = index + 1
        while following < len(words) and words[following] in _CLOSING and not spaces[following]:
            following += 1
        if following == len(words):
            return
        next_word = words[following]
        if not full_stop:  # an abbreviation or an initial
            ends = next_word in _SENTENCE_OPENERS and word[:-1] not in _TITLES
        elif next_word[:1].islower():  # `"Why?" she asked` goes on; text typed without capitals doesn't
            ends = word in (".", "?") and following == index + 1 and spaces[following]
        else:
            ends = next_word not in (",", ";", ":", "|") and not _FULL_STOP.fullmatch(next_word)
        if ends:
            yield following


def covering_span(offsets: Sequence[Offsets], start: int, end: int) -> Span | None:
    """The words that the characters `start:end` touch, or None if they touch none."""
    first = bisect_right(offsets, start, key=lambda word: word[1])
    last = bisect_left(offsets, end, key=lambda word: word[0]) - 1
    return (first, last) if first <= last else None


def _find_words(plain: str) -> Iterator[Offsets]:
    for match in _WORD.finditer(plain):
        start, end = match.span()
        if end - start <= MAX_WORD_CHARACTERS and "'" not in match[0]:  # nearly every word
            yield start, end
            continue
        clitic = CLITIC.search(plain, max(start + 1, end - 3), end)
        stem_end = clitic.start() if clitic else end
        for piece in range(start, stem_end, MAX_WORD_CHARACTERS):
            yield piece, min(piece + MAX_WORD_CHARACTERS, stem_end)
        if clitic:
            yield stem_end, end


def _cut(words: Iterator[Offsets], breaks: list[int]) -> Iterator[Offsets]:
    for start, end in words:
        for position in breaks[bisect_right(breaks, start) : bisect_left(breaks, end)]:
            yield start, position
            start = position
        yield start, end
