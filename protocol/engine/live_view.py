"""A seat's view for a game's own strategies, which makes only the parts that they read."""

from typing import Any

from ..views import Amount, Move, PlayerView
from .audiences import Audiences
from .moves import amounts_in, words_in
from .play import PLAIN
from .position import Position


class LiveView(PlayerView):
    """A view that stays current as its game goes on. A strategy must not change what it reads.

    Building a whole view costs more than playing a turn, and most strategies read only the moves.
    """

    _whole: PlayerView | None = None
    _made_at = 0

    def __init__(self, game: Position, seat: int) -> None:
        self._game, self.seat = game, seat
        self._moves = game.moves_by_seat = game.moves_by_seat or [[] for _ in game.chosen]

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
        return self._moves_of(1 - self.seat) if len(self._moves) == 2 else super().their_moves

    def _moves_of(self, seat: int) -> list[Move | None]:
        game, moves = self._game, self._moves[seat]
        if game.kept_scores:  # some moves may be hidden
            return super()._moves_of(seat)
        for turn in game.history[len(moves) :]:
            moves.append(turn.moves[seat])
        return moves.copy()

    def __getattr__(self, name: str) -> Any:
        if self._whole is None or self._made_at != self._game.seq:
            self._whole, self._made_at = Audiences(self._game).own_view(self.seat), self._game.seq
        return getattr(self._whole, name)
