"""Keep the `I` of one speaker apart from that of another."""

from .lexicon import PRONOUNS, Kind
from .names import Options
from .passage import Passage, Span
from .resolution import ResolvedMention


class Voices:
    """Where the caller names the speakers, this much is certain and is not left to the head."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.speaker_of: dict[int, str] = {}  # by entity

    def _speaker_at(self, span: Span) -> str | None:
        start, end = span
        if not self.passage.speakers or start != end or self.passage.quotation_of[start]:
            return None
        is_first_person = PRONOUNS.get(self.passage.words[start].lower()) == Kind.FIRST_SINGULAR
        return self.passage.speaker_of(start) if is_first_person else None

    def notice(self, mention: ResolvedMention) -> None:
        if speaker := self._speaker_at(mention.span):
            self.speaker_of.setdefault(mention.entity, speaker)

    def restrict(self, span: Span, options: Options) -> Options:
        speaker = self._speaker_at(span)
        if speaker is None:
            return options
        options = [(p, m) for p, m in options if m is None or self.speaker_of.get(m.entity, speaker) == speaker]
        total = sum(p for p, _ in options)
        return [(p / total, mention) for p, mention in options]
