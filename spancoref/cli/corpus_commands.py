"""The commands for annotated files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..data import read_documents, write_documents
from ..data.corpus import format_of, own_format
from ..data.files import write_whole
from ..errors import InputError
from ..runtime.loading import load
from .options import AsJson, Device, Encoder, Model, Precision, Scheme, Singletons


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
    singletons: Singletons = True,
    as_json: AsJson = False,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Run a model on annotated documents and score it."""
    from ..rendering.report import render_report
    from ..scoring.evaluation import evaluate as run_evaluation

    documents = [document for path in data for document in read_documents(path)]
    if report and any(document.question for document in documents):
        raise InputError("--report needs documents with whole clusters, which GAP doesn't have")
    resolver = load(model, device=device, precision=precision, encoder=encoder)
    evaluation = run_evaluation(resolver, documents, scheme, gold_mentions, raw_text, singletons)
    _print_scores(evaluation.scores, as_json)
    if output:
        own, named = own_format(documents), format_of(output)
        write_documents(
            evaluation.predictions, output, own if named is None or (named, own) == ("jsonlines", "hub") else named
        )
    if report:
        title = f"{model or 'The bundled model'} ({resolver.check_scheme(scheme)}) on {', '.join(map(str, data))}"
        with write_whole(report) as file:
            file.writelines(render_report(title, evaluation.key, evaluation.response, singletons))


def score(
    key: Annotated[Path, Argument(help="The gold file or folder.")],
    response: Annotated[Path, Argument(help="The predicted file or folder.")],
    singletons: Singletons = True,
    as_json: AsJson = False,
) -> None:
    """Score predictions against gold annotations."""
    from ..scoring.scores import match_documents, score_documents

    gold = read_documents(key)
    _print_scores(score_documents(gold, match_documents(gold, read_documents(response)), singletons), as_json)


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A file or folder.")],
    target: Annotated[
        Path, Argument(metavar="OUT", help="A .conll, .conllu, .jsonl or .parquet file; .gz compresses.")
    ],
    to: Annotated[str | None, Option(help="conll, conllu, jsonlines, hub or parquet. Default: by suffix.")] = None,
) -> None:
    """Convert annotated documents to another format."""
    write_documents(read_documents(source), target, to)


def _print_scores(scores: dict[str, float], as_json: bool) -> None:
    from ..scoring.scores import format_scores

    print(json.dumps(scores, indent=2) if as_json else format_scores(scores))


CORPUS_COMMANDS: tuple[Callable[..., None], ...] = (evaluate, score, convert)
