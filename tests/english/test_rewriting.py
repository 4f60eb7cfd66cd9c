"""The rewriter on given clusters. `[words|1]` marks a mention of entity 1, and `¶` a line break."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked import read_marked

from spancoref import load, rewrite_text
from spancoref.english.phrases import describe
from spancoref.english.rewriting import Rewriter, apply_edits
from spancoref.linking.resolution import ResolvedMention, confident_clusters
from spancoref.text.mention import Kind
from spancoref.text.words import split_text


def rewrite(marked, **options):
    text, clusters = read_marked(marked)
    return text, rewrite_text(text, clusters, **options)


CASES = """
[The nurse|1] packed [her|1] herbs. We thanked [her|1]. => The nurse packed the nurse's herbs. We thanked the nurse.
[One of the paper s|1] closed. [It|1] was old. => One of the paper s closed. It was old.
[Ann|1] turned. The man behind [her|1] dropped his hat. => Ann turned. The man behind Ann dropped his hat.
[Ann|1] shook [her|1] tired head. => Ann shook Ann's tired head.
We met [the most patient nurses I have ever seen|1]. [They|1] smiled. => We met the most patient nurses I have ever seen. The nurses smiled.
[Several hundred weavers|1] left. We fed [them|1]. => Several hundred weavers left. We fed the weavers.
We sell [the gas|1] at [its|1] cost. => We sell the gas at the gas's cost.
[Long, Hale, and Ward|1] had a long wait. We met [them|1]. => Long, Hale, and Ward had a long wait. We met Long, Hale, and Ward.
[The miners|1] lost [their|1] lamps. => The miners lost the miners' lamps.
[The farmer|1] sold [[his|1] tractor|2]. [It|2] was rusty. => The farmer sold the farmer's tractor. The farmer's tractor was rusty.
We hired [a plumber|1]. [He|1] came early. => We hired a plumber. The plumber came early.
[The kettle|1] boiled, so I lifted [it|1]. => The kettle boiled, so I lifted the kettle.
[NASA|1] grew, so I joined [it|1]. => NASA grew, so I joined NASA.
[Rose|1] left, so a rose fell on [her|1]. => Rose left, so a rose fell on Rose.
I use [eBay|1]. [It|1] works. => I use eBay. eBay works.
Before [she|1] spoke, [the judge|1] sighed. => Before the judge spoke, the judge sighed.
[The cooks|1] left. [They|1]'re tired. => The cooks left. The cooks are tired.
[The Harbour Trust (founded long ago), a small charity,|1] met. [It|1] voted. => The Harbour Trust (founded long ago), a small charity, met. The Harbour Trust voted.
[Ann|1] left. [She|1]’s been ill, [she|1]’s pale and [she|1]’ll rest [her|1] eyes. => Ann left. Ann has been ill, Ann is pale and Ann will rest Ann’s eyes.
[Bo|1] said [he|1]'d eaten and [he|1]'d go. => Bo said Bo had eaten and Bo would go.
[James|1] lost [his|1] hat. It was [his|1]. => James lost James's hat. It was James's.
[The children|1] say the toys are [theirs|1]. => The children say the toys are the children's.
[Ann 's|1] cat bit [her|1] badly. => Ann 's cat bit Ann badly.
[Ann|1] came. We gave [her|1] a pen and let [her|1] go. => Ann came. We gave Ann a pen and let Ann go.
[Ann|1] came. We gave [[her|1] keys|2] away. => Ann came. We gave Ann's keys away.
[A student|1] rang. [They|1] are late, [they|1] don't care and [they|1]'ve left. => A student rang. The student is late, the student doesn't care and the student has left.
[Two students|1] knocked, but [they|1] were late. => Two students knocked, but the two students were late.
[The man who sold [his|1] boat|1] wept. [He|1] left. => The man who sold the man's boat wept. The man left.
[Tom, Ida and Sam|1] ate. [They|1] left. => Tom, Ida and Sam ate. Tom, Ida and Sam left.
[Ada Lovelace|1] wrote. [Lovelace|1] was read. [She|1] smiled. => Ada Lovelace wrote. Lovelace was read. Ada Lovelace smiled.
[Farmers|1] struck, as farmers do. We fed [them|1]. => Farmers struck, as farmers do. We fed farmers.
[Acme Inc.|1] failed, so we bought [it|1]. => Acme Inc. failed, so we bought Acme Inc.
[A tenant|1] must pay [his|1] or [her|1] rent, or [he|1] or [she|1] may be evicted. => A tenant must pay the tenant's rent, or the tenant may be evicted.
[A tenant|1] must pay [his or her|1] rent, or [he or she|1] may be evicted. => A tenant must pay the tenant's rent, or the tenant may be evicted.
[A user|1] signs in. [S/he|1] sees [his/her|1] page. => A user signs in. The user sees the user's page.
[Tom|1] and [Ida|2] know, so [he|1] or [she|2] will ring. => Tom and Ida know, so Tom or Ida will ring.
Lena found a pen and [Omar|1] said it was [his|1]. => Lena found a pen and Omar said it was Omar's.
Police stopped [sixty drivers|1] and fined two of [them|1]. => Police stopped sixty drivers and fined two of the sixty drivers.
[Brightline|1] runs trains. We like [its|1] prices. => Brightline runs trains. We like Brightline's prices.
[Water|1] is scarce, so we save [it|1]. => Water is scarce, so we save water.
[Mr.|1] and [Mrs. Lund|2] run the inn. [He|1] cooks and [she|2] keeps the books. => Mr. and Mrs. Lund run the inn. Mr. Lund cooks and Mrs. Lund keeps the books.
[Margaret [Elaine Holloway|1]|1] won. [Elaine Holloway|1] spoke. [She|1] left. => Margaret Elaine Holloway won. Elaine Holloway spoke. Margaret Elaine Holloway left.
[Gogh|1] is short for [Vincent van Gogh|1], and [he|1] painted. => Gogh is short for Vincent van Gogh, and Vincent van Gogh painted.
[The poet John Keats|1] died. [He|1] was young. => The poet John Keats died. John Keats was young.
[María de los Ángeles Ruiz|1] rose. [She|1] spoke. => María de los Ángeles Ruiz rose. María de los Ángeles Ruiz spoke.
I like [McDonald's|1]. [It|1] is cheap and [its|1] tea is hot. => I like McDonald's. McDonald's is cheap and McDonald's tea is hot.
[Bo, a cook and writer,|1] came. [He|1] ate. => Bo, a cook and writer, came. Bo ate.
[A tall, thin man|1] came. [He|1] ate. => A tall, thin man came. The man ate.
I read [a report published in May by the bank|1]. [It|1] is long. => I read a report published in May by the bank. The report is long.
[The man in the car|1] lost [his|1] hat. => The man in the car lost the man's hat.
[One of the drivers|1] fled. [He|1] was drunk. => One of the drivers fled. The driver was drunk.
[About 60 people|1] came. [They|1] sang. => About 60 people came. The people sang.
[A lot of cars|1] came. [They|1] honked. => A lot of cars came. The cars honked.
We took [photos|1] and sent [them|1]. => We took photos and sent the photos.
We like [dogs|1] and feed [them|1]. => We like dogs and feed dogs.
[Only two birds|1] were left. We caught [them|1]. => Only two birds were left. We caught the birds.
[Two more bills|1] came. We paid [them|1]. => Two more bills came. We paid the two bills.
We met [President of Peru|1]. [He|1] smiled. => We met President of Peru. The President of Peru smiled.
[Ann|1] rang. I spoke with [her|1] briefly. => Ann rang. I spoke with Ann briefly.
[Cooks trying to save time|1] rush. [They|1] are tired. => Cooks trying to save time rush. Cooks are tired.
[Ed Yu of the Labour Party|1] kept [his|1] seat. => Ed Yu of the Labour Party kept Ed Yu's seat.
[The Prime Minister of Peru|1] left. [He|1] was ill. => The Prime Minister of Peru left. The Prime Minister of Peru was ill.
[Customer|1] rang and we told [her|1] to wait. => Customer rang and we told the customer to wait.
Ask [the one who rang|1]. [He|1] knows. => Ask the one who rang. The one who rang knows.
[Ann|1] came. We gave [her|1] [flowers|2]. => Ann came. We gave Ann flowers.
[Ann|1] is lost. We looked for [her|1] everywhere. => Ann is lost. We looked for Ann everywhere.
"[[My|2] sister|1] left," said [Bo|2]. [She|1] was late. => "My sister left," said Bo. Bo's sister was late.
"[This car|1] is mine," said Bo. [It|1] was red. => "This car is mine," said Bo. The car was red.
We met [Aunt Emily|1]. [She|1] waved. => We met Aunt Emily. Aunt Emily waved.
[A passer-by|1] lost [her|1] hat. => A passer-by lost the passer-by's hat.
[Parents|1] fined¶¶We saw [the parents|1]. [They|1] paid. => Parents fined¶¶We saw the parents. The parents paid.
[The problem|1] is [the app|1]. I opened [the app|1] and [it|1] froze. => The problem is the app. I opened the app and the app froze.
This is a [trend|1] that harms us. [It|1] must end. => This is a trend that harms us. The trend must end.
[Comets|1] grow tails as [they|1] near us, like this comet. => Comets grow tails as comets near us, like this comet.
[All of the guests|1] came. [They|1] were late. => All of the guests came. All of the guests were late.
[The critics|1] came. [They|1] are late. => The critics came. The critics are late.
[A man and a boy|1] came. [They|1] ate. => A man and a boy came. The man and the boy ate.
[The statue of Mulcahy|1] lost [its|1] nose. => The statue of Mulcahy lost the statue's nose.
[The chief of staff|1] lost [his|1] job. => The chief of staff lost the chief of staff's job.
I met [Mr. Hale on the fifth floor|1]. [He|1] is ill. => I met Mr. Hale on the fifth floor. Mr. Hale is ill.
I rang [a Mr. Quill|1]. [He|1] knew. => I rang a Mr. Quill. Mr. Quill knew.
We miss [poor old Bruno|1]. [He|1] was kind. => We miss poor old Bruno. Bruno was kind.
I saw [the the first painting|1]. [It|1] sold. => I saw the the first painting. The first painting sold.
We raised [the money to rebuild it|1] and sent [it|1]. => We raised the money to rebuild it and sent the money.
[Her mother|1] died. [The old woman|1] left [her|1] farm. => Her mother died. The old woman left the old woman's farm.
[Ann|1] died. All we know of [her|1] comes from a will. => Ann died. All we know of Ann comes from a will.
Al: Ask [the one that rang|1].¶Bo: [He|1] left. => Al: Ask the one that rang.¶Bo: The one that rang left.
[My in-laws|1] came. [They|1] are staying. => My in-laws came. My in-laws are staying.
[The sons-in-law|1] came. [They|1] are staying. => The sons-in-law came. The sons-in-law are staying.
[The two|1] met. [They|1] were shy. => The two met. The two were shy.
[The Okonskis|1] rang. [They|1] have left. => The Okonskis rang. The Okonskis have left.
We saw [only the maps|1]. [They|1] are old. => We saw only the maps. The maps are old.
We mapped [nine such lakes|1] and ranked [them|1]. => We mapped nine such lakes and ranked the nine lakes.
[Anthropologist Ken Hay|1] lost, and we cheered [him|1]. => Anthropologist Ken Hay lost, and we cheered Ken Hay.
[Ann|1] won. We paid the tenant [[her|1] £90|2]. => Ann won. We paid the tenant Ann's £90.
[The sample|1] is small. [The pupils|1] got [their|1] marks. => The sample is small. The pupils got the pupils' marks.
[A great many people|1] lost [their|1] homes. => A great many people lost the people's homes.
note: [printer on 3|1] jams. Fix [it|1]. => note: printer on 3 jams. Fix the printer on 3.
We had [so many claims|1] that we lost [them|1]. => We had so many claims that we lost the claims.
We had [all of the pies|1] and ate most of [them|1]. => We had all of the pies and ate most of the pies.
[The cause|1] was [an old key|1]. [It|1] had expired. => The cause was an old key. The old key had expired.
[BATTERY|1]: I never charge [it|1]. => BATTERY: I never charge the battery.
[The salespeople|1] rang. [They|1] are late. => The salespeople rang. The salespeople are late.
[A goat belonging to Bo|1] left [its|1] pen. => A goat belonging to Bo left the goat's pen.
[Docker|1] is a tool. Run [it|1] with `docker run -[it|1] ubuntu`. => Docker is a tool. Run Docker with `docker run -it ubuntu`.
Call [`parse`|1] first. [It|1] is fast. => Call `parse` first. `parse` is fast.
Use [the **new** pump|1]. [It|1] is quiet. => Use the **new** pump. The new pump is quiet.
Use [the <b>new</b> pump|1]. [It|1] is quiet. => Use the <b>new</b> pump. The new pump is quiet.
[The job|1] is slow.¶¶    for [it|1] in jobs: run([it|1])¶¶[It|1] needs a cache. => The job is slow.¶¶    for it in jobs: run(it)¶¶The job needs a cache.
> I hear that [Dana¶> Whitfield|1] called. [She|1] is away. => > I hear that Dana¶> Whitfield called. Dana Whitfield is away.
Alice: [My brother|1] is sick.¶Bob: I hope [he|1] recovers. => Alice: My brother is sick.¶Bob: I hope Alice's brother recovers.
[Al|2]: I'm back.¶Bo: How is [[your|2] dog|1]?¶Al: [He|1] is well. => Al: I'm back.¶Bo: How is your dog?¶Al: My dog is well.
Customer: [My son|1] did it.¶Agent: How old is [he|1]? => Customer: My son did it.¶Agent: How old is the customer's son?
From: Ann Lee¶To: Bo¶¶[It|1] is safe.¶¶Bo Ek wrote:¶> I lost [my key|1]. => From: Ann Lee¶To: Bo¶¶Bo Ek's key is safe.¶¶Bo Ek wrote:¶> I lost my key.
"""
UNCHANGED = """
[He|1] left. [His|1] coat stayed.
[Ann|1] hurt [herself|1].
"[I|1] see [you|2]," [Ann|1] told [Bo|2].
[She|1] is [a doctor|1].
[Everyone|1] lost [their|1] hat.
[A student|1] rang. [They|1] walk slowly.
[Ann|1] came. We gave [her|1] flowers.
[The soup|1] is hot, isn't [it|1]?
"[My sister|1] left," said Bo. [She|1] was late.
[老师|1]来了。[她|1]笑了。
Police stopped [sixty drivers|1], several of [them|1] teenagers.
[Tom and Ida|1] came, and both of [them|1] sang.
[The boys|1] came, and I fed [them|1] all.
[Bo|1] lives on [his|1] own and does [his|1] best.
[Mr.|1] is a title. [He|1] cooks.
[Mr. and Mrs. Lund|1] run the inn. [He|1] cooks.
[Mrs Okoye|1] rang, and [he|1] left a message.
[Sir Hugh|1] sold [her|1] horse.
[Ann|1] came. We helped [her|1] show the film.
I met [Ann|1]. [She|1] is [Ann|1] to us all, and [her|1] name is Ann.
I should [work out|1], but I hate [it|1].
[The build failed|1]. [It|1] cost a day.
[It|1] is clear [that the plan means trouble|1].
[It|1] is vital that [firms trust the courts|1].
[It|1] was shown that [the slow change in the rate of growth was real|1].
We found [four|1] and tested [them|1].
So they [lie|1] when [it|1] helps.
[The tag|1] took on a life of [its|1] own.
We ban [wikis|1], as [it|1] is risky.
[Bo|1] can hold [his|1] own.
[Ann|1] is new. The chart has [her|1] reporting to Bo.
[Winking|1] is hard, but I can do [it|1].
We planned [the launch|1] and made [it|1] all happen.
I want [a new style|1]. [It|1]'s just a new style.
We saw [a bear and two cubs|1]. [She|1] was huge.
[Bo|1] left and took the dog with [him|1].
There are [two towns|1], each with [their|1] own mayor.
[Bo|1] left behind [him|1] a diary.
He wrote, what is [it|1], [Invictus|1].
You hear [your dad saying, go to bed|1], and you hate [it|1].
I can [tell whether they will pay|1], and I enjoy [it|1].
It comes to [ten percent|1]. That's [it|1].
We want [the road|1]. Here [it|1] is.
She may refuse, but [it|1] is worth [asking|1].
[It|1] is [light|1] that bends.
[Al Hay, Leeds Council, Bo Ek, York Council, Cy Ito and the Port of Hull|1] lost [their|1] case.
We met on [the fifth|1]. [It|1] was the fifth of May.
That led [Peru to raise its taxes|1], and [it|1] goes on.
I eat toast and [that's quite normal|1], [it|1] seems.
[It|1] would be [a great pity|1] if we lost.
[A firm|1] rang. [They|1] are late and want more time.
> [My key|1] is lost.¶¶[It|1] is here.
[Sam|1] ([he|1]/[him|1]) wrote docs/[his|1]/notes.md and <a id="[his|1]">.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_replacements(case):
    marked, expected = case.split(" => ")
    assert rewrite(marked)[1] == expected.replace("¶", "\n")


@pytest.mark.parametrize("marked", UNCHANGED.strip().splitlines())
def test_what_stays(marked):
    text, rewritten = rewrite(marked)
    assert rewritten == text


def test_white_space_stays_but_is_not_copied():
    assert (
        rewrite("[The old\r\n baker|1]  left.\n\t[She|1]\xa0ran. ")[1]
        == "The old\r\n baker  left.\n\tThe old baker\xa0ran. "
    )


def test_all_pronouns_on_request():
    marked = "[Ann|1] wrote: [I|1] am proud of [myself|1] and [my|1] dog."
    assert rewrite(marked, all_pronouns=True)[1] == "Ann wrote: Ann is proud of Ann and Ann's dog."


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I hope he recovers.", "Bob hopes Alice's brother recovers."),
        ("I really worry, and I'm sad.", "Bob really worries, and Bob is sad."),
        ("I don't know. I wrote to you.", "Bob doesn't know. Bob wrote to you."),
        ("I put it off.", "I put it off."),  # past or present
        ("I get up and go.", "I get up and go."),
        ("I'm Bob.", "I'm Bob."),
        ("World War I hurt my town.", "World War I hurt Bob's town."),
    ],
)
def test_all_pronouns_follow_the_speakers(said, expected):
    marked = "Alice: [My brother|1] is sick.¶Bob: " + said.replace(" he ", " [he|1] ")
    assert rewrite(marked, all_pronouns=True)[1] == f"Alice: Alice's brother is sick.\nBob: {expected}"


def test_a_quotations_speaker_owns_its_my():
    passage = split_text('"My sister left," said Bo. She was late.')
    sister, bo, she = (describe(passage, span) for span in [(1, 2), (7, 7), (9, 9)])
    edits = Rewriter(passage, [[sister, she], [bo]], speakers={0: bo.span}).edits()
    assert [edit["replacement"] for edit in edits] == ["Bo's sister"]


def test_a_name_keeps_its_capital_though_it_is_also_a_word():
    passage = split_text("Apple makes phones. We like its prices.")
    cluster = [describe(passage, (word, word)) for word in (0, 6)]
    assert Rewriter(passage, [cluster], is_common_word=lambda word: True).edits()[0]["replacement"] == "Apple's"


def test_a_link_gives_only_its_text():
    text = "Get the [installer](https://example.org/it). It is small."
    expected = text.replace("It is", "The installer is")
    assert rewrite_text(text, [[(4, text.index(". It")), (text.index("It is"), text.index(" is"))]]) == expected


def test_clusters_may_be_a_results_or_an_array():
    text, expected = "Mary lost her hat.", "Mary lost Mary's hat."
    result = load("rules").predict(text)
    assert rewrite_text(text, result["clusters"]) == rewrite_text(text, result) == expected
    assert rewrite_text(text, np.array([[[0, 4], [10, 13]]])) == expected


def test_each_pronoun_that_stays_has_its_reason():
    text = "It is clear that Mary left. They knew. She is Mary, and she ran."
    rules = load("rules")
    result = rules.predict(text, rewrite=True)
    assert [(left["text"], left["reason"]) for left in result["left"]] == [
        ("It", "refers to nothing"),
        ("They", "no name"),
        ("She", "the name is being given"),
    ]
    assert all(text[left["start"] : left["end"]] == left["text"] for left in result["left"])
    strict = rules.predict(text, rewrite=True, rewrite_threshold=1)
    assert (strict["rewritten"], strict["clusters"]) == (text, result["clusters"])
    assert strict["left"][-1]["reason"] == "too doubtful"
    assert rules.rewrite(text, threshold=1, return_edits=True)["left"] == strict["left"]


def test_a_weak_link_cuts_off_every_pronoun_behind_it():
    ann = ResolvedMention((0, 0), 0, Kind.NAME, 1, 0)
    she = ResolvedMention((3, 3), 3, Kind.FEMININE, 1, 0, ann.span, 0.6)
    her = ResolvedMention((5, 5), 5, Kind.FEMININE, 1, 0, she.span, 0.99)
    assert confident_clusters([ann, she, her], 0.5) == [[ann, she, her]]
    assert confident_clusters([ann, she, her], 0.7) == [[ann], [she, her]]


@pytest.mark.parametrize("clusters", [[[(4, 4)], [(4, 6)]], [[(4, 4)], [(6, 6)]]])
def test_a_pair_is_replaced_whole_where_doubt_has_split_its_cluster(clusters):
    passage = split_text("The guest must sign his or her name.")
    named = [[describe(passage, span) for span in [(0, 1), *spans]] for spans in clusters]
    assert apply_edits(passage.text, Rewriter(passage, named).edits()) == "The guest must sign the guest's name."


@given(st.data())
def test_any_clusters_give_ordered_edits_that_start_at_pronouns(data):
    vocabulary = "he She her their it They they're it's I the A Ann dogs and , . \" ( of who are not 's - /".split()
    vocabulary += "or his my Mr. one some 60 about and ` > * [ ] ) : that this s".split()
    passage = split_text(" ".join(data.draw(st.lists(st.sampled_from(vocabulary), min_size=1, max_size=14))))
    last = len(passage) - 1
    span = st.tuples(st.integers(0, last), st.sampled_from([0, 0, 0, 1, 2, 3, 6])).map(
        lambda s: (s[0], min(last, sum(s)))
    )
    spans = data.draw(st.lists(span, unique=True, max_size=12))
    clusters = [[describe(passage, span) for span in sorted(spans[half::2])] for half in (0, 1)]
    edits = Rewriter(passage, clusters, data.draw(st.booleans())).edits()
    edges = [edit[key] for edit in edits for key in ("start", "end")]
    assert edges == sorted(edges)
    assert all(re.match(r"(?i)(he|she|her|their|it|they|i|his|my)\b", edit["original"]) for edit in edits)
    assert apply_edits(passage.text, [{**edit, "replacement": edit["original"]} for edit in edits]) == passage.text
