"""One group's features for a batch: sparse rows of (key, value)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from figtool.arrays import Array, offsets_of, row_sums, rows_of, sizes_of, take_rows
from figtool.language.tokens import hash_names

Entry = tuple[str, float, int, int]  # name, value, start, end
NO_SPAN = (0, 0)


class Group(NamedTuple):
    """What learners need to know of a group of features."""

    measures: bool = False  # values are measurements to standardise, not counts
    emphasis: float = 1.0  # the group's length beside the others, for `linear`
    buckets: int = 0  # if set, keys are bucket numbers below this, and have no names


@dataclass
class Block:
    """Row i holds entries `offsets[i]:offsets[i + 1]`. Entries that repeat a key add up."""

    offsets: Array
    keys: Array  # uint32: `hash_names` of the names, or bucket numbers
    values: Array | None = None  # float64; None if all are 1
    names: list[str] | None = None
    spans: Array | None = None  # (entries, 2) in the normalised text; empty ones point nowhere

    @classmethod
    def empty(cls, rows: int) -> Self:
        return cls(np.zeros(rows + 1, np.int64), np.zeros(0, np.uint32))

    @classmethod
    def of_names(cls, rows: Sequence[Sequence[str]]) -> Self:
        """Each name counts 1."""
        names = list(chain.from_iterable(rows))
        return cls(offsets_of(list(map(len, rows))), hash_names(names), names=names)

    @classmethod
    def of_values(cls, rows: Sequence[Mapping[str, float]]) -> Self:
        block = cls.of_names([list(row) for row in rows])
        block.values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
        return block

    @classmethod
    def of_entries(cls, rows: Sequence[Sequence[Entry]]) -> Self:
        block = cls.of_names([[entry[0] for entry in row] for row in rows])
        numbers = np.array([entry[1:] for row in rows for entry in row], np.float64).reshape(-1, 3)
        block.values, block.spans = numbers[:, 0].copy(), numbers[:, 1:].astype(np.int64)
        return block

    @classmethod
    def of_table(cls, names: Sequence[str], table: Array, describe: bool) -> Self:
        """From a dense (rows, names) array, leaving out its zeros."""
        rows, columns = np.nonzero(table)
        return cls(
            offsets_of(np.bincount(rows, minlength=len(table))),
            hash_names(names)[columns],
            table[rows, columns].astype(np.float64),
            [names[column] for column in columns.tolist()] if describe else None,
        )

    @classmethod
    def joined(cls, blocks: Iterable["Block"]) -> Self:
        """The rows of several blocks in turn, without names or spans."""
        parts = list(blocks)
        counted = all(part.values is None for part in parts)
        return cls(
            offsets_of(np.concatenate([sizes_of(part.offsets) for part in parts])),
            np.concatenate([part.keys for part in parts]),
            None if counted else np.concatenate([part.amounts for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def rows(self) -> Array:
        return rows_of(self.offsets)

    @property
    def amounts(self) -> Array:
        return np.ones(len(self.keys)) if self.values is None else self.values

    def totals(self) -> Array:
        """Each row's sum of absolute values."""
        if self.values is None:
            return sizes_of(self.offsets)
        return row_sums(np.abs(self.values), self.offsets)

    def take(self, rows: Array) -> "Block":
        """The given rows, in that order; -1 gives an empty row."""
        if len(rows) > 1 << 16 and self.names is None and self.spans is None:
            # In pieces, since the indices of all entries at once would outweigh the block.
            return Block.joined(map(self.take, np.array_split(rows, len(rows) >> 15)))
        padded = np.append(self.offsets, self.offsets[-1])
        return self._select(*take_rows(padded, np.where(rows < 0, len(self), rows)))

    def where(self, keep: Array) -> "Block":
        """The same rows, with only the entries marked in `keep`."""
        return self._select(offsets_of(keep)[self.offsets], np.flatnonzero(keep))

    def _select(self, offsets: Array, entries: Array) -> "Block":
        return Block(
            offsets,
            self.keys[entries],
            None if self.values is None else self.values[entries],
            None if self.names is None else [self.names[i] for i in entries.tolist()],
            None if self.spans is None else self.spans[entries],
        )
