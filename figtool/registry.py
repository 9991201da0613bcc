"""Names mapped to modules, which are imported on first use."""

from collections.abc import Iterator
from importlib import import_module
from typing import Generic, TypeVar, cast

from figtool.errors import UsageError

T = TypeVar("T")


class Registry(Generic[T]):
    def __init__(self, kind: str, paths: dict[str, str]) -> None:
        self.kind = kind
        self.paths = paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)

    def __contains__(self, name: object) -> bool:
        return name in self.paths

    def __getitem__(self, name: str) -> T:
        if name not in self.paths:
            raise UsageError(f"no {self.kind} is called {name!r}; choose from {', '.join(self)}")
        return cast(T, import_module(self.paths[name]))
