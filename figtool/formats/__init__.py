"""Input formats: one module each, following `protocol.Format`."""

from figtool.formats.protocol import Format
from figtool.registry import Registry

# Content is shown to them in this order, so the particular come before the general.
FORMATS: Registry[Format] = Registry(
    "format",
    {
        "xlsx": "figtool.formats.xlsx",
        "vtt": "figtool.formats.vtt",
        "srt": "figtool.formats.srt",
        "ass": "figtool.formats.ass",
        "html": "figtool.formats.html",
        "whatsapp": "figtool.formats.whatsapp",
        "slack": "figtool.formats.slack",
        "messages": "figtool.formats.messages",
        "convokit": "figtool.formats.convokit",
        "jsonl": "figtool.formats.json_lines",
        "json": "figtool.formats.json_document",
        "fasttext": "figtool.formats.fasttext",
        "screenplay": "figtool.formats.screenplay",
        "fountain": "figtool.formats.fountain",
        "csv": "figtool.formats.delimited",
        "tsv": "figtool.formats.tsv",
        "transcript": "figtool.formats.transcript",
        "lines": "figtool.formats.lines",
    },
)
