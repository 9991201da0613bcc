"""Checks of `--set` values that learners share."""

import numpy as np

from figtool.errors import UsageError
from figtool.models.protocol import Params


def require_positive(params: Params, *names: str) -> None:
    """Each is a number, or a list of at least one."""
    for name in names:
        if np.size(params[name]) == 0 or np.min(params[name]) <= 0:
            raise UsageError(f"{name} cannot be {params[name]}; it must be above 0")
