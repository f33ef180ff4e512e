"""The Trust Game's built-in strategies."""

from ...engine.strategy import BuiltIn, dice
from ...views import PlayerView
from .pledges import BETRAY, COOPERATE

_FORGIVENESS = 1 / 3


def tit_for_tat(view: PlayerView) -> str:
    """Cooperate, unless the opponent has just betrayed."""
    return BETRAY if view.their_moves[-1:] == [BETRAY] else COOPERATE


def generous_tit_for_tat(view: PlayerView) -> str:
    """As tit-for-tat, but forgive one betrayal in three."""
    return COOPERATE if dice.get().random() < _FORGIVENESS else tit_for_tat(view)


def pavlov(view: PlayerView) -> str:
    """Keep a move that paid well, and change one that did not."""
    last = view.my_moves[-1:] + view.their_moves[-1:]
    return BETRAY if COOPERATE in last and BETRAY in last else COOPERATE


def grim(view: PlayerView) -> str:
    """Cooperate until betrayed once, and never again after."""
    return BETRAY if BETRAY in view.their_moves else COOPERATE


def betray_once(view: PlayerView) -> str:
    """Betray in the first turn, and cooperate ever after."""
    return COOPERATE if view.history else BETRAY


STRATEGIES: dict[str, BuiltIn] = {
    "tit-for-tat": tit_for_tat,
    "generous-tit-for-tat": generous_tit_for_tat,
    "pavlov": pavlov,
    "grim": grim,
    "betray-once": betray_once,
}
