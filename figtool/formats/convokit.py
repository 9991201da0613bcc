"""ConvoKit's utterances.jsonl."""

from collections.abc import Iterator
from dataclasses import replace

from figtool.formats import json_lines, objects
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".jsonl",)
HAS_COLUMNS = True


def recognises(source: Source) -> bool:
    first = json_lines.first_objects(source)[:1] if json_lines.recognises(source) else []
    needed = ({"text"}, {"conversation_id", "root"}, {"reply_to", "reply-to"})
    return any(all(names & found.keys() for names in needed) for found in first)


def read(source: Source) -> Iterator[list[Record]]:
    first, options = next(iter(json_lines.first_objects(source)), {}), source.options
    source.options = replace(  # its early versions have `root` and `user`
        options,
        scene=options.scene or ("root" if "root" in first else "conversation_id"),
        speaker=options.speaker or ("user" if "user" in first else None),
    )
    for batch in objects.records_of(source, json_lines.values(source)):
        for scene in batch:
            if "utterances" in scene:
                scene["utterances"] = _spoken(scene["utterances"], source)
        yield [scene for scene in batch if scene.get("utterances") != []]


def _spoken(utterances: list[Record], source: Source) -> list[Record]:
    if all(isinstance(u.get("timestamp"), int | float) for u in utterances):
        utterances.sort(key=lambda utterance: utterance["timestamp"])
    spoken = []
    for utterance in utterances:
        if utterance["text"].strip() in ("", "[deleted]", "[removed]"):
            source.leave_out(None, f"{utterance.get('id')} {utterance['text']}", "no text")
        else:
            spoken.append(utterance)
    return spoken
