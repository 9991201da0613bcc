"""What a learner is, and the batch that it is given."""

from dataclasses import dataclass
from typing import Any, Protocol

from figtool.arrays import Array, take_rows
from figtool.features.block import Block, Group
from figtool.records import Scenes

State = dict[str, Any]  # plain data: dicts, lists, strings, numbers, bytes and numeric arrays
Params = dict[str, Any]


@dataclass
class Batch:
    scenes: Scenes
    blocks: dict[str, Block]  # by "set.group": every group of the recipe, in its order
    groups: dict[str, Group]  # the same keys

    def __len__(self) -> int:
        return len(self.scenes)

    def rows_in(self, scenes: Array) -> Array:
        return take_rows(self.scenes.offsets, scenes)[1]

    def take(self, scenes: Array) -> "Batch":
        rows = self.rows_in(scenes)
        blocks = {name: block.take(rows) for name, block in self.blocks.items()}
        return Batch(self.scenes.take(scenes), blocks, self.groups)


class Learner(Protocol):
    """A module with these members. Its docstring's first line is shown by `figtool info`.

    It may also have:

    - `GRID`: for each parameter that `--tune` searches, the values to try.
    - `grids(batch)`: in place of `GRID`, grids to search in turn, each from the best so far.
    - `decide_each(state, batch, candidates)`: if one state serves every candidate of a grid, the
      scores under each of these `Params`. `--tune` then fits once a fold, and work is shared.
    - `THRESHOLD`: the name of a parameter, from 0 to 1, that is taken off the positive class's
      score. `--tune` solves for it; once set or tuned it stands in place of `--optimize`.
    - `attribute(state, batch, toward, against)`: for each block, what each entry adds to its
      row's score for class `toward[row]` less its score for class `against[row]`.
    - `weigh_spans(state, batch, toward, against)`: beside `attribute`, for a learner that reads
      the text itself: the rows, the (start, end) spans and the parts of its words.
    - `explain(state, batch, toward, against)`: for evidence that is not feature entries, each
      row's list of reasons; their `start` and `end` count in the normalised text.
    - `remarks(state, batch)`: further output fields, as a list of values for each name.
    - `LABEL_SETTINGS`: the keys of its state that `label --set` may change.
    - `ADAPTS = True` if `fit` can start from the state in `params["start"]`.
    - `HOLDS_TEXT = True` if its state contains training texts.
    - `USES_ALL_CORES = True` if it runs its own threads. It is then never forked, and its
      threshold is chosen on one held-out part, by the very fit that is kept.
    """

    FEATURES: str  # the default `--features`
    PARAMS: Params  # defaults that `--set` can change; `--lang` sets the one called `lang`

    def fit(self, batch: Batch, y: Array, weights: Array, params: Params) -> State:
        """`y` holds every class from 0 up, and -1 where unlabelled; of two, 1 is positive.

        Weights are 0 where unlabelled or sampled out. Beside `PARAMS`, `params` has `seed`,
        and `rank`: the field within which the classes are ordered, or None.
        """

    def decide(self, state: State, batch: Batch) -> Array:
        """Uncalibrated float64 scores (utterances, classes), the highest for its own choice.

        They should behave like log-odds, and a row's must depend on its own scene alone.
        """
