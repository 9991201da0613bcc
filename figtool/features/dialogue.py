"""Words, actions, sentiment and speakers: the features of Joshi et al. 2016."""

from figtool.features.block import Block, Group
from figtool.features.cues import Cues, action_words
from figtool.features.protocol import Spec
from figtool.language.tokens import Tokens
from figtool.records import Scenes

GROUPS = {
    "words": Group(),
    "actions": Group(emphasis=0.4),
    "sentiment": Group(emphasis=0.25),
    "previous-sentiment": Group(emphasis=0.15),
    "speaker": Group(emphasis=0.25),
    "speaker-listener": Group(emphasis=0.25),
}
OPTIONS = {"counts": False}


def extract(scenes: Scenes, spec: Spec, describe: bool) -> dict[str, Block]:
    cues, counts = Cues.of(scenes, describe), spec.options["counts"]
    blocks = {"words": cues.unigrams(counts), "sentiment": cues.sentiment()}
    blocks["previous-sentiment"] = _previous_sentiment(scenes, blocks["sentiment"], describe)
    if "actions" in scenes.fields:
        blocks["actions"] = action_words(scenes, counts, describe)
    if "speaker" in scenes.fields:
        speakers = [name.casefold() for name in scenes.speakers]
        listeners = [speakers[row] if row >= 0 else "" for row in scenes.neighbours(-1).tolist()]
        pairs = [a and b and f"{a}>{b}" for a, b in zip(speakers, listeners, strict=True)]
        for group, names in (("speaker", speakers), ("speaker-listener", pairs)):
            blocks[group] = Block.of_names([(name,) if name else () for name in names])
    return blocks


def _previous_sentiment(scenes: Scenes, sentiment: Block, describe: bool) -> Block:
    before, contexts = scenes.previous_turns()
    if contexts:
        sentiment = Cues(Tokens(scenes.texts + contexts), describe).sentiment()
    return Block(sentiment.offsets, sentiment.keys, names=sentiment.names).take(before)
