"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..runtime.sources import BUNDLED_MODELS, RULES

Model = Annotated[
    str | None,
    Option(help=f"A checkpoint or adapter folder, a Hub id, or one of {', '.join(BUNDLED_MODELS)} and {RULES}."),
]
Scheme = Annotated[str | None, Option(help="The annotation rules to follow: gum (default), litbank or ontonotes.")]
Device = Annotated[str | None, Option(help="A PyTorch device such as cpu or cuda:0. Default: a GPU if there is one.")]
Precision = Annotated[str, Option(help="auto, fp32, bf16 or int8.")]
Encoder = Annotated[Path | None, Option(help="A folder with the model's encoder, where the Hub is out of reach.")]
Singletons = Annotated[bool, Option(help="Keep the mentions that nothing else refers to.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON.")]
