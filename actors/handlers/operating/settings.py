"""A tournament's settings, as the operator changes them and reads of them."""

from collections.abc import Callable
from typing import Any

import attrs

from ....protocol.methods.reading import refusal_of
from ....protocol.settings import PrizeSettings, TournamentSettings
from ....protocol.shapes import ShapeError, overlay, shape
from ....protocol.times import DAY
from ....protocol.words import duration, percent

_IN_WORDS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "per_tournament": ("matches for each agent", str),
    "house_wait_seconds": ("the wait for an opponent", duration),
    "first_move_seconds": ("the time for the first move", duration),
    "turn_seconds": ("the time for each later move", duration),
    "flip_chance": ("the chance of a flipped move", percent),
    "admit_new_profiles": ("admitting new profiles", lambda admit: "yes" if admit else "no"),
    "cooldown_days": ("the time between prizes", lambda days: duration(days * DAY)),
}


def with_overrides(settings: TournamentSettings, overrides: dict[str, Any]) -> TournamentSettings:
    """Keys may stand alone, or under their section as they do in the settings file."""
    try:
        for key, value in overrides.items():
            section = "prizes" if key in attrs.fields_dict(PrizeSettings) else "matches"
            change = {key: value} if key in ("matches", "prizes") else {section: {key: value}}
            settings = shape(overlay(settings, change), TournamentSettings)
        return settings
    except ShapeError as error:
        raise refusal_of(error) from None


def describe_changes(old: TournamentSettings, new: TournamentSettings) -> list[str]:
    before, after = (attrs.asdict(s.matches) | attrs.asdict(s.prizes) for s in (old, new))
    changed = (key for key in after if after[key] != before[key])
    return [_describe_change(key, before[key], after[key]) for key in changed]


def _describe_change(key: str, before: object, after: object) -> str:
    name, say = _IN_WORDS[key]
    return f"{name} from {say(before)} to {say(after)}"
