"""The games that there are."""

from ..views import GameName
from . import colony, solo
from .dilemmas import Deck, Dilemma
from .draws import Draws
from .rps import Rps
from .rules import Rules
from .trust import Trust

RULES: dict[GameName, type[Rules]] = {
    "trust": Trust,
    "rps": Rps,
    "solo": solo.Solo,
    "colony": colony.Colony,
}


def material(
    game: GameName, deck: Deck, draws: Draws
) -> tuple[tuple[Dilemma, ...], tuple[str, ...]]:
    """A new game's `dilemmas` and `deck`."""
    if game != "solo":
        return (colony.DILEMMAS if game == "colony" else ()), ()
    by_id = {dilemma.id: dilemma for dilemma in deck.situations}
    return tuple(by_id[name] for name in solo.deal(by_id, draws)), tuple(by_id)
