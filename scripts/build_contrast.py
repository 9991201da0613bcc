"""Rebuilds the untrained contrast models, and the Japanese word frequencies that break ties.

pip install wordfreq
python scripts/build_contrast.py
"""

from pathlib import Path

from build_lexicons import write
from wordfreq import get_frequency_list

from figtool import __version__
from figtool.features.phrases import RULE_GROUPS
from figtool.features.protocol import Spec
from figtool.language.contrast import AS_INSTALLED
from figtool.language.japanese import is_japanese
from figtool.models.contrast import PARAMS
from figtool.pipeline.decision import Decision
from figtool.pipeline.model import BUNDLED_FOLDER, Model

RAREST_ZIPF = 3.0
SOURCES = {
    "ja": ("Japanese", "figtool's model-labelled dictionary"),
    "en": ("English", "Hu and Liu's lexicon, VADER and figtool's model-labelled additions"),
}


def japanese_frequencies():
    bands = {(900 - step) / 100: words for step, words in enumerate(get_frequency_list("ja"))}
    kept = {zipf: list(filter(is_japanese, words)) for zipf, words in bands.items()}
    return {str(zipf): words for zipf, words in kept.items() if words and zipf >= RAREST_ZIPF}


def untrained(lang):
    language, source = SOURCES[lang]
    card = {
        "figtool": __version__,
        "about": f"Sarcasm in {language} reviews by the contrast rule; untrained",
        "language": lang,
        "polarities": f"{source}, and any dictionaries that you install",
        "score": "ranks by the strength of the contrast; not a probability",
    }
    recipe = {"phrases": Spec(list(RULE_GROUPS), {"lang": lang}, AS_INSTALLED)}
    state = {name: PARAMS[name] for name in ("iws", "scope")}
    decision = Decision(1.0, [0.0, 0.0], 0.5, [1.0, 1.0])
    return Model("contrast", recipe, [False, True], state, decision, card)


if __name__ == "__main__":
    write("wordfreq-ja", "From wordfreq by Robyn Speer; CC BY-SA 4.0.", japanese_frequencies())
    for lang in SOURCES:
        untrained(lang).save(Path(BUNDLED_FOLDER, f"contrast-{lang}.joblib"))
