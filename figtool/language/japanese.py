"""Japanese: telling it by script, parsing it with GiNZA, and spelling its words one way."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from figtool.errors import FigtoolError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

NOT = "ない"
_LONGEST = 300  # characters parsed at once; GiNZA's time grows faster than a sentence's length
_SENTENCE = re.compile(
    rf"[^。｡！？!?]{{1,{_LONGEST}}}(?:[。｡！？!?]{{1,20}}|\Z)"
    rf"|[^。｡！？!?]{{1,{_LONGEST}}}[、 ]"
    rf"|[^。｡！？!?]{{1,{_LONGEST}}}"
)
_JAPANESE = re.compile("[ぁ-ゖァ-ヺ一-鿿ｦ-ﾝ]")
_LATIN = re.compile("[A-Za-z]")


class Word(NamedTuple):
    forms: tuple[str, ...]  # the standard spelling of the lemma, the lemma, and as written
    tag: str  # Sudachi's
    pos: str
    opens: bool  # a bunsetsu
    head: int  # the word of its sentence that it depends on
    start: int
    end: int


def is_japanese(text: str) -> bool:
    """A Japanese character says about as much as four letters; one alone may be an emoticon."""
    if text.isascii():
        return False
    ours, latin = len(_JAPANESE.findall(text)), len(_LATIN.findall(text))
    return 4 * ours > latin and (ours > 1 or not latin)


@cache
def pipeline() -> "Language":
    if not find_spec("ja_ginza"):
        raise FigtoolError(
            "Japanese needs the GiNZA parser; in figtool's folder, run `pip install '.[ja]'`"
        )
    import spacy

    return spacy.load("ja_ginza", exclude=["ner", "compound_splitter"])


def parse(texts: Sequence[str]) -> list[list[list[Word]]]:
    """Each text's sentences. They are cut here, since GiNZA runs short ones together."""
    sentences = [list(_SENTENCE.finditer(text)) for text in texts]
    docs = pipeline().pipe((found[0] for own in sentences for found in own), batch_size=64)
    return [
        [_words(doc, found.start()) for found, doc in zip(own, islice(docs, len(own)), strict=True)]
        for own in sentences
    ]


def spell(expression: str) -> list[tuple[str, str]]:
    """The standard spelling and tag of each word of a dictionary's expression, without parsing."""
    tokenizer: Any = pipeline().tokenizer
    return [
        (_standard(word.normalized_form(), word.dictionary_form(), tag), tag)
        for word in tokenizer.tokenizer.tokenize(expression[:_LONGEST])
        for tag in ["-".join(word.part_of_speech())]
    ]


def _words(doc: "Doc", offset: int) -> list[Word]:
    from ginza import bunsetu_bi_labels

    return [
        Word(
            (
                _standard(token.norm_, token.lemma_, token.tag_),
                token.lemma_,
                unicodedata.normalize("NFKC", token.text),
            ),
            token.tag_,
            token.pos_,
            place == "B",
            token.head.i,
            offset + token.idx,
            offset + token.idx + len(token),
        )
        for token, place in zip(doc, bunsetu_bi_labels(doc), strict=True)
    ]


def _standard(norm: str, lemma: str, tag: str) -> str:
    """Sudachi's normal form, but with one spelling of "not", and 使える kept apart from 使う."""
    if norm in ("ず", "無し", "なし"):
        return NOT
    if tag.startswith("動詞") and re.search("[えけげせてねべめれ]る$", lemma):
        return (
            norm
            if re.search("[ぁ-ゖ]る$|出る$|寝る$", norm) and norm[-2] not in "まがわ"
            else lemma
        )
    return norm.replace("無い", NOT)
