"""What the spelling of a word in a noun phrase tells, without a tagger. Words are in lower case."""

from .phrases import is_plural
from .verbs import is_participle
from .word_lists import FEMALE_NOUNS, MALE_NOUNS, OTHER_PERSON_NOUNS, PLACE_NOUNS

PERSON_NOUNS = MALE_NOUNS | FEMALE_NOUNS | OTHER_PERSON_NOUNS
COUNT_NOUNS = PERSON_NOUNS | PLACE_NOUNS - {"land", "earth", "wood", "home", "school", "college", "prison", "church"}
# Notes and labels leave out their article. None is also a common surname, as `Baker` is.
ROLES = frozenset(
    "agent client caller user assistant interviewer interviewee moderator chair editor adviser advisor secretary "
    "treasurer witness operator narrator reporter speaker presenter instructor seller buyer tenant landlord customer "
    "patient member guest host student teacher doctor nurse manager director engineer driver officer applicant "
    "couple family coach candidate employee resident visitor passenger courier plumber technician supervisor colleague "
    "neighbour neighbor mechanic paramedic surgeon consultant coroner claimant defendant plaintiff cardholder "
    "contractor supplier vendor inspector carer owner electrician cleaner pupil".split()
)
ORDINALS = frozenset("first second third fourth fifth sixth seventh eighth ninth tenth".split())

_NUMBERS = frozenset(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion "
    "dozen".split()
)
_ADJECTIVES = frozenset(
    "big small large little tall short long old young new good bad great poor rich thin thick fat high low dark pale "
    "bright cold hot warm cool wet dry soft hard cheap clean dirty quiet loud fast slow quick strong weak deep wide "
    "narrow heavy tiny huge simple clear kind nice fine sweet sharp smooth rough plain happy sad pretty ugly busy "
    "easy empty full fresh free safe late early red blue green black white brown grey gray yellow modern former "
    "other same main local real best worst first last only own very elderly friendly lovely open light round".split()
)
_ADJECTIVE_ENDINGS = ("ful", "ous", "less", "able", "ible", "ical", "ional", "est")
_MASS_NOUNS = frozenset(
    "water milk coffee tea wine beer bread rice sugar salt butter flour cheese meat food oil gas coal gold silver iron "
    "steel glass paper wood plastic money cash time work sleep music art love fear pain stress health life death war "
    "peace history science research data software hardware code traffic weather rain snow ice air heat energy power "
    "light sound noise smoke dust sand soil blood cancer exercise advice knowledge support access service delivery "
    "growth trade crime poverty language memory storage practice progress trust truth".split()
)
_MASS_ENDINGS = ("ing", "tion", "sion", "ity", "ness", "ment", "ism", "ance", "ence", "ogy", "ship", "acy", "phy")
_SINGULARS_IN_S = frozenset(
    "news series species means lens gas diabetes measles headquarters chaos canvas bias".split()
)
_PLURALS_IN_ICS = tuple(
    "critics clinics topics comics fabrics lyrics metrics relics medics biotics cosmetics plastics sceptics "
    "skeptics academics epidemics characteristics catholics".split()
)
_PLURALS_IN_DISGUISE = frozenset(
    "wikis taxis skis emojis safaris bikinis alibis menus gurus bureaus plateaus stimuli fungi cacti nuclei alumni "
    "criteria phenomena bacteria larvae algae saudis israelis iraqis pakistanis bangladeshis somalis thais".split()
)
_IRREGULAR_SINGULARS = {"children": "child", "people": "person", "wives": "wife", "movies": "movie", "feet": "foot"}


def is_number(word: str) -> bool:
    return word in _NUMBERS or word.replace(",", "").replace(".", "").isdigit()


def is_adjective(word: str) -> bool:
    has_ending = len(word) > 6 and word.endswith(_ADJECTIVE_ENDINGS) and word not in ("interest", "request", "contest")
    return word in _ADJECTIVES or has_ending or is_participle(word)


def is_mass_noun(word: str) -> bool:
    """Whether it may well stand in the singular with no article, as otherwise only a name does."""
    return word in _MASS_NOUNS or (len(word) > 6 and word.endswith(_MASS_ENDINGS))


def _is_singular_in_s(word: str) -> bool:
    is_subject = word.endswith("ics") and not word.endswith(_PLURALS_IN_ICS)
    return word in _SINGULARS_IN_S or is_subject


def is_plural_noun(word: str) -> bool:
    is_compound = word.endswith(("people", "children", "women", "folk", "rmen", "dmen", "tmen", "kmen", "lmen"))
    return is_compound or word in _PLURALS_IN_DISGUISE or (is_plural([word]) and not _is_singular_in_s(word))


def singular_noun(plural: str) -> str | None:
    """None where the spelling leaves it open: `caches`, `matches`."""
    if plural in _IRREGULAR_SINGULARS or plural.endswith("men"):
        return _IRREGULAR_SINGULARS.get(plural, plural[:-2] + "an")
    if plural.endswith("ies") and len(plural) > 5 and not _is_singular_in_s(plural):
        return plural[:-3] + "y"
    is_open = plural.endswith(("ches", "shes", "sses", "xes", "lves", "oes", "ies", "ss", "us", "is"))
    is_regular = len(plural) > 1 and plural.endswith("s") and not is_open and not _is_singular_in_s(plural)
    return plural[:-1] if is_regular else None
