"""`CorefNodeParser`: a LlamaIndex node parser whose nodes read alone."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.bridge.pydantic import PrivateAttr, SerializeAsAny
from llama_index.core.node_parser import NodeParser
from llama_index.core.schema import BaseNode, MetadataMode

from ..linking.resolver import Resolver
from .pieces import as_resolver, rewrite_pieces

__all__ = ["CorefNodeParser"]


class CorefNodeParser(NodeParser):
    """Parses as `parser` does, and rewrites each node. Its metadata gains `original_text` and `entities`.

    `model` is a loaded model or what `spancoref.load` takes. `options` go to `rewrite_chunks`.
    """

    # An ingestion pipeline keys its cache by these fields.
    parser: SerializeAsAny[NodeParser]
    resolver_name: str
    options: dict[str, Any]
    _model: Resolver = PrivateAttr()

    def __init__(self, parser: NodeParser, model: Resolver | str | None = None, **options: Any) -> None:
        resolver = as_resolver(model)
        name = model if isinstance(model, str) else getattr(resolver, "name_or_path", "") or type(resolver).__name__
        fields: dict[str, Any] = {"parser": parser, "resolver_name": name, "options": options}
        super().__init__(**fields)
        self._model = resolver

    @classmethod
    def class_name(cls) -> str:
        return "CorefNodeParser"

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        parsed = []
        for source in nodes:
            chunks = self.parser([source], show_progress=show_progress, **kwargs)
            text, *pieces = (node.get_content(MetadataMode.NONE) for node in (source, *chunks))
            for chunk, (content, added) in zip(
                chunks, rewrite_pieces(self._model, text, pieces, **self.options), strict=True
            ):
                chunk.set_content(content)
                # Embedding the original too would undo the gain. The lists are the source's own, so they are copied.
                new = [key for key in added if key not in chunk.metadata]
                chunk.metadata = added | chunk.metadata
                chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *new]
                chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *new]
            parsed += chunks
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: Any) -> list[BaseNode]:
        return nodes  # `parser` has located and related them, by their original text
