"""Which features to compute and how: from `--features`, `--set` and `--lang`, or from records."""

import re
from collections.abc import Mapping
from typing import Any

from figtool.errors import FigtoolError, UsageError
from figtool.features import FEATURE_SETS
from figtool.features.block import Group
from figtool.features.protocol import Spec
from figtool.records import Scenes

Recipe = dict[str, Spec]

OWN_GROUP = "own"
_OWN_SPEC = Spec([OWN_GROUP], {}, {})


class UnknownSetting(UsageError):
    pass


def is_own(spec: Spec) -> bool:
    """Whether the set is a user's own, which figtool reads but cannot compute."""
    return spec == _OWN_SPEC


def group_of(name: str, spec: Spec, group: str) -> Group:
    if is_own(spec):
        return Group(measures=True)
    feature_set = FEATURE_SETS[name]
    found = feature_set.GROUPS.get(group, getattr(feature_set, "ANY_GROUP", None))
    if found is None:
        choices = ", ".join(feature_set.GROUPS)
        raise UsageError(f"{name} has no group {group!r}; choose from {choices}")
    return found


def is_slow(recipe: Recipe) -> bool:
    return any(
        getattr(FEATURE_SETS[name], "SLOW", False) for name in recipe if name in FEATURE_SETS
    )


def parse_recipe(features: str, own: tuple[str, ...] = ()) -> Recipe:
    """From `SET[,SET.group…]`, with default options. The `own` sets are always added."""
    chosen: dict[str, list[str]] = {}
    for item in filter(None, re.split(r"\s*,\s*", features.strip())):
        name, _, group = item.partition(".")
        if name not in own:
            groups = [group] if group else list(FEATURE_SETS[name].GROUPS)
            if not groups:
                raise UsageError(f"{name} needs a group, as in {name}.stars")
            chosen.setdefault(name, []).extend(groups)
    recipe = {}
    for name, groups in chosen.items():
        feature_set = FEATURE_SETS[name]
        in_order = [g for g in dict.fromkeys([*feature_set.GROUPS, *groups]) if g in groups]
        recipe[name] = Spec(in_order, dict(getattr(feature_set, "OPTIONS", {})), {})
        for group in in_order:
            group_of(name, recipe[name], group)
    return recipe | dict.fromkeys(own, _OWN_SPEC)


def spell_recipe(recipe: Recipe) -> str:
    """As `--features` would have it."""
    parts = []
    for name, spec in recipe.items():
        whole = is_own(spec) or spec.groups == list(FEATURE_SETS[name].GROUPS)
        parts += [name] if whole else [f"{name}.{group}" for group in spec.groups]
    return ",".join(parts)


def own_sets(scenes: Scenes) -> tuple[str, ...]:
    """The sets in the records that are not figtool's."""
    if "features" not in scenes.fields:
        return ()
    found = (utterance.get("features") for utterance in scenes.utterances)
    names = {
        name
        for features in found
        if isinstance(features, dict)
        for name, values in features.items()
        if isinstance(values, dict)
    }
    return tuple(sorted(names - set(FEATURE_SETS)))


def recipe_in(scenes: Scenes) -> Recipe:
    """The recipe that `featurize` left on the first record that has one."""
    stored: dict[str, Any] = next(
        (r["recipe"] for r in scenes.records if isinstance(r.get("recipe"), dict)), {}
    )
    try:
        return {
            name: Spec(list(spec["groups"]), dict(spec["options"]), dict(spec["lexicons"]))
            for name, spec in stored.items()
            if name in FEATURE_SETS
        }
    except (KeyError, TypeError, ValueError):
        raise FigtoolError("`recipe` is not as `featurize` wrote it; give --features") from None


def configure(
    recipe: Recipe,
    settings: Mapping[str, Any],
    lang: str | None,
    params: Mapping[str, Any] | None = None,
) -> tuple[Recipe, dict[str, Any]]:
    """Applies `--set KEY=VALUE` (or `SET.KEY=VALUE`) and `--lang` to the sets and the learner."""
    options = {name: dict(spec.options) for name, spec in recipe.items()} | {"": dict(params or {})}
    if lang:
        for values in options.values():
            if "lang" in values:
                values["lang"] = lang
    for setting, value in settings.items():
        owner, _, key = setting.rpartition(".")
        takers = [v for name, v in options.items() if key in v and owner in ("", name)]
        if not takers:
            known = ", ".join(sorted({key for values in options.values() for key in values}))
            raise UnknownSetting(
                f"nothing here has a setting {setting!r}; there are: {known or 'none'}"
            )
        for values in takers:
            values[key] = _like(values[key], value, setting)
    configured = {}
    for name, spec in recipe.items():
        lexicons = spec.lexicons
        if name in FEATURE_SETS and (options[name] != spec.options or not lexicons):
            lexicons = getattr(FEATURE_SETS[name], "lexicons", lambda _: {})(options[name])
        configured[name] = Spec(spec.groups, options[name], lexicons)
    return configured, options[""]


def _like(default: Any, value: Any, setting: str) -> Any:
    """A typed or spelled-out value as the type of its default."""
    try:
        if isinstance(default, list):
            items = value.strip("[]").split(",") if isinstance(value, str) else value
            return [_like(default[0] if default else "", item, setting) for item in items]
        if isinstance(default, bool):
            truths = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
            return truths[str(value).lower()]
        if isinstance(default, int | float):
            if not 0 <= (number := type(default)(value)) < float("inf"):
                raise ValueError(value)
            return number
    except (KeyError, TypeError, ValueError):
        raise UsageError(f"{setting} cannot be {value!r}; its default is {default!r}") from None
    return value
