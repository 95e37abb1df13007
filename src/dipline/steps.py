"""The processing steps, for `open_log(steps=...)` and `set_steps`. Each is a frozen value, made with keywords.

>>> from dipline import steps
>>> steps.RemoveStripes(window_m=2)
RemoveStripes(window_m=2.0)
"""

from dipline.processing.registry import STEPS
from dipline.processing.step import Step

_CLASSES = {each.__name__: each for each in STEPS.values()}
__all__ = ["Step"]
__all__ += _CLASSES


def __getattr__(name: str) -> type[Step]:
    if name not in _CLASSES:
        raise AttributeError(f"There is no step {name}. The steps are {', '.join(_CLASSES)}.")
    return _CLASSES[name]


def __dir__() -> list[str]:
    return __all__
