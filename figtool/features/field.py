"""A numeric field, as in `field.stars`, alone and crossed with the text's polarity."""

import math
import unicodedata
from typing import Any

from figtool.errors import RecordError
from figtool.features import phrases
from figtool.features.block import Block, Group
from figtool.features.protocol import Spec
from figtool.labels import as_number
from figtool.language.contrast import readings
from figtool.language.polarity import POLARITY_NAMES
from figtool.records import Scenes

SLOW = True
OPTIONS = phrases.OPTIONS
GROUPS: dict[str, Group] = {}
ANY_GROUP = Group(emphasis=0.3)
lexicons = phrases.lexicons


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    numbers = {name: _numbers(scenes, name) for name in spec.groups}
    found = readings(scenes, spec.lexicons, spec.options["lang"])
    tones = [POLARITY_NAMES[reading.surface] for reading in found]
    return {
        name: Block.of_values(list(map(_features, column, tones)))
        for name, column in numbers.items()
    }


def _features(number: float | None, tone: str) -> dict[str, float]:
    knots = {} if number is None else _knots(number)
    return knots | {f"{knot} with {tone} text": share for knot, share in knots.items()}


def _knots(number: float) -> dict[str, float]:
    """The number shared between its neighbours of one significant digit: 4.5 is half 4, half 5.

    So a linear learner can fit a curve on any scale, and a missing value is not taken for zero.
    """
    mantissa, exponent = f"{number:.5e}".split("e")
    digit = math.floor(float(mantissa))
    above = round(float(mantissa) - digit, 5)
    shares = {digit: round(1 - above, 5), digit + 1: above}
    return {f"{float(f'{d}e{exponent}'):g}": share for d, share in shares.items() if share}


def _numbers(scenes: Scenes, name: str) -> list[float | None]:
    bounds = scenes.offsets.tolist()
    for record, start, end in zip(scenes.records, bounds, bounds[1:], strict=False):
        if start < end and not any(name in r for r in (record, *scenes.utterances[start:end])):
            raise RecordError(
                f"there is no `{name}` field, which the feature field.{name} reads; "
                "add it, as null where it is unknown"
            )
    return [_number(value, name) for value in scenes.column(name)]


def _number(value: Any, name: str) -> float | None:
    spelled = unicodedata.normalize("NFKC", str(int(value) if isinstance(value, bool) else value))
    if value is None or spelled.strip().lower() in ("", "nan", "na", "n/a"):
        return None
    if (number := as_number(spelled)) is None:
        raise RecordError(f'`{name}` is {spelled[:40]!r}; it must be a number, such as 5 or "5.0"')
    return number
