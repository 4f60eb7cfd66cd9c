"""The commands for annotated files."""

import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..data import Document, read_documents, write_documents
from ..data.corpus import format_of, own_format
from ..data.files import format_suffix, write_whole
from ..data.jsonlines import has_gold_and_predictions
from ..errors import InputError
from ..runtime.loading import load
from .options import AsJson, Device, Encoder, Model, Precision, Scheme, Singletons


class Matching(StrEnum):
    exact = "exact"
    head = "head"
    partial = "partial"


Match = Annotated[Matching, Option(help="Match mentions by exact span, by head word as CRAC does, or in part.")]
Key = Annotated[Path, Argument(help="The gold file or folder.")]


def evaluate(
    data: Annotated[list[Path], Argument(help="Annotated files or folders.")],
    model: Model = None,
    scheme: Scheme = None,
    gold_mentions: Annotated[bool, Option("--gold-mentions", help="Give the model the gold mentions to link.")] = False,
    raw_text: Annotated[
        bool, Option("--raw-text", help="Give it the text without words, sentences or speakers.")
    ] = False,
    output: Annotated[Path | None, Option(help="Write the predictions; by default in the input's format.")] = None,
    report: Annotated[Path | None, Option(help="Write an HTML page with intervals, errors and documents.")] = None,
    match: Match = Matching.exact,
    singletons: Singletons = True,
    as_json: AsJson = False,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Run a model on annotated documents and score it."""
    from ..rendering.report import render_report
    from ..scoring.evaluation import evaluate as run_evaluation

    documents = _read_key(*data)
    _check_outputs(documents, output=output, report=report)
    resolver = load(model, device=device, precision=precision, encoder=encoder)
    evaluation = run_evaluation(resolver, documents, scheme, gold_mentions, raw_text, singletons, match.value)
    _print_scores(evaluation.scores, _matching(documents, match), as_json)
    if output:
        own, named = own_format(documents), format_of(output)
        # CorefUD goes under any suffix, and `.response` names no format of its own.
        keeps_own = named is None or (named, own) == ("jsonlines", "hub")
        keeps_own |= own == "conllu" and format_suffix(output) in (".key", ".response")
        write_documents(evaluation.predictions, output, own if keeps_own else named)
    if report:
        name, sources = model or "The bundled model", ", ".join(map(str, data))
        settings = {
            "Model": name,
            "Data": sources,
            "Scheme": resolver.check_scheme(scheme),
            "Mentions": "gold, given to the model" if gold_mentions else "found by the model",
            "Input": "raw text" if raw_text else "the corpus's words and sentences",
            "Precision": getattr(resolver, "precision", None),
            **_settings(documents, match, singletons),
        }
        given = {label: value for label, value in settings.items() if value}
        page = render_report(
            f"{name} on {sources}", evaluation.key, evaluation.response, singletons, match.value, given
        )
        with write_whole(report) as file:
            file.writelines(page)


def score(
    key: Key,
    response: Annotated[Path, Argument(help="The predicted file or folder.")],
    match: Match = Matching.exact,
    singletons: Singletons = True,
    as_json: AsJson = False,
) -> None:
    """Score predictions against gold annotations."""
    from ..scoring.scores import score_documents

    gold = _read_key(key)
    scores = score_documents(gold, _read_response(response, gold), singletons, match=match.value)
    _print_scores(scores, _matching(gold, match), as_json)


def compare(
    key: Key,
    response_a: Annotated[Path, Argument(metavar="A", help="One system's predictions, such as the baseline's.")],
    response_b: Annotated[Path, Argument(metavar="B", help="The other's.")],
    report: Annotated[Path | None, Option(help="Write an HTML page of the places where they disagree.")] = None,
    match: Match = Matching.exact,
    singletons: Singletons = True,
    as_json: AsJson = False,
) -> None:
    """Score two systems, and test the difference with a paired bootstrap."""
    from ..scoring.scores import count_documents
    from ..scoring.significance import NO_INTERVAL, format_differences, paired_bootstrap

    gold = _read_key(key)
    a, b = (_read_response(path, gold) for path in (response_a, response_b))
    _check_outputs([*gold, *a, *b], report=report)
    differences = paired_bootstrap(*(count_documents(gold, side, singletons, match.value) for side in (a, b)))
    matching = _matching(gold, match)
    if as_json:
        rows = {name: {**asdict(row), "difference": row.difference} for name, row in differences.items()}
        note = {"note": NO_INTERVAL} if any(row.interval is None for row in differences.values()) else {}
        print(json.dumps({**rows, "documents": len(gold), **matching, **note}, indent=2))
    else:
        print(f"A: {response_a}\nB: {response_b}\n{format_differences(differences, len(gold))}{_footnote(matching)}")
    if report:
        from ..rendering.comparison import render_comparison

        settings = {"Key": str(key), "A": str(response_a), "B": str(response_b), **_settings(gold, match, singletons)}
        title = f"{response_a.name} and {response_b.name} on {key}"
        with write_whole(report) as file:
            file.writelines(render_comparison(title, gold, a, b, differences, singletons, match.value, settings))


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A file or folder.")],
    target: Annotated[
        Path, Argument(metavar="OUT", help="A .conll, .conllu, .jsonl, .parquet or .coref file; .gz compresses.")
    ],
    to: Annotated[
        str | None, Option(help="conll, conllu, jsonlines, hub, parquet or inline. Default: by suffix.")
    ] = None,
    predicted: Annotated[
        bool, Option("--predicted", help="Take `predicted_clusters` where records have them beside the gold.")
    ] = False,
) -> None:
    """Convert annotated documents to another format."""
    documents = read_documents(source, predicted)
    write_documents(documents, target, to)
    if not predicted and (to or format_of(target)) != "jsonlines" and any(map(has_gold_and_predictions, documents)):
        warnings.warn(f"{source}: wrote the gold clusters; --predicted takes `predicted_clusters`.", stacklevel=2)


def _read_annotated(path: Path, predicted: bool) -> list[Document]:
    from ..scoring.scores import require_annotations

    with warnings.catch_warnings(record=True) as held:  # a refusal says all that they would
        documents = read_documents(path, predicted)
    require_annotations(documents)
    for warning in held:
        warnings.warn(warning.message, stacklevel=2)
    return documents


def _read_key(*paths: Path) -> list[Document]:
    key = [document for path in paths for document in _read_annotated(path, predicted=False)]
    if not any(document.clusters for document in key):
        raise InputError("has no mention in any document, so there is nothing to score", ", ".join(map(str, paths)))
    return key


def _read_response(path: Path, key: Sequence[Document]) -> list[Document]:
    from ..scoring.scores import match_documents

    response = match_documents(key, _read_annotated(path, predicted=True))
    if not any(document.clusters for document in response):
        warnings.warn(f"{path}: has no mention in any document.", stacklevel=2)
    return response


def _check_outputs(documents: Sequence[Document], **outputs: Path | None) -> None:
    """Refuse before the work what would fail after it, or destroy its input."""
    if outputs.get("report") and any(document.question for document in documents):
        raise InputError("--report needs documents with whole clusters, which GAP doesn't have")
    inputs = [Path(path) for path in {document.source.path for document in documents if document.source}]
    for flag, output in outputs.items():
        if output and output.is_file() and any(path.is_file() and output.samefile(path) for path in inputs):
            raise InputError(f"is an input, which --{flag} would overwrite", output)


def _matching(key: Sequence[Document], match: Matching) -> dict[str, str]:
    """What a reader of the scores must know of any matching but the default."""
    from ..scoring.matching import describe_heads

    if match == Matching.exact or all(document.question for document in key):
        return {}
    return {"match": match.value, "heads": describe_heads(key)}


def _settings(key: Sequence[Document], match: Matching, singletons: bool) -> dict[str, str]:
    """The options of the scoring, as a page lists them."""
    heads = {"Heads": found} if (found := _matching(key, match).get("heads")) else {}
    return {"Matching": match.value, **heads, "Singletons": "scored" if singletons else "dropped from both sides"}


def _footnote(matching: dict[str, str]) -> str:
    return "\nMatching: {match}. Heads: {heads}.".format(**matching) if matching else ""


def _print_scores(scores: dict[str, Any], matching: dict[str, str], as_json: bool) -> None:
    from ..scoring.scores import format_scores

    print(json.dumps(scores | matching, indent=2) if as_json else format_scores(scores) + _footnote(matching))


CORPUS_COMMANDS: tuple[Callable[..., None], ...] = (evaluate, score, compare, convert)
