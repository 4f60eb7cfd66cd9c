"""`spancoref label`: a teacher's labels, for a student to learn from."""

import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..data import read_documents, write_documents
from ..data.files import stem
from ..errors import InputError, NoClustersWarning
from ..runtime.loading import load
from .options import Device, Encoder, Model, Precision


def label(
    texts: Annotated[list[Path], Argument(help="Files or folders of documents, such as jsonlines with a `text`.")],
    output: Annotated[Path, Option(help="A folder, which gets SCHEME/NAME.jsonl for each input.")],
    model: Model = "large",
    scheme: Annotated[list[str] | None, Option(help="Repeat for several, at little cost. Default: the first.")] = None,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Have a teacher label text, with its probabilities, for a student to train on."""
    from ..model.modeling_coref import CorefModel
    from ..training.distillation import label as run_teacher

    names = {stem(path.resolve()): path for path in texts}
    if len(names) < len(texts):
        raise InputError("two inputs have the same name, and their labels would go into one file; label them apart")
    with warnings.catch_warnings(action="ignore", category=NoClustersWarning):
        corpora = {name: read_documents(path) for name, path in names.items()}  # a bad file is refused before any work
    teacher = load(model, device=device, precision=precision, encoder=encoder)
    if not isinstance(teacher, CorefModel):
        raise InputError("can't teach: only a span model gives the probabilities that a student learns", model)
    schemes = list(dict.fromkeys(map(teacher.check_scheme, scheme or teacher.schemes[:1])))
    files = {(name, own): output / own / f"{name}.jsonl" for name in names for own in schemes}
    if existing := next((file for file in files.values() if file.exists()), None):
        raise InputError("exists already; remove it, or leave its input out to go on with the rest", existing)
    for name, documents in corpora.items():
        for own, labelled in run_teacher(teacher, documents, schemes).items():
            write_documents(labelled, files[name, own], "jsonlines")
