"""The notation of CorefUD's `Entity` attribute, whose fields `# global.Entity` declares: `(e1-person-3(e2--1)`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

DECLARATION = re.compile(r"#\s*global\.Entity\b\s*=?\s*(\S*)")
STANDARD_FIELDS = ("eid", "etype", "head", "other")
_BRACKET = re.compile(r"\(([^-()][^()]*+)(\))?|([^-()]++)\)")
_VALUE = re.compile(rf"(?:{_BRACKET.pattern})+")
_RESERVED = re.compile(r"[-=|,()%\s]")


@dataclass(frozen=True)
class Bracket:
    entity: str  # with `[1/2]` after it in a part of a discontinuous mention
    fields: dict[str, str] | None  # the other fields, where it opens a mention
    closes: bool


def declared_fields(declaration: re.Match[str]) -> tuple[str, ...]:
    """The first field is the entity's id under any name; older files say `entity` for its type."""
    names = declaration[1].split("-") if declaration[1] else STANDARD_FIELDS
    return (names[0], *("etype" if name == "entity" else name for name in names[1:]))


def parse_brackets(value: str, names: Sequence[str]) -> list[Bracket] | None:
    if not _VALUE.fullmatch(value):
        return None
    brackets = []
    for opened, single, closed in _BRACKET.findall(value):
        entity, *values = (opened or closed).split("-", len(names) - 1 or 1)
        fields = dict(zip(names[1:], values, strict=False)) if opened else None
        brackets.append(Bracket(entity, fields, bool(single or closed)))
    return brackets


def format_fields(fields: dict[str, str], names: Sequence[str]) -> str:
    """What follows the id in an opening bracket."""
    return "".join(f"-{fields.get(name, '')}" for name in names[1:]).rstrip("-")


def format_bracket(bracket: Bracket, names: Sequence[str]) -> str:
    opening = bracket.entity if bracket.fields is None else f"({bracket.entity}{format_fields(bracket.fields, names)}"
    return opening + ")" * bracket.closes


def escape(value: str) -> str:
    return _RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), value)
