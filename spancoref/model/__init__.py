"""The code that is copied into every checkpoint.

Transformers copies flat siblings only, so these modules import nothing but the standard library, torch,
transformers and `from .sibling import name`. This file stays empty so that readers can split text without torch.
"""
