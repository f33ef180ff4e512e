"""The actor that holds replies to calls with `wait`, until there is something to say."""

import heapq
from itertools import count, islice
from math import inf
from typing import Any

import trio
from attrs import define

from ...protocol.brief import SealedAndBrief
from ...protocol.errors import Refusal
from ...protocol.methods.play import LONGEST_WAIT_SECONDS
from ...protocol.results import SealedAndWaited
from ..base.actor import Actor
from ..base.calls import Call
from ..base.profiles import Profile
from ..base.replies import Replies
from ..games.games import Games
from .agenda import Agenda, agenda_of
from .status import Statuses

_PROFILES_PER_TICK = 100


@define(eq=False)
class _Wait:
    until: float
    profile: Profile
    call: Call | None  # None once it is held no longer


class Waits(Actor):
    label = "waits"

    def __init__(
        self, games: Games, statuses: Statuses, replies: Replies, most_per_profile: int
    ) -> None:
        super().__init__()
        self._games = games
        self._statuses = statuses
        self._replies = replies
        self._most_per_profile = most_per_profile
        self._by_profile: dict[Profile, list[_Wait]] = {}
        self._by_expiry: list[tuple[float, int, _Wait]] = []  # a heap
        self._numbers = count()
        self._to_recheck: dict[Profile, None] = {}

    def held_calls(self) -> list[Call]:
        return [wait.call for waits in self._by_profile.values() for wait in waits if wait.call]

    def check_room(self, call: Call, profile: Profile) -> None:
        """Refuses a wait over the limit. Call it before the handler changes anything."""
        if not call.params.wait or profile not in self._by_profile:
            return
        waits = self._by_profile[profile]
        self._release([wait for wait in waits if wait.call and not wait.call.caller.is_connected])
        if len(waits) >= (limit := self._most_per_profile):
            message = f"A profile may have {limit} calls waiting. Let one return, or omit wait."
            raise Refusal("rate_limited", message)

    def reply_with_status(self, call: Call, profile: Profile) -> None:
        """At once, or when the call's `wait` is over. The status goes inside any receipt."""
        agenda = agenda_of(profile, call.method.family, self._games)
        seconds = call.params.wait and self._statuses.longest_wait(agenda)
        if not seconds:
            return self._reply(call, agenda)
        until = trio.current_time() + min(seconds, call.params.wait, LONGEST_WAIT_SECONDS)
        call.wait_until = until = min(until, call.wait_until or inf)
        wait = _Wait(until, profile, call)
        self._by_profile.setdefault(profile, []).append(wait)
        heapq.heappush(self._by_expiry, (until, next(self._numbers), wait))
        if self._by_expiry[0][2] is wait:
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
        return self._by_expiry[0][0] - trio.current_time() if self._by_expiry else inf

    def tick(self) -> None:
        now, expiring = trio.current_time(), self._by_expiry
        while expiring and (expiring[0][0] <= now or expiring[0][2].call is None):
            if (wait := heapq.heappop(expiring)[2]).call:
                self._to_recheck[wait.profile] = None
        over: list[_Wait] = []
        profiles = list(islice(self._to_recheck, _PROFILES_PER_TICK))
        for profile in profiles:
            for wait in self._by_profile.get(profile, ()):
                assert wait.call is not None
                agenda = agenda_of(profile, wait.call.method.family, self._games)
                if wait.until <= now or not self._statuses.longest_wait(agenda):
                    self._reply(wait.call, agenda)
                    over.append(wait)
        # Last, so that a crash above leaves every call for the next arena to answer.
        for profile in profiles:
            del self._to_recheck[profile]
        self._release(over)

    def _reply(self, call: Call, agenda: Agenda) -> None:
        status: Any = self._statuses.of(agenda, brief=call.params.brief)
        if (sealed := call.receipt) is not None:
            result = SealedAndBrief if call.params.brief else SealedAndWaited
            status = result(True, status, move=sealed.move, notice=sealed.notice)
        self._replies.send(call, status)

    def _release(self, waits: list[_Wait]) -> None:
        for wait in waits:
            held = self._by_profile[wait.profile]
            held.remove(wait)
            wait.call = None
            if not held:
                del self._by_profile[wait.profile]
