"""`pipeline("coreference-resolution", model=..., trust_remote_code=True)`."""

from typing import Any

from transformers import Pipeline

PIPELINE_TASK = "coreference-resolution"


def pipeline_entry() -> dict[str, Any]:
    """What a checkpoint's `custom_pipelines` says."""
    return {PIPELINE_TASK: {"impl": "pipeline_coref.CorefPipeline", "pt": ["AutoModel"]}}


class CorefPipeline(Pipeline):
    """Gives what `model.predict` gives, and takes the same options."""

    _load_tokenizer = False  # the model brings its own
    _load_processor = False
    _load_image_processor = False
    _load_feature_extractor = False

    def __call__(self, inputs: Any, *args: Any, num_workers: Any = None, batch_size: Any = None, **options: Any) -> Any:
        if isinstance(inputs, list):  # the model batches by subwords, which beats any fixed batch size
            return self._forward(inputs, **{**self._forward_params, **options})
        return super().__call__(inputs, *args, num_workers=0, batch_size=1, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.model.predict(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs
