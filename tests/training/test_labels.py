"""Head words, types, swapped genders and weighted links."""

import random
from dataclasses import replace

import pytest
import torch
from helpers import save
from tiny import example, loss_of, make_model, spans_of

import run_coref
import spancoref
from spancoref.data import Document, read_documents
from spancoref.data.litbank_layers import with_layers
from spancoref.english.gender_swap import GenderSwapper
from spancoref.training.arguments import parse_arguments

# The heads are not the rule's, which takes a phrase's last word.
ROWS = ["Otto Entity=(e1-person-1", "Berg Entity=e1)", "fed _", "two Entity=(e2-animal-1", "goats Entity=e2)"]
CONLLU = "# newdoc id = a\n# global.Entity = eid-etype-head\n" + "".join(
    "\t".join([str(number), row.split()[0], *"_______", row.split()[1]]) + "\n" for number, row in enumerate(ROWS, 1)
)


def test_heads_and_types_are_learned_and_no_link_changes(tmp_path):
    before = make_model(head_type="long")
    before.save_pretrained(tmp_path / "start")
    flags = f"--model_name_or_path {tmp_path}/start --train_file {save(tmp_path, 'a.conllu', CONLLU)} --labels_only"
    flags += (
        f" --validation_fraction 0 --head_learning_rate 1e-2 --max_steps 25 --save_strategy no --output_dir {tmp_path}"
    )
    run_coref.main(flags.split())
    after, text = spancoref.load(tmp_path, precision="fp32"), "Otto Berg fed two goats"
    result = after.predict(text, mentions=[(0, 9), (14, 23)], threshold=1)
    assert [text[slice(*mention["head"])] for mention in result["mentions"]] == ["Otto", "two"]
    assert [cluster["type"] for cluster in result["clusters"]] == ["person", "animal"]
    assert spans_of(after.predict(text)) == spans_of(before.predict(text))
    assert before.predict(text)["clusters"][0]["type"] is None


def test_swapping_changes_every_mark_of_gender_and_no_index(tmp_path):
    first, second = read_documents(
        save(
            tmp_path,
            "a.coref",
            "=== a\n[Tom Reed]{t} is a nurse. [He]{t} met Mrs. Cole, gave her [his]{t} hat and said it was hers.\n"
            "=== b\n[Vera]{v} shut [her]{v} door.",
        )
    )
    swapper = GenderSwapper((document.passage(), document.clusters) for document in (first, second))
    swapped = swapper.swap(first.passage(), first.clusters, random.Random(0))
    assert swapped.text == "Vera Reed is a nurse. She met Mr. Cole, gave him her hat and said it was his."
    assert [swapped.slice(span) for span in first.clusters[0]] == ["Vera Reed", "She", "her"]
    assert swapper.swap(second.passage(), second.clusters, random.Random(0)).text == "Tom shut his door."


def test_a_weight_multiplies_the_loss_of_one_link():
    model = make_model(head_type="long")
    plain = example(model, "Ann met Bo and she left.", [[(0, 0), (4, 4)], [(2, 2)]], partial=True)
    none, once, thrice = (
        loss_of(model, replace(plain, annotations=[replace(plain.annotations[0], weights={(4, 4): weight})]))
        for weight in (0, 1, 3)
    )
    assert once > none
    torch.testing.assert_close(thrice - none, 3 * (once - none))


def test_litbank_layers(tmp_path):
    document = Document("tale", [['"', "Go", '"', "said", "Ann"], ["The", "inn", "shut"]], [[(4, 4)], [(5, 6)]])
    for layer in ("mentions", "quotations"):
        (tmp_path / layer).mkdir()
    rows = "MENTION\tT1\t0\t4\t0\t4\tAnn\tPER\tPROP\nMENTION\tT2\t1\t0\t1\t1\tThe inn\tFAC\tNOM\nCOREF\tT1\tAnn-0\n"
    save(tmp_path, "mentions/tale.ann", rows)
    save(tmp_path, "quotations/tale.ann", 'QUOTE\tQ1\t0\t0\t0\t2\t" Go "\nATTRIB\tQ1\tAnn-0\n')
    layered = with_layers(document, tmp_path)
    assert (layered.types, layered.quotations) == ({(4, 4): "person", (5, 6): "place"}, {(0, 2): (4, 4)})
    save(tmp_path, "quotations/tale.ann", "QUOTE\tQ1\t7\t0\t7\t2\tx\n")
    with pytest.raises(spancoref.InputError, match="tale.ann:1: this QUOTE row"):
        with_layers(document, tmp_path)


def test_a_bare_no_in_a_recipe_is_the_word(tmp_path):
    *_, run = parse_arguments([str(save(tmp_path, "a.yaml", "eval_strategy: no\nsave_strategy: no\nbf16: no"))])
    assert (run.eval_strategy, run.save_strategy, run.bf16) == ("no", "no", False)
