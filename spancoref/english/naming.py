"""Choose the mentions that best name an entity, and put them as a second mention would."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .cores import LONGEST_CORE, Part, core_parts, head_of, is_defined_by_clause
from .lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, POSSESSIVE_MARKS, PREPOSITIONS, PRONOUNS, RELATIVES
from .name_uses import EPITHETS, NameUses, opens_sentence
from .names import TITLES
from .nouns import COUNT_NOUNS, ORDINALS, ROLES, is_adjective, is_mass_noun, is_number, is_plural_noun, singular_noun
from .phrases import head_index, is_plural, kind_of
from .verbs import is_participle, is_plain_verb

_LONGEST_PROPER_NAME = 5  # capitalised words
_MOST_NAMINGS = 4  # that are kept of an entity, in case the best doesn't suit a place
_COPULAS = frozenset("is was are were am be been being 's 're 'm became become becomes remains remained".split())
_BETWEEN_COPULA_AND_PREDICATE = frozenset(
    "not n't also still just now really only then always never definitely actually probably simply".split()
)
_PRESENTERS = frozenset("there here this that these those where what who how why when".split())
# A phrase that starts with one of these picks out nobody in particular, or is a clause.
_UNSPECIFIC = (RELATIVES - {"that"} | PREPOSITIONS) | frozenset(
    "every each no any either neither nobody none nothing anybody anyone anything everybody everyone everything "
    "somebody someone something whoever whatever what how why if whether there here not "
    "due despite according because although while unless".split()
)
_NAMES_NOTHING = DETERMINERS | frozenset(
    "em one ones other others many most few several some much more lot only".split()
)
_STAND_INS = frozenset(["Pt", "PT"])  # for the patient, in a clinician's notes
_VAGUE_NOUNS = frozenset("thing things stuff".split())
# These give a role in an argument: `the problem is the app`.
_SHELL_NOUNS = frozenset("reason problem issue answer solution cause result goal point idea example culprit".split())
_ROUGHLY = frozenset(
    "only just about around nearly almost over under roughly approximately some more than at least up to".split()
)
_AMOUNTS = frozenset(
    "lot lots number couple bunch plenty handful dozens hundreds thousands millions scores loads tons".split()
)
_SHARES = frozenset("some many most several few".split())
_PARTS = _SHARES | frozenset("all both half rest majority minority none".split())
# A bare plural after one of these is the whole kind: `I like dogs`.
_BEFORE_GENERIC = (FUNCTION_WORDS - DETERMINERS) | frozenset(
    "like likes liked love loves loved hate hates hated prefer prefers fear fears study studies studied avoid avoids "
    "enjoy enjoys that but so if because while although though than how why whether".split()
)
_OFFICES = TITLES.keys() | COUNT_NOUNS | ROLES | {"justice", "chancellor", "bishop", "officer", "head", "chief"}
_PLACES = frozenset("on outside behind beside near".split())
_HONOURS = frozenset("FRS OBE MBE CBE KBE DBE QC KC MP MD PhD Esq Esq.".split())
_NAME_PARTICLES = frozenset(
    "the of and for de del della da di du la le los las dos das ter ten zu van von "
    "der den bin ibn al el y - & .".split()
)


@dataclass(frozen=True)
class Naming:
    """A way to call an entity: `article`, where its own would introduce it anew, and words of a mention."""

    mention: Mention
    article: str
    parts: Sequence[Part]  # one whose `word` isn't that of its span has been inflected

    @cached_property
    def words(self) -> tuple[str, ...]:
        return (*self.article.split(), *(part.word for part in self.parts))

    @cached_property
    def head(self) -> str:
        return head_of(self.words)

    @cached_property
    def is_proper(self) -> bool:
        is_title = self.head.lower() in TITLES and len(self.words) <= 2 and self.words[0].lower() == "the"
        return kind_of(self.words) == Kind.NAME and not self.article and not is_title

    @cached_property
    def is_list(self) -> bool:
        return "and" in self.words[: head_index(self.words)] or ("," in self.words and "and" in self.words)

    @cached_property
    def is_plural(self) -> bool:
        head, rest = self.head.lower(), self.words[self.words.index("of") + 1 :] if "of" in self.words else ()
        is_amount = bool(rest) and (head in _AMOUNTS or (head in _PARTS and is_plural_noun(head_of(rest).lower())))
        first, second = self.words[0].lower(), "".join(self.words[1:2])
        if first.endswith("ing") and (second in DETERMINERS or is_adjective(second)):
            return False  # `telling good jokes`
        if first in DETERMINERS and len(self.words) == 2:  # `the two`, `the Okonskis`
            is_count = head.isalpha() and is_number(head) and head != "one"
            if is_count or (self.head.istitle() and head.endswith(("kis", "nis", "tis", "ssis"))):
                return True
        return self.is_list or is_amount or is_plural_noun(head)


def find_namings(passage: Passage, cluster: Sequence[Mention]) -> list[Naming]:
    """The best first: the whole proper name, other proper names, and then descriptions in the text's order."""
    kinds = Counter(mention.kind for mention in cluster)
    is_person = kinds[Kind.MASCULINE] + kinds[Kind.FEMININE] > kinds[Kind.NEUTER] + kinds[Kind.PLURAL]
    may_be_list = not is_person and kinds[Kind.NEUTER] <= kinds[Kind.PLURAL]
    found = [naming for mention in cluster if (naming := _naming(passage, mention, is_person, may_be_list))]
    nouns = {naming.head for naming in found}

    def is_name(naming: Naming) -> bool:
        """`Parents` at the start of a sentence is none, where the entity is also `the parents`."""
        is_noun = len(naming.words) == 1 and naming.head.lower() in nouns and naming.head.istitle()
        return naming.is_proper and not (is_noun and opens_sentence(passage, naming.parts[0].span[0]))

    names = _rank_names(passage, list(filter(is_name, found)), is_person)
    # A predicate says what something is like: `the doctor is a doctor` would help nobody.
    descriptions = [n for n in found if not is_name(n) and not is_predicate(passage, n.mention.span)]
    definite = {
        naming.head.lower(): naming for naming in reversed(found) if _is_definite(naming) and not is_name(naming)
    }
    descriptions = [n if _is_definite(n) else definite.get(n.head.lower(), n) for n in descriptions]
    descriptions.sort(key=lambda naming: _is_makeshift(passage, naming))
    distinct: dict[tuple[str, ...], Naming] = {}
    for naming in names + descriptions:
        distinct.setdefault(naming.words, naming)
    return list(distinct.values())[:_MOST_NAMINGS]


def _rank_names(passage: Passage, names: list[Naming], is_person: bool) -> list[Naming]:
    """A stray mention can't outvote the commonest name; `Ada Lovelace` then stands for all the `Ada`s."""
    if len(names) < 2:
        return names
    uses = NameUses(passage, ((naming.words, naming.parts[0].span[0]) for naming in names))
    plainest: dict[tuple[str, ...], Naming] = {}
    for naming in sorted(names, key=lambda naming: naming.parts[0].span[0] > naming.mention.span[0]):
        plainest.setdefault(naming.words, naming)
    names = [plainest[words] for words in uses.starts if uses.is_real(words)]
    names.sort(key=lambda naming: (naming.head in _STAND_INS, -uses.count(naming.words)))
    fuller = (naming for naming in names if extends(naming, names[0], is_person))
    return [max(fuller, key=lambda naming: _fullness(naming, uses.is_rare(naming.words))), *names]


def representative(passage: Passage, cluster: Sequence[Mention]) -> Span:
    if len(cluster) > 1 and (namings := find_namings(passage, cluster)):
        return namings[0].mention.span
    return next((mention for mention in cluster if not mention.kind.is_pronoun), cluster[0]).span


def core_of(passage: Passage, mention: Mention) -> Span | None:
    """Where the part that identifies the entity lies, if the mention has one."""
    parts = core_parts(passage, mention)
    return (parts[0].span[0], parts[-1].span[1]) if parts else None


def extends(whole: Naming, part: Naming, is_person: bool = False) -> bool:
    """Whether `whole` is the same proper name, or more of it, or what its initials stand for."""
    if whole.words == part.words:
        return True
    capitalised = _capitalised(whole)
    is_bare = all(not word[0].islower() or word in _NAME_PARTICLES for word in whole.words)
    if not is_bare or len(capitalised) > _LONGEST_PROPER_NAME or (is_person and whole.is_list):
        return False
    own = {word.lower() for word in _capitalised(part)}
    untitled = {word for word in own if word.rstrip(".") not in TITLES} or own
    initials = "".join(word[0] for word in capitalised).lower()
    letters = "".join(filter(str.isalpha, part.head.lower())) if len(own) == 1 and part.head.isupper() else ""
    is_initials = len(letters) > 1 and letters in (initials, initials[:-1])  # `the V&A` leaves out `Museum`
    return is_initials or untitled <= {word.lower() for word in capitalised}


def _capitalised(naming: Naming) -> list[str]:
    return [word for word in naming.words if not word[0].islower() and word[0].isalnum() and word.lower() != "the"]


def _fullness(naming: Naming, is_rare: bool) -> tuple[int, bool, bool]:
    """More words that are no titles; then ordinary spelling; then `the UK` before the `UK` of `UK law`."""
    words = _capitalised(naming)
    length = sum(word.lower().rstrip(".") not in TITLES for word in words)
    is_decked = len(naming.words) > len(words) or len(words) > length == 1  # `Mr. Darcy`, `van Gogh`
    has_article = naming.words[0].lower() == "the" and len(words) == length
    is_shouted = any(word.isupper() and word.lower().rstrip(".") in TITLES and len(word) > 2 for word in words)
    is_decked = has_article or (is_decked and not is_rare and naming.words[0].lower() != "the")
    return length, not (is_shouted or all(map(str.isupper, words))), is_decked


def copula_subject(passage: Passage, span: Span) -> int | None:
    """For `a doctor` in `she is a doctor`, the word before the verb; None for a mention that is no predicate."""
    words, verb = passage.words, span[0] - 1
    while verb > 0 and words[verb] in _BETWEEN_COPULA_AND_PREDICATE:
        verb -= 1
    if verb < 1 or not (words[verb] in _COPULAS or (words[verb] == "as" and words[span[0]] in ("a", "an"))):
        return None
    while verb > 1 and (words[verb - 1] in AUXILIARIES or words[verb - 1] in _BETWEEN_COPULA_AND_PREDICATE):
        verb -= 1
    return verb - 1


def is_predicate(passage: Passage, span: Span) -> bool:
    """`This is my brother`, `there is a cat` and `the cause was a leak` present something, and are none."""
    subject = copula_subject(passage, span)
    return subject is not None and passage.words[subject].lower() not in _PRESENTERS | _SHELL_NOUNS


def _is_definite(naming: Naming) -> bool:
    first = naming.words[0].lower()
    return first in DETERMINERS - _UNSPECIFIC - {"all", "some"} or not POSSESSIVE_MARKS.isdisjoint(naming.words)


def _is_makeshift(passage: Passage, naming: Naming) -> bool:
    """Whether any other description would serve better."""
    head, start = naming.head.lower(), naming.mention.span[0]
    if head in _VAGUE_NOUNS or head in _SHELL_NOUNS or head in ORDINALS or naming.words == ("people",):
        return True
    if _is_definite(naming):
        return False
    last = passage.sentence_ranges[passage.sentence_of[start]][1] - 1
    is_heading = passage.words[last][-1].isalnum()  # which leaves out its articles
    return is_heading or _follows_article(passage, start)  # `the [clinic] kitchen`


def _follows_article(passage: Passage, word: int) -> bool:
    word -= word > 0 and passage.words[word - 1] == '"'
    return word > 0 and passage.words[word - 1].lower() in ("the", "a", "an")


def _naming(passage: Passage, mention: Mention, is_person: bool, may_be_list: bool) -> Naming | None:
    parts = core_parts(passage, mention, may_be_list)
    if len(parts) == 1 and parts[0].word.lower().rstrip(".") in TITLES:
        parts = _complete_title(passage, parts[0])
    if not parts:
        return None
    if is_defined_by_clause([part.word for part in parts]):
        return Naming(mention, "", parts)
    if may_be_list and _is_first_of_list(passage, mention, parts):
        return None
    if is_person:
        parts = _without_role(parts)
    elif _is_label(passage, parts):
        parts = [parts[0]._replace(word=parts[0].word.lower())]
        return Naming(mention, "" if is_mass_noun(parts[0].word) else "the", parts)
    elif _ends_in_own_mark(passage, mention, parts[-1]):
        parts.append(Part("'s", (mention.span[1], mention.span[1])))
    article, parts = _refer_back(parts, is_person)
    if not parts:
        return None
    if not article and _lacks_article(passage, mention, parts):
        article = "the"
    first, last = parts[0].word, parts[-1].word
    is_title = len(parts) > 1 and first[0].isupper() and parts[1].word[0].isupper() and last[0].isupper()
    is_unspecific = first.lower() in _UNSPECIFIC and not is_title and not first.isupper()
    is_empty = last.lower() in _NAMES_NOTHING or (last.lower() in PRONOUNS and not last.isupper())
    is_cut = parts[-1].span[1] < mention.span[1] - 1
    is_vague = last.lower() in _VAGUE_NOUNS and (len(parts) + bool(article) < 3 or is_cut)
    is_year = last.isdigit() and len(last) == 4
    is_count = all(is_number(part.word.lower()) or part.word == "and" for part in parts) and not is_year
    is_count = is_count and (len(parts) == 1 or parts[0].word in ("hundred", "thousand"))
    if is_unspecific or is_empty or is_vague or is_count:
        return None
    if article == "the":  # `a man and a boy` are `the man and the boy`, and `two such lakes` are `the two lakes`
        parts = [part for part in parts if part.word != "such" or part is parts[-1]]
        items = {index + 1 for index, part in enumerate(parts) if part.word in ("and", ",")}
        parts = [p._replace(word="the") if i in items and p.word in ("a", "an") else p for i, p in enumerate(parts)]
    naming = Naming(mention, article, _without_superlative(passage, mention, parts))
    if len(parts) == 1 and last.islower() and last.endswith("ing") and passage.words[parts[0].span[0] - 1] in _COPULAS:
        return None  # a verb
    return _without_adjectives(naming)


def _without_superlative(passage: Passage, mention: Mention, parts: list[Part]) -> list[Part]:
    """`the best cake I ever ate` is `the cake`: without its clause, the rest would claim too much."""
    if "ever" not in passage.words[parts[-1].span[1] + 1 : mention.span[1] + 1]:
        return parts
    words = [part.word.lower() for part in parts]
    is_superlative = len(words) > 2 and words[0] == "the" and words[1].endswith(("est", "most", "worst", "least"))
    return [parts[0], parts[head_index(words)]] if is_superlative else parts


def _is_first_of_list(passage: Passage, mention: Mention, parts: Sequence[Part]) -> bool:
    """Whether a list of names was too long to keep. Its first alone would be somebody else."""
    rest = passage.words[parts[-1].span[1] + 1 : mention.span[1] + 1]
    items = [item for mark, item in pairwise(rest) if mark == ","]
    return rest[:1] == [","] and len(items) > 2 and all(item[0].isupper() for item in items[:3])


def _is_label(passage: Passage, parts: Sequence[Part]) -> bool:
    """`BATTERY:` heads a paragraph. Initials are shorter."""
    word, index = parts[0].word, parts[0].span[0]
    is_word = word.isalpha() and word.isupper() and len(word) > 6 and not passage.speaker_of(index)
    return (
        len(parts) == 1 and is_word and passage.words[index + 1 : index + 2] == [":"] and opens_sentence(passage, index)
    )


def _complete_title(passage: Passage, title: Part) -> list[Part]:
    """`Mr.` in `Mr. and Mrs. Lund` is `Mr. Lund`. Alone, a short title names nobody."""
    start, words = title.span[0], passage.words
    ahead = words[start + 1 : start + 3 + _LONGEST_PROPER_NAME]
    first = 2 if len(ahead) > 2 and ahead[0] in ("and", "&", "or") and ahead[1].lower().rstrip(".") in TITLES else 0
    surname = []
    for index, word in enumerate(ahead[first:], start + 1 + first):
        if not word[0].isupper() or word == "I" or passage.sentence_of[index] != passage.sentence_of[start]:
            break
        surname.append(Part(word, (index, index)))
    is_short = title.word.endswith(".") or title.word.lower() in ("mr", "mrs", "ms", "dr", "miss", "sir", "madam")
    return [title, *surname] if surname else [] if is_short else [title]


def _without_role(parts: list[Part]) -> list[Part]:
    """`John Keats` for `the poet John Keats` and for `John Keats of Hampstead`."""
    words = [part.word for part in parts]
    own = list(takewhile(lambda word: word not in PREPOSITIONS, words)) if PREPOSITIONS & set(words) else []
    if len(own) > 1 and all(word[0].isupper() and word != "The" for word in own) and own[-1].lower() not in _OFFICES:
        return parts[: len(own)]
    if len(words) > 2 and all(word[0].isupper() for word in words):
        role, last = words[0].lower(), words[-1]
        if (
            (role in ROLES or role.endswith("ist") and len(role) > 8)
            and role not in TITLES
            and words[1].lower() not in _OFFICES
        ):
            return parts[1:]
        if last in _HONOURS:
            return parts[:-1]
    start = len(parts)
    while start and (parts[start - 1].word[0].isupper() or parts[start - 1].word in _NAME_PARTICLES - {"the", "of"}):
        start -= 1
    if not 0 < start < len(parts) or not parts[start].word[0].isupper() or parts[-1].word.lower() in TITLES:
        return parts
    if len(parts) - start == len(words[-1]) == 1:
        return parts  # `34 y/o M`
    if EPITHETS.issuperset(word.lower() for word in words[:start]):
        return parts[start:]
    role = parts[start - 1].word
    is_noun = role.isalpha() and role not in FUNCTION_WORDS and (not is_adjective(role) or len(parts) - start > 1)
    return parts[start:] if is_noun else parts


def _ends_in_own_mark(passage: Passage, mention: Mention, last: Part) -> bool:
    """Whether the `'s` belongs to the name, as in `McDonald's is open`."""
    end = mention.span[1]
    if last.span[1] != end - 1 or passage.words[end] != "'s" or not last.word[0].isupper():
        return False
    following = "".join(passage.words[end + 1 : end + 2])
    return following in ("", ".", ",", "!", "?", ";", ":", ")") or following in AUXILIARIES | FUNCTION_WORDS - {"and"}


def _refer_back(parts: list[Part], is_person: bool) -> tuple[str, list[Part]]:
    """`a plumber` is `the plumber` the next time, and `about sixty drivers` are `the drivers`."""
    lower = [part.word.lower() for part in parts]
    first = lower[0]
    is_counted = first in ("a", "an") or (first in _SHARES and len(parts) == 2 and is_plural(lower))  # `Many Poles`
    if len(parts) == 1 or (parts[0].word[0].isupper() and parts[1].word[0].isupper() and not is_counted):
        is_bare = parts[0].word.islower() and (is_person or first in COUNT_NOUNS) and not is_plural(lower)
        return "the" * (is_bare and first not in ("mom", "mum", "dad", "home")), parts
    if "of" in lower[1:4]:
        whole = lower.index("of") + 1
        share, is_definite = lower[whole - 2], lower[whole] in DETERMINERS
        if share == "one" and whole == 2:
            return _one_of(parts[whole:])
        if share in _SHARES or (is_number(share) and first != "the") or (share in _AMOUNTS and first != "the"):
            rest = parts[whole + is_definite :]
            return ("those" if is_definite and rest and is_plural([part.word for part in rest]) else "the"), rest
    if is_number(first) and lower[1] == "or" and len(parts) > 3:  # `one or more`
        return "the", parts[3:]
    if is_number(first) and lower[1] == "more" and len(parts) > 2:
        return "the", [parts[0], *parts[2:]]
    rough = next((index for index, word in enumerate(lower) if word not in _ROUGHLY), 0)
    if rough and is_number(lower[rough]):
        return "the", parts[next((i for i in range(rough, len(lower)) if not is_number(lower[i])), len(lower)) :]
    if "many" in lower[1:3] and lower[: lower.index("many")] in (["a", "great"], ["a", "good"], ["so"], ["too"]):
        return "the", parts[lower.index("many") + 1 :]
    if lower[:2] == ["a", "few"] or first in _SHARES:
        rest = parts[1 + (first == "a") :]
        is_rough = len(rest) > 1 and rest[0].word in ("dozen", "hundred", "thousand", "million")
        return "those" if first in ("many", "most", "few") else "the", rest[is_rough:]
    if first == "one" and is_participle(lower[1]) and lower[2:3] and lower[2] in PREPOSITIONS | {"up"}:
        return "", []  # `one made of wood`
    if first in ("a", "an", "one") and lower[1] != "-":
        is_titled = len(parts) > 2 and lower[1].rstrip(".") in TITLES and all(p.word[0].isupper() for p in parts[1:])
        return "the" * (not is_titled), parts[1:]  # `a Mr. Quill`
    if first == "another":
        return "the other", parts[1:]
    is_counted = is_number(first) and is_plural(lower)
    is_bare = first not in DETERMINERS and parts[0].word.islower() and "'s" not in lower and "'" not in lower
    is_bare = is_bare and not is_number(lower[-1])  # `player three`
    needs_article = is_bare and not is_plural(lower) and (is_person or lower[head_index(lower)] in COUNT_NOUNS)
    return "the" * (is_counted or needs_article), parts


def _lacks_article(passage: Passage, mention: Mention, parts: Sequence[Part]) -> bool:
    """Whether a bare phrase means something particular: `Customer rang` in a note, `photos` in `we took photos`."""
    words, (start, end) = [part.word.lower() for part in parts], mention.span
    if words[0] in DETERMINERS or not POSSESSIVE_MARKS.isdisjoint(words) or parts[0].is_code:
        return False
    if words[1:2] == ["of"] and (words[0] in TITLES or words[0] in ROLES):
        return True
    following = "".join(passage.words[end + 1 : end + 2])
    after_name = "".join(passage.words[end + 2 : end + 3]) if following == '"' else following
    ends_phrase = after_name in ("", ".", ",", ";", "!", "?", ")") or after_name in FUNCTION_WORDS - {"and", "or"}
    if ends_phrase and _follows_article(passage, start) and (parts[-1].word.islower() or following == '"'):
        return True  # the mention's edge left it out
    place = next((index for index, word in enumerate(words[:-1]) if word in _PLACES), 0)
    if 0 < place < 3 and not is_plural(words[:place]) and not is_mass_noun(words[place - 1]):
        is_common = parts[place - 1].word.islower() or (place == 1 and opens_sentence(passage, start))
        if (
            is_common
            and not words[place - 1].endswith("ing")
            and not is_number(words[0])
            and words[0] not in _UNSPECIFIC
        ):
            return True  # `printer on the third floor`
    if start == passage.sentence_starts[passage.sentence_of[start]] and passage.speaker_of(start) != parts[0].word:
        is_role = len(words) == 1 and (words[0] in ROLES or (len(words[0]) > 8 and words[0].endswith("ist")))
        return is_role or (len(words) > 1 and words[0] in ORDINALS and parts[1].word.islower())
    verb = passage.words[start - 1]
    is_object = verb.isalpha() and verb.islower() and verb not in _BEFORE_GENERIC and verb not in AUXILIARIES
    is_subject = following in AUXILIARIES or is_plain_verb(following)
    is_bare = all(part.word.islower() for part in parts) and is_plural(words) and words[-1] != "people"
    return is_bare and words[0] not in ("such", "other") and (is_object and not is_subject or verb in POSSESSIVE_MARKS)


def _one_of(group: list[Part]) -> tuple[str, list[Part]]:
    """`one of the drivers` is `the driver`. What is one of the best is not the best."""
    words = [part.word for part in group]
    head = head_index(words)
    singular = singular_noun(words[head])
    if singular is None or not words[head].islower() or words[0] in ("these", "those"):
        return "", []
    noun = group[head]._replace(word=singular)
    if any(
        word.endswith("est") or word in ("most", "worst", "many", "few") or is_number(word) for word in words[:head]
    ):
        return "the", [noun]
    return "", [*group[:head], noun, *group[head + 1 :]]


def _without_adjectives(naming: Naming) -> Naming | None:
    """A description that is still long keeps its determiner and its noun."""
    words = [part.word for part in naming.parts]
    if naming.is_proper or "," not in words and sum(word[0].isalnum() for word in words) <= LONGEST_CORE:
        return naming if len(words) <= 2 * LONGEST_CORE else None
    first_item = words[: words.index("and")] if "and" in words else []
    has_two_phrases = (
        bool(first_item) and words[len(first_item) + 1 :][:1] and words[len(first_item) + 1] in DETERMINERS
    )
    if naming.is_list and ("," in words or has_two_phrases or (first_item and is_plural(first_item))):
        return naming
    end = next((index for index in range(1, len(words)) if words[index] in PREPOSITIONS), len(words))
    owner = max((i + 1 for i in range(end) if words[i] in POSSESSIVE_MARKS), default=0)
    kept = owner or int(words[0].lower() in DETERMINERS and not naming.article)
    if words[end - 1][0].isupper() or end - 1 < kept or words[end - 2] == "-" or not words[end - 1].isalpha():
        return None
    if words[end - 1] in _NAMES_NOTHING:
        return None
    return Naming(naming.mention, naming.article or "the" * (not kept), [*naming.parts[:kept], naming.parts[end - 1]])
