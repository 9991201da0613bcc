"""The fixed choices of options, which the command line can list without importing NumPy."""

from typing import Literal

Balance = Literal["weight", "over", "under", "none"]
Aim = Literal["f1", "macro-f1", "weighted-f1", "accuracy", "none"]
