"""What a text says and what it means, once sarcasm is allowed for."""

from figtool.arrays import Array
from figtool.language.contrast import AS_INSTALLED, Reading, readings
from figtool.language.polarity import POLARITY_NAMES, SITUATION
from figtool.records import Scenes


def sentiments(scenes: Scenes, sarcastic: Array) -> list[dict[str, str]]:
    """Each utterance's `surface` and `intended` polarity, in English or Japanese by its script."""
    return [
        {
            "surface": POLARITY_NAMES[reading.surface],
            "intended": POLARITY_NAMES[_ironic_meaning(reading) if flagged else reading.surface],
        }
        for reading, flagged in zip(readings(scenes, AS_INSTALLED), sarcastic.tolist(), strict=True)
    ]


def _ironic_meaning(reading: Reading) -> int:
    """The opposite of the surface, but a complaint that tells of a bad event is no mock one."""
    borne_out = any(p.kind == SITUATION and p.polarity < 0 for p in reading.phrases)
    return -1 if borne_out else -reading.surface
