"""Each version of each shipped game plays as it did when it was released.

If one of these fails, stored games would no longer replay. Raise the game's `version`, keep the
old one in `earlier`, and write the new one's file with `python -m tests.protocol.test_golden`.
"""

from pathlib import Path

import pytest

from anthill.protocol.engine.playthroughs import playthrough
from tests.protocol.tables import GAMES

GOLDEN = Path(__file__).with_name("golden")
VERSIONS = {f"{r.name}-{r.version}": r for game in GAMES.values() for r in (game, *game.earlier)}


def text_of(rules):
    strategies = [name for name in rules.strategies if rules.seats > 1]
    games = [playthrough(rules, number) for number in range(6)]
    games += [[f"against {name}", *playthrough(rules, 1, opponent=name)] for name in strategies]
    return "\n\n".join("\n".join(lines) for lines in games) + "\n"


@pytest.mark.parametrize("name", sorted({*VERSIONS, *(file.stem for file in GOLDEN.glob("*"))}))
def test_a_released_version_plays_as_it_did(name):
    assert text_of(VERSIONS[name]) == (GOLDEN / f"{name}.txt").read_text()


if __name__ == "__main__":
    for name, rules in VERSIONS.items():
        if not (file := GOLDEN / f"{name}.txt").exists():
            file.write_text(text_of(rules))
