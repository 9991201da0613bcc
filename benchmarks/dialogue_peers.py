"""Labels scenes with python-crfsuite, as a user of it would: dialogue_peers.py MODEL SCENES."""

import re
import sys
from collections.abc import Iterator
from typing import Any

import orjson
import pycrfsuite

from figtool.language.lexicons import polarities

TOKEN = re.compile(r"\w+|[^\w\s]")


def scene_features(utterances: list[dict[str, Any]]) -> Iterator[dict[str, float]]:
    """The `dialogue` set."""
    signs, listener, heard = polarities(), None, (0, 0)
    for utterance in utterances:
        words, speaker = TOKEN.findall(utterance["text"].lower()), utterance["speaker"]
        features = dict.fromkeys(words, 1.0)
        for action in utterance["actions"]:
            features.update(("a=" + word, 1.0) for word in TOKEN.findall(action.lower()))
        found = list(map(signs.get, words))
        said = found.count(1), found.count(-1)
        features.update(zip(("s=+", "s=-", "p=+", "p=-"), said + heard, strict=True))
        features[f"who={speaker}"] = features[f"pair={speaker}>{listener}"] = 1.0
        listener, heard = speaker, said
        yield features


def label(model: str, path: str) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    with open(path, "rb") as lines:
        for scene in map(orjson.loads, lines):
            tags = tagger.tag(list(scene_features(scene["utterances"])))
            for turn, utterance in enumerate(scene["utterances"]):
                utterance.update(pred=int(tags[turn]), score=round(tagger.marginal("1", turn), 4))
            sys.stdout.buffer.write(orjson.dumps(scene) + b"\n")


if __name__ == "__main__":
    label(*sys.argv[1:])
