"""Find a mention's head word in a dependency tree."""

from collections.abc import Sequence

from ..text.passage import Span, is_punctuation


class Trees:
    """The trees of a document's sentences, for those that have one."""

    def __init__(self) -> None:
        self.ranks: list[tuple[bool, int] | None] = []  # [words] whether it is punctuation, and its depth

    def add_sentence(self, words: Sequence[str], parents: Sequence[str]) -> None:
        """`parents` is CoNLL-U's HEAD column."""
        depths = _depths(parents)
        self.ranks += zip(map(is_punctuation, words), depths, strict=True) if depths else [None] * len(words)

    def top_word(self, span: Span) -> int | None:
        """The word nearest to the root; of several, the first."""
        ranked = [(rank, word) for word in range(span[0], span[1] + 1) if (rank := self.ranks[word])]
        return min(ranked)[1] if len(ranked) == span[1] - span[0] + 1 else None


def _depths(parents: Sequence[str]) -> list[int] | None:
    """None unless the column is a tree. Files without syntax fill it with `_`, or with 0 throughout."""
    children: dict[str, list[int]] = {}
    for word, parent in enumerate(parents):
        children.setdefault(parent, []).append(word)
    depths = dict.fromkeys(children.get("0", []), 0)
    if len(depths) == len(parents) > 1:
        return None
    reached = list(depths)
    for word in reached:  # the list grows on the way down
        for child in children.get(str(word + 1), []):
            depths[child] = depths[word] + 1
            reached.append(child)
    return [depths[word] for word in range(len(parents))] if len(depths) == len(parents) else None
