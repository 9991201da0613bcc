"""Scenes drawn as a script. Every mark also reads without colour."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.text import Text

from figtool.cli.messages import visible
from figtool.jsonl import Record
from figtool.labels import FALSE, TRUE, as_number, class_name, is_figurative, label_key
from figtool.records import Scenes, field_name, normalise

UNSURE = (0.35, 0.65)
_MARGIN = " " * 8
_SHADES = ((0.85, "bold red"), (0.65, "red"), (0.0, "yellow"))
_EVIDENCE_SHOWN = 3


@dataclass
class Script:
    console: Console
    only: str | None = None
    prefix: str | None = None
    positive: str | None = None

    def lines(self, scenes: Scenes) -> Iterator[Text]:
        bounds = scenes.offsets.tolist()
        for record, start, end in zip(scenes.records, bounds, bounds[1:], strict=False):
            chosen = [row for row in range(start, end) if self._wanted(scenes.utterances[row])]
            if chosen and record.get("utterances") is not None:
                named = (record.get("id"), record.get("setting"))
                title = " ".join(normalise(str(part)) for part in named if part is not None)
                yield Text.assemble("\n", (visible(f"Scene {title}".strip()), "bold underline"))
            shown = start - 1
            for row in chosen:
                before: list[Record] = [{"text": text} for text in scenes.contexts[row][-2:]]
                if row - 1 > shown:
                    before.append(scenes.utterances[row - 1] | {"why": None})
                for utterance in before:
                    yield self._aside(speech(utterance))
                yield from self._turn(scenes.utterances[row])
                shown = row

    def _turn(self, utterance: Record) -> Iterator[Text]:
        directions = utterance.get("directions") or []
        for direction in directions if isinstance(directions, list) else [directions]:
            yield self._aside(Text(visible(f"[{normalise(str(direction))}]")))
        score, hit = self._score(utterance), self._is_hit(utterance)
        shade = (
            next(style for least, style in _SHADES if max(score or 0, 0) >= least) if hit else ""
        )
        mark = "*" if hit else " "
        margin = Text(
            f"{mark} {score:.2f}  " if score is not None else mark + _MARGIN[1:], shade or "dim"
        )
        reasons = _strongest(self._get(utterance, "why")) if hit else []
        words = speech(utterance, shade, reasons)
        if self._get(utterance, "probs"):
            words.append(visible(f"  [{class_name(self._get(utterance, 'pred'))}]"), "cyan")
        if self._is_mistake(utterance):
            words.append(
                visible(f"  [wrong: labelled {class_name(utterance['label'])}]"), "magenta"
            )
        yield hanging(self.console, margin, words)
        if reasons:
            named = (
                f"{r.get('text') or r.get('cue') or r.get('example')} {r['weight']:+.1f}"
                for r in reasons
            )
            yield self._aside(Text(visible("why: " + ", ".join(named))))

    def _aside(self, text: Text) -> Text:
        text.stylize("dim")
        return hanging(self.console, Text(_MARGIN), text)

    def _get(self, utterance: Record, name: str) -> Any:
        return utterance.get(field_name(name, self.prefix))

    def _score(self, utterance: Record) -> float | None:
        score = self._get(utterance, "score")
        labelled = self._get(utterance, "pred") is not None  # else it is some other score
        return score if labelled and isinstance(score, float | int) else None

    def _wanted(self, utterance: Record) -> bool:
        if self.only == "unsure":
            score = self._score(utterance)
            least = 0 if self._get(utterance, "probs") else UNSURE[0]
            return score is not None and least <= score <= UNSURE[1]
        if self.only:
            return (self._is_hit if self.only == "hits" else self._is_mistake)(utterance)
        return True

    def _is_positive(self, key: str) -> bool:
        if self.positive is not None:
            return key in (label_key(self.positive), TRUE)
        return is_figurative(key) or (as_number(key) or 0) > 0

    def _is_hit(self, utterance: Record) -> bool:
        if (key := label_key(self._get(utterance, "pred"))) is None:
            return False
        # Of two classes with other names, only the score tells which is the positive one.
        by_score = not (self.positive or key == FALSE or self._get(utterance, "probs"))
        return self._is_positive(key) or (by_score and (self._score(utterance) or 0) > UNSURE[1])

    def _is_mistake(self, utterance: Record) -> bool:
        predicted, label = self._get(utterance, "pred"), label_key(utterance.get("label"))
        if label is None or label_key(predicted) is None:
            return False
        if isinstance(predicted, bool):
            return predicted != self._is_positive(label)
        return label_key(predicted) != label


def speech(utterance: Record, style: str = "", reasons: list[Record] | None = None) -> Text:
    """`Speaker: (actions) words`, with the reasons' words underlined."""
    line = Text()
    if utterance.get("speaker"):
        line.append(visible(normalise(str(utterance["speaker"]))) + ": ", "bold")
    actions = utterance.get("actions") or []
    for action in actions if isinstance(actions, list) else [actions]:
        line.append(f"({visible(normalise(str(action)))}) ", "dim italic")
    text, done = utterance["text"].translate(_BREAKS_TO_SPACES), 0
    spans = [(r.get("start"), r.get("end")) for r in reasons or ()]
    for start, end in sorted((s, e) for s, e in spans if isinstance(s, int) and isinstance(e, int)):
        if done <= start < end:
            line.append(visible(text[done:start]), style)
            line.append(visible(text[start:end]), f"{style} underline")
            done = end
    return line.append(visible(text[done:]), style)


_BREAKS_TO_SPACES = str.maketrans("\n\r\t\u2028\u2029", "     ")


def hanging(console: Console, margin: Text, words: Text) -> Text:
    """On a terminal, long lines wrap clear of the margin; in a pipe they stay whole for grep."""
    room = max(console.width - margin.cell_len, 10) if console.is_terminal else None
    if room and words.cell_len > room:
        words = Text("\n" + " " * margin.cell_len).join(words.wrap(console, room))
    return Text.assemble(margin, words)


def _strongest(why: Any) -> list[Record]:
    listed = [reason for reason in why if isinstance(reason, dict)] if isinstance(why, list) else []
    weighed = [r for r in listed if isinstance(r.get("weight"), int | float) and r["weight"] > 0]
    return [reason for reason in weighed if reason.get("cue") != "rest"][:_EVIDENCE_SHOWN]
