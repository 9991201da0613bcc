"""A pretrained encoder's files, from the hub or a folder: safetensors only, and never its code."""

import hashlib
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import huggingface_hub
import transformers

from figtool import progress
from figtool.errors import FigtoolError, UsageError
from figtool.models.transformer.inputs import Layout, Passage, shortened

FOLDER_VARIABLE = "FIGTOOL_ENCODER"
_WEIGHTS = "model*.safetensors"
_VOCABULARY = ["tokenizer.json", "vocab.*", "*.model"]
_FILES = [_WEIGHTS, *_VOCABULARY, "merges.txt", "*config.json", "*tokens*.json", "*.index.json"]


class Input(NamedTuple):
    ids: list[int]
    start: int  # ids[start:end] are the utterance's own
    end: int


class Encoder:
    def __init__(self, name: str) -> None:
        """The name is a hub model's, or a folder's absolute path."""
        self.name = name
        self.folder = Path(name) if os.path.isabs(name) else _from_hub(name)
        if not _is_complete(self.folder):
            raise FigtoolError(
                f"{name}: found no encoder with a tokenizer and safetensors weights; name one "
                f"that has them, or set {FOLDER_VARIABLE} if a model's encoder has moved"
            )
        digest = hashlib.sha256()
        for path in sorted(self.folder.glob(_WEIGHTS)):
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        self.identity = {"name": name, "fingerprint": digest.hexdigest()[:16]}

    @classmethod
    def named(cls, name: str) -> Self:
        path = os.path.expanduser(name)
        return cls(os.path.abspath(path) if os.path.isdir(path) or path[0] in "./" else name)

    @classmethod
    def matching(cls, identity: dict[str, str], copy: str = "") -> Self:
        """The encoder that a model was trained on, or a copy of it."""
        copy = copy or os.environ.get(FOLDER_VARIABLE, "")
        encoder = cls.named(copy) if copy else cls(identity["name"])
        if encoder.identity["fingerprint"] != identity["fingerprint"]:
            raise FigtoolError(
                f"{encoder.name}: these are not the weights of {identity['name']} that the model "
                f"was trained on; set {FOLDER_VARIABLE} to a folder with those, or train afresh"
            )
        return encoder

    def network(self) -> Any:
        # Dropout would take a third of the time on a CPU, and adapters barely need it.
        config = self._load(transformers.AutoConfig)
        rates = config.to_dict().items()
        config.update({k: 0.0 for k, rate in rates if "drop" in k and isinstance(rate, float)})
        return self._load(
            transformers.AutoModel,
            config=config,
            use_safetensors=True,
            dtype="float32",
            attn_implementation="eager",
        ).requires_grad_(False)

    @cached_property
    def tokenizer(self) -> Any:
        # A user's "</s>" is text like any other.
        tokenizer = self._load(transformers.AutoTokenizer, split_special_tokens=True)
        if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
            raise UsageError(f"{self.name} is not an encoder of BERT's kind; name one that is")
        return tokenizer

    @cached_property
    def most_tokens(self) -> int:
        positions = getattr(self._load(transformers.AutoConfig), "max_position_embeddings", 512)
        return int(min(self.tokenizer.model_max_length, positions - 2))  # RoBERTa reserves two

    def tokenise(self, passages: list[Passage], layout: Layout) -> list[Input]:
        """[CLS] before [SEP] own [SEP] after [SEP]. A long text keeps its start and its end."""
        cls, sep = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        room = self.most_tokens - 4
        most_before, most_after = (min(layout[part], room // 4) for part in ("before", "after"))
        most = min(layout["tokens"], room - most_before - most_after)
        parts = [
            (before, f"{heading} {shortened(text, most)}".strip(), after)
            for before, heading, text, after in passages
        ]
        texts = list({text for part in parts for text in part} | {""})
        with _quietly():
            found = self.tokenizer([t and " " + t for t in texts], add_special_tokens=False)
        ids = dict(zip(texts, found["input_ids"], strict=True))
        inputs = []
        for before, own, after in ([ids[text] for text in part] for part in parts):
            lead = [cls, *before[-most_before:], sep] if before else [cls]
            if len(own) > most:
                own = own[: most // 2] + own[-most // 2 :]
            rest = [*after[:most_after], sep] if after else []
            inputs.append(Input([*lead, *own, sep, *rest], len(lead), len(lead) + len(own) + 1))
        return inputs

    def _load(self, kind: Any, **options: Any) -> Any:
        try:
            with _quietly():
                return kind.from_pretrained(
                    self.folder, trust_remote_code=False, local_files_only=True, **options
                )
        except Exception as error:  # each file has its own reader, and each reader its own errors
            raise FigtoolError(
                f"{self.name}: cannot load the encoder ({_first_line(error)}); "
                "fetch it again, or name another"
            ) from None


def _is_complete(folder: Path) -> bool:
    has_vocabulary = any(any(folder.glob(pattern)) for pattern in _VOCABULARY)
    return has_vocabulary and any(folder.glob(_WEIGHTS))


def _from_hub(name: str) -> Path:
    """Touches the network only if the encoder is not in the cache yet."""
    try:
        with _quietly():
            cached = huggingface_hub.try_to_load_from_cache(name, "config.json")
            if isinstance(cached, str) and _is_complete(Path(cached).parent):
                return Path(cached).parent
            progress.note(f"downloading {name} from the Hugging Face hub, this once")
            return Path(huggingface_hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        raise FigtoolError(
            f"{name}: cannot fetch the encoder ({_first_line(error)}); check its name and the "
            f"network, or name a folder: `--set encoder=` to train, {FOLDER_VARIABLE} to label"
        ) from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the libraries' own reports and bars, which a Python caller gets back afterwards."""
    logs: Any = transformers.utils.logging
    hub_logs: Any = huggingface_hub.logging
    level, hub_level = logs.get_verbosity(), hub_logs.get_verbosity()
    bars = logs.is_progress_bar_enabled()
    with warnings.catch_warnings(action="ignore"):
        logs.set_verbosity(logs.CRITICAL)
        hub_logs.set_verbosity(logs.CRITICAL)
        logs.disable_progress_bar()
        try:
            yield
        finally:
            logs.set_verbosity(level)
            hub_logs.set_verbosity(hub_level)
            if bars:
                logs.enable_progress_bar()
