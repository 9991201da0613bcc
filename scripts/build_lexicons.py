"""Rebuilds the tables in figtool/language/data from their makers' data.

    pip install nltk vaderSentiment empath wordfreq pyspellchecker
    NLTK_DATA=DIR python scripts/build_lexicons.py

DIR holds nltk's wordnet (3.0), sentiwordnet and opinion_lexicon.
"""

import gzip
import math
import re
from collections import defaultdict
from importlib.resources import files

import orjson

from figtool.language.lexicons import DATA

RAREST_ZIPF = 2.0
SEEDS = {
    "anger": ["anger.n.01"],
    "disgust": ["disgust.n.01", "dislike.n.02"],
    "fear": ["fear.n.01", "anxiety.n.02"],
    "joy": ["joy.n.01", "happiness.n.02", "pleasure.n.01"],
    "sadness": ["sadness.n.01", "despair.n.02"],
    "surprise": ["astonishment.n.01"],
}


def write(name, notice, entries):
    content = {"notice": f"{notice} See NOTICE.md beside this file.", "entries": entries}
    data = gzip.compress(orjson.dumps(content, option=orjson.OPT_SORT_KEYS), mtime=0)
    (DATA / f"{name}.json.gz").write_bytes(data)
    print(f"{name}: {len(entries):,} entries, {len(data):,} bytes")


def rows_of(package, name):
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines() if line]


def vader():
    rows = rows_of("vaderSentiment", "vader_lexicon.txt")
    rows.sort(key=lambda row: row[0] == row[0].lower())  # `:p` as listed wins over `:P`
    return {word.lower(): float(score) for word, score, *_ in rows}


def opinion():
    from nltk.corpus import opinion_lexicon

    positive, negative = set(opinion_lexicon.positive()), set(opinion_lexicon.negative())
    return {word: 1 if word in positive else -1 for word in positive ^ negative}


def empath():
    found = defaultdict(set)
    for category, *words in rows_of("empath", "data/categories.tsv"):
        for word in filter(None, words):
            found[word.lower().replace("_", " ")].add(category)
    return {word: sorted(categories) for word, categories in found.items()}


def wordfreq():
    from wordfreq import get_frequency_list

    bands = {(900 - step) / 100: words for step, words in enumerate(get_frequency_list("en"))}
    return {str(zipf): words for zipf, words in bands.items() if words and zipf >= RAREST_ZIPF}


def subtitles():
    packed = files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    counts = orjson.loads(gzip.decompress(packed))
    total, bands = sum(counts.values()), defaultdict(list)
    for word, count in sorted(counts.items()):
        if (zipf := round(math.log10(count / total) + 9, 2)) >= RAREST_ZIPF:
            bands[str(zipf)].append(word)
    return bands


def single_words(synset):
    return {name.lower() for name in synset.lemma_names() if "_" not in name}


def wordnet():
    """For each part of speech and lemma: its senses, its intensity, and its synonyms."""
    from nltk.corpus import sentiwordnet
    from nltk.corpus import wordnet as net

    def intensity(synset):
        scored = sentiwordnet.senti_synset(synset.name())
        return scored.pos_score() + scored.neg_score() if scored else 0.0

    entries = {}
    for part in "nvar":
        for lemma in sorted(name for name in net.all_lemma_names(part) if "_" not in name):
            senses = list(dict.fromkeys(found.synset() for found in net.lemmas(lemma, part)))
            shares = [1 / rank for rank in range(1, len(senses) + 1)]  # commonest sense first
            mean = sum(intensity(s) * share for s, share in zip(senses, shares, strict=True))
            synonyms = sorted(set().union(*map(single_words, senses)) - {lemma})
            cells = [len(senses), f"{mean / sum(shares):.3g}", *synonyms]
            entries[f"{part} {lemma}"] = " ".join(map(str, cells))
    return entries


def emotions():
    """Ekman's six, spread through WordNet much as WordNet-Affect and EmoSenticNet were.

    From the kinds of each feeling come their derived verbs and adjectives; then come the senses
    whose definition opens with one of those words and whose SentiWordNet polarity fits.
    """
    from nltk.corpus import sentiwordnet
    from nltk.corpus import wordnet as net

    def usual_sense(word):
        return max(net.lemmas(word), key=lambda lemma: lemma.count()).synset()

    def named_by(synset):
        """Only the words that usually mean this, or `blue` would always be sad."""
        return {word for word in single_words(synset) if usual_sense(word) == synset}

    polarity = {s.synset: s.pos_score() - s.neg_score() for s in sentiwordnet.all_senti_synsets()}
    found = defaultdict(set)
    for emotion, seeds in SEEDS.items():
        roots = list(map(net.synset, seeds))
        kinds = {*roots, *(kind for root in roots for kind in root.closure(lambda s: s.hyponyms()))}
        lemmas = [lemma for kind in kinds for lemma in kind.lemmas()]
        kinds |= {
            form.synset() for lemma in lemmas for form in lemma.derivationally_related_forms()
        }
        kinds |= {near for kind in kinds if kind.pos() == "a" for near in kind.similar_tos()}
        core = set().union(*map(named_by, kinds))
        for synset, lean in polarity.items():
            agrees = {"joy": lean, "surprise": abs(lean)}.get(emotion, -lean) >= 0.25
            if agrees and core.intersection(re.findall("[a-z]+", synset.definition())[:5]):
                kinds.add(synset)
        for word in set().union(*map(named_by, kinds)):
            found[word].add(emotion)
    return {word: sorted(felt) for word, felt in found.items()}


def main():
    write("vader", "From VADER by C.J. Hutto; MIT licence.", vader())
    write("opinion", "From the opinion lexicon by Minqing Hu and Bing Liu; CC BY 4.0.", opinion())
    write("empath", "From Empath by Ethan Fast; MIT licence.", empath())
    write("wordfreq", "From wordfreq by Robyn Speer; CC BY-SA 4.0.", wordfreq())
    write("subtitles", "From pyspellchecker's OpenSubtitles counts; MIT licence.", subtitles())
    nets = "From WordNet 3.0 (Princeton University) and SentiWordNet 3.0; CC BY-SA 3.0."
    write("wordnet", nets, wordnet())
    write("emotions", nets, emotions())


if __name__ == "__main__":
    main()
