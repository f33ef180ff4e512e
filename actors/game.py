"""The actor of one game: a match, a showdown, a solo game or a colony."""

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Literal

from ..protocol import wire
from ..protocol.games.audiences import Audiences
from ..protocol.games.careers import career_in
from ..protocol.games.engine import Game
from ..protocol.games.setup import Step
from ..protocol.records import make_record
from ..protocol.times import format_time
from ..protocol.views import FAMILY, UNRANKED, Family, Heading, PlayerView, View
from ..store.rows import GameRow, RecordRow, SeatRow
from .actor import Actor
from .feed import PlayerEvents
from .profiles import Lane, Profile

if TYPE_CHECKING:
    from .arena import Arena

_SHOW_PUBLIC: dict[str, Callable[[Audiences], object]] = {
    "revealed": Audiences.revealed,
    "updated": Audiences.updated,
    "ended": Audiences.view,
}
_SHOW_PLAYER: dict[str, Callable[[Audiences, int], object]] = {
    "started": Audiences.own_view,
    "revealed": Audiences.own_revealed,
    "updated": Audiences.own_updated,
    "ended": Audiences.sendable_view,
}


class GameActor(Actor):
    """Once the game has ended it has no task, and serves only to be looked at, or voided."""

    def __init__(self, arena: "Arena", row: GameRow, seats: list[SeatRow], game: Game) -> None:
        super().__init__()
        self._arena = arena
        self.row = row
        self.seats = seats
        self.game = game
        self.id = game.setup.game_id
        self.label = f"{row.game} {self.id}"
        self.family: Family = FAMILY[row.game]
        self.profiles = [arena.profiles.by_id[seat.profile] for seat in seats]  # agents sit first
        self._audiences = Audiences(game)
        self._shown_deadline = 0.0
        if row.ended_at is not None:
            self._audiences.ended_at = format_time(row.ended_at)

    @property
    def lane(self) -> Lane | None:
        if self.row.kind == "showdown":
            return None
        if self.row.kind in UNRANKED:
            return "unranked"
        return "otr" if self.family == "otr" else "tournament"

    @property
    def is_done(self) -> bool:
        return self.game.state != "playing"

    def is_playing(self, profile: Profile) -> bool:
        return self.profiles.index(profile) in self.game.present

    def heading(self) -> Heading:
        return self._audiences_with_names().heading()

    def view(self) -> View:
        return self._audiences_with_names().view()

    def own_view(self, profile: Profile) -> PlayerView:
        """To be sent, and not read."""
        return self._audiences_with_names().sendable_view(self.profiles.index(profile))

    def due_in(self) -> float:
        return self._arena.clock.until(self.game.deadline) if self.game.present else inf

    def tick(self) -> None:
        self.do("close")

    def begin(self) -> None:
        self._audiences_with_names()
        self._announce("started")
        if not self.game.awaited:  # every first move came with the join
            self.do("close")

    def do(self, action: Literal["close", "resign", "shift", "call_off"], seat: int = 0) -> None:
        self.take(Step(action, self._arena.clock.now(), seat))

    def resign(self, profile: Profile) -> None:
        if self.is_playing(profile):
            self.do("resign", self.profiles.index(profile))

    def void(self) -> None:
        if self.is_done:
            self._count(-1)
        self._arena.games.refund(self)
        self.take(Step("void", self._arena.clock.now()))

    def take(self, step: Step) -> None:
        """Apply a step, write it down, and tell everyone what they may know of it."""
        game = self.game
        turn = game.turn
        game.apply(step)
        self._arena.writes.step(self.row.number, game.seq, step)
        if game.turn > turn:
            self._announce("revealed")
        elif step.action == "answer":
            if self.id in self._arena.feed.watchers:
                self._announce("updated", to_players=False)
        elif game.state == "playing":
            self._announce("updated")
        if game.state != "playing":
            self._end()

    def _end(self) -> None:
        arena, row = self._arena, self.row
        is_amendment = row.ended_at is not None
        row.state = self.game.state
        if not is_amendment:
            self._release_players()
        arena.writes.game_ended(row)
        record = make_record(self._audiences_with_names(), row.seed)
        record["amended"] |= is_amendment
        jws = arena.signer.sign(wire.encode(record))
        arena.writes.put(RecordRow(row.number, jws))
        self._count(1)
        self._announce("ended")
        arena.games.retire(self, jws)

    def _release_players(self) -> None:
        arena, row = self._arena, self.row
        row.ended_at = arena.clock.utc()
        self._audiences.ended_at = format_time(row.ended_at)
        arena.metrics.games_ended += 1
        for profile in self.profiles:
            profile.games = tuple([game for game in profile.games if game is not self])
            if self.family == "arena":
                profile.last_arena = row.number
            else:
                profile.last_otr = row.number
            arena.writes.last_game(profile.id, self.family, row.number)

    def _count(self, sign: Literal[1, -1]) -> None:
        """Add the result to standings and statistics, or take it out again."""
        arena = self._arena
        if tournament := arena.tournaments.undecided.get(self.row.tournament):
            tournament.count(self, sign)
        for seat, profile in zip(self.seats, self.profiles, strict=True):
            if not profile.removed and (career := career_in(self.game, seat.seat)):
                arena.writes.add_to_career(seat, self.row.game, career, sign)

    def _announce(self, event: str, *, to_players: bool = True) -> None:
        arena, audiences = self._arena, self._current_audiences()
        told = PlayerEvents()
        if to_players:
            show, sockets_of = _SHOW_PLAYER[event], arena.feed.sockets.get
            for seat, profile in enumerate(self.profiles):
                if sockets := sockets_of(profile.key_hash):
                    told.append((sockets, wire.write_event(event, show(audiences, seat))))
            arena.journal.after_commit(told)
            arena.waits.recheck(self.profiles)
        if audiences.watching:
            message = wire.write_event(event, _SHOW_PUBLIC[event](audiences))
            arena.feed.tell_watchers(self.id, message, told)

    def _current_audiences(self) -> Audiences:
        audiences = self._audiences
        audiences.watching = len(self._arena.feed.watchers.get(self.id, ()))
        deadline = self._arena.clock.to_utc(self.game.deadline)
        if deadline != self._shown_deadline:
            self._shown_deadline, audiences.deadline = deadline, format_time(deadline)
        return audiences

    def _audiences_with_names(self) -> Audiences:
        audiences = self._current_audiences()
        audiences.removed = [seat for seat, profile in enumerate(self.profiles) if profile.removed]
        return audiences
