"""The English words that the rules know, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Nouns for people that also stand before a name.
MALE_TITLES = _words("sir lord master king prince duke uncle")
FEMALE_TITLES = _words("lady madam mistress queen princess duchess aunt")
OTHER_TITLES = _words("doctor professor captain colonel president judge")
MALE_NOUNS = MALE_TITLES | _words(
    "man men boy father son brother husband nephew grandfather grandson gentleman gentlemen fellow lad guy dad papa "
    "emperor monk priest squire landlord waiter boyfriend widower chap"
)
FEMALE_NOUNS = FEMALE_TITLES | _words(
    "woman women girl mother daughter sister wife wives niece grandmother granddaughter maid lass mom mum mamma mama "
    "empress nun widow landlady waitress actress girlfriend bride"
)
OTHER_PERSON_NOUNS = OTHER_TITLES | _words(
    "person people child children baby friend nurse teacher student pupil servant neighbour neighbor parent cousin "
    "family stranger visitor guest companion officer soldier sailor lawyer clerk farmer baker cook driver pilot author "
    "writer reader artist poet minister mayor governor leader member owner worker player coach scientist researcher "
    "engineer manager director customer patient passenger citizen crowd folk youth lover enemy boss colleague kid "
    "adult host hero merchant miller sergeant police everyone everybody someone somebody anyone anybody nobody"
)
PLACE_NOUNS = _words(
    "house home room kitchen hall parlour parlor garden street road lane town city village country county state land "
    "world earth sea ocean river lake island hill mountain valley forest wood field park farm church school college "
    "university shop store office hotel inn station castle palace prison hospital library yard bridge place region "
    "coast shore ship boat carriage car train cottage chamber apartment army company court square market"
)
MALE_NAMES = _words(
    "john james william george charles thomas henry robert richard edward joseph david michael paul peter mark frank "
    "jack tom harry arthur fred walter samuel sam daniel andrew jim joe bill bob ben philip stephen steven martin "
    "matthew anthony brian kevin eric adam albert alexander hugh ralph louis carl carlos juan ahmed ivan"
)
FEMALE_NAMES = _words(
    "mary elizabeth anne ann anna jane margaret alice sarah emma catherine katherine helen ellen lucy emily susan "
    "maria martha rose ruth grace clara laura julia edith charlotte rachel rebecca jennifer linda barbara patricia "
    "nancy karen lisa betty dorothy kate amy hannah sophie sophia olivia fanny harriet caroline fatima"
)
CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april june july august "
    "september october november december christmas easter"
)
SPEECH_VERBS = _words(
    "said says asked asks replied answered cried exclaimed added continued whispered shouted muttered remarked "
    "returned observed inquired repeated called explained began"
)
# Verbs and adverbs that their endings don't give away, and that are seldom nouns.
NEVER_NOUNS = SPEECH_VERBS | _words(
    "be been being having done doing go goes going went gone come comes came coming see sees saw seen take takes took "
    "taken give gives gave given get gets got getting make makes made making say saying tell tells told know knows "
    "knew known think thinks thought find finds found left feel feels felt keep keeps kept begin begun ran write wrote "
    "written speak spoke spoken eat ate sit sat stood hear heard met paid sold sent built won lost held bring brought "
    "buy bought caught taught fell grow grew drew drove become becomes became chose led put let shut lay rose seem "
    "seems want wants ask believe understand meant threw wore broke shook sang slept sank try tries looking using "
    "not n't never always just also still already ever often now then only even so too very quite rather almost again "
    "up down out off away back yet once here there today yesterday tomorrow perhaps however thus therefore together "
    "but nor if because while although though than how why whether unless till yes oh ah well please above below "
    "soon enough ago else more less much indeed instead maybe okay yeah um uh"
)
# `It` before `is` and one of these, or before one of these verbs, refers to nothing.
AFTER_EMPTY_IT = _words(
    "seems seemed appears appeared happened happens rains rained raining possible impossible necessary important "
    "likely clear true easy hard difficult time evident obvious certain better best said"
)
