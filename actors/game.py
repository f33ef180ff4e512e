"""The actor of one game: a match, a showdown, a colony or any other."""

from collections.abc import Callable
from copy import copy
from math import inf
from typing import Literal

from attrs import Factory, define, frozen
from msgspec import Raw

from ..protocol import wire
from ..protocol.games.audiences import Audiences
from ..protocol.games.engine import Game
from ..protocol.games.setup import Step
from ..protocol.times import format_time
from ..protocol.views import UNRANKED, Family, Heading, PlayerView, View
from ..store.journal import Journal
from ..store.rows import GameRow, SeatRow
from ..store.writes import Writes
from .actor import Actor
from .clock import Clock
from .feed import Feed, PlayerEvents
from .profiles import Profile
from .signals import Signal
from .tickets import Lane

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


@define
class GameEnded:
    """What a game hands to all who keep count of results, in the step that ends it."""

    actor: "GameActor"
    replaces: Game | None  # the game as it stood, if it had ended already and is now voided

    def changes(self) -> list[tuple[Game, Literal[1, -1]]]:
        """The results to take out of a count (-1), and to add to it (1)."""
        if self.replaces is None:
            return [(self.actor.game, 1)]
        return [(self.replaces, -1), (self.actor.game, 1)]


@frozen
class GameContext:
    """All that a game uses of the arena."""

    clock: Clock
    journal: Journal
    writes: Writes
    feed: Feed
    players_told: Signal[list[Profile]] = Factory(Signal[list[Profile]])
    ended: Signal[GameEnded] = Factory(Signal[GameEnded])


class GameActor(Actor):
    """Once the game has ended it has no task, and serves only to be looked at, or voided."""

    def __init__(
        self,
        context: GameContext,
        row: GameRow,
        seats: list[SeatRow],
        profiles: list[Profile],
        game: Game,
    ) -> None:
        super().__init__()
        self._context = context
        self.row = row
        self.seats = seats
        self.game = game
        self.id = game.setup.game_id
        self.label = f"{row.game} {self.id}"
        self.family: Family = game.rules.family
        self.profiles = profiles  # by seat: agents sit first
        self._audiences = Audiences(game)
        self._shown_deadline = 0.0
        self.is_doomed = False  # it is about to be voided, and nothing else may happen in it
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
    def identity(self) -> str:
        return self.id

    @property
    def is_done(self) -> bool:
        return self.game.state != "playing"

    def is_playing(self, profile: Profile) -> bool:
        return self.profiles.index(profile) in self.game.present

    def heading(self) -> Heading:
        return self.audiences().heading()

    def view(self) -> View:
        return self.audiences().view()

    def own_view(self, profile: Profile) -> PlayerView | Raw:
        """The player's view, for a reply. That of a game that has ended is JSON already."""
        return self.audiences().sendable_view(self.profiles.index(profile))

    def due_in(self) -> float:
        return self._context.clock.until(self.game.deadline) if self.game.present else inf

    def tick(self) -> None:
        self.do("close")

    def begin(self) -> None:
        self.audiences()
        self._announce("started")
        if not self.game.awaited:  # every first move came with the join
            self.do("close")

    def do(self, action: Literal["close", "resign", "shift", "call_off"], seat: int = 0) -> None:
        self.take(Step(action, self._context.clock.now(), seat))

    def resign(self, profile: Profile) -> None:
        if self.is_playing(profile):
            self.do("resign", self.profiles.index(profile))

    def void(self) -> None:
        self.take(Step("void", self._context.clock.now()))

    def give_up(self) -> None:
        self.do("call_off") if self.row.kind == "showdown" else self.void()

    def take(self, step: Step) -> None:
        """Apply a step, write it down, and tell everyone what they may know of it."""
        if self.is_doomed:
            step = Step("void", step.at)
        game = self.game
        turn, phase = game.turn, game.phase
        replaces = None if game.state == "playing" else copy(game)
        game.apply(step)
        self._context.writes.step(self.row.number, game.seq, step)
        if game.turn > turn:
            self._announce("revealed")
        elif step.action in ("answer", "say") and game.phase == phase:
            if self.id in self._context.feed.watchers:
                self._announce("updated", to_players=False)
        elif game.state == "playing":
            self._announce("updated")
        if game.state != "playing":
            self._end(replaces)

    def _end(self, replaces: Game | None) -> None:
        context, row = self._context, self.row
        row.state = self.game.state
        if row.ended_at is None:
            row.ended_at = context.clock.utc()
            self._audiences.ended_at = format_time(row.ended_at)
        context.writes.game_ended(row)
        self.audiences()
        self._announce("ended")
        context.ended.emit(GameEnded(self, replaces))
        self.wake()

    def _announce(self, event: str, *, to_players: bool = True) -> None:
        context, audiences = self._context, self._current_audiences()
        if self.game.messages:
            self.audiences()  # a removal erases its author's
        told = PlayerEvents()
        if to_players:
            show, sockets_of = _SHOW_PLAYER[event], context.feed.sockets.get
            for seat, profile in enumerate(self.profiles):
                if sockets := sockets_of(profile.key_hash):
                    told.append((sockets, wire.write_event(event, show(audiences, seat))))
            context.journal.after_commit(told)
            context.players_told.emit(self.profiles)
        if self.id in context.feed.watchers:
            message = wire.write_event(event, _SHOW_PUBLIC[event](audiences))
            context.feed.tell_watchers(self.id, message, told)

    def _current_audiences(self) -> Audiences:
        audiences = self._audiences
        audiences.watching = self._context.feed.count_spectators(self.id, self.profiles)
        deadline = self._context.clock.to_utc(self.game.deadline)
        if deadline != self._shown_deadline:
            self._shown_deadline, audiences.deadline = deadline, format_time(deadline)
        return audiences

    def audiences(self) -> Audiences:
        """The game's views, up to date with removals, watchers and the clock."""
        audiences = self._current_audiences()
        audiences.removed = [seat for seat, profile in enumerate(self.profiles) if profile.removed]
        return audiences
