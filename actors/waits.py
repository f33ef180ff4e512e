"""The actor that holds replies to calls with `wait`, until there is something to say."""

import heapq
from math import inf
from typing import TYPE_CHECKING

import trio
from attrs import define, field

from ..protocol.errors import Refusal
from ..protocol.methods.play import LONGEST_WAIT_SECONDS, ArenaMove, OtrChoose
from ..protocol.results import SealedAndWaited
from ..protocol.views import Family
from .actor import Actor
from .calls import Call
from .profiles import Profile
from .status import must_wait, status_of

if TYPE_CHECKING:
    from .arena import Arena


@define(order=True)
class _Wait:
    until: float
    profile: Profile = field(order=False)
    family: Family = field(order=False)
    call: Call | None = field(order=False)  # None once it has had its reply


class Waits(Actor):
    label = "waits"

    def __init__(self, arena: "Arena") -> None:
        super().__init__()
        self._arena = arena
        self._by_profile: dict[Profile, list[_Wait]] = {}
        self._by_expiry: list[_Wait] = []
        self._to_recheck: dict[Profile, None] = {}

    def held_calls(self) -> list[Call]:
        return [wait.call for waits in self._by_profile.values() for wait in waits if wait.call]

    def check_room(self, call: Call, profile: Profile) -> None:
        """Before the call changes anything."""
        limit = self._arena.settings.limits.waits_per_profile
        waits = self._by_profile.get(profile, ()) if call.params.wait else ()
        if sum(1 for wait in waits if wait.call and wait.call.caller.is_connected) >= limit:
            message = f"A profile may have {limit} calls waiting. Let one return, or omit wait."
            raise Refusal("rate_limited", message)

    def reply_with_status(self, call: Call, profile: Profile) -> None:
        """At once, or when the call's `wait` is over."""
        now = trio.current_time()
        until = call.wait_until or now + min(call.params.wait or 0.0, LONGEST_WAIT_SECONDS)
        family = "otr" if call.method.name.startswith("anthill_otr") else "arena"
        wait = _Wait(until, profile, family, call)
        if until > now and must_wait(self._arena, profile, family):
            call.wait_until = until
            self._by_profile.setdefault(profile, []).append(wait)
            heapq.heappush(self._by_expiry, wait)
            if self._by_expiry[0] is wait:
                self.wake()
        else:
            self._reply(wait)

    def recheck(self, profile: Profile) -> None:
        if profile in self._by_profile:
            self._to_recheck[profile] = None
            self.wake()

    def due_in(self) -> float:
        if self._to_recheck:
            return 0
        return self._by_expiry[0].until - trio.current_time() if self._by_expiry else inf

    def tick(self) -> None:
        now, expiring = trio.current_time(), self._by_expiry
        while expiring and (expiring[0].until <= now or expiring[0].call is None):
            self._to_recheck[heapq.heappop(expiring).profile] = None
        profiles, self._to_recheck = self._to_recheck, {}
        for profile in profiles:
            for wait in self._by_profile.pop(profile, ()):
                if wait.until > now and must_wait(self._arena, profile, wait.family):
                    self._by_profile.setdefault(profile, []).append(wait)
                else:
                    self._reply(wait)

    def _reply(self, wait: _Wait) -> None:
        assert wait.call is not None
        status = status_of(self._arena, wait.profile, wait.family)
        is_answer = isinstance(wait.call.params, ArenaMove | OtrChoose)
        self._arena.reply(wait.call, SealedAndWaited(True, status) if is_answer else status)
        wait.call = None
