"""A transcript or screenplay on a web page."""

import re
from collections.abc import Iterator

from figtool.formats import screenplay, transcript
from figtool.formats.source import Source
from figtool.jsonl import Record

EXTENSIONS = (".html", ".htm", ".xhtml")
_START = re.compile(
    r"(?i)\s*<(?:!doctype html|\?xml|!--|(?:html|head|body|meta|title|div|p|pre|h\d)\b)"
)
_BLOCKS = "p,div,li,tr,dt,h1,h2,h3,h4,h5,h6,hr,blockquote,center,table,pre,section,article"
_BREAK, _SPACE = "\ue000", "\ue001"  # from the private use area, to outlast the tidying of spaces


def recognises(source: Source) -> bool:
    return _START.match(source.head) is not None


def read(source: Source) -> Iterator[list[Record]]:
    lines = _visible_text(source.text()).split("\n")
    if screenplay.looks_like_one(lines[:400]):
        yield screenplay.scenes(lines, source)
    else:
        yield transcript.scenes(source, enumerate(lines, 1))


def _visible_text(page: str) -> str:
    """Lines as a browser breaks them, with an empty one between paragraphs."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(page)
    tree.strip_tags(["script", "style", "noscript", "template", "title", "nav"])
    for node in tree.css("br"):
        node.insert_before(_BREAK)
    for node in tree.css("td,th,dd"):
        node.insert_before(" ")
    for node in tree.css(_BLOCKS):
        node.insert_before(2 * _BREAK)
        node.insert_after(2 * _BREAK)
    for node in tree.css("pre:not(pre pre)"):
        node.replace_with(node.text().expandtabs().replace("\n", _BREAK).replace(" ", _SPACE))
    text = " ".join((tree.body.text() if tree.body else "").split())
    return "\n".join(line.strip() for line in text.split(_BREAK)).replace(_SPACE, " ")
