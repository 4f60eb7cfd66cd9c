"""`nlp.add_pipe("spancoref")`: clusters in `doc.spans`, as spaCy's own coreference component stores them."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, minibatch

from ..errors import InputError
from ..linking.resolver import Resolver
from ..runtime.loading import load
from ..runtime.sources import quiet_loading

SPANS_PREFIX = "coref_clusters"
_SAVED = "(saved with the pipeline)"  # the `model` of a saved config: `from_disk` brings the weights
_RESULT = ("._.", "coref", None, None)  # where spaCy keeps `doc._.coref`


def _get_result(doc: Doc) -> Any:
    result = doc.user_data.get(_RESULT)
    if result and isinstance(result["mentions"], tuple):  # as every list is, from a worker or a DocBin
        result = doc.user_data[_RESULT] = json.loads(json.dumps(result))
    return result


def _set_result(doc: Doc, result: Any) -> None:
    doc.user_data[_RESULT] = result


class CorefComponent:
    """Sets `doc.spans["coref_clusters_1"]` and so on, and `doc._.coref` to the result of `predict`."""

    def __init__(
        self,
        model: Resolver | None,
        scheme: str | None = None,
        singletons: bool = False,
        threshold: float = 0.0,
        load_saved: Callable[[Path], Resolver] = load,
    ) -> None:
        self.model = model
        self.scheme = model.check_scheme(scheme) if model else scheme
        self.singletons = singletons
        self.threshold = threshold
        self.load_saved = load_saved
        if not Doc.has_extension("coref"):
            Doc.set_extension("coref", getter=_get_result, setter=_set_result)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        if self.model is None:
            raise InputError("this config's model is saved with its pipeline; load that folder with spacy.load")
        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch]
            results = self.model.predict(
                texts, scheme=self.scheme, singletons=self.singletons, threshold=self.threshold
            )
            for doc, result in zip(batch, results, strict=True):
                doc._.coref = result
                for key in [key for key in doc.spans if key.startswith(SPANS_PREFIX)]:
                    del doc.spans[key]
                for number, cluster in enumerate(result["clusters"], 1):
                    # spaCy's tokens may be wider than ours.
                    spans = [doc.char_span(m["start"], m["end"], alignment_mode="expand") for m in cluster["mentions"]]
                    doc.spans[f"{SPANS_PREFIX}_{number}"] = spans
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a standalone checkpoint, so that the pipeline's folder needs no other."""
        path = Path(path)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:  # the weights may be mapped from `path` itself
            draft = Path(scratch) / "model"
            if save := getattr(self.model, "save_pretrained", None):
                with quiet_loading():
                    save(draft)
            if (path / "config.json").is_file():
                shutil.rmtree(path)
            if not draft.exists():  # the rules
                return
            draft.replace(path)
        # spaCy runs the factory before `from_disk`, where it would look for the folders that this machine has.
        if (file := path.parent / "config.cfg").is_file():
            config = load_config(file)
            if settings := config["components"].get(path.name):
                settings.update(model=_SAVED, encoder=None)
                config.to_disk(file)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        if self.model is None or Path(path).is_dir():
            self.model = self.load_saved(Path(path).resolve())
            self.scheme = self.model.check_scheme(self.scheme)
        return self


@Language.factory(
    "spancoref",
    default_config={
        "model": None,
        "scheme": None,
        "singletons": False,
        "threshold": 0.0,
        "device": None,
        "precision": "auto",
        "encoder": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    scheme: str | None,
    singletons: bool,
    threshold: float,
    device: str | None,
    precision: str = "auto",
    encoder: str | None = None,
) -> CorefComponent:
    load_model = partial(load, device=device, precision=precision, encoder=encoder)
    return CorefComponent(None if model == _SAVED else load_model(model), scheme, singletons, threshold, load_model)
