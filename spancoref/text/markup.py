"""Tell prose from the code, addresses and marks of Markdown, HTML and e-mail, and find where blocks begin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .passage import Offsets

FULL_LINE = 50  # characters: a shorter line was not ended by wrapping
_CODE_INDENT = 4
_LONGEST_TILDE_FENCE = 200  # lines

_LINE_ENDS = ("\n", "\r\n", "\r")
_LINE = re.compile(r"(?=[^\r\n])\ufeff?(?P<margin>(?:[ \t]*>(?![=.<]))*)(?P<indent>[^\S\r\n]*)(?P<text>[^\r\n]*)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$)")
_HEADING = re.compile(r"#{1,6}(?=\s|$)")
_RULE = re.compile(r"[-=*_~+|:][-=*_~+|: \t]+")  # also a heading's underline, and the one under a table's header
_BANNER = re.compile(r"-{3,} ?[^-]{1,60}-{3,}")  # `-----Original Message-----`
_ITEM = re.compile(r"(?:(?:[-+*•◦▪‣]|(?P<number>\d{1,9})[.)])[ \t]+)+(?:\[[ xX]\][ \t]+)?")
_LINK_DEFINITION = re.compile(r"\[[^\]^][^\]]*\]:\s+\S+(?:\s+[\"'(].*)?")
_PROMPT = re.compile(r"\$ [a-z./]")
_SETTING = re.compile(r"[a-z][\w-]*:")
_CELL_EDGE = re.compile(r"\\.|`[^`]*`|(?P<edge>\|)(?=.)")
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|[uod]l|d[td]|h[1-6]|t[dhr]|table|blockquote|pre|title|summary|hr)\b", re.I)
_PRONOUN = "(?:he|him|his|she|her|hers|they|them|theirs|it|its|any)"
_INLINE = re.compile(
    rf"""
      (?<![`\\])(?!(?<=\w)`\w)(?P<ticks>`{{1,8}})(?!`)(?P<code>.{{1,2000}}?)(?<!`)(?P=ticks)(?!`)
    | <!--(?:(?!<!--).)*?-->
    | <(?P<element>code|pre|script|style|kbd|samp|tt)\b(?:(?!<(?P=element)\b).)*?</(?P=element)>
    | </?[A-Za-z][\w:-]*(?:\s+[\w:.@-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>=`]+))?)*\s*/?>
    | (?<=\]\()[^\s()\[]+(?:\([^\s()]*\)[^\s()\[]*)?(?:\s+"[^"\n]*")?(?=\))    # where a link leads
    | (?<=\]\[)[A-Za-z][^\[\]]*(?=\])                                          # or its label
    | (?<![\w.~+/\\-])(?:
          (?:[a-z][a-z+]{{1,15}}://|www\.|mailto:)[^\s<>"`]{{0,2000}}[\w/]
        | [\w.+-]{{1,64}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}}
        | (?:~|\.\.?|[A-Z]:|\\|(?<!\S)|(?<=[("']))[/\\](?:\.?\w[\w.-]*[/\\])*\.?\w(?:[\w.-]*\w)?/?  # from a root
        | (?:[\w.-]+[/\\])+[\w.-]*\.[a-z][a-z\d]{{0,7}}\b                      # to a file
        | (?:[a-z.][\w.-]*[/\\]){{2,}}(?:[\w.-]*\w)?                           # through folders
        | [a-z][\w-]*\.[a-z]{{2,}}(?:/[\w-]+)+                                 # from a host
        | (?i:(?!he/she\b|she/he\b)(?:he|she|they|it)(?:/{_PRONOUN}\b)+)        # someone's stated pronouns
        | [a-z_][\w.]*\((?!e?s\))[a-z_.]*\)                                    # a call
        | (?<=\w[ ])(?:-[a-z]{{1,4}}\b|--[a-z]+[-=][\w=-]+)                     # a flag
      )
    """,
    re.VERBOSE | re.DOTALL,
)
_INLINE_SIGN = re.compile(r"[`</\\@(\[]|www\.| -")  # most paragraphs have none, and are spared the search
_CODE_SIGN = re.compile(r"[={}|<>\\$]\D|^[={}|<>]$|\w[(\[]|[^\W_]_[^\W_]|[a-z]{2}\.[a-z]{2}|^--?[a-z]|^[.~]*/|&&|::")
_CODE_LINE = re.compile(r"(?:#|//|/\*|\$ |(?:SELECT|INSERT|UPDATE|DELETE|CREATE|FROM|WHERE) .*[a-z*])")
_SENTENCE_END = re.compile(r"[.!?…][\"')\]*_]*$")


class Line(NamedTuple):
    """A line that isn't empty, after its quote marks and its indentation."""

    start: int
    text: str
    margin: Offsets  # its quote marks
    depth: int  # how many they are
    indent: int
    after_blank: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class Markup:
    """All in characters."""

    verbatim: list[Offsets] = field(default_factory=list)  # no sentence ends inside one
    code: list[Offsets] = field(default_factory=list)  # inline code, with its backticks
    margins: list[Offsets] = field(default_factory=list)
    markers: list[Offsets] = field(default_factory=list)  # of list items and headings, which go with what follows
    breaks: list[int] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)  # the lines that aren't code or rules


def find_markup(text: str) -> Markup:
    markup = Markup()
    lines = list(_read_lines(text, markup))
    code_lines = _find_blocks(lines, markup)
    for start, end in pairwise(sorted({0, *markup.breaks, len(text)})):
        if start not in code_lines and _INLINE_SIGN.search(text, start, end):
            _find_inline(text, start, end, markup)
    return markup


def _read_lines(text: str, markup: Markup) -> Iterator[Line]:
    previous_end = -1
    for match in _LINE.finditer(text):
        content, depth = match["text"].rstrip(), match["margin"].count(">")
        if depth:
            markup.margins.append(match.span("margin"))
        if content:
            adjacent = 0 <= match.start() - previous_end <= 2 and text[previous_end : match.start()] in _LINE_ENDS
            indent = len(match["indent"].expandtabs(_CODE_INDENT)) - bool(depth)
            yield Line(match.start("text"), content, match.span("margin"), depth, indent, not adjacent)
            previous_end = match.end()


def _find_blocks(lines: Sequence[Line], markup: Markup) -> set[int]:
    """Note where blocks begin and which lines are prose. Returns where the lines of code begin."""
    code_lines: set[int] = set()
    code_until = _front_matter(lines)
    block = ""  # that of the line before: "code", "heading", "table", "item" or "text"
    in_list = False
    for number, line in enumerate(lines):
        previous = lines[max(number - 1, 0)]
        opens = line.after_blank or line.depth != previous.depth or block in ("code", "heading")
        item = _ITEM.match(line.text)
        if item and not (opens or in_list or _interrupts(previous, line, item)):
            item = None
        if number >= code_until:
            may_indent = opens and not (item and in_list)
            code_until = number + _code_length(lines, number, item.end() if item else 0, may_indent, block == "code")

        if number < code_until or _RULE.fullmatch(line.text) or _BANNER.fullmatch(line.text):
            markup.verbatim.append((line.start, line.end))
            markup.breaks.append(line.margin[0])
            code_lines.add(line.margin[0])
            block = "code" if number < code_until else "table" if "|" in line.text else "heading"
            continue
        markup.prose.append(line)
        if heading := _HEADING.match(line.text):
            block, opens = "heading", True
        elif "|" in line.text and (line.text[0] == "|" or (block == "table" and not opens) or _heads(lines, number)):
            block, opens = "table", True
            markup.breaks += [line.start + m.start() for m in _CELL_EDGE.finditer(line.text, 1) if m["edge"]]
            markup.verbatim += [(line.start + m.start(), line.start + m.end()) for m in re.finditer(r"\|", line.text)]
        else:
            leaves_list = block == "item" and not line.indent and line.text[0].isupper()
            opens = opens or bool(item) or block == "table" or (leaves_list and len(previous.text) < FULL_LINE)
            block = "item" if item else "text" if opens else block
        if marker := heading or item:
            markup.markers.append((line.start, line.start + marker.end()))
        if opens:
            markup.breaks.append(line.margin[0])
            in_list = bool(item) or (in_list and line.indent > 0)
    return code_lines


def _interrupts(previous: Line, line: Line, item: re.Match[str]) -> bool:
    """Whether a list starts in mid-paragraph. Wrapping can also put a dash, or `1984.`, at the start of a line."""
    if previous.text.endswith(":") or len(previous.text) < FULL_LINE and not item["number"]:
        return True
    if item["number"]:
        return item["number"] == "1"
    return line.text[0] != "-" or not (previous.text[-1].isalnum() and line.text[item.end() :][:1].islower())


def _heads(lines: Sequence[Line], number: int) -> bool:
    """Whether this line is a table's header."""
    return any("|" in line.text and _RULE.fullmatch(line.text) for line in lines[number + 1 : number + 2])


def _front_matter(lines: Sequence[Line]) -> int:
    """How many lines of settings open the text."""
    if len(lines) < 3 or lines[0].text != "---" or lines[1].after_blank or not _SETTING.match(lines[1].text):
        return 0
    return next((number + 1 for number in range(2, len(lines)) if lines[number].text == "---"), 0)


def _code_length(lines: Sequence[Line], first: int, marker: int, may_indent: bool, follows_code: bool) -> int:
    """How many lines of code begin at `first`, where a list's marker takes up `marker` characters."""
    line = lines[first]
    if fence := _FENCE.match(line.text, marker):
        return _fence_length(lines, first, fence[0])
    if _PROMPT.match(line.text) or _LINK_DEFINITION.fullmatch(line.text) or (line.depth == 3 and _is_code(line.text)):
        return 1  # three quote marks are also Python's prompt
    if line.indent < _CODE_INDENT or not may_indent:
        return 0
    end = first + 1
    while end < len(lines) and lines[end].indent >= _CODE_INDENT and not lines[end].after_blank:
        if lines[end].depth != line.depth or _FENCE.match(lines[end].text):
            break
        end += 1
    texts = [line.text for line in lines[first:end]]
    if 3 * sum(map(_is_code, texts)) >= len(texts):
        return len(texts)
    # `make install` has no sign of code but its place: set off from the text around it, and not a sentence.
    is_set_off = lines[0].indent < line.indent and (end == len(lines) or lines[end].after_blank)
    is_terse = texts[0][0].islower() and all(len(text.split()) < 8 and text[-1] not in ",;" for text in texts)
    is_code = is_set_off and (is_terse or follows_code) and not any(map(_SENTENCE_END.search, texts))
    return len(texts) * is_code


def _fence_length(lines: Sequence[Line], first: int, fence: str) -> int:
    opening = lines[first]
    # Books set scenes apart with tildes, so these must be followed by code at once, and be closed.
    is_doubtful = fence[0] == "~" and opening.text == fence
    if is_doubtful and any(line.after_blank for line in lines[first + 1 : first + 2]):
        return 0
    for number in range(first + 1, min(len(lines), first + _LONGEST_TILDE_FENCE) if is_doubtful else len(lines)):
        line = lines[number]
        if line.depth < opening.depth:
            return number - first
        if line.depth == opening.depth and line.text.startswith(fence) and not line.text.strip(fence[0]):
            return number - first + 1
    return 0 if is_doubtful else len(lines) - first


def _is_code(line: str) -> bool:
    """Prose is indented too, so it takes signs of code in a fifth of the words."""
    if _CODE_LINE.match(line):
        return True
    words = re.sub(r"`[^`]*`|\]\([^()]*\)|https?://\S*", " ", line).split()
    signs = sum(_CODE_SIGN.search(word) is not None for word in words)
    return signs > 0 and (2 if _SENTENCE_END.search(line) and line[0].isupper() else 6) * signs >= len(words)


def _find_inline(text: str, position: int, end: int, markup: Markup) -> None:
    while match := _INLINE.search(text, position, end):
        position = match.end()
        if match["code"] is None:
            markup.verbatim.append(match.span())
            if _BLOCK_TAG.match(match[0]):
                markup.breaks.append(match.end() if match[0][1] == "/" else match.start())
        elif "'" in match["code"] and not match["code"][0].isspace() and match["code"][-1].isspace():
            position = match.end("ticks")  # `Typewriters' and ``TeX'' open quotations with backticks
        else:
            markup.verbatim.append(match.span("code"))
            markup.code.append(match.span())
