"""`spancoref export` and `publish`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .options import Encoder, Model


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    model: Model = None,
    encoder: Encoder = None,
) -> None:
    """Write a standalone checkpoint, which AutoModel loads without this package."""
    from ..hub.exporting import export_checkpoint

    export_checkpoint(folder, model, encoder)


def publish(
    repo: Annotated[str, Argument(help="The model's Hub id, such as my-name/spancoref-english.")],
    model: Model = None,
    space: Annotated[str | None, Option(help="The Space's Hub id. Default: the model's.")] = None,
    app_folder: Annotated[Path, Option(help="The repository's space/ folder.")] = Path("space"),
    private: Annotated[
        bool, Option("--private", help="Make new repositories private, and refuse public ones.")
    ] = False,
    no_space: Annotated[bool, Option("--no-space", help="Upload the model alone.")] = False,
    encoder: Encoder = None,
) -> None:
    """Upload a model, and a Space that serves it, to the Hugging Face Hub."""
    if space and no_space:
        raise InputError("give --space or --no-space, not both")
    from ..hub.publishing import publish as upload

    for address in upload(repo, None if no_space else space or repo, app_folder, model, private, encoder):
        print(address, flush=True)
