"""The subcommands. Each imports what it needs when it runs, so that `--help` and `score` start at once."""

from typing import Any

import typer

from ..errors import InputError, one_line_messages
from .corpus_commands import CORPUS_COMMANDS
from .hub_commands import export, publish
from .label_command import label
from .resolve_command import resolve

app = typer.Typer(
    help="Coreference resolution: which words in a text mean the same person or thing.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS: list[Any] = [resolve, *CORPUS_COMMANDS, label, export, publish]
for command in _COMMANDS:
    app.command()(command)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def train(context: typer.Context) -> None:
    """Train a model. Takes the arguments of run_coref.py."""
    try:
        import run_coref
    except ModuleNotFoundError as error:
        raise InputError(f"training needs {error.name}; install spancoref with its `train` extra") from error
    run_coref.run(context.args)


def main(argv: list[str] | None = None) -> None:
    with one_line_messages():
        app(argv, prog_name="spancoref")
