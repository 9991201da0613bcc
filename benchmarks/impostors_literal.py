"""Team UO's pseudo-code, line by line, with random draws. It shares no code with figtool."""

import math
import random
from collections.abc import Callable, Sequence

Vector = dict[str, float]
Document = list[Vector]  # one for each representation
Similarity = Callable[[Document, Document], float]


def measure(name: str, a: Vector, b: Vector) -> float:
    if name == "euclidean":
        return 1 / (1 + math.sqrt(sum((a.get(t, 0) - b.get(t, 0)) ** 2 for t in a | b)))
    if not (shared := a.keys() & b.keys()):
        return 0.0
    if name == "jaccard":
        return len(shared) / len(a | b)
    if name == "minmax":
        most = sum(max(a.get(t, 0), b.get(t, 0)) for t in a | b)
        return sum(min(a[t], b[t]) for t in shared) / most
    dot, x, y = sum(a[t] * b[t] for t in shared), math.hypot(*a.values()), math.hypot(*b.values())
    return (
        dot / {"cosine": x * y, "dice": (x * x + y * y) / 2, "tanimoto": x * x + y * y - dot}[name]
    )


def weighted(weights: Sequence[float], names: Sequence[str]) -> Similarity:
    return lambda d1, d2: sum(
        weight * measure(name, a, b)
        for weight, name, a, b in zip(weights, names, d1, d2, strict=True)
    )


def documents(featurized: list[dict]) -> list[Document]:
    """From the output of `figtool featurize --features impostor`."""
    return [
        [
            {
                name: v
                for name, v in record["features"]["impostor"].items()
                if name.startswith(group)
            }
            for group in ("words:", "punctuation:", "style:")
        ]
        for record in featurized
    ]


def general_impostors(
    text: Document,
    ironic: list[Document],
    impostors: list[Document],
    sim: Similarity,
    k: int,
    n: int,
    delta: float,
    rng: random.Random,
) -> float:
    """The score that the paper compares with θ."""
    matches = 0
    for known in ironic:
        bar, wins = sim(text, known) ** 2 * (1 - 1e-9), 0  # rounding must not break a tie
        for _ in range(k):
            wins += all(bar > sim(text, i) * sim(known, i) for i in rng.sample(impostors, n))
        matches += wins / k > delta
    return matches / len(ironic)
