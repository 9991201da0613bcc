"""What every kind of dialogue shares: speakers' names, and actions in brackets."""

import re

from figtool.jsonl import Record

OPENERS, CLOSERS = "([{（［【", ")]}）］】"
_BRACKET = re.compile(
    # An emoticon is matched so that its bracket is not.
    r"(?P<face>(?:(?<![^\s.,!?>(\[])[:;=]|(?<=\w)[:;](?=[-']?[()]++(?:\s|\Z)))['^o-]?[()\[\]]++(?!\w)"
    r"|(?<!\S)[()]-?[:;](?!\S)"
    r"|[(（](?:[^\w\s()（）]|[_ツω°ºДд∀ﾟ ]){1,12}+[)）]|\([TtoOxX0][_.][TtoOxX0]\))"
    rf"|[{re.escape(OPENERS + CLOSERS)}]"
)
_ANY_BRACKET = re.compile(f"[{re.escape(OPENERS + CLOSERS)}]")
_TURN = re.compile(
    r"(?P<name>(?:[^\W_]|[@#+])[^:：()\[\]（）!?\"“”。、「<>=]{0,60}+)"
    r"(?P<aside>(?:[(\[（][^()\[\]（）]{0,200}+[)\]）] ?){0,3}+)"
    r"(?:：|:(?!//|[-']?[()]++(?!\S*\w)))\s*+"
)
_JOINERS = frozenset("and & y e et und de del la van von der of the on in at to from with".split())
_ABBREVIATION = re.compile(r"\b(?:[^\W\d]{1,4}|[^\W\d]+(?=\.$))\.")
NOT_NAMES = frozenset(
    "note notes nb ps p.s p.s. edit update warning caution tip hint reminder remember fact pros "
    "cons pro con verdict summary conclusion example problem solution result status error info "
    "debug subject re fyi psa tldr tl;dr breaking news spoiler disclaimer important rating review "
    "report study opinion http https www mailto".split()
)


def split_turn(line: str) -> tuple[str, str] | None:
    """What may be a speaker, and the rest, for a line like `Name (aside): words`."""
    if not (found := _TURN.match(line)):
        return None
    name, rest = " ".join(found["name"].split()), line[found.end() :]
    is_time = name[-1].isdigit() and line[found.end() - 1] in ":：" and re.match(r"\d\d", rest)
    if is_time or name.count(" ") > 7 or not re.search(r"[^\W\d]|^\+\d", name):
        return None
    if ". " in name and "." in _ABBREVIATION.sub("", name):
        return None
    return name, f"{found['aside']} {rest}" if found["aside"] else rest


def is_plainly_a_name(name: str) -> bool:
    """Capitalised like one, or short in a script that has no capitals."""
    words = name.split()
    if name.casefold() in NOT_NAMES or words[0].islower():
        return False
    if name.lower() == name.upper():
        return len(name) <= 16
    return all(not word.islower() or word in _JOINERS for word in words)


def bracketed(text: str) -> list[tuple[int, int]]:
    """The spans of the outermost brackets that are closed, by a bracket of any kind."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    for found in _BRACKET.finditer(text) if _ANY_BRACKET.search(text) else ():
        if found["face"]:
            continue
        if found[0] in OPENERS:
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, found.end()))
    return spans


def depth_change(text: str) -> int:
    """How many more brackets open than close."""
    if not _ANY_BRACKET.search(text):
        return 0
    found = [bracket[0] for bracket in _BRACKET.finditer(text) if not bracket["face"]]
    return sum(1 if bracket in OPENERS else -1 for bracket in found)


def split_actions(text: str) -> tuple[str, list[str]]:
    """The words, and what stood in brackets among them."""
    words, actions, end = [], [], 0
    for start, stop in bracketed(text):
        words.append(text[end:start])
        actions.append(tidy(text[start + 1 : stop - 1]))
        end = stop
        if text[start - 1 : start].isalnum() and text[stop : stop + 1].isalnum():
            words.append(" " * text[stop].isascii())
        elif re.match(r"[.,!?;]+(?:\s|\Z)", text[stop : stop + 8]):
            words[-1] = words[-1].rstrip()
    return tidy("".join((*words, text[end:]))), list(filter(None, actions))


def tidy(text: str) -> str:
    return " ".join(text.split())


def utterance(speaker: str | None, text: str, **fields: object) -> Record:
    """With its actions taken out of its words, and no field that has nothing in it."""
    words, actions = split_actions(text)
    record: Record = {"speaker": speaker, "text": words} if speaker else {"text": words}
    if actions:
        record["actions"] = actions
    return record | {name: value for name, value in fields.items() if value not in (None, [])}


class Script:
    """Gathers turns into scenes. A direction waits for the next turn."""

    def __init__(self) -> None:
        self.scenes: list[Record] = []
        self.directions: list[str] = []
        self.setting: str | None = None
        self.is_in_scene = False

    def start_scene(self, setting: str) -> None:
        if self.setting and not self.is_in_scene:  # nobody spoke there
            self.directions.append(self.setting)
        self.setting, self.is_in_scene = setting, False

    def say(self, speaker: str | None, text: str) -> None:
        if not self.is_in_scene:
            setting = {"setting": self.setting} if self.setting else {}
            self.scenes.append(setting | {"utterances": []})
            self.is_in_scene = True
        self.scenes[-1]["utterances"].append(utterance(speaker, text, directions=self.directions))
        self.directions = []

    def unspoken(self) -> list[str]:
        """What came after the last turn."""
        self.start_scene("")
        return self.directions
