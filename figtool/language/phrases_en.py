"""English phrases after Bharti et al.: a verb with its adverbs and object is a situation, and
a noun phrase, an adjective phrase or a verb of present feeling is sentiment."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from figtool.language import lexicons, resources, tagger
from figtool.language.polarity import (
    SENTIMENT,
    SITUATION,
    Dictionary,
    Entry,
    Phrase,
    bundled_table,
    interjection_rule,
)

if TYPE_CHECKING:
    from spacy.tokens import Doc

frequencies = lexicons.frequencies

_ATTRIBUTES = "LEMMA LOWER POS DEP HEAD IDX LENGTH SENT_START IS_LOWER IS_UPPER".split()
_WORD_BREAK = re.compile(r"(?<=\w)(?:-(?=\w)|(?=n't\b|'(?:s|m|d|ll|re|ve)\b))")
_FIRM = 1.5  # below this VADER lists words such as "want", "hand" and "number"
_HEADS = frozenset("NOUN PROPN VERB ADJ ADV INTJ".split())
_FUNCTIONAL = frozenset("PRON AUX PUNCT INTJ DET SCONJ ADV".split())
_MODIFIERS = frozenset("amod compound advmod det neg aux auxpass prt nummod preconj".split())
_NEGATORS = frozenset("not no never hardly barely scarcely neither nor nothing none nt".split())
_FEELINGS = frozenset(
    "love like adore enjoy appreciate recommend thank admire hate dislike despise loathe detest "
    "regret".split()
)
# Verbs whose negation belongs to their complement: "I don't think it is good".
_TRANSPARENT = frozenset(
    "be seem look feel sound taste smell get think believe find say call".split()
)
_UTMOST = frozenset("enough more happier better worse easier".split())
_COMPLEMENTS = frozenset("acomp attr xcomp ccomp oprd".split())


class Parse(NamedTuple):
    """Columns, with an item for each word."""

    forms: list[tuple[str, str]]  # the lemma and the word, in lower case
    pos: list[str]
    relations: list[str]
    heads: list[int]
    starts: list[int]
    ends: list[int]
    sentences: list[int]


@cache
def dictionary(installed: tuple[tuple[str, str], ...]) -> Dictionary:
    """The open lexicons, overridden by our review expressions and then by the user's own."""
    firm = {
        w: 1 if score > 0 else -1 for w, score in lexicons.vader().items() if abs(score) >= _FIRM
    }
    own = [resources.lexicon(*copy) for copy in installed if copy[0] == "polarity"]
    return Dictionary([firm | lexicons.opinion(), bundled_table("en"), *own], _keys, " ")


def parse(texts: Sequence[str]) -> list[Parse]:
    plain = [text.replace("’", "'") for text in texts]  # the tagger misreads "isn’t"
    return list(map(_columns, tagger.analyse(tagger.english(dependencies=True), plain)))


def has_interjection(words: Parse) -> bool:
    return interjection_rule(words.pos)


def arcs(words: Parse) -> list[str]:
    columns = zip(words.forms, words.pos, words.relations, words.heads, strict=True)
    return [
        f"{word if pos in _FUNCTIONAL else pos} {relation} of {words.pos[head]}"
        for (_, word), pos, relation, head in columns
    ]


def phrases(words: Parse, known: Dictionary) -> list[Phrase]:
    listed = dict(_expressions(words, known))
    members = _members(words)
    negated = _negated(words)
    names = {at for at, pos in enumerate(words.pos) if pos == "PROPN"}
    found = []
    for head, own in members.items():
        if not names.isdisjoint(own):
            continue
        lemma = words.forms[head][0]
        deciding, entry, last = head, Entry(0, lemma, 0), head
        if polar := [at for at in own if at in listed]:
            # "pretty bad" goes by its head, but "terrible support" and "works badly" do not.
            by_head = words.pos[head] in ("ADJ", "ADV") or lemma in _FEELINGS
            deciding = min(
                polar, key=lambda at: (by_head or listed[at][0].polarity >= 0, at != head)
            )
            entry, last = listed[deciding]
        elif words.pos[head] == "ADV":
            continue
        governed = (head,) if deciding == head else (head, deciding, words.heads[deciding])
        negators = [negated[at] for at in governed if at in negated]
        span = words.starts[min([own[0], *negators])], words.ends[max(own[-1], last)]
        kind, sentence = _kind(words, head), words.sentences[head]
        found.append(Phrase(kind, entry.lemma, entry.polarity, bool(negators), *span, sentence))
    return found


def _keys(expression: str) -> list[str]:
    """Cut into words as the tagger cuts them, less any hyphens."""
    written = expression.lower().replace("’", "'")
    return [written if written.isalpha() else _WORD_BREAK.sub(" ", written), written]


def _columns(doc: "Doc") -> Parse:
    table = doc.to_array([*_ATTRIBUTES])
    strings = doc.vocab.strings
    steps, starts, lengths, opens, small, shouted = table.T[4:].astype(np.int64)
    sentences = (opens == 1).cumsum()
    # The tagger takes capitals for names, but they are no sign of one in a title or a shout.
    titled = (np.bincount(sentences, small) == 0)[sentences] | (shouted > 0)
    table[titled & (table[:, 2] == strings["PROPN"]), 2] = strings["NOUN"]
    lemmas, lowers, pos, relations = (
        [strings[key] for key in keys] for keys in table.T[:4].tolist()
    )
    return Parse(
        [(lemma.lower(), lower) for lemma, lower in zip(lemmas, lowers, strict=True)],
        pos,
        relations,
        [at + step for at, step in enumerate(steps.tolist())],
        starts.tolist(),
        (starts + lengths).tolist(),
        sentences.tolist(),
    )


def _expressions(words: Parse, known: Dictionary) -> Iterator[tuple[int, tuple[Entry, int]]]:
    """The polar entries by their first word, each with its last."""
    gaps = {  # as in "threw it away" and "well-made"
        at
        for at, pos in enumerate(words.pos)
        if pos in ("PRON", "DET") or words.forms[at][1] == "-"
    }
    done = 0
    for at, forms in enumerate(words.forms):
        if at < done or known.openers.isdisjoint(forms):
            continue
        if found := known.match(words.forms, at, gaps):
            done = found[1] + 1
            if found[0].polarity:
                yield at, found


def _members(words: Parse) -> dict[int, list[int]]:
    """The words of each phrase, by its head."""
    pos, relations, heads = words.pos, words.relations, words.heads
    named = {
        heads[at] for at, tag in enumerate(pos) if tag == "PROPN" and relations[at] == "compound"
    }
    joins = [
        relation in _MODIFIERS
        or (
            relation == "dobj"
            and pos[at] != "PROPN"
            and at not in named
            and words.forms[heads[at]][0] not in _FEELINGS
        )
        for at, relation in enumerate(relations)
    ]
    for at, (_, word) in enumerate(words.forms[1:]):
        if word == "," and relations[at] == "advmod":  # "Great, it broke" is two phrases
            joins[at] = False
    members = defaultdict(list)
    for at in range(len(pos)):
        head = at
        while joins[head] and pos[heads[head]] in _HEADS:
            head = heads[head]
        if pos[head] in _HEADS:
            members[head].append(at)
    return members


def _kind(words: Parse, head: int) -> str:
    """While "I love it" states a feeling, "I loved it" tells what happened."""
    lemma, word = words.forms[head]
    feels = lemma in _FEELINGS and not word.endswith(("ed", "ing"))
    return SITUATION if words.pos[head] == "VERB" and not feels else SENTIMENT


def _negated(words: Parse) -> dict[int, int]:
    """The words that a negation governs, each with its negator. Two negations cancel."""
    lemmas = [forms[0] for forms in words.forms] + [""]
    negated: dict[int, int] = {}

    def flip(word: int, negator: int) -> None:
        if negated.pop(word, None) is None:
            negated[word] = negator

    for at, head in enumerate(words.heads):
        if lemmas[at] in _NEGATORS or words.relations[at] == "neg":
            if words.relations[at] != "intj" and head != at and not _is_emphatic(words, lemmas, at):
                flip(head, at)
        elif words.relations[at] in ("pobj", "pcomp") and lemmas[head] == "without":
            flip(at, head)
    for at, head in enumerate(words.heads if negated else ()):
        if head in negated and words.relations[at] in _COMPLEMENTS and lemmas[head] in _TRANSPARENT:
            flip(at, negated[head])
    return negated


def _is_emphatic(words: Parse, lemmas: list[str], at: int) -> bool:
    """As in "not only good", "couldn't be happier" and "can't recommend it enough"."""
    if lemmas[at + 1] in ("only", "just"):
        return True
    following = [word for _, word in words.forms[at + 2 : at + 6]]
    return lemmas[at - 1] in ("can", "could", "ca") and not _UTMOST.isdisjoint(following)
