"""The closed classes of English words."""

from ..text.mention import Kind

PRONOUNS = {
    word: kind
    for kind, words in {
        Kind.FIRST_SINGULAR: "i me my mine myself",
        Kind.FIRST_PLURAL: "we us our ours ourselves",
        Kind.SECOND: "you your yours yourself yourselves thou thee thy thine thyself ye",
        Kind.MASCULINE: "he him his himself",
        Kind.FEMININE: "she her hers herself",
        Kind.NEUTER: "it its itself",
        Kind.PLURAL: "they them their theirs themselves themself 'em",
    }.items()
    for word in words.split()
}
DETERMINERS = frozenset(
    "the a an this that these those some any each every no another all both my our your his her its their".split()
)
PREPOSITIONS = frozenset(
    "of in on at to for from with by about as into onto over under between among through during without within "
    "against near around across along behind beyond upon like after before since until towards toward "
    "despite unlike throughout alongside amid via".split()
)
RELATIVES = frozenset("who whom whose which that where when".split())
MODALS = frozenset("will would can could shall should may might must ca wo".split())  # `can't` splits as `ca n't`
AUXILIARIES = MODALS | frozenset("am is are was were has have had do does did 're 've 'll 'd 'm".split())
POSSESSIVE_MARKS = frozenset(["'s", "'"])
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | RELATIVES | POSSESSIVE_MARKS | {"and", "or", "there", "here", "what"}
OBJECT_PRONOUNS = frozenset("me him her us them".split())
CLAUSE_OPENERS = RELATIVES | PREPOSITIONS | frozenset("and or but if because while although so than".split())
