"""Find who speaks in a transcript and who writes in an e-mail."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from .markup import FULL_LINE, Line

_LONGEST_MEAN_TURN = 3000  # characters; sparser labels are chance, as in a wrapped book

# Labels that head a remark or a field.
_NO_SPEAKERS = frozenset(
    """note notes nb ps pps warning caution danger important tip hint info error todo fixme example examples update
    edit summary abstract background context objective objectives goal goals aim aims purpose method methods result
    results conclusion conclusions discussion findings title subject re fwd from to cc bcc sent date time when where
    why what who how location place venue agenda present attendees participants apologies absent action actions
    decision decisions status priority severity description details steps step expected actual impact cause fix
    workaround resolution solution problem issue reason environment version input output usage returns raises args
    parameters default type name address phone tel email e-mail website url source sources reference references see
    keywords tags category author authors pros cons verdict rating price cost total overall quality value design
    battery size ingredients directions instructions history assessment plan diagnosis medications allergies exam
    impression chapter part section figure table item option day week first second third finally also then next
    before after reminder disclaimer attachment attachments topic duration deadline tldr monday tuesday wednesday
    thursday friday saturday sunday today yesterday tomorrow the a an this my our your he she it they we i""".split()
)
_TIME = r"[\[(]?(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\.?)?[\])]?"
_NAME = r"@?[^\W\d_][\w.'-]{0,30}(?:[ ][\w.'#-]{1,30}){0,3}"
_LABEL = re.compile(
    rf"""(?:[-*][ ])? (?:(?P<time>{_TIME})\s{{1,4}}(?:[-–|][ ])?)?
    (?: <(?P<nick>[\w-]{{1,30}})>(?(time)|(?!))
      | [*_]{{0,2}} (?P<name>{_NAME}) [*_]{{0,2}}
        (?:[ ](?:(?P<later_time>{_TIME})|\([^()]{{1,40}}\)))? [*_]{{0,2}} [ ]?: [*_]{{0,2}}
    ) (?=\s|$)""",
    re.VERBOSE,
)
_TALK = re.compile(r"\b(?:I|[Mm][ye]|[Ww]e|[Oo]ur|[Yy]our?|i'm|i(?= ))\b|\?")
_HEADER = re.compile(r"\*{0,2}(?P<field>From|To|Cc|CC|Bcc|Subject|Date|Sent|Reply-To)\*{0,2}:\*{0,2}(?:\s+|$)")
_ADDRESS = re.compile(r"<[^<>]*>|\[mailto:[^\[\]]*\]|\([^()]*\)")
_WROTE = re.compile(r"(?:On .{0,100}(?:,|\d|[AP]M) )?(?P<name>(?:(?! [AP]M )[^,\d<]){1,60}?)(?: ?<[^<>]*>)? wrote:")


@dataclass
class Turns:
    speakers: list[tuple[int, str | None]] = field(default_factory=list)  # from this character on; in order
    breaks: list[int] = field(default_factory=list)  # the characters at which a sentence must start

    def speaker_at(self, position: int) -> str | None:
        turn = bisect_right(self.speakers, position, key=itemgetter(0))
        return self.speakers[turn - 1][1] if turn else None


def find_turns(lines: Sequence[Line]) -> Turns:
    """Each depth of quoting has its own speaker, until a label or a header names another."""
    headers = _find_headers(lines)
    labels = _find_labels(lines, in_email=bool(headers))
    authors = _find_quoted_authors(lines)
    turns = Turns()
    if not (headers or labels or authors):
        return turns
    by_depth: dict[int, str | None] = {}
    for number, line in enumerate(lines):
        if headers.get(number) or number in labels:
            by_depth = {depth: name for depth, name in by_depth.items() if depth < line.depth}
            by_depth[line.depth] = headers.get(number) or labels[number]
        elif labels and line.text.startswith("#"):
            by_depth.pop(line.depth, None)
        if number in headers or number in labels or number in authors or number - 1 in headers or number - 1 in authors:
            turns.breaks.append(line.margin[0])
        # Whoever is quoted without a name is still somebody else.
        speaker = by_depth.get(line.depth, ">" * line.depth or None)
        if not turns.speakers or turns.speakers[-1][1] != speaker:
            turns.speakers.append((line.margin[0], speaker))
        if number in authors:
            by_depth[lines[number + 1].depth] = authors[number]
    if not any(name and name[0] != ">" for _, name in turns.speakers):
        turns.speakers.clear()
    return turns


def _find_headers(lines: Sequence[Line]) -> dict[int, str | None]:
    """The lines of e-mail headers, with the sender where the line names one."""
    found = {number: match for number, line in enumerate(lines) if (match := _HEADER.match(line.text))}
    return {
        number: _sender(lines[number].text[match.end() :]) if match["field"] == "From" else None
        for number, match in found.items()
        if number - 1 in found or number + 1 in found or match["field"] in ("From", "Subject")
    }


def _sender(value: str) -> str | None:
    name = _ADDRESS.sub("", value).strip(" \t\"'*") or value.strip(" <>")
    surname, comma, given = name.partition(", ")
    return (f"{given} {surname}" if comma and " " not in surname and not given.endswith(".") else name) or None


def _find_quoted_authors(lines: Sequence[Line]) -> dict[int, str]:
    """The lines like `On Monday, Ann Lee wrote:` that introduce an earlier message."""
    authors = {}
    for number, line in enumerate(lines[:-1]):
        if line.text.endswith(" wrote:") and (match := _WROTE.fullmatch(line.text)):
            is_dated = line.text.startswith("On ") and re.search(r"\d:\d\d|@", line.text)
            name = re.sub(r"^[AP]M ", "", match["name"].strip(' "'))
            if (lines[number + 1].depth > line.depth or is_dated) and name.lower() not in _NO_SPEAKERS:
                authors[number] = name
    return authors


def _find_labels(lines: Sequence[Line], in_email: bool) -> dict[int, str | None]:
    """The lines that open a turn, if the text is a transcript. One like `Note:` opens nobody's."""
    matches = {n: match for n, line in enumerate(lines) if ":" in line.text and (match := _LABEL.match(line.text))}
    names = {n: (match["nick"] or match["name"]).strip("_@") for n, match in matches.items()}
    timed = {n for n, match in matches.items() if match["time"] or match["later_time"]}
    counts = Counter(names.values())
    remarks = {n for n, name in names.items() if _is_remark(name)}
    speakers = {
        n: name
        for n, name in names.items()
        if n not in remarks
        and (_is_name(name) or (counts[name] > 1 and name.count(" ") < 2 and not name.endswith(("ed", "said", "ote"))))
        and (counts[name] > 1 or n - 1 in names or not _is_wrapped(lines, n))
    }
    if len(speakers) < 2 and not timed & speakers.keys():
        return {}
    order = [name for name, _ in groupby(speakers.values())]
    alternate = len(order) > len(set(order)) and len(speakers) * _LONGEST_MEAN_TURN > lines[-1].end - lines[0].start
    talk = any(_TALK.search(lines[n].text, matches[n].end()) for n in speakers)
    capitals = all(name[0].isupper() for name in order)
    unwrapped = sum(n in names or not _is_wrapped(lines, n) for n in range(len(lines)))
    fills_text = 2 * len(speakers) >= unwrapped and not in_email and len(remarks) < len(speakers)
    is_outline = len(order) > 3 and all(map(str.isupper, order))  # `SOUND:`, `COMFORT:`, ..., each once
    is_short_talk = fills_text and not is_outline and (talk or (capitals and len(speakers) == unwrapped))
    if timed >= speakers.keys() or (alternate and (talk or capitals)) or is_short_talk:
        return {**dict.fromkeys(n for n in remarks if not _is_wrapped(lines, n) or n - 1 in names), **speakers}
    return {}


def _is_remark(label: str) -> bool:
    words = label.lower().split()
    if label == "A" or (len(words) > 1 and words[0] == "the" and label.split()[1][0].isupper()):
        return False  # who answers `Q`; `THE COURT`
    return not words or words[0].replace(".", "") in _NO_SPEAKERS or (len(words[-1]) > 3 and words[-1] in _NO_SPEAKERS)


def _is_name(label: str) -> bool:
    """Capitalised words, or one word, which may be a handle."""
    words = label.split()
    return len(words) == 1 or (words[0][0].isupper() and not words[-1][0].islower())


def _is_wrapped(lines: Sequence[Line], number: int) -> bool:
    """Whether the line goes on with the sentence of the one before."""
    if number == 0 or lines[number].after_blank:
        return False
    before = lines[number - 1].text
    return len(before) >= FULL_LINE and (before[-1].isalpha() or before[-1] in ",;")
