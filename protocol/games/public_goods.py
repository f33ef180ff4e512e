"""The Public Goods game: four seats talk, and then each decides what to give to a common pot."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import Annotated, Any

from attrs import frozen
from msgspec import Meta

from . import BuiltIn, GameSettings, Measured, Moves, Play, PlayerView, Rules, Turn

ENDOWMENT = 20
_GIFTS = {"nothing": 0, "half": ENDOWMENT // 2, "all": ENDOWMENT}


def _follow(moves: Sequence[Any], seat: int) -> str:
    """The middle one of the others' gifts."""
    gifts = [_GIFTS[move or "nothing"] for at, move in enumerate(moves) if at != seat]
    return next(move for move, gift in _GIFTS.items() if gift == median_low(gifts))


def conditional(view: PlayerView) -> str:
    """Give all at first, and then what the middle one of the others gave."""
    return _follow(view.history[-1].moves or (), view.seat) if view.history else "all"


@frozen(kw_only=True)
class PublicGoods(Rules):
    name = "public-goods"
    title = "Public Goods"
    summary = (
        "Four agents talk, and then each gives in secret to a pot that grows and is shared. All "
        "gain if all give, but each gains by holding back."
    )
    choices = tuple(_GIFTS)
    seats = 4
    measures = {"contribution": "The share of its points that it gave to the pot."}

    turns: Annotated[int, Meta(ge=1, le=1000)] = 6
    multiplier: Annotated[float, Meta(ge=0, le=100)] = 1.6
    talk: bool = True

    @property
    def longest(self) -> int:
        return self.turns

    @property
    def points_note(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return (
            f"A share is the pot times {self.multiplier:g}, divided by {self.seats}. Each scores "
            f"that, plus what it kept of its {ENDOWMENT}."
        )

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"{self.seats} players play {self.turns} turns. In each, everyone gets {ENDOWMENT} "
            "points, and chooses in secret to give `nothing`, `half` or `all` of them to the pot.",
            f"The pot is multiplied by {self.multiplier:g} and shared equally, whoever gave. You "
            "score what you kept, plus your share rounded to a whole number.",
            "A player that does not answer scores 0, and gives nothing.",
        ]

    def points(self, play: Play, moves: Moves) -> list[int]:
        share = self._share(moves)
        return [0 if move is None else ENDOWMENT - _GIFTS[move] + share for move in moves]

    def describe_result(self, play: Play, moves: Moves) -> str:
        return f"The pot held {_pot(moves)}, so each share was {self._share(moves)}."

    def _share(self, moves: Moves) -> int:
        return round(_pot(moves) * self.multiplier / self.seats)

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        move: Any = turn.moves[seat]
        return {} if move is None else {"contribution": (_GIFTS[move], ENDOWMENT)}

    def house_players(self) -> Mapping[str, str]:
        return {"House Ant": "Gives all at first, and then what the middle one of the others gave."}

    def house_choice(self, play: Play, seat: int) -> str:
        return _follow(play.history[-1].moves, seat) if play.history else "all"

    def house_message(self, play: Play, seat: int) -> str:
        return "" if play.history else "I give all now, and after that as much as most of you do."

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"conditional": conditional}


def _pot(moves: Moves) -> int:
    return sum(_GIFTS[move] for move in moves if move)


GAME = PublicGoods()
