"""Rate and connection limits, by socket and by network."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from math import inf

import trio

from ...protocol.contests.pairing import network_of
from ...protocol.errors import Refusal
from ...protocol.methods import watch
from ...protocol.settings import Limits
from ...protocol.times import DAY, HOUR, format_time
from .calls import Call, Caller

_BURST_SECONDS = 5
_AHEAD_SECONDS = 0.02
BYTES_PER_REQUEST = 1024
_SOCKET_BYTES_PER_REQUEST = 4096
_BYTES_PER_EFFORT = 32_768
_RESERVE_PER_SECOND = 2
_LOOPS_PER_HOUR = 3


def _membership(networks: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of whether an address is in any of these networks."""
    parsed = [ip_network(network, strict=False) for network in networks]

    @lru_cache(maxsize=4096)
    def holds(address: str) -> bool:
        ip = ip_address(address)
        ip = (isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip
        return any(ip in network for network in parsed)

    return holds


class Allowance:
    """A token bucket for each key: `count` may be spent at once, and refills over `seconds`."""

    def __init__(self, count: float, seconds: float, what: str, utc: Callable[[], float]) -> None:
        self._interval = seconds / count
        self._seconds = seconds
        self._what = what
        self._utc = utc
        self._whole_again_at: dict[Hashable, float] = {}
        self._sweep_at_size = 1024

    def take(self, key: Hashable, count: float = 1) -> None:
        """Spend `count`, or raise `Refusal` if less than one is left."""
        now = trio.current_time()
        self._check_at(now, key, 1)
        self._spend_at(now, key, count)

    def check(self, key: Hashable, set_aside: float = 0) -> None:
        """Raise `Refusal` if less than one is left, besides what is set aside."""
        self._check_at(trio.current_time(), key, 1 + set_aside)

    def _check_at(self, now: float, key: Hashable, count: float) -> None:
        whole_at = self._whole_again_at.get(key, now)
        wait = (whole_at - now if whole_at > now else 0) + count * self._interval - self._seconds
        if wait > self._interval / 1000:
            retry_at = format_time(self._utc() + wait)
            message = f"The limit is {self._what}. Try again at {retry_at}."
            raise Refusal("rate_limited", message, retry_at=retry_at, retry_after=round(wait, 3))

    def spend(self, key: Hashable, count: float) -> None:
        """Spend `count`, however little is left. A negative count gives back."""
        self._spend_at(trio.current_time(), key, count)

    def _spend_at(self, now: float, key: Hashable, count: float) -> None:
        times = self._whole_again_at
        times[key] = max(times.get(key, now), now) + count * self._interval
        if len(times) > self._sweep_at_size:
            self._whole_again_at = {key: at for key, at in times.items() if at > now}
            self._sweep_at_size = 2 * len(self._whole_again_at) + 1024

    def seconds_to_recover(self, key: Hashable) -> float:
        return self._whole_again_at.get(key, -inf) - trio.current_time()


class Limiter:
    def __init__(self, limits: Limits, utc: Callable[[], float]) -> None:
        self._utc = utc
        self._sockets: Counter[str] = Counter()
        self.configure(limits)

    def configure(self, limits: Limits) -> None:
        utc = self._utc

        def per_second(count: int, whose: str) -> Allowance:
            what = f"{count} requests a second from one {whose}"
            return Allowance(count * _BURST_SECONDS, _BURST_SECONDS, what, utc)

        def per(seconds: float, count: int, what: str) -> Allowance:
            return Allowance(count, seconds, f"{count} {what} from one network", utc)

        self.limits = limits
        self.is_proxy = _membership(limits.trusted_proxies)
        self.is_exempt = _membership(limits.exempt_networks)
        self._socket_requests = per_second(limits.requests_per_second, "connection")
        # Reads and changes each get the network's full rate, so that reading cannot crowd out play.
        self._network_reads = per_second(limits.network_requests_per_second, "network")
        self._network_changes = per_second(limits.network_requests_per_second, "network")
        self.reserve = per_second(_RESERVE_PER_SECOND, "player whose network is past its rate")
        self.profiles = per(HOUR, limits.profiles_per_hour, "new profiles an hour")
        self.unranked = per(HOUR, limits.unranked_games_per_hour, "unranked games an hour")
        self.records = Allowance(
            limits.record_bytes_per_second * _BURST_SECONDS,
            _BURST_SECONDS,
            f"{limits.record_bytes_per_second} bytes of records a second to one network",
            utc,
        )
        self.stored_bytes = Allowance(
            limits.stored_bytes_per_day,
            DAY,
            f"{limits.stored_bytes_per_day} bytes of such games a day from one network, "
            "counting the most that its unfinished ones could take",
            utc,
        )
        what = f"{_LOOPS_PER_HOUR} games an hour whose rules hang, and this game's have done so"
        self.loops = Allowance(_LOOPS_PER_HOUR, HOUR, what, utc)  # by the game's name
        self.wrong_keys = per(60, limits.wrong_keys_per_minute, "wrong keys a minute")

    def open_socket(self, address: str) -> bool:
        """Count a connection and return true, unless its network is at the limit."""
        network = network_of(address)
        has_room = self._sockets[network] < self.limits.sockets_per_network
        if is_counted := has_room or self.is_exempt(address):
            self._sockets[network] += 1
        return is_counted

    def too_many_sockets(self) -> Refusal:
        most = self.limits.sockets_per_network
        message = f"The limit is {most} connections from one network. Close some."
        return Refusal("rate_limited", message)

    def close_socket(self, address: str) -> None:
        network = network_of(address)
        self._sockets[network] -= 1
        if not self._sockets[network]:
            del self._sockets[network]

    def admit_request(self, caller: Caller, *, is_change: bool = False) -> None:
        if not self.is_exempt(caller.address):
            self._socket_requests.take(caller)
            try:
                allowance = self._network_changes if is_change else self._network_reads
                allowance.take(network_of(caller.address))
            except Refusal:
                self._socket_requests.spend(caller, -1)
                raise

    def admit_network(self, address: str, cost: int) -> None:
        if not self.is_exempt(address):
            self._network_reads.take(network_of(address), cost)

    def is_ahead_of_its_rate(self, address: str) -> bool:
        return self._network_reads.seconds_to_recover(network_of(address)) > _AHEAD_SECONDS

    def admits(self, caller: Caller) -> bool:
        """Count input that gets no refusal, such as a ping. False if it is over the rate."""
        try:
            self.admit_request(caller)
        except Refusal:
            return False
        return True

    def charge_reply(self, call: Call, size: int, effort: int) -> None:
        """A reply that is long, or took much reading, counts as further requests."""
        caller = call.caller
        if call.method.params is watch.Records:  # an export must not use up its neighbours' reads
            self.records.spend(network_of(caller.address), size + effort * _BYTES_PER_EFFORT)
        elif not self.is_exempt(caller.address):
            self._socket_requests.spend(caller, size // _SOCKET_BYTES_PER_REQUEST + effort)
            is_read = call.method.effect == "reads"
            allowance = self._network_reads if is_read else self._network_changes
            allowance.spend(network_of(caller.address), size // BYTES_PER_REQUEST + 4 * effort)

    def take(self, allowance: Allowance, caller: Caller) -> None:
        if not self.is_exempt(caller.address):
            allowance.take(network_of(caller.address))
