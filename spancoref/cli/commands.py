"""The subcommands. Each imports what it needs when it runs, so that `--help` and `score` start at once."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..data import read_documents, write_documents
from ..data.corpus import format_of, own_format
from ..data.files import STANDARD_STREAM, write_whole
from ..errors import InputError, one_line_messages
from ..runtime.loading import load
from .jobs import JobReader
from .outputs import Format, Printer
from .running import resolve_all

app = typer.Typer(
    help="Coreference resolution: which words in a text mean the same person or thing.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Model = Annotated[
    str | None, Option(help="A checkpoint or adapter folder, a Hub id, fast or rules. Default: the bundled model.")
]
Scheme = Annotated[str | None, Option(help="The annotation rules to follow: gum (default), litbank or ontonotes.")]
Device = Annotated[str | None, Option(help="A PyTorch device such as cpu or cuda:0. Default: a GPU if there is one.")]
Precision = Annotated[str, Option(help="auto, fp32, bf16 or int8.")]
Encoder = Annotated[Path | None, Option(help="A folder with the model's encoder, where the Hub is out of reach.")]
Singletons = Annotated[bool, Option(help="Keep the mentions that nothing else refers to.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON.")]


@app.command()
def resolve(
    files: Annotated[
        list[Path] | None, Argument(help="Text, jsonlines or corpus files, folders, or - for stdin.")
    ] = None,
    text: Annotated[str | None, Option(help="A text to resolve.")] = None,
    model: Model = None,
    scheme: Scheme = None,
    output: Annotated[
        Path, Option(help="Where to write. jsonl output resumes after an interruption.")
    ] = STANDARD_STREAM,
    text_field: Annotated[str | None, Option(help="The jsonlines field with the text. Default: text.")] = None,
    format: Annotated[
        Format | None, Option(help="Default: by the output's suffix; else jsonl for records, or text.")
    ] = None,
    singletons: Singletons = True,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The probability that a link needs.")] = None,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Find the clusters in texts, or replace their pronouns."""
    if not files and text is None and sys.stdin.isatty():
        raise InputError("give a file, --text, or text on standard input")
    reader = JobReader(files or [STANDARD_STREAM] * (text is None), text, text_field)
    has_records = any(map(reader.holds_records, reader.files))
    format = format or Format.of(output) or (Format.jsonl if has_records else Format.text)
    colour = output == STANDARD_STREAM and sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def make_printer(default_device: str | None = None) -> Printer:
        resolver = load(model, device=device or default_device, precision=precision, encoder=encoder)
        return Printer(resolver, scheme, singletons, threshold, colour)

    options = [model, scheme, text_field, singletons, threshold]
    if bad_records := resolve_all(reader, output, format, options, make_printer):
        raise InputError(f"skipped {bad_records} bad record(s); all the others are in the output")


@app.command()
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


@app.command()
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


@app.command()
def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A file or folder.")],
    target: Annotated[
        Path, Argument(metavar="OUT", help="A .conll, .conllu, .jsonl or .parquet file; .gz compresses.")
    ],
    to: Annotated[str | None, Option(help="conll, conllu, jsonlines, hub or parquet. Default: by suffix.")] = None,
) -> None:
    """Convert annotated documents to another format."""
    write_documents(read_documents(source), target, to)


@app.command()
def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    model: Model = None,
    encoder: Encoder = None,
) -> None:
    """Write a standalone checkpoint, which AutoModel loads without this package."""
    from ..hub.publishing import export_checkpoint

    export_checkpoint(folder, model, encoder)


@app.command()
def publish(
    repo: Annotated[str, Argument(help="The model's Hub id, such as my-name/spancoref-english.")],
    model: Model = None,
    space: Annotated[str | None, Option(help="The Space's Hub id. Default: the model's.")] = None,
    app_folder: Annotated[Path, Option(help="The repository's space/ folder.")] = Path("space"),
    private: Annotated[bool, Option("--private", help="Make new repositories private.")] = False,
) -> None:
    """Upload a model, and a Space that serves it, to the Hugging Face Hub."""
    from ..hub.publishing import publish as upload

    for address in upload(repo, space or repo, app_folder, model, private):
        print(address)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def train(context: typer.Context) -> None:
    """Train a model. Takes the arguments of run_coref.py."""
    try:
        import run_coref
    except ModuleNotFoundError as error:
        raise InputError(f"training needs {error.name}; install spancoref with its `train` extra") from error
    run_coref.run(context.args)


def _print_scores(scores: dict[str, float], as_json: bool) -> None:
    from ..scoring.scores import format_scores

    print(json.dumps(scores, indent=2) if as_json else format_scores(scores))


def main(argv: list[str] | None = None) -> None:
    with one_line_messages():
        app(argv, prog_name="spancoref")
