"""The scikit-learn peer. As a program, it fits once on a JSONL file."""

import sys
from pathlib import Path

from harness import read, utterances
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union


def fit(path: Path) -> Pipeline:
    rows = utterances(read(path))
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
    )
    learner = LogisticRegression(C=2, class_weight="balanced", solver="liblinear")
    return make_pipeline(features, learner).fit(
        [r["text"] for r in rows], [r["label"] for r in rows]
    )


if __name__ == "__main__":
    fit(Path(sys.argv[1]))
