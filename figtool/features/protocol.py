"""What a feature set is."""

from typing import Any, NamedTuple, Protocol

from figtool.features.block import Block, Group
from figtool.records import Scenes


class Spec(NamedTuple):
    """How one set is to be computed. A recipe is a spec for each of its sets."""

    groups: list[str]
    options: dict[str, Any]
    lexicons: dict[str, str]  # role -> fingerprint


class FeatureSet(Protocol):
    """A module with these members. Its docstring's first line is shown by `figtool info`.

    It may also have:

    - `OPTIONS`: defaults that `--set` can change; `--lang` sets the one called `lang`.
    - `lexicons(options)`: the fingerprints of the lexicons that a new model would use.
    - `SLOW = True` if it runs a tagger, so that its work is shared out in small pieces.
    - `ANY_GROUP`: the `Group` of any name not in `GROUPS`. Such groups are named after the
      fields that they read.
    """

    GROUPS: dict[str, Group]

    def extract(self, scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
        """A block for each of `spec.groups`, with one row an utterance.

        A group left out is empty, and one not asked for is dropped. A row depends on its own
        scene alone. Names and spans are only needed if `describe`.
        """
