"""Learners: one module each, following `protocol.Learner`."""

from typing import TYPE_CHECKING

from figtool.registry import Registry

if TYPE_CHECKING:
    from figtool.models.protocol import Learner

METHODS: "Registry[Learner]" = Registry(
    "method",
    {
        "linear": "figtool.models.linear",
    },
)
