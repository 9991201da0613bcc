"""What the encoder reads for an utterance: the turns before it, its own, and the next."""

from itertools import pairwise
from typing import NamedTuple

from figtool.models.protocol import Params
from figtool.records import Scenes

# The most tokens of each part, and whether to name speakers and actions (0 or 1).
Layout = dict[str, int]

_EARLIER_TURNS = 3
_CHARACTERS_PER_TOKEN = 12  # a generous bound, so that a huge text is never tokenised whole


class Passage(NamedTuple):
    before: str
    heading: str  # "Ada (sighs):"
    text: str
    after: str


def layout_for(scenes: Scenes, params: Params, start: Layout | None) -> Layout:
    """Leaves out what training never showed: the model would not know what to make of it."""
    dialogue = bool((scenes.neighbours(1) >= 0).any())
    seen = {
        "tokens": True,
        "before": dialogue or any(scenes.contexts),
        "after": dialogue,
        "speakers": any(scenes.speakers),
        "actions": any(scenes.actions),
    }
    return {
        part: params.get(part, 1) if shown or (start and start[part]) else 0
        for part, shown in seen.items()
    }


def passages_of(scenes: Scenes, layout: Layout) -> list[Passage]:
    headings = [
        _heading(speaker * layout["speakers"], ", ".join(actions) * layout["actions"])
        for speaker, actions in zip(scenes.speakers, scenes.actions, strict=True)
    ]
    before, after = (layout[part] * _CHARACTERS_PER_TOKEN for part in ("before", "after"))
    texts = scenes.texts
    turns = [f"{heading} {text}".strip() for heading, text in zip(headings, texts, strict=True)]
    passages = []
    for first, end in pairwise(scenes.offsets.tolist()):
        for row in range(first, end):
            earlier = [*turns[max(first, row - _EARLIER_TURNS) : row], *scenes.contexts[row]]
            said = " ".join(earlier[-_EARLIER_TURNS:])[-before:] if before else ""
            reply = turns[row + 1][:after] if row + 1 < end else ""
            passages.append(Passage(said, headings[row], texts[row], reply))
    return passages


def shortened(text: str, tokens: int) -> str:
    """Enough of a text's start and end to fill so many tokens."""
    most = tokens * _CHARACTERS_PER_TOKEN
    return text if len(text) <= most else f"{text[: most // 2]} {text[-most // 2 :]}"


def _heading(speaker: str, actions: str) -> str:
    heading = f"{speaker} ({actions})".strip() if actions else speaker
    return heading and heading[:200] + ":"
