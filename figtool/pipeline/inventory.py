"""What `info` reports: a model's card, or everything that is at hand."""

from typing import Any

from figtool.features import FEATURE_SETS
from figtool.jsonl import Record
from figtool.language import resources
from figtool.models import METHODS, file
from figtool.pipeline.model import Model, bundled_models, load


def describe_model(model: Model) -> Record:
    return {
        "format": file.FORMAT,
        "method": model.method,
        "classes": model.classes,
        "positive": model.classes[1] if len(model.classes) == 2 else None,
        "threshold": model.decision.threshold,
        "recipe": {name: spec._asdict() for name, spec in model.recipe.items()},
        "holds_text": getattr(model.learner, "HOLDS_TEXT", False),
        **model.card,
    }


def inventory() -> list[Record]:
    rows = [
        _row(
            "method",
            name,
            METHODS[name],
            features=METHODS[name].FEATURES,
            settings=METHODS[name].PARAMS,
        )
        for name in METHODS
    ]
    for name in FEATURE_SETS:
        module = FEATURE_SETS[name]
        settings = getattr(module, "OPTIONS", {})
        rows.append(
            _row("feature set", name, module, groups=list(module.GROUPS), settings=settings)
        )
    for name in bundled_models():
        rows.append({"kind": "model", "name": name, "about": load(name).card.get("about", "")})
    return rows + resources.status()


def _row(kind: str, name: str, module: object, **details: Any) -> Record:
    return {"kind": kind, "name": name, "about": (module.__doc__ or "").split("\n")[0], **details}
