"""spaCy's English pipeline: found, loaded once, and run in batches with unused parts off."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from figtool.errors import FigtoolError
from figtool.language.resources import TAGGER, tagger_location

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_MOST_STRINGS = 500_000  # spaCy keeps every word that it meets, so a long stream starts afresh
PIECE_CHARACTERS = 10_000  # bounds memory, and is within what Sudachi accepts
_PIECE = re.compile(
    rf".{{1,{PIECE_CHARACTERS}}}\Z"
    rf"|.{{1,{PIECE_CHARACTERS - 2}}}(?:[.!?] |[。！？])"
    rf"|.{{1,{PIECE_CHARACTERS - 1}}} "
    rf"|.{{{PIECE_CHARACTERS}}}",
    re.DOTALL,
)


def english(dependencies: bool = False) -> "Language":
    """Gives tags, parts of speech and lemmas; with `dependencies`, also the parse and sentences."""
    if len(_load(dependencies).vocab.strings) > _MOST_STRINGS:
        _load.cache_clear()
    return _load(dependencies)


@cache
def _load(dependencies: bool) -> "Language":
    if (path := tagger_location()) is None:
        raise FigtoolError(f"the English tagger {TAGGER} is not installed; run `figtool setup`")
    import spacy

    pipeline = spacy.load(path, exclude=["ner", "senter", *([] if dependencies else ["parser"])])
    # The lemmatizer searches these lists for every new word; sets take a tenth of the time.
    lemmas = pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    for part, words in list(lemmas.items()):
        lemmas[part] = frozenset(words)
    return pipeline


def analyse(
    pipeline: "Language", texts: Sequence[str], skip: Iterable[str] = ()
) -> Iterator["Doc"]:
    """A `Doc` for each text, in any spaCy pipeline less the `skip` components.

    A long text is analysed in pieces, which end with a sentence where they can.
    """
    from spacy.tokens import Doc

    pieces = [_PIECE.findall(text) or [""] for text in texts]
    flat = (piece for parts in pieces for piece in parts)
    docs = pipeline.pipe(flat, batch_size=64, disable=list(skip))
    for parts in pieces:
        own = list(islice(docs, len(parts)))
        if len(own) == 1:
            yield own[0]
        else:
            yield Doc.from_docs(own, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]
