"""Texts with their clusters marked in place."""

import re


def read_marked(marked):
    """`[words|1]` is a mention of entity 1, and `¶` a line break. Gives the text and clusters of characters."""
    text, starts, clusters = "", [], {}
    for match in re.finditer(r"\[|\|(\d)\]|.", marked.replace("¶", "\n"), re.DOTALL):
        if match[0] == "[":
            starts.append(len(text))
        elif match[1]:
            clusters.setdefault(match[1], []).append((starts.pop(), len(text)))
        else:
            text += match[0]
    return text, list(clusters.values())
