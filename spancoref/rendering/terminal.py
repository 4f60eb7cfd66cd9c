"""A result as text: mentions in numbered brackets, in colour where the terminal has it."""

import re
from collections import defaultdict

from ..linking.results import Result

_COLOURS = (36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def render_terminal(text: str, result: Result, colour: bool) -> str:
    """`[The baker]0 shut [the shop]1. [She]0 left.`, then the clusters of several mentions."""

    def paint(piece: str, cluster: int | None) -> str:
        piece = _CONTROL.sub("\ufffd", piece) if colour else piece  # users' text must not steer the terminal
        return f"\x1b[{_COLOURS[cluster % len(_COLOURS)]}m{piece}\x1b[0m" if colour and cluster is not None else piece

    starting = defaultdict(list)
    for cluster in result["clusters"]:
        for mention in cluster["mentions"]:
            starting[mention["start"]].append((mention["end"], cluster["id"]))
    parts, position = [], 0
    inside: list[tuple[int, int]] = []  # (end, cluster) of the open mentions, the innermost last
    for edge in sorted({*starting, *(mention["end"] for mention in result["mentions"])}):
        parts.append(paint(text[position:edge], inside[-1][1] if inside else None))
        parts += [paint(f"]{cluster}", cluster) for end, cluster in reversed(inside) if end == edge]
        opening = sorted(starting.get(edge, ()), reverse=True)
        parts += [paint("[", cluster) for _, cluster in opening]
        inside, position = [mention for mention in inside if mention[0] != edge] + opening, edge

    lines = [("".join(parts) + paint(text[position:], None)).rstrip(), ""]
    for cluster in result["clusters"]:
        if len(cluster["mentions"]) > 1:
            forms = dict.fromkeys(" ".join(mention["text"].split()) for mention in cluster["mentions"])
            lines.append(paint(f"{cluster['id']}: {' | '.join(forms)}", cluster["id"]))
    return "\n".join(lines).rstrip() + "\n"
