"""The large and the default model, on small texts that each stand for a kind of fault. None of them is trained on."""

import json

import pytest
from tiny import ROOT, texts_of

import spancoref
from spancoref.runtime.sources import PRETRAINED

KNOWN_FAILURES = {
    "test_rewrites[large-Acme]": "the confidence of 'Its' is below the threshold",
    "test_the_demos_examples[default-Dialogue]": "the first 'you' joins its own speaker",
    "test_the_demos_examples[default-News]": "'the plan' joins the footbridge",
}


@pytest.fixture(autouse=True)
def known_failure(request):
    """Not strict, since processors round int8 differently and a close call may go either way."""
    if reason := KNOWN_FAILURES.get(request.node.name):
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=False))


@pytest.fixture(scope="module", params=["large", "default"])
def bundle(request):
    return request.param


@pytest.fixture(scope="module")
def model(bundle):
    return spancoref.load(bundle, device="cpu")


def test_it_is_bundled_in_40_mb_and_runs_in_int8(bundle, model):
    assert sum(file.stat().st_size for file in (PRETRAINED / bundle).iterdir()) <= 40e6
    assert model.tuned_encoder is not None and len(model.encoder.encoder.layer) == {"large": 20, "default": 8}[bundle]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jack waited in his office.", "Jack waited in Jack's office."),
        ("Margaret Elaine Holloway was a chemist. She studied insulin.", "Margaret Elaine Holloway studied"),
        (
            "Acme, based in Ohio, sells software. Its customers include Boeing.",
            "Acme's customers",
        ),
        ("Mary Jane Watson (born 1962) is an actor. She lives in Queens.", "Mary Jane Watson lives"),
        ("Lena found a pen and Omar said it was his.", "was Omar's."),
    ],
    ids=["Jack", "Holloway", "Acme", "Watson", "Omar"],
)
def test_rewrites(model, text, expected):
    assert expected in model.rewrite(text)


def entity_of(result, start):
    """The texts in the cluster of the shortest mention that starts at that character."""
    found = [(m["end"], cluster) for cluster in result["clusters"] for m in cluster["mentions"] if m["start"] == start]
    return [mention["text"] for mention in min(found, key=lambda item: item[0])[1]["mentions"]] if found else []


@pytest.mark.parametrize(
    ("text", "pronoun", "name"),
    [
        ("Jim White emailed from Hong Kong, he says the deal is off.", "he says", "Jim White"),
        ("Oren Tal hired Yuki Sato. Yuki Sato rarely thanks him.", "him", "Oren Tal"),
        ("Ivan and Petra have been rivals since their first race in Oslo.", "their", "Ivan and Petra"),
    ],
)
def test_links(model, text, pronoun, name):
    assert name in entity_of(model.predict(text), text.index(pronoun))


def test_nobody_fears_herself_by_name(model):
    text = "Pat Nolan trusts Emily. She trusts Henry. She fears Pat."
    assert {"Pat", "Pat Nolan"}.isdisjoint(entity_of(model.predict(text), text.index("She fears")))


def test_a_couple_with_titles(model):
    rewritten = model.rewrite("Mr. and Mrs. Lund run the inn. He cooks and she keeps the books.")
    assert rewritten.split("inn. ")[1] in [
        f"{he} cooks and {she} keeps the books." for he in ("He", "Mr. Lund") for she in ("she", "Mrs. Lund")
    ]


def test_a_patient_is_not_her_sister(model):
    text = "Mrs. Alvarez has diabetes. Her sister has breast cancer and she is on tamoxifen."
    text += " Pt takes metformin but she stopped it."
    assert (patient := entity_of(model.predict(text), text.index("Pt"))) and "Her sister" not in patient


def test_an_empty_it_is_in_no_cluster(model):
    text = "The report was late. It was the printer that failed, and it turns out nobody knew."
    assert not {"It", "it"} & {
        mention for cluster in texts_of(model.predict(text, singletons=False)) for mention in cluster
    }


@pytest.mark.parametrize(
    ("name", "clusters"),
    [
        (
            "News",
            [
                ["The city council", "it"],
                ["a new footbridge", "The bridge", "it"],
                ["Mayor Elena Ortiz", "she", "Ortiz"],
                ["Local shop owners", "They", "their"],
            ],
        ),
        (
            "Fiction",
            [
                ["Old Captain Marlowe", "he", "his", "him", "his"],
                ["the lighthouse", "its"],
                ["his niece", "Clara", "she", "The girl", "She", "herself"],
                ["the fishermen", "they", "their"],
            ],
        ),
        (
            "Dialogue",
            [
                ["you", "I", "her brother", "him", "You"],
                ["my", "Nadia", "I", "her", "Nadia", "my"],
                ["my violin", "it", "it", "it", "my violin", "it"],
                ["Tom", "He", "Tom", "He"],
            ],
        ),
    ],
    ids=["News", "Fiction", "Dialogue"],
)
def test_the_demos_examples(model, name, clusters):
    found = texts_of(model.predict(json.loads((ROOT / "space/examples.json").read_text(encoding="utf-8"))[name]))
    assert [cluster for cluster in clusters if cluster not in found] == []


def test_a_mention_may_end_in_an_abbreviation(model):
    text = "The U.S. raised its rates."
    assert "The U.S." in entity_of(model.predict(text), text.index("its"))


def test_a_country_under_two_frequent_names_is_one_entity(model):
    deeds = ["signed the treaty", "raised taxes", "left the talks", "cut its rates", "sent a ship", "closed a port"]
    deeds += ["won the vote", "paid the fine", "opened an embassy", "banned the drug"]
    text = " ".join(
        f"Britain {deed} in {1990 + n}. Critics said that the UK had been slow." for n, deed in enumerate(deeds)
    )
    country = entity_of(model.predict(text), 0)
    assert (country.count("Britain"), country.count("the UK")) == (10, 10)
