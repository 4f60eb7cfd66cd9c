"""`pipeline("coreference-resolution", model=..., trust_remote_code=True)`."""

from collections.abc import Mapping
from types import GeneratorType
from typing import Any

from torch.utils.data import Dataset
from transformers import Pipeline

PIPELINE_TASK = "coreference-resolution"


def pipeline_entry() -> dict[str, Any]:
    """What a checkpoint's `custom_pipelines` says."""
    return {PIPELINE_TASK: {"impl": "pipeline_coref.CorefPipeline", "pt": ["AutoModel"]}}


class CorefPipeline(Pipeline):
    """Gives what `model.predict` gives, and takes the same arguments.

    An input may also be a dict of its own arguments, such as `{"text": ..., "speakers": ...}`.
    """

    _load_tokenizer = False  # the model brings its own
    _load_processor = False
    _load_image_processor = False
    _load_feature_extractor = False

    def __call__(
        self, inputs: Any = None, *args: Any, num_workers: Any = None, batch_size: Any = None, **options: Any
    ) -> Any:
        if isinstance(inputs, GeneratorType | Dataset):  # these give an iterator, as in any pipeline
            return super().__call__(inputs, *args, num_workers=0, batch_size=1, **options)
        # All at once: the model batches by subwords, which beats any fixed batch size.
        return self._forward(inputs, **{**self._forward_params, **options})

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        if isinstance(input_tensors, Mapping):
            return self.model.predict(**{**options, **input_tensors})
        if isinstance(input_tensors, list | tuple) and any(isinstance(item, Mapping) for item in input_tensors):
            return [self._forward(item, **options) for item in input_tensors]
        return self.model.predict(**options) if input_tensors is None else self.model.predict(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs
