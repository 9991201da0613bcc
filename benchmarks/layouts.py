"""The same turns written in every input format, to time `parse` on."""

import csv
import io
from collections.abc import Callable

import orjson

from figtool.formats.export import write_sheet

Turns = list[tuple[str, str]]  # speaker and text
ASS = (
    "[Script Info]\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
)


def each(opening: str, template: str) -> Callable[[Turns], bytes]:
    def written(turns: Turns) -> bytes:
        clock = (f"{i // 3600 % 10:02}:{i // 60 % 60:02}:{i % 60:02}" for i in range(len(turns)))
        rows = (
            template.format(n=n, who=who, WHO=who.upper(), text=text, at=at)
            for n, ((who, text), at) in enumerate(zip(turns, clock, strict=True))
        )
        return (opening + "".join(rows)).encode()

    return written


def objects(
    make: Callable[[int, str, str], dict], as_array: bool = False
) -> Callable[[Turns], bytes]:
    def written(turns: Turns) -> bytes:
        found = [make(n, *turn) for n, turn in enumerate(turns)]
        return orjson.dumps(found) if as_array else b"\n".join(map(orjson.dumps, found))

    return written


def delimited(delimiter: str) -> Callable[[Turns], bytes]:
    def written(turns: Turns) -> bytes:
        rows = [("id", "speaker", "text"), *((n, *turn) for n, turn in enumerate(turns))]
        csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
        return stream.getvalue().encode()

    return written


def workbook(turns: Turns) -> bytes:
    write_sheet(
        [{"speaker": who, "text": text} for who, text in turns], "xlsx", out := io.BytesIO()
    )
    return out.getvalue()


LAYOUTS = {
    "lines": each("", "{text}\n"),
    "csv": delimited(","),
    "tsv": delimited("\t"),
    "xlsx": workbook,
    "jsonl": objects(lambda n, who, text: {"speaker": who, "body": text}),
    "json": objects(lambda n, who, text: {"speaker": who, "body": text}, as_array=True),
    "fasttext": each("", "__label__1 {text}\n"),
    "transcript": each("[Scene: A room.]\n", "{who}: {text}\n"),
    "html": each("<html><p>[Scene: A room.]", "<p><b>{who}:</b> {text}</p>\n"),
    "screenplay": each("INT. ROOM\n", "\n" + " " * 22 + "{WHO}\n" + " " * 10 + "{text}\n"),
    "fountain": each("INT. ROOM\n", "\n{WHO}\n{text}\n"),
    "srt": each("", "{n}\n{at},000 --> {at},900\n{text}\n\n"),
    "vtt": each("WEBVTT\n", "\n{at}.000 --> {at}.900\n<v {who}>{text}\n"),
    "ass": each(ASS, "Dialogue: 0,{at}.00,{at}.90,A,{who},0,0,0,,{text}\n"),
    "whatsapp": each("", "[13.02.25, {at}] {who}: {text}\n"),
    "slack": objects(
        lambda n, who, text: {"type": "message", "ts": f"{n}.0", "user": who, "text": text}, True
    ),
    "messages": objects(lambda n, who, text: {"messages": [{"role": "user", "content": text}]}),
    "convokit": objects(
        lambda n, who, text: {
            "conversation_id": n // 20,
            "reply_to": None,
            "speaker": who,
            "text": text,
        }
    ),
}
