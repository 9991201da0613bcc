"""Find sarcasm, irony and humor in text and dialogue.

>>> import figtool
>>> figtool.load("sarcasm").label(["Oh great, another Monday."])[0]["pred"]
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from figtool.errors import FigtoolError

if TYPE_CHECKING:
    from figtool.pipeline.model import Model, load
    from figtool.pipeline.parse import parse
    from figtool.pipeline.train import train

__version__ = "0.1.0"
__all__ = ["FigtoolError", "Model", "load", "parse", "train"]

# Imported on use, so that `figtool --help` does not wait for NumPy.
_HOMES = {"Model": "model", "load": "model", "parse": "parse", "train": "train"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'figtool' has no attribute {name!r}")
    return getattr(import_module(f"figtool.pipeline.{_HOMES[name]}"), name)
