"""A logic engine for conditional independence and causal graphs. Only the names in `__all__` are public.

`__init__.pyi` lists them. Each is imported on first use, since importing is most of the time of a command on a toy model.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
