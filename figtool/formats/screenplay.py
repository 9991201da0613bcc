"""Screenplays as plain text, where indentation tells speech from action."""

import re
from collections.abc import Iterator

from figtool.formats import speech
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = ()
_HEADING = re.compile(
    r"(?:(?P<number>[A-Z]?\d+[A-Z]?)\.?\s+)?"
    r"(?P<setting>(?i:INT\.?/EXT|EXT\.?/INT|INT|EXT|EST|I/E)[. ].*)|\.(?P<forced>\w.*)"
)
_FURNITURE = re.compile(
    r"(?:\d+[A-Z]?\.?\s+)?\(?(?:CONTINUED|OMITTED)\)?:?(?: \(\d+\))?(?:\s+\d+[A-Z]?\.?)?|\(MORE\)"
    r"|[A-Z .']{0,30}(?:TO(?: BLACK)?[:.]|FADE (?:IN|OUT|UP)[:.]?)|THE END\.?|>.*"
)
_PAGE_NUMBER = re.compile(r"(?:.{0,60}\s{3})?\d{1,3}[A-Z]?\.?")
_CUE = re.compile(r"(?P<name>@[^(^]++|[^\W_][^(^:!?]{0,40}+)(?P<asides>(?:\([^()]*+\) *+)*+)\^?")
_EXTENSION = re.compile(
    r"(?i)\( *(?:(?:V\.? ?O|O\.? ?[SC])\.?|CONT[’']?D\.?|CONT\.?|CONTINU\w+) *\)"
)


def recognises(source: Source) -> bool:
    lines = source.head.split("\n", 400)[:400]
    return is_indented(lines) and looks_like_one(lines)


def read(source: Source) -> Iterator[list[Record]]:
    yield scenes(source.text().split("\n"), source)


def looks_like_one(lines: list[str]) -> bool:
    filled = [line.strip() for line in lines]
    trios = zip(["", *filled], filled, filled[1:], strict=False)
    names = [
        cue[0] for before, line, after in trios if not before and after and (cue := _cue(line))
    ]
    headings = [line for line in filled if line.isupper() and _HEADING.fullmatch(line)]
    if sum(line.partition(":")[0].isupper() for line in filled if ": " in line) > len(names):
        return False  # NAME: words
    return bool(names and headings) or len(set(names)) < len(names) >= max(
        3, sum(map(bool, filled)) / 8
    )


def is_indented(lines: list[str]) -> bool:
    margin = _margin(lines)
    return any(_indent(line) >= margin + 8 and _cue(line.strip()) for line in lines)


def scenes(lines: list[str], source: Source) -> list[Record]:
    script, margin, indented = speech.Script(), _margin(lines), is_indented(lines)
    speaker, words, follows_gap, breaks_off = None, list[str](), True, False

    def end_paragraph() -> None:
        if words and speaker:
            script.say(speaker, " ".join(words))
        elif words:
            script.directions.append(" ".join(words))
        words.clear()

    for number, line in enumerate(lines, 1):
        text, depth = line.strip().removesuffix("  *").strip(), _indent(line) - margin
        if not text:
            follows_gap = follows_gap or not (line == "  " and speaker)  # Fountain's pause
            continue
        following = "".join(lines[number : number + 1 + indented]).strip()
        in_speech = speaker and (not follows_gap or not words) and (not indented or depth > 2)
        cue = _cue(text) if following and (depth >= 8 if indented else follows_gap) else None
        if indented and in_speech and (not words or depth <= _indent(lines[number - 2]) - margin):
            cue = None  # shouted words
        heading = None if in_speech else _HEADING.fullmatch(text)
        is_page = (
            indented
            and not heading
            and not (in_speech and depth < 30)
            and _PAGE_NUMBER.fullmatch(text)
        )
        if (
            text == "(MORE)"
            or is_page
            or (not (in_speech and depth < 30) and _FURNITURE.fullmatch(text))
        ):
            source.leave_out(number, text, "page furniture or a transition")
            breaks_off |= text == "(MORE)"
            continue
        if heading and (follows_gap or text.isupper()):
            end_paragraph()
            speaker = None
            setting = (heading["setting"] or heading["forced"]).removesuffix(
                heading["number"] or ""
            )
            script.start_scene(speech.tidy(re.sub(r"#[\w.-]+#$", "", setting)))
        elif cue:
            if not (breaks_off and cue[0] == speaker):
                end_paragraph()
            speaker, breaks_off = cue[0], False
            words += cue[1:] if cue[1] else ()
        elif in_speech:
            words.append(text)
        elif script.setting is None and not script.scenes and not speaker:
            source.leave_out(number, text, "before the first scene")
        else:
            if follows_gap or speaker:
                end_paragraph()
            speaker = None
            words.append(text.removeprefix("!"))
        follows_gap = False
    end_paragraph()
    for text in script.unspoken():
        source.leave_out(None, text, "after the last turn")
    return script.scenes


def _cue(text: str) -> tuple[str, str] | None:
    """A character's name, and any direction beside it."""
    found = _CUE.fullmatch(text)
    if not found or _HEADING.fullmatch(text) or _FURNITURE.fullmatch(text):
        return None
    name = speech.tidy(found["name"])
    if name[0] != "@" and not re.sub(r"\b(?:Ma?c|De|and\b)", "", name).isupper():
        return None
    return name.removeprefix("@"), _EXTENSION.sub("", found["asides"]).strip()


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _margin(lines: list[str]) -> int:
    """Where action starts. Scene numbers stand outside it."""
    return min((_indent(line) for line in lines if line.lstrip()[:1].isalpha()), default=0)
