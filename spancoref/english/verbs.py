"""The forms of English verbs, as far as a name in a pronoun's place needs them."""

from collections.abc import Sequence

from .lexicon import AUXILIARIES, DETERMINERS, MODALS, PRONOUNS

_IRREGULAR = [
    forms.split("/")
    for forms in """arise/arose/arisen awake/awoke/awoken bear/bore/borne become/became/become begin/began/begun
    bend/bent bind/bound bite/bit/bitten bleed/bled blow/blew/blown break/broke/broken breed/bred bring/brought
    build/built burn/burnt buy/bought catch/caught choose/chose/chosen cling/clung come/came/come creep/crept deal/dealt
    dig/dug do/did/done draw/drew/drawn dream/dreamt drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen
    feed/fed feel/felt fight/fought find/found flee/fled fling/flung fly/flew/flown forbid/forbade/forbidden
    forget/forgot/forgotten forgive/forgave/forgiven freeze/froze/frozen get/got/gotten give/gave/given go/went/gone
    grow/grew/grown hang/hung have/had hear/heard hide/hid/hidden hold/held keep/kept kneel/knelt know/knew/known
    lay/laid lead/led leap/leapt learn/learnt leave/left lend/lent light/lit lose/lost make/made mean/meant meet/met
    mislead/misled mistake/mistook/mistaken misunderstand/misunderstood overcome/overcame/overcome overhear/overheard
    oversee/oversaw/overseen oversleep/overslept pay/paid rebuild/rebuilt redo/redid/redone rerun/reran/rerun
    resend/resent rewrite/rewrote/rewritten ride/rode/ridden ring/rang/rung rise/rose/risen run/ran/run say/said
    see/saw/seen seek/sought sell/sold send/sent shake/shook/shaken shine/shone shoot/shot show/showed/shown
    shrink/shrank/shrunk sing/sang/sung sink/sank/sunk sit/sat sleep/slept slide/slid smell/smelt speak/spoke/spoken
    speed/sped spend/spent spill/spilt spin/spun spring/sprang/sprung stand/stood steal/stole/stolen stick/stuck
    strike/struck swear/swore/sworn sweep/swept swim/swam/swum swing/swung take/took/taken teach/taught tear/tore/torn
    tell/told think/thought throw/threw/thrown undergo/underwent/undergone understand/understood
    undertake/undertook/undertaken wake/woke/woken wear/wore/worn weep/wept win/won withdraw/withdrew/withdrawn
    write/wrote/written agree/agreed disagree/disagreed free/freed guarantee/guaranteed""".split()
]
_PAST = frozenset(forms[1] for forms in _IRREGULAR) | {"was"}
_PARTICIPLES = frozenset(forms[-1] for forms in _IRREGULAR) - {"come", "run"} | {"been", "got", "born"}
_ONE_FORM = frozenset(
    "beat bet bid cast cost cut fit hit hurt lay let put quit read reset set shut split spread".split()
)
_PLAIN = frozenset(forms[0] for forms in _IRREGULAR) | frozenset(
    "am are were want need like love hate hope wish try use work live look ask call play move turn start stop help "
    "talk walk wait watch open close check stay believe remember enjoy expect plan offer provide".split()
)
_ADVERBS = frozenset(
    "not n't never always just also still already ever often now then only even really all both each once too "
    "sometimes seldom almost rather quite very kinda sure first later soon therefore thus maybe".split()
)
_LY_NOT_ADVERBS = frozenset(
    "family belly ally reply lily supply assembly only early lovely daily elderly lonely apply rely fly imply comply "
    "rally monopoly anomaly butterfly dragonfly jelly holly folly bully gully tally dolly telly homily".split()
)
_ING_NOUNS = frozenset(
    "building meeting painting drawing wedding morning evening ceiling training hearing setting opening ending "
    "recording funding spending shopping clothing housing string spring offering listing rating warning".split()
)
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_NO_PLAIN_FORM = frozenset("gotta wanna gonna dunno better ought dont cant wont didnt havent and or um uh".split())


def _ends_in_ed(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed") and word not in ("bed", "red", "shed", "hundred", "embed")


def is_past(word: str) -> bool:
    return word in _PAST or _ends_in_ed(word)


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or _ends_in_ed(word)


def is_gerund(word: str) -> bool:
    stem = word.removesuffix("ing")
    return stem != word and word not in _ING_NOUNS and len(stem) > 2


def is_plain_verb(word: str) -> bool:
    return word in _PLAIN


def is_ly_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in _LY_NOT_ADVERBS


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or is_ly_adverb(word)


def adverbs_before_verb(after: Sequence[str]) -> int:
    return next((index for index, word in enumerate(after) if not is_adverb(word)), len(after))


def spell_out(clitic: str, after: Sequence[str]) -> str | None:
    """The full verb for a contraction, or None where `'s` could be `is` or `has`."""
    verb, following = [*after[adverbs_before_verb(after) :], "", ""][:2]
    is_open = verb in _ONE_FORM or verb in ("come", "run", "become")
    if clitic == "'d":
        return None if is_open else "had" if is_participle(verb) or verb == "better" else "would"
    if clitic == "'s":
        has_object = following in DETERMINERS or following in PRONOUNS
        has = verb in ("been", "got", "had", "become") or (is_participle(verb) and has_object)
        return "has" if has else None if is_participle(verb) or is_open else "is"
    return _SPELLED_OUT[clitic]


def singular_verb(verb: str, inflect: bool = False) -> str | None:
    """The verb after `they`, `I` or `you` once the subject is a singular name, or None if we can't be sure.

    With `inflect` the caller knows that the word is a verb, so that a main verb can take its `s`.
    """
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if verb in MODALS or verb in ("is", "has", "cannot") or is_past(verb):
        return verb
    is_unsure = verb in _ONE_FORM or verb in _NO_PLAIN_FORM or verb in AUXILIARIES or verb in PRONOUNS
    if not inflect or not verb.isalpha() or is_unsure or verb in _PARTICIPLES:
        return None
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def has_second_verb(after: Sequence[str]) -> bool:
    """Whether the subject may go on to another verb that would have to agree: `... and go`."""
    for index, word in enumerate(after):
        if word in ("and", "but", "or", ",", "then"):
            rest = after[index + 1 : index + 4]
            if any(is_plain_verb(verb) for verb in rest[adverbs_before_verb(rest) :][:1]):
                return True
    return False
