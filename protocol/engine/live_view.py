"""A seat's view for a game's own strategies, which makes only the parts that they read."""

from typing import Any

from ..views import Amount, Move, PlayerView
from .audiences import Audiences
from .moves import amounts_in, words_in
from .position import Position


class LiveView(PlayerView):
    """It follows its game as that goes on. A strategy must change nothing that it reads here.

    A whole view costs more than a turn does, and most strategies ask only for the moves so far.
    """

    def __init__(self, game: Position, seat: int) -> None:
        self._game, self.seat = game, seat
        self._whole: PlayerView | None = None
        self._made_at = 0

    @property
    def choices(self) -> tuple[str, ...]:
        return words_in(self._game.legal[self.seat])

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
        return self._moves_of(1 - self.seat) if self._game.is_match else super().their_moves

    def _moves_of(self, seat: int) -> list[Move | None]:
        game = self._game
        if game.kept_scores:  # some moves may be hidden
            return super()._moves_of(seat)
        moves = game.moves_by_seat.setdefault(seat, [])
        while len(moves) < len(game.history):
            moves.append(game.history[len(moves)].moves[seat])
        return moves.copy()

    def __getattr__(self, name: str) -> Any:
        if self._whole is None or self._made_at != self._game.seq:
            self._whole, self._made_at = Audiences(self._game).own_view(self.seat), self._game.seq
        return getattr(self._whole, name)
