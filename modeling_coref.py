"""Importing this module registers the span model and the pair model with the Auto classes."""

from transformers import AutoConfig, AutoModel

from spancoref.baselines.configuration_pair import PairConfig
from spancoref.baselines.modeling_pair import PairModel
from spancoref.model.configuration_coref import CorefConfig
from spancoref.model.modeling_coref import CorefModel

AutoConfig.register(CorefConfig.model_type, CorefConfig, exist_ok=True)
AutoModel.register(CorefConfig, CorefModel, exist_ok=True)
AutoConfig.register(PairConfig.model_type, PairConfig, exist_ok=True)
AutoModel.register(PairConfig, PairModel, exist_ok=True)

__all__ = ["CorefConfig", "CorefModel", "PairConfig", "PairModel"]
