"""Feature sets: one module each, following `protocol.FeatureSet`."""

from typing import TYPE_CHECKING

from figtool.registry import Registry

if TYPE_CHECKING:
    from figtool.features.protocol import FeatureSet

FEATURE_SETS: "Registry[FeatureSet]" = Registry(
    "feature set",
    {
        "ngrams": "figtool.features.ngrams",
        "turns": "figtool.features.turns",
        "mood": "figtool.features.mood",
        "dialogue": "figtool.features.dialogue",
        "gonzalez": "figtool.features.gonzalez",
        "buschmeier": "figtool.features.buschmeier",
        "affect": "figtool.features.affect",
        "style": "figtool.features.style",
        "impostor": "figtool.features.impostor",
        "phrases": "figtool.features.phrases",
        "field": "figtool.features.field",
    },
)
