"""Importing this module registers `CorefConfig` and `CorefModel` with the Auto classes."""

from transformers import AutoConfig, AutoModel

from spancoref.model.configuration_coref import CorefConfig
from spancoref.model.modeling_coref import CorefModel

AutoConfig.register(CorefConfig.model_type, CorefConfig, exist_ok=True)
AutoModel.register(CorefConfig, CorefModel, exist_ok=True)

__all__ = ["CorefConfig", "CorefModel"]
