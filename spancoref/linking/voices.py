"""Keep the `I` of one speaker apart from that of another."""

from ..text.mention import Kind, Mention
from ..text.passage import Passage
from .resolution import Option, ResolvedMention


class Voices:
    """Where the caller names the speakers, this much is certain and is not left to the head."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.speaker_of: dict[int, str] = {}  # by entity

    def _speaker_at(self, mention: Mention) -> str | None:
        is_own = mention.kind == Kind.FIRST_SINGULAR and self.passage.speakers
        return self.passage.speaker_of(mention.head) if is_own and not self.passage.quotation_of[mention.head] else None

    def notice(self, mention: ResolvedMention) -> None:
        if speaker := self._speaker_at(mention):
            self.speaker_of.setdefault(mention.entity, speaker)

    def restrict(self, anaphor: Mention, options: list[Option]) -> list[Option]:
        speaker = self._speaker_at(anaphor)
        if speaker is None:
            return options
        options = [(p, m) for p, m in options if m is None or self.speaker_of.get(m.entity, speaker) == speaker]
        total = sum(p for p, _ in options)
        return [(p / total, mention) for p, mention in options]
