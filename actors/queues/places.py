"""What each network holds of the arena: seats, and room on the disk.

An agent holds a place from its join to its game's end. The place reserves the most that the agent
could write, so a network past its budget is refused at the door, and never in the middle of a game.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ...protocol.contests.pairing import network_of
from ...protocol.engine.rules import Rules
from ...protocol.errors import Refusal
from ..base.faults import or_default
from ..base.limits import Limiter
from ..base.tickets import Lane, Ticket
from ..games.game import GameActor, GameEnded
from ..games.sizes import most_for_a_seat, size_of


class _Place(NamedTuple):
    network: str
    lane: Lane
    reserved: int  # bytes


class Places:
    """Counts places by network. A resumed game holds none, as no game stores its networks."""

    def __init__(self, limiter: Limiter, disk: Callable[[], tuple[int, int]]) -> None:
        """`disk` gives the bytes that are free for the database, and the size of its disk."""
        self._limiter = limiter
        self._disk = disk
        self._held: dict[Ticket | GameActor, list[_Place]] = {}
        self.by_network: Counter[str] = Counter()
        # Each lane has a budget of its own, so a neighbour's practice cannot bar ranked play.
        self._reserved: Counter[tuple[str, Lane]] = Counter()
        self._reserved_in_all = 0

    def check_budget(self, address: str, lane: Lane) -> None:
        """Raises `Refusal` if there is no room on the disk for one more such game."""
        limiter = self._limiter
        if not limiter.is_exempt(address):
            budget = network_of(address), lane
            limiter.stored_bytes.check(budget, set_aside=self._reserved[budget])
        if lane == "unranked":
            free, whole = self._disk()
            if free - self._reserved_in_all < min(limiter.limits.ranked_disk_bytes, whole // 4):
                message = "The arena's disk is nearly full, so it takes only ranked games for now."
                raise Refusal("arena_full", message)

    def hold(self, holder: Ticket | GameActor, party: list[Ticket], rules: Rules) -> None:
        if holder.lane is None:
            return
        reserved = or_default(lambda: most_for_a_seat(rules), 0, rules.name)
        self._held[holder] = [_Place(ticket.network, holder.lane, reserved) for ticket in party]
        for place in self._held[holder]:
            self._count(place, 1)

    def release(self, holder: Ticket | GameActor) -> list[_Place]:
        places = self._held.pop(holder, [])
        for place in places:
            self._count(place, -1)
        return places

    def settle(self, ended: GameEnded) -> None:
        """The game's networks now pay for what it really takes, in equal shares."""
        actor = ended.actor
        if places := self.release(actor):
            share = size_of(actor.game, actor.row.setup, ended.record) / len(places)
            for network, lane, _ in places:
                self._limiter.stored_bytes.spend((network, lane), share)

    def _count(self, place: _Place, sign: int) -> None:
        network, lane, reserved = place
        self.by_network[network] += sign
        self._reserved[network, lane] += sign * reserved
        self._reserved_in_all += sign * reserved
        if not self.by_network[network]:
            del self.by_network[network]
        if not self._reserved[network, lane]:
            del self._reserved[network, lane]
