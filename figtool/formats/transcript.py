"""Transcripts: `[Scene: …]` headings and `Name: (action) words` turns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from figtool.formats import speech
from figtool.formats.source import Source, split_lines
from figtool.jsonl import Record

EXTENSIONS = ()
_HEADING = re.compile(
    r"(?i:[\[({【（*]+\s*(?:scene|escena|szene|scène|シーン|場面)(?![^\W\d])(?:\s*\d+)?"
    r"|[\[(]\s*(?=(?:cut(?:s|ting)?(?: back)? to|flashback|int\.|ext\.))"
    r"|(?:#+ ?)?scene(?: \w{1,6})? ?(?=[:：]|[.–—-] |$))"
    r"[\s:：,;.–—-]*|(?=(?:INT|EXT)\. )"
)
_CREDIT = re.compile(
    r"(?i)(?:[\w&,/ ]{0,40} )?(?:written|transcri\w+|directed|produced|teleplay|story|edited|"
    r"created|adjustments|additions|corrections|translated|subtitles)(?: \w+){0,3} by(?: ?:| [A-Z])"
    r"|(?:originally aired|(?:original )?air ?date|aired|episode(?: \w+)?|season|title|copyright|"
    r"transcriber|writers?|(?:guest |also )?starring|guest stars?|cast|source) ?:"
)
_BREAK = re.compile(
    r"(?i)\W*+(?:(?:opening|closing|end(?:ing)?) (?:credits|titles|sequence)|credits|"
    r"commercials?(?: break)?|(?:the )?end|fade (?:in|out|to black)|cold open|teaser|"
    r"to be continued|(?:end (?:of )?)?(?:act|part) (?:\d+|[ivx]+|one|two|three|four|five|six)|"
    r"end of (?:episode|scene|teaser))\W*+|[-=*_~ ]{3,}"
)
_TIME_STAMP = re.compile(r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AP]M)?[\])]?\s+(?:- )?")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # of a log copied from a terminal
_BOLD_NAME = re.compile(r"^(\*\*|__)([^*_]{1,60}?)(?::\1|\1:)")
_ENDINGS = tuple(".!?…\"”'’*。！？」" + speech.CLOSERS)


class Line(NamedTuple):
    number: int
    text: str
    follows_gap: bool
    turn: tuple[str, str] | None  # if it may start one


def recognises(source: Source) -> bool:
    lines = list(_lines(enumerate(source.head.split("\n", 400)[:400])))
    speakers = _speakers(lines)
    turns = Counter(line.turn[0] for line in lines if line.turn and line.turn[0] in speakers)
    if any(_HEADING.match(line.text) and line.text[0] in speech.OPENERS for line in lines[:40]):
        return bool(turns) or len(lines) == 1
    spoken = [line for line in lines if not _is_aside(line.text)]
    if len(turns) < 2:
        return len(spoken) == turns.total() > 2
    if len(turns) == turns.total():  # nobody speaks twice, so it takes more to be sure
        return len(turns) < 8 and len(turns) == len(_starts(spoken))
    return 2 * turns.total() >= len(_starts(spoken)) and len(turns) <= 0.8 * turns.total()


def read(source: Source) -> Iterator[list[Record]]:
    yield scenes(source, enumerate(split_lines(source.text()), 1))


def scenes(source: Source, numbered: Iterable[tuple[int, str]]) -> list[Record]:
    script = speech.Script()
    speaker, words = None, list[str]()  # the turn that may go on in the next paragraph

    def end_turn() -> None:
        if words:
            script.say(speaker, " ".join(words))
            words.clear()

    for first, text in _paragraphs(list(_lines(numbered))):
        if first.turn:
            end_turn()
            speaker = first.turn[0]
            words.append(text)
        elif heading := _HEADING.match(text):
            end_turn()
            speaker = None
            setting = text[heading.end() :].rstrip("*")
            is_closed = text[0] in speech.OPENERS and setting.endswith(tuple(speech.CLOSERS))
            script.start_scene(speech.tidy(setting[:-1] if is_closed else setting))
        elif _BREAK.fullmatch(text) or _CREDIT.match(text):
            end_turn()
            source.leave_out(first.number, text, "a credit or a break")
        elif not (split := speech.split_actions(text))[0].strip(".") and split[1]:
            end_turn()
            script.directions += split[1]
        elif speaker and text[0] not in speech.OPENERS or speaker and split[1]:
            words.append(text)
        elif speaker or script.setting is not None:
            end_turn()
            script.directions.append(speech.tidy(text.lstrip(speech.OPENERS)))
        else:
            source.leave_out(first.number, text, "before the first turn")
    end_turn()
    for text in script.unspoken():
        source.leave_out(None, text, "after the last turn")
    return script.scenes


def _lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Line]:
    follows_gap = True
    for number, line in numbered:
        if text := _COLOUR.sub("", line).strip():
            stamp = _TIME_STAMP.match(text)
            turn = speech.split_turn(_BOLD_NAME.sub(r"\2:", text[stamp.end() if stamp else 0 :]))
            if turn and (_HEADING.match(text) or _CREDIT.match(f"{turn[0]}:")):
                turn = None
            yield Line(number, text, follows_gap, turn)
        follows_gap = not text


def _is_aside(text: str) -> bool:
    is_direction = text[0] in speech.OPENERS and text[-1] in speech.CLOSERS
    return is_direction or bool(
        _HEADING.match(text) or _BREAK.fullmatch(text) or _CREDIT.match(text)
    )


def _is_spaced(lines: list[Line]) -> bool:
    """Whether an empty line parts most turns."""
    gaps = [line.follows_gap for line in lines[1:] if line.turn]
    return 2 * sum(gaps) > len(gaps)


def _starts(lines: list[Line]) -> list[Line]:
    """The lines that do not look like the wrapped end of the one before."""
    if _is_spaced(lines):
        return [line for line in lines if line.follows_gap or line.turn]
    return lines[:1] + [
        line
        for before, line in zip(lines, lines[1:], strict=False)
        if line.turn or before.text.endswith(_ENDINGS) or not line.text[0].islower()
    ]


def _speakers(lines: list[Line]) -> set[str]:
    """The names that recur, or that stand where a turn would start."""
    counts = Counter(line.turn[0] for line in lines if line.turn)
    plain = set(filter(speech.is_plainly_a_name, counts))
    brief = {n for n in counts if n.count(" ") < 4 and n.casefold() not in speech.NOT_NAMES}
    speakers = {name for name in counts if counts[name] > 1 and name in plain}
    speakers |= {name for name in brief if counts[name] > 1 and name.count(" ") < 2}
    in_lower_case, is_spaced = any(map(str.islower, speakers)), _is_spaced(lines)
    has_cast = bool(speakers) or any(_HEADING.match(line.text) for line in lines)
    for before, line in zip(lines[:1] + lines, lines, strict=False):
        if line.turn and (name := line.turn[0]) not in speakers:
            is_fresh = line.follows_gap or (not is_spaced and before.text.endswith(_ENDINGS))
            if name in plain:
                is_speaker = is_fresh or not is_spaced or before.text.endswith(_ENDINGS)
            elif name.islower():
                is_speaker = in_lower_case and " " not in name and name in brief
            else:
                is_speaker = has_cast and is_fresh and name in brief
            if is_speaker:
                speakers.add(name)
    return speakers


def _paragraphs(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """Wrapped lines joined, each paragraph with its first line, and without its speaker."""
    speakers, is_spaced = _speakers(lines), _is_spaced(lines)
    first, parts, depth = None, list[str](), 0
    for line in lines:
        if line.turn and line.turn[0] not in speakers:
            line = line._replace(turn=None)
        if line.turn or line.follows_gap or first is None:
            is_new = True
        elif depth > 0:
            is_new = line.text[0] == "[" and _HEADING.match(line.text) is not None
        elif not first.turn:
            is_new = _is_aside(line.text) or _is_aside(parts[-1]) or parts[-1][-1] in speech.CLOSERS
        elif line.text[0] in speech.OPENERS:
            is_own_line = _is_aside(line.text) or not speech.bracketed(line.text)
            is_new = bool(_HEADING.match(line.text)) or (
                not is_spaced and is_own_line and bool(parts[-1])
            )
        else:  # a wrapped sentence may well finish with "the end."
            is_over = parts[-1].endswith(_ENDINGS) or line.text.isupper() or line.text.istitle()
            is_new = is_over and _is_aside(line.text) and not line.text.endswith(("!", "?"))
        if is_new:
            if first:
                yield first, " ".join(parts)
            first, parts, depth = line, [], 0
        parts.append(line.turn[1] if line.turn else line.text)
        depth = max(depth + speech.depth_change(parts[-1]), 0)
    if first:
        yield first, " ".join(parts)
