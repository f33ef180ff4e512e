"""A game, cut down to what the public or one player may see. Nothing else leaves the engine."""

from collections.abc import Sequence
from typing import Any, TypeVar

from attrs import Factory, define
from msgspec import UNSET, Raw

from ..views import (
    REMOVED_NAME,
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
from ..wire import encode
from .play import Turn
from .position import Position
from .ranking import winner

E = TypeVar("E", bound=Entry | Round)
H = TypeVar("H", bound=Heading)
T = TypeVar("T", bound=Open)
_SHORT_GAME_TURNS = 20  # the official games are shorter, and spend no memory on entries


def mark_winner(heading: Heading) -> None:
    """For a game that is won or lost. A no-show or a void has no winner."""
    if heading.state == "finished":
        players = heading.players
        seat = winner([each.score for each in players], [bool(each.forfeited) for each in players])
        heading.winner = UNSET if seat is None else seat


@define
class Audiences:
    """Joins a game to what the rules cannot know: the wall clock, watchers, and removals."""

    game: Position
    deadline: str = ""
    ended_at: str | None = None
    watching: int = 0
    removed: Sequence[int] = ()  # seats
    _final_views: dict[tuple[int, ...], Raw] = Factory(dict[tuple[int, ...], Raw])

    @property
    def seq(self) -> int:
        """The end counts as a change of its own, after the last reveal."""
        return self.game.seq + (self.game.state != "playing")

    def heading(self) -> Heading:
        return self._headed(Heading)

    def view(self) -> View:
        game = self.game
        rules, play, ended = game.rules, game.play, game.state != "playing"
        history = [self._annotated(rules.entry(play, turn, ended), turn) for turn in game.history]
        return self._headed(View, self.seq, game.setup.seed_hash, history, self._open())

    def own_view(self, seat: int) -> PlayerView:
        game = self.game
        rules, play, ended = game.rules, game.play, game.state != "playing"
        history = self._own_history(seat, ended)
        own = self._own_open(seat), seat, rules.full_score(play, seat, ended)
        return self._headed(PlayerView, self.seq, game.setup.seed_hash, history, *own)

    def _own_history(self, seat: int, ended: bool) -> list[OwnEntry | Round]:
        """A long game keeps its entries, or a view in each turn would make them all again."""
        game = self.game
        rules, play, entries = game.rules, game.play, list[OwnEntry | Round]()
        if len(game.history) > _SHORT_GAME_TURNS and not ended:
            entries = game.own_entries.setdefault((seat, *self.removed), entries)
        entries += [
            self._annotated(rules.own_entry(play, turn, seat, ended), turn)
            for turn in game.history[len(entries) :]
        ]
        return entries.copy()

    def sendable_view(self, seat: int) -> PlayerView | Raw:
        """`own_view`, to be encoded. The final one is JSON already, as every status repeats it."""
        if self.game.state == "playing":
            return self.own_view(seat)
        version = seat, self.game.seq, self.watching, *self.removed
        if version not in self._final_views:
            self._final_views[version] = Raw(encode(self.own_view(seat)))
        return self._final_views[version]

    def recorded_history(self) -> list[Entry | Round]:
        rules, play = self.game.rules, self.game.play
        return [self._annotated(rules.recorded_entry(play, turn), turn) for turn in play.history]

    # The last turn's reveal is like any other: the audits come only with the final view.

    def revealed(self) -> Revealed:
        game = self.game
        rules, play, turn = game.rules, game.play, game.history[-1]
        entry, scores = rules.entry(play, turn, False), rules.scores(play, False)
        return Revealed(
            game.setup.game_id,
            game.seq,
            self._annotated(entry, turn),
            scores,
            self._open(),
            self.watching,
        )

    def own_revealed(self, seat: int) -> OwnRevealed:
        game = self.game
        rules, play, turn = game.rules, game.play, game.history[-1]
        return OwnRevealed(
            game.setup.game_id,
            game.seq,
            self._annotated(rules.own_entry(play, turn, seat, False), turn),
            rules.scores(play, False),
            self._own_open(seat),
            self.watching,
            rules.full_score(play, seat, False),
        )

    def updated(self) -> Updated:
        return Updated(self.game.setup.game_id, self.game.seq, self._open(), self.watching)

    def own_updated(self, seat: int) -> OwnUpdated:
        game = self.game
        return OwnUpdated(game.setup.game_id, game.seq, self._own_open(seat), self.watching)

    def players(self) -> list[Player]:
        game = self.game
        scores = game.rules.scores(game.play, game.state != "playing")
        players: list[Player] = []
        for seat, score in zip(game.setup.seats, scores, strict=True):
            player = Player(
                seat.name, seat.model, seat.house, score, seat.pledged, seat.pledge_record
            )
            if seat.strategy or seat.person:
                player.strategy, player.person = seat.strategy or UNSET, seat.person or UNSET
            players.append(player)
        for at in game.left_after:
            players[at].forfeited, players[at].resigned_in = True, game.resigned_in.get(at, UNSET)
        for at in self.removed:
            players[at].name, players[at].model = REMOVED_NAME, None
        return players

    def _headed(self, cls: type[H], *own_fields: Any) -> H:
        game, setup = self.game, self.game.setup
        shown = cls(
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
            *own_fields,
        )
        if game.rules.ranking.has_winner:
            mark_winner(shown)
        return shown

    def _annotated(self, entry: E, turn: Turn) -> E:
        """With the fields that only some games and turns have."""
        if turn.text or turn.conceded_to is not None or self.game.rules.talk:
            assert isinstance(entry, Entry)
            entry.text, entry.conceded = turn.text or UNSET, turn.conceded_to is not None or UNSET
            if self.game.rules.talk:
                silence: list[str | None] = [None] * len(turn.moves)
                entry.messages = self._messages(turn.number) or silence
        return entry

    def _messages(self, turn: int) -> list[str | None] | None:
        said = self.game.messages.get(turn)
        return said and [None if at in self.removed else text for at, text in enumerate(said)]

    def _open(self) -> Open | None:
        game = self.game
        if not game.present:
            return None
        shown = game.rules.open(game.play, game.turn, self.deadline, game.answered)
        return self._annotated_open(shown, None)

    def _own_open(self, seat: int) -> OwnOpen | OwnOpenRound | None:
        game = self.game
        if seat not in game.present and not (game.present and seat in game.house):
            return None
        shown = game.rules.own_open(
            game.play, game.turn, self.deadline, game.answered, game.legal[seat], game.chosen[seat]
        )
        if game.rules.talk:
            assert isinstance(shown, OwnOpen)
            shown.your_message = game.said[seat]
        return self._annotated_open(shown, seat)

    def _annotated_open(self, shown: T, seat: int | None) -> T:
        game = self.game
        if game.rules.talk:
            shown.phase, shown.messages = game.phase, self._messages(game.turn)
        if game.texts:
            shown.text = game.texts[seat] or UNSET
        if len(game.chosen) != 2:
            shown.left = sorted(game.left_after)
        return shown
