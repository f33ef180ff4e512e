"""Who plays whom. A line holds waiting agents in order, and says when a game can start."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from itertools import islice
from typing import Generic, TypeVar

from ..views import GameState

T = TypeVar("T", bound=Hashable)


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """The IPv4 /24 or IPv6 /48 that holds an address."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = ip.ipv4_mapped or IPv6Address(ip.packed)  # without its zone
    return str(ip_network((ip, 24 if ip.version == 4 else 48), strict=False))


class Line(Generic[T]):
    """First come, first seated: the line of a table."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.waiting: OrderedDict[T, None] = OrderedDict()

    def add(self, agent: T) -> None:
        self.waiting[agent] = None

    def remove(self, agent: T) -> None:
        del self.waiting[agent]

    def longest_waiting(self) -> T | None:
        return next(iter(self.waiting), None)

    def party(self, agent: T) -> list[T]:
        """`agent` and as many as can sit with it, up to a full game, longest-waiting first."""
        return list(islice(self.waiting, self.seats))

    def last_party(self, agent: T) -> list[T]:
        """As `party`, once `agent` has waited so long that the house takes any seats left."""
        return self.party(agent)


class MatchLine(Line[T]):
    """An agent meets the longest-waiting one that it has not met.

    Two whose only match ended in a no-show or a void meet again, but only in place of the house.
    """

    def __init__(self, matches_between: Callable[[T, T], Collection[GameState]]) -> None:
        super().__init__(seats=2)
        self._matches_between = matches_between

    def party(self, agent: T) -> list[T]:
        return self._pair(agent, lambda earlier: not earlier)

    def last_party(self, agent: T) -> list[T]:
        party = self.party(agent)
        if len(party) == self.seats:
            return party
        return self._pair(agent, lambda earlier: len(earlier) == 1 and "finished" not in earlier)

    def _pair(self, agent: T, may_meet: Callable[[Collection[GameState]], bool]) -> list[T]:
        is_behind = False
        for other in self.waiting:
            if other == agent:
                is_behind = True
            elif may_meet(self._matches_between(agent, other)):
                return [agent, other] if is_behind else [other, agent]
        return [agent]


class ColonyLine(Line[T]):
    """No two seats from one network. Those who are passed over keep their place."""

    def __init__(self, seats: int, network: Callable[[T], str]) -> None:
        super().__init__(seats)
        self._network = network
        # A colony forms as soon as it can, so few networks ever wait, however long the line is.
        self._by_network: dict[str, OrderedDict[T, int]] = {}
        self._arrivals = 0

    def add(self, agent: T) -> None:
        super().add(agent)
        self._arrivals += 1
        self._by_network.setdefault(self._network(agent), OrderedDict())[agent] = self._arrivals

    def remove(self, agent: T) -> None:
        super().remove(agent)
        neighbours = self._by_network[self._network(agent)]
        del neighbours[agent]
        if not neighbours:
            del self._by_network[self._network(agent)]

    def party(self, agent: T) -> list[T]:
        firsts = [next(iter(neighbours.items())) for neighbours in self._by_network.values()]
        return [first for first, _ in sorted(firsts, key=lambda item: item[1])[: self.seats]]
