"""What every model card says: the Transformers versions that its code runs on, and its scores as `model-index`."""

import re
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData, hf_hub_download
from huggingface_hub.errors import EntryNotFoundError

from ..errors import InputError, first_line
from ..runtime.adapter import is_adapter
from ..runtime.sources import hub_errors

TRANSFORMERS = "transformers>=5.27,<6"
TAGS = ["coreference-resolution", "spancoref"]
_FOLDER_IN_EXAMPLES = re.compile(r'(?<=from_pretrained\()"(DIR|path/to/this/folder)"')
_SCORES_SECTION = re.compile(r"^## Scores.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_SCORE_ROW = re.compile(r"^\| *([^|\n]+?) *\| *([^|\n]+?) *\| *(\d+(?:\.\d+)?) *\|\s*$", re.MULTILINE)


def score(data: str, figure: str, value: float, dataset_id: str | None = None, split: str | None = None) -> EvalResult:
    """An entry of `model-index`."""
    return EvalResult(
        task_type="coreference-resolution",
        task_name="Coreference resolution",
        dataset_type=dataset_id or _identifier(data),
        dataset_name=data,
        dataset_split=split,
        metric_type=_identifier(figure),
        metric_name=figure,
        metric_value=round(value, 2),
    )


def _identifier(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "data"


def completed(card: ModelCard, name: str, scores: Iterable[EvalResult]) -> ModelCard:
    """`card` with whichever of the versions and `model-index` it lacks."""
    if not card.data.get("eval_results") and (results := list(scores)):
        card.data["model_name"], card.data["eval_results"] = name, results
    # The code in the folder is this release's, whatever the card said of an earlier one.
    text, stated = re.subn(r"(?<=`)transformers>=[\d.,<]+(?=`)", TRANSFORMERS, card.text)
    card.text = text if stated else f"{text.rstrip()}\n\n## Requirements\n\nIt runs on `{TRANSFORMERS}` and torch.\n"
    return card


def exported_card(source: str) -> ModelCard:
    """The card of a folder or Hub id. Rows of data, figure and value under `## Scores` become its `model-index`."""
    name = Path(source).resolve().name
    if file := _card_file(source):
        try:
            card = ModelCard(file.read_text(encoding="utf-8-sig"))
        except Exception as error:  # not UTF-8, or its header is no YAML
            raise InputError(f"is no model card ({first_line(error)})", file) from error
    else:
        data = ModelCardData(library_name="transformers", tags=TAGS)
        card = ModelCard(f"---\n{data.to_yaml()}\n---\n\nA spancoref model, exported from `{name}`.\n")
    title = re.search(r"^# (.+)", card.text, re.MULTILINE)
    rows = _SCORE_ROW.findall("".join(_SCORES_SECTION.findall(card.text)))
    return completed(card, title[1] if title else name, (score(data, figure, float(n)) for data, figure, n in rows))


def _card_file(source: str) -> Path | None:
    if not (folder := Path(source).resolve()).is_dir():
        with hub_errors(source, "--model"):
            try:
                return Path(hf_hub_download(source, "README.md"))
            except EntryNotFoundError:
                return None
    # A training run writes one card, beside its checkpoint, with the adapter in a folder below.
    of_a_run = is_adapter(folder) and (folder.parent / "trainer_state.json").is_file()
    files = [folder / "README.md", *[folder.parent / "README.md"] * of_a_run]
    return next((file for file in files if file.is_file()), None)


def name_in_examples(card: Path, repo_id: str) -> None:
    """Have the card's examples load the model from where it is published."""
    card.write_text(_FOLDER_IN_EXAMPLES.sub(f'"{repo_id}"', card.read_text(encoding="utf-8")), encoding="utf-8")
