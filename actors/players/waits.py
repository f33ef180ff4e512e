"""The actor that holds replies to calls with `wait`, until there is something to say."""

import heapq
from itertools import islice
from math import inf

import trio
from attrs import define, field

from ...protocol.brief import BriefStatus, SealedAndBrief
from ...protocol.errors import Refusal
from ...protocol.families import Family, family_of_method
from ...protocol.methods.play import LONGEST_WAIT_SECONDS
from ...protocol.results import Sealed, SealedAndWaited
from ..base.actor import Actor
from ..base.calls import Call
from ..base.profiles import Profile
from ..base.replies import Replies
from .status import Statuses

_PROFILES_PER_TICK = 100


@define(order=True)
class _Wait:
    until: float
    profile: Profile = field(order=False)
    call: Call | None = field(order=False)  # None once it is held no longer
    sealed: Sealed | None = field(order=False)  # if the call was an answer


def _family(call: Call) -> Family:
    return family_of_method(call.method.name)


class Waits(Actor):
    label = "waits"

    def __init__(self, statuses: Statuses, replies: Replies, most_per_profile: int) -> None:
        super().__init__()
        self._statuses = statuses
        self._replies = replies
        self._most_per_profile = most_per_profile
        self._by_profile: dict[Profile, list[_Wait]] = {}
        self._by_expiry: list[_Wait] = []
        self._to_recheck: dict[Profile, None] = {}

    def held_calls(self) -> list[Call]:
        return [wait.call for waits in self._by_profile.values() for wait in waits if wait.call]

    def check_room(self, call: Call, profile: Profile) -> None:
        """Before the call changes anything. Callers that have hung up take no room."""
        if not call.params.wait or profile not in self._by_profile:
            return
        waits = self._by_profile[profile]
        self._release([wait for wait in waits if wait.call and not wait.call.caller.is_connected])
        if len(waits) >= (limit := self._most_per_profile):
            message = f"A profile may have {limit} calls waiting. Let one return, or omit wait."
            raise Refusal("rate_limited", message)

    def reply_with_status(self, call: Call, profile: Profile, sealed: Sealed | None = None) -> None:
        """At once, or when the call's `wait` is over. The status goes inside `sealed`, if given."""
        now = trio.current_time()
        until = call.wait_until or now + min(call.params.wait or 0.0, LONGEST_WAIT_SECONDS)
        if until > now:
            until = min(until, now + self._statuses.longest_wait(profile, _family(call)))
        if until <= now:
            return self._reply(call, profile, sealed)
        call.wait_until = until
        wait = _Wait(until, profile, call, sealed)
        self._by_profile.setdefault(profile, []).append(wait)
        heapq.heappush(self._by_expiry, wait)
        if self._by_expiry[0] is wait:
            self.wake()

    def refuse_all(self, profile: Profile, refusal: Refusal) -> None:
        waits = list(self._by_profile.get(profile, ()))
        for call in filter(None, [wait.call for wait in waits]):
            self._replies.refuse(call, refusal)
        self._release(waits)

    def recheck(self, profiles: list[Profile]) -> None:
        for profile in profiles:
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
        over: list[_Wait] = []
        profiles = list(islice(self._to_recheck, _PROFILES_PER_TICK))
        for profile in profiles:
            for wait in self._by_profile.get(profile, ()):
                assert wait.call is not None
                if self._is_over(wait, _family(wait.call), now):
                    self._reply(wait.call, profile, wait.sealed)
                    over.append(wait)
        # Last, so that a crash above leaves every call for the next arena to answer.
        for profile in profiles:
            del self._to_recheck[profile]
        self._release(over)

    def _is_over(self, wait: _Wait, family: Family, now: float) -> bool:
        return wait.until <= now or not self._statuses.longest_wait(wait.profile, family)

    def _reply(self, call: Call, profile: Profile, sealed: Sealed | None) -> None:
        status = self._statuses.of(profile, _family(call), brief=call.params.brief)
        if sealed is None:
            self._replies.send(call, status)
        elif isinstance(status, BriefStatus):
            self._replies.send(call, SealedAndBrief(status=status, **vars(sealed)))
        else:
            self._replies.send(call, SealedAndWaited(status=status, **vars(sealed)))

    def _release(self, waits: list[_Wait]) -> None:
        for wait in waits:
            held = self._by_profile[wait.profile]
            held.remove(wait)
            wait.call = None
            if not held:
                del self._by_profile[wait.profile]
