"""Tells a game's players and watchers of each event, each as much as they may know."""

from collections.abc import Callable

from ...protocol import wire
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.position import Position
from ...protocol.times import format_time
from ...store.journal import Journal
from ..base.clock import Clock
from ..base.feed import Feed, PlayerEvents
from ..base.profiles import Profile

_SHOW_PUBLIC: dict[str, Callable[[Audiences], object]] = {
    "revealed": Audiences.revealed,
    "updated": Audiences.updated,
    "ended": Audiences.view,
}
_SHOW_PLAYER: dict[str, Callable[[Audiences, int], object]] = {
    "started": Audiences.own_view,
    "revealed": Audiences.own_revealed,
    "updated": Audiences.own_updated,
    "ended": Audiences.final_view,
}


class Announcer:
    def __init__(
        self,
        game: Position,
        seat_of: dict[Profile, int],
        clock: Clock,
        journal: Journal,
        feed: Feed,
    ) -> None:
        self._id = game.setup.game_id
        self._seat_of = seat_of
        self._clock = clock
        self._journal = journal
        self._feed = feed
        self._audiences = Audiences(game)
        self._shown_deadline = 0.0

    def audiences(self) -> Audiences:
        """The game's views, up to date with removals, watchers and the clock."""
        audiences, seat_of = self._audiences, self._seat_of
        for player in seat_of:
            if player.removed:
                audiences.removed = [seat for each, seat in seat_of.items() if each.removed]
        audiences.watching = self._feed.count_spectators(self._id, seat_of)
        game = audiences.game
        if game.state != "playing":
            return audiences
        deadline = self._clock.to_utc(game.deadline)
        if deadline != self._shown_deadline:
            self._shown_deadline, audiences.deadline = deadline, format_time(deadline)
        if game.opening.is_secret:
            audiences.deadline_after_talk = format_time(self._clock.to_utc(game.deadline_for(None)))
        return audiences

    def mark_ended(self, utc: float) -> None:
        self._audiences.ended_at = format_time(utc)

    def announce_to_talkers(self) -> None:
        """Tells those in a secret turn's talk that it is over. The others are sent nothing."""
        audiences, told = self.audiences(), PlayerEvents()
        for player, seat in self._seat_of.items():
            sockets = self._feed.sockets.get(player.key_hash)
            if sockets and audiences.game.is_in_talk(seat):
                told.append((sockets, wire.write_event("updated", audiences.own_updated(seat))))
        self._journal.after_commit(told)
        if self._id in self._feed.watchers and audiences.game.is_in_talk(None):
            self._feed.tell_watchers(
                self._id, wire.write_event("updated", audiences.updated()), told
            )

    def announce(self, event: str, *, to_players: bool = True) -> None:
        audiences, feed, told = self.audiences(), self._feed, PlayerEvents()
        if to_players:
            show, sockets_of = _SHOW_PLAYER[event], feed.sockets.get
            for player, seat in self._seat_of.items():
                if sockets := sockets_of(player.key_hash):
                    told.append((sockets, wire.write_event(event, show(audiences, seat))))
            self._journal.after_commit(told)
        if self._id in feed.watchers:
            feed.tell_watchers(
                self._id, wire.write_event(event, _SHOW_PUBLIC[event](audiences)), told
            )
