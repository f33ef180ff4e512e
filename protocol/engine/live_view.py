"""A seat's view for a game's own strategies, which makes only the parts that they read."""

from functools import partial
from typing import Any, get_type_hints

from ..views import Amount, Move, PlayerView
from .audiences import Audiences
from .moves import amounts_in, words_in
from .play import PLAIN
from .position import Position


class LiveView(PlayerView):
    """A view that stays current as its game goes on. A strategy must not change what it reads.

    Building a whole view costs more than playing a turn, and most strategies read only the moves.
    """

    def __init__(self, game: Position, seat: int) -> None:
        self._game, self.seat = game, seat
        self._whole: tuple[int, PlayerView] | None = None  # with the `seq` at which it was made

    @property
    def choices(self) -> tuple[str, ...]:
        game = self._game
        return game.rules.choices if game.opening is PLAIN else words_in(game.legal[self.seat])

    @property
    def amounts(self) -> tuple[Amount, ...]:
        return amounts_in(self._game.legal[self.seat])

    @property
    def role(self) -> str | None:
        roles = self._game.opening.roles
        return roles[self.seat] if roles else None

    @property
    def history(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return Audiences(self._game).history(self.seat, keep=True)

    @property
    def their_moves(self) -> list[Move | None]:
        return self._moves_of(1 - self.seat) if len(self._game.chosen) == 2 else super().their_moves

    def _moves_of(self, seat: int) -> list[Move | None]:
        game = self._game
        if game.kept_scores:  # some moves may be hidden
            return super()._moves_of(seat)
        moves, history = game.moves_by_seat.setdefault(seat, []), game.history
        while len(moves) < len(history):
            moves.append(history[len(moves)].moves[seat])
        return moves.copy()

    def _field(self, name: str) -> Any:
        if self._whole is None or self._whole[0] != self._game.seq:
            self._whole = self._game.seq, Audiences(self._game).own_view(self.seat)
        return getattr(self._whole[1], name)


# The other fields come from a whole view. A `__getattr__` would slow the reading of all of them.
for _name in get_type_hints(PlayerView).keys() - {"seat", "history"}:
    setattr(LiveView, _name, property(partial(LiveView._field, name=_name)))  # pyright: ignore[reportPrivateUsage]
