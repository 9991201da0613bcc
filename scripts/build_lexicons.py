"""Rebuilds the tables in figtool/language/data from their makers' data.

    pip install nltk vaderSentiment empath wordfreq
    NLTK_DATA=DIR python scripts/build_lexicons.py

DIR holds nltk's wordnet (3.0), sentiwordnet and opinion_lexicon.
"""

import gzip
from collections import defaultdict
from importlib.resources import files

import orjson

from figtool.language.lexicons import DATA

RAREST_ZIPF = 2.0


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


def main():
    write("vader", "From VADER by C.J. Hutto; MIT licence.", vader())
    write("opinion", "From the opinion lexicon by Minqing Hu and Bing Liu; CC BY 4.0.", opinion())
    write("empath", "From Empath by Ethan Fast; MIT licence.", empath())
    write("wordfreq", "From wordfreq by Robyn Speer; CC BY-SA 4.0.", wordfreq())


if __name__ == "__main__":
    main()
