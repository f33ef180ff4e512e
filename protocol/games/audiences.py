"""A game, cut down to what the public or one player may see."""

from collections.abc import Sequence

from attrs import Factory, define

from ..views import (
    Entry,
    Heading,
    Open,
    OwnEntry,
    OwnOpen,
    OwnOpenRound,
    OwnRevealed,
    OwnUpdated,
    Player,
    PlayerView,
    Revealed,
    Round,
    Updated,
    View,
)
from ..wire import encoded
from .engine import Game
from .names import REMOVED_NAME
from .rules import Turn


@define
class Audiences:
    """Joins a game to what the rules cannot know: the wall clock, watchers, and removals."""

    game: Game
    deadline: str = ""
    ended_at: str | None = None
    watching: int = 0
    removed: Sequence[int] = ()  # seats
    _final_views: dict[tuple[int, ...], PlayerView] = Factory(dict[tuple[int, ...], PlayerView])

    @property
    def seq(self) -> int:
        """The end counts as a change of its own, after the last reveal."""
        return self.game.seq + (self.game.state != "playing")

    def heading(self) -> Heading:
        return Heading(*self._heading())

    def view(self) -> View:
        game, ended = self.game, self.game.state != "playing"
        history: list[Entry | Round] = [game.rules.entry(turn, ended) for turn in game.history]
        return View(*self._heading(), self.seq, game.setup.seed_hash, history, self._open())

    def own_view(self, seat: int) -> PlayerView:
        game, ended = self.game, self.game.state != "playing"
        entry = self._own_entry if seat in game.left_after else game.rules.own_entry
        history = [entry(turn, seat, ended) for turn in game.history]
        full_score = game.rules.full_score(game.history, seat, ended)
        heading = *self._heading(), self.seq, game.setup.seed_hash
        return PlayerView(*heading, history, self._own_open(seat), seat, full_score)

    def sendable_view(self, seat: int) -> PlayerView:
        """`own_view`. The final one is encoded once, since every status repeats it."""
        if self.game.state == "playing":
            return self.own_view(seat)
        version = seat, self.game.seq, self.watching, *self.removed
        if version not in self._final_views:
            self._final_views[version] = encoded(self.own_view(seat))
        return self._final_views[version]

    # The last turn's reveal is like any other: the audits come only with the final view.

    def revealed(self) -> Revealed:
        game = self.game
        entry = game.rules.entry(game.history[-1], False)
        scores = game.rules.scores(game.history, False)
        return Revealed(game.setup.game_id, game.seq, entry, scores, self._open(), self.watching)

    def own_revealed(self, seat: int) -> OwnRevealed:
        game = self.game
        rules, history = game.rules, game.history
        return OwnRevealed(
            game.setup.game_id,
            game.seq,
            self._own_entry(history[-1], seat, False),
            rules.scores(history, False),
            self._own_open(seat),
            self.watching,
            rules.full_score(history, seat, False),
        )

    def updated(self) -> Updated:
        return Updated(self.game.setup.game_id, self.game.seq, self._open(), self.watching)

    def own_updated(self, seat: int) -> OwnUpdated:
        game = self.game
        return OwnUpdated(game.setup.game_id, game.seq, self._own_open(seat), self.watching)

    def players(self) -> list[Player]:
        game = self.game
        scores = game.rules.scores(game.history, game.state != "playing")
        players = [
            Player(seat.name, seat.model, seat.house, score, seat.pledged, seat.pledge_record)
            for seat, score in zip(game.setup.seats, scores, strict=True)
        ]
        for seat in self.removed:
            players[seat].name, players[seat].model = REMOVED_NAME, None
        return players

    def _heading(self):  # noqa: ANN202 (the fields of `Heading`)
        game, setup = self.game, self.game.setup
        return (
            setup.game_id,
            setup.game,
            setup.kind,
            setup.tournament_id,
            game.state,
            setup.started_at,
            self.ended_at,
            game.end_reason,
            self.players(),
            self.watching,
        )

    def _own_entry(self, turn: Turn, seat: int, ended: bool) -> OwnEntry | Round:
        """In rounds after it has left, a seat learns no more than the public does."""
        game = self.game
        if game.left_after and turn.number > game.left_after.get(seat, turn.number):
            public = game.rules.entry(turn, ended)
            assert isinstance(public, Round)
            return public
        return game.rules.own_entry(turn, seat, ended)

    def _open(self) -> Open | None:
        game = self.game
        if not game.present:
            return None
        return game.rules.open(game.turn, self.deadline, game.answered, game.left_after)

    def _own_open(self, seat: int) -> OwnOpen | OwnOpenRound | None:
        game = self.game
        if seat not in game.present:
            return None
        your_move, left = game.chosen[seat], game.left_after
        return game.rules.own_open(game.turn, self.deadline, game.answered, left, your_move)
