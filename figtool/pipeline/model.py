"""A trained model: its recipe, its learner's state and its decision."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import IO, Any

from figtool.errors import FigtoolError
from figtool.features.protocol import Spec
from figtool.jsonl import Record
from figtool.models import METHODS, file
from figtool.models.protocol import Learner, State
from figtool.pipeline.decision import Decision
from figtool.pipeline.recipe import Recipe
from figtool.streams import open_output

BUNDLED_FOLDER = os.path.join(os.path.dirname(file.__file__), "bundled")
_SUFFIX = ".joblib"


@dataclass
class Model:
    method: str
    recipe: Recipe
    classes: list[Any]  # as spelled in training; of two, the positive one is second
    state: State
    decision: Decision
    card: dict[str, Any]

    @property
    def learner(self) -> Learner:
        return METHODS[self.method]

    def label(self, records: Iterable[Record | str], **options: Any) -> list[Record]:
        """Copies of the records with `pred` and `score`. A string stands for `{"text": …}`.

        The options are the fields of `Labeller`.
        """
        from figtool.pipeline.label import Labeller

        return Labeller(self, **options).label_records(records)

    def __repr__(self) -> str:
        """Names the model by its content, which is how `--resume` knows it again."""
        from hashlib import sha256

        return f"<{self.method} model {sha256(self.to_bytes()).hexdigest()[:24]}>"

    def to_bytes(self) -> bytes:
        contents = {field.name: getattr(self, field.name) for field in fields(self)}
        contents["recipe"] = {name: spec._asdict() for name, spec in self.recipe.items()}
        contents["decision"] = self.decision._asdict()
        return file.encode(contents)

    def write(self, stream: IO[bytes]) -> None:
        """Writes the model, and reads it back if the stream is a file."""
        stream.write(self.to_bytes())
        stream.flush()
        if isinstance(stream.name, str) and os.path.isfile(stream.name):
            file.read(stream.name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Leaves a model that is known to load, or else the old file."""
        with open_output(os.fspath(path), compress=False) as stream:
            self.write(stream)


def bundled_models() -> list[str]:
    names = sorted(os.listdir(BUNDLED_FOLDER))
    return [name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX)]


def model_path(model: str | os.PathLike[str]) -> str:
    """A bundled model's name wins over a file's, which can be written ./NAME."""
    path = os.fspath(model)
    if isinstance(model, str) and path in bundled_models():
        return os.path.join(BUNDLED_FOLDER, path + _SUFFIX)
    if not os.path.exists(path):
        raise FigtoolError(
            f"{path}: no such model; give a file made by `train`, "
            f"or one of {', '.join(bundled_models())}"
        )
    return path


def load(model: str | os.PathLike[str] = "sarcasm") -> Model:
    """A bundled model by its name, or a model file."""
    contents = file.read(model_path(model))
    try:
        contents["recipe"] = {name: Spec(**spec) for name, spec in contents["recipe"].items()}
        contents["decision"] = Decision(**contents["decision"])
        return Model(**contents)
    except (AttributeError, KeyError, TypeError) as error:
        raise FigtoolError(f"{model}: the file is not a figtool model ({error})") from None
