"""`nlp.add_pipe("spancoref")`: clusters in `doc.spans`, as spaCy's own coreference component stores them."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..linking.resolver import Resolver
from ..runtime.loading import load

SPANS_PREFIX = "coref_clusters"


class CorefComponent:
    """Sets `doc.spans["coref_clusters_1"]` and so on, and `doc._.coref` to the result of `predict`."""

    def __init__(
        self, model: Resolver, scheme: str | None = None, singletons: bool = False, threshold: float = 0.0
    ) -> None:
        self.model = model
        self.scheme = model.check_scheme(scheme)
        self.singletons = singletons
        self.threshold = threshold
        if not Doc.has_extension("coref"):
            Doc.set_extension("coref", default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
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


@Language.factory(
    "spancoref", default_config={"model": None, "scheme": None, "singletons": False, "threshold": 0.0, "device": None}
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    scheme: str | None,
    singletons: bool,
    threshold: float,
    device: str | None,
) -> CorefComponent:
    return CorefComponent(load(model, device=device), scheme, singletons, threshold)
