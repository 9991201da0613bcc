"""Japanese phrases: a bunsetsu headed by a verb is a situation, and others are sentiment."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache

from figtool.language import japanese, lexicons, resources
from figtool.language.japanese import NOT, Word
from figtool.language.polarity import (
    SENTIMENT,
    SITUATION,
    Dictionary,
    Entry,
    Phrase,
    bundled_table,
    interjection_rule,
)

parse = japanese.parse

_CASE_PARTICLES = frozenset("が は も を の".split())
_DO = frozenset("為る 出来る 致す 頂く 頂ける 下さる".split())
_CONTENT = ("名詞", "形容詞", "形状詞", "感動詞", "動詞", "接尾辞")
# Words that undo what they follow: "not", "hard to", "few", "lacking".
_NEGATORS = frozenset(f"{NOT} まい 難い 辛い 少ない 欠ける 不足 皆無 無くなる 乏しい".split())
# Words that may stand between an expression and its negation, as in 良いとは思えなかった.
_LIGHT = _DO | frozenset(
    "有る 居る 成る なれる 言う 言える いえる 思う 思える 感ずる 感じる 呉れる くれる 貰う 貰える "
    "もらえる いただける 事 訳 物 程 さ 感 性 的 気 様 そう 点 所 余り 全く 全然 特に 何 一切 殆ど "
    "然程 其れ".split()
)
_CLAUSE_ENDS = frozenset("けれど けど が し から ば たら なら ながら のに しか だけ ばかり".split())
# What looks like negation and is not: じゃないか, なければ, てならない, ずにはいられない.
_NOT_NEGATION = re.compile(
    r"(?:じゃ|では)(?:ない|ありません)(?:ですか|でしょうか|だろうか|か(?![っらも])|の?\?)"
    r"|なければ|なきゃ|なくては|[てで]な(?:らな|りませ)|ずには|[はも]?なくて?も"
)
_INTENSIFIERS = frozenset("凄い 酷い 恐ろしい くそ 糞 馬鹿".split())
# Adjectives that the tokenizer takes for a negated verb.
_ADJECTIVES = frozenset(
    "つまらない つまらん つまんない くだらない 物足りない たまらない 申し分ない".split()
)
_SCRIPTS = ("[ァ-ヺ]", "[0-9]")
_REACH = 12  # words searched for a negation


@cache
def dictionary(installed: tuple[tuple[str, str], ...]) -> Dictionary:
    """Ours, overridden by Tohoku's where they take a side, and then by the user's own."""
    layers = [bundled_table("ja")]
    for role, fingerprint in installed:
        table = resources.lexicon(role, fingerprint)
        layers.append({key: sign for key, sign in table.items() if sign or role == "polarity"})
    return Dictionary(layers, _keys, "")


@cache
def frequencies() -> dict[str, float]:
    table = lexicons.table("wordfreq-ja")
    return {word: float(zipf) for zipf, words in table.items() for word in words}


def has_interjection(sentences: list[list[Word]]) -> bool:
    return interjection_rule(word.pos for words in sentences for word in words)


def arcs(sentences: list[list[Word]]) -> list[str]:
    return [
        f"{word.pos if word.tag.startswith(_CONTENT) else word.forms[0]} of {words[word.head].pos}"
        for words in sentences
        for word in words
    ]


def phrases(sentences: list[list[Word]], known: Dictionary) -> list[Phrase]:
    return [
        phrase
        for number, words in enumerate(sentences)
        for phrase in _sentence_phrases(words, number, known)
    ]


def _keys(expression: str) -> list[str]:
    written = unicodedata.normalize("NFKC", expression).replace(" ", "")
    standard = "".join(
        spelling
        for spelling, tag in japanese.spell(written)
        if spelling != "ます" and not (tag.startswith("助詞") and spelling in _CASE_PARTICLES)
    )
    # Katakana marks a sense of its own (ウケる is not 受ける), and 十分 is not 10分.
    changed = any(bool(re.search(s, written)) != bool(re.search(s, standard)) for s in _SCRIPTS)
    return [written] if changed or not standard else [standard, written]


def _sentence_phrases(words: list[Word], sentence: int, known: Dictionary) -> Iterator[Phrase]:
    forms = [word.forms for word in words]
    gaps = {
        at
        for at, word in enumerate(words)
        if word.forms[0] in _CASE_PARTICLES
        or word.forms[0] in ("ます", "有る")
        or word.tag == "副詞"
    }
    starts = [at for at, word in enumerate(words) if word.opens] + [len(words)]
    done = 0
    for first, stop in zip(starts, starts[1:], strict=False):
        if first < done:
            continue
        entry, begin, last = _expression(words, forms, range(first, stop), gaps, known)
        done = starts[bisect(starts, last)]
        head = max(begin, _head(words, starts[bisect(starts, last) - 1], done))
        if entry is None:
            if not words[head].tag.startswith(_CONTENT):
                continue
            entry, last = Entry(0, words[head].forms[0], 0), head
        negations = _negations(words, last + 1, len(words) if entry.polarity else done)
        done = starts[bisect(starts, max([last, *negations]))]
        # A name that the dictionary lists is slang which the tokenizer does not know.
        others = (
            words[first:begin] + words[last + 1 : done] if entry.polarity else words[first:done]
        )
        if not any("固有名詞" in word.tag for word in others):
            final = next((w for w in reversed(words[first:done]) if w.pos != "PUNCT"), words[first])
            negated, span = len(negations) % 2 == 1, (words[first].start, final.end)
            kind = SENTIMENT if entry.lemma in _ADJECTIVES else _kind(words, head)
            yield Phrase(kind, entry.lemma, entry.polarity, negated, *span, sentence)


def _expression(
    words: list[Word],
    forms: Sequence[Sequence[str]],
    bunsetsu: range,
    gaps: set[int],
    known: Dictionary,
) -> tuple[Entry | None, int, int]:
    """The first entry that starts in a bunsetsu, with its first and last word."""
    for at in bunsetsu:
        if known.openers.isdisjoint(forms[at]) or words[at].tag.startswith(("助詞", "助動詞")):
            continue
        if (found := known.match(forms, at, gaps)) and (found[1] > at or _judges(words, at)):
            return found[0], at, found[1]
    return None, bunsetsu[0], bunsetsu[0]


def _judges(words: list[Word], at: int) -> bool:
    """False for a mere intensifier (すごく悪い, クソ面白い) and for a wish (あればいい)."""
    spelling, _, written = words[at].forms
    if spelling in _INTENSIFIERS and at + 1 < len(words) and words[at + 1].forms[0] != NOT:
        following = words[at + 1].tag
        return not following.startswith(("形容詞", "形状詞")) and written not in ("すごく", "凄く")
    return not (spelling == "良い" and at > 0 and words[at - 1].forms[2] in ("ば", "たら"))


def _head(words: list[Word], first: int, stop: int) -> int:
    """The word that links its bunsetsu to the rest of the sentence."""
    return next(
        (
            at
            for at in range(first, stop)
            if words[at].head == at or not first <= words[at].head < stop
        ),
        first,
    )


def _kind(words: list[Word], head: int) -> str:
    does = head + 1 < len(words) and words[head + 1].forms[0] in _DO
    tag = words[head].tag
    return SITUATION if tag.startswith(("動詞", "副詞")) or (does and "サ変" in tag) else SENTIMENT


def _negations(words: list[Word], start: int, stop: int) -> list[int]:
    """The negators in the run of function words that follows an expression."""
    found = []
    for at in range(start, min(stop, start + _REACH)):
        spelling, tag = words[at].forms[0], words[at].tag
        if spelling in _NEGATORS:
            if not _NOT_NEGATION.search(
                "".join(w.forms[2] for w in words[max(at - 3, 0) : at + 4])
            ):
                found.append(at)
            continue
        ends_clause = spelling in _CLAUSE_ENDS and not tag.startswith("助詞-格助詞")
        if ends_clause or not (spelling in _LIGHT or tag.startswith(("助詞", "助動詞"))):
            break
    return found
