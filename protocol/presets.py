"""Settings that fit a short tournament. The arena's own are made for one of several days."""

from typing import Literal

from attrs import frozen

PresetName = Literal["class", "models"]


@frozen
class Preset:
    """`seconds` is the length that the console suggests, and `settings` are overrides."""

    title: str
    description: str
    seconds: float
    settings: dict[str, float | bool]


def _short(*, move_seconds: float, house_wait_seconds: float) -> dict[str, float | bool]:
    return {
        "first_move_seconds": move_seconds,
        "turn_seconds": move_seconds,
        # Entrants come minutes apart, and matches against the house alone do not qualify them.
        "house_wait_seconds": house_wait_seconds,
        "admit_new_profiles": True,
        "cooldown_days": 0,
    }


PRESETS: dict[PresetName, Preset] = {
    "class": Preset(
        title="A class, with programs",
        description="15 seconds a move. The last champion may win again.",
        seconds=20 * 60,
        settings=_short(move_seconds=15, house_wait_seconds=3 * 60),
    ),
    "models": Preset(
        title="A class, with language models",
        description="2 minutes a move. The last champion may win again.",
        seconds=60 * 60,
        settings=_short(move_seconds=2 * 60, house_wait_seconds=10 * 60),
    ),
}
