"""Learners: one module each, following `protocol.Learner`."""

from typing import TYPE_CHECKING

from figtool.registry import Registry

if TYPE_CHECKING:
    from figtool.models.protocol import Learner

METHODS: "Registry[Learner]" = Registry(
    "method",
    {
        "linear": "figtool.models.linear",
        "nb": "figtool.models.nb",
        "svm": "figtool.models.svm",
        "svm-hmm": "figtool.models.svm_hmm",
        "searn": "figtool.models.searn",
        "svm-rbf": "figtool.models.svm_rbf",
        "mlp": "figtool.models.mlp",
        "impostors": "figtool.models.impostors",
        "contrast": "figtool.models.contrast",
        "transformer": "figtool.models.transformer",
    },
)
