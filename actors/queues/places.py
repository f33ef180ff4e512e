"""What each network holds of the arena: seats, and room on the disk.

An agent holds a place from its join to its game's end. The place reserves the most that the agent
could write, so a network past its budget is refused at the door, and never in the middle of a game.
"""

from collections.abc import Callable, Hashable
from typing import Any

from msgspec import Struct

from ...protocol.contests.pairing import network_of
from ...protocol.engine.rules import Rules
from ...protocol.errors import Refusal
from ..base.faults import or_default
from ..base.limits import Limiter
from ..base.tickets import Lane, Ticket
from ..games.game import GameActor, GameEnded
from ..games.sizes import most_for_a_seat, size_of


class _Place(Struct):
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
        self.by_network: dict[str, int] = {}
        # Each lane has a budget of its own, so a neighbour's practice cannot bar ranked play.
        self._reserved: dict[tuple[str, Lane], int] = {}
        self._reserved_in_all = 0

    def check_budget(self, address: str, lane: Lane) -> None:
        """Raises `Refusal` if there is no room on the disk for one more such game."""
        limiter = self._limiter
        if not limiter.is_exempt(address):
            budget = network_of(address), lane
            limiter.stored_bytes.check(budget, set_aside=self._reserved.get(budget, 0))
        if lane == "unranked":
            free, whole = self._disk()
            if free - self._reserved_in_all < min(limiter.limits.ranked_disk_bytes, whole // 4):
                message = "The arena's disk is nearly full, so it takes only ranked games for now."
                raise Refusal("arena_full", message)

    def hold(self, holder: Ticket | GameActor, party: list[Ticket], rules: Rules) -> None:
        if (lane := holder.lane) is None:
            return
        reserved = or_default(lambda: most_for_a_seat(rules), 0, rules.name)
        self._held[holder] = places = [_Place(it.network, lane, reserved) for it in party]
        self._count(places, 1)

    def release(self, holder: Ticket | GameActor) -> list[_Place]:
        self._count(places := self._held.pop(holder, []), -1)
        return places

    def settle(self, ended: GameEnded) -> None:
        """The game's networks now pay for what it really takes, in equal shares."""
        actor = ended.actor
        if places := self.release(actor):
            share = size_of(actor.game, actor.row.setup, ended.record) / len(places)
            for place in places:
                self._limiter.stored_bytes.spend((place.network, place.lane), share)

    def _count(self, places: list[_Place], sign: int) -> None:
        for place in places:
            _add(self.by_network, place.network, sign)
            _add(self._reserved, (place.network, place.lane), sign * place.reserved)
            self._reserved_in_all += sign * place.reserved


def _add(counts: dict[Any, int], key: Hashable, count: int) -> None:
    if total := counts.pop(key, 0) + count:
        counts[key] = total
