import pytest
import torch
from transformers import EvalPrediction

from spancoref.data import Document
from spancoref.linking.resolution import ResolvedMention
from spancoref.text.mention import Kind
from spancoref.training.collator import PredictionSet
from spancoref.training.metrics import ComputeMetrics, predicted_documents, to_tensor

WORDS = [["The", "old", "firm", "said", "it", "grew"]]
GOLD = Document("d", WORDS, [[(0, 2), (4, 4)]], heads={(0, 2): 1, (4, 4): 4})
RESOLUTION = [
    ResolvedMention((1, 2), 1, Kind.NOUN, 1.0, 0, type="organization"),
    ResolvedMention((4, 4), 4, Kind.NEUTER, 1.0, 0, (1, 2)),
]
DATASET = PredictionSet([("", None, [GOLD, Document("empty", WORDS, [])])])
GATHERED = to_tensor([RESOLUTION, []]).numpy(), torch.arange(2).numpy()


def test_heads_and_types_come_through_the_gather():
    (_, predicted), (_, empty) = predicted_documents(DATASET, *GATHERED)[""]
    assert (predicted.heads, predicted.types[1, 2]) == ({(1, 2): 1, (4, 4): 4}, "organization")
    assert (predicted.links, empty.clusters) == ([((4, 4), (1, 2))], [])


@pytest.mark.parametrize(("match", "f1"), [("exact", 50), ("head", 100), ("partial", 100)])
def test_mentions_are_matched_as_asked(match, f1):
    assert ComputeMetrics(DATASET, match)(EvalPrediction(*GATHERED))["mention_f1"] == f1


def test_an_unknown_matching_is_refused():
    with pytest.raises(ValueError, match="choose from exact, head, partial"):
        ComputeMetrics(DATASET, "heads")
