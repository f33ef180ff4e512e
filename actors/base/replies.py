"""Answers calls, once all that was written before the answer is on disk."""

from attrs import define

from ...protocol import wire
from ...protocol.errors import Refusal
from ...store.journal import Journal
from ...store.reads import Reads
from .calls import Call
from .limits import BYTES_PER_REQUEST, Limiter
from .metrics import Metrics


@define(eq=False)
class Replies:
    _journal: Journal
    _reads: Reads
    _limiter: Limiter
    _metrics: Metrics

    def send(self, call: Call, result: object) -> None:
        call.reply = wire.write_result(call.id, result)
        self._journal.after_commit(call)
        if len(call.reply) > BYTES_PER_REQUEST or self._reads.effort:
            self.charge(call)

    def refuse(self, call: Call, refusal: Refusal) -> None:
        self._metrics.refusals[refusal.reason] += 1
        call.reply = wire.write_error(call.id, refusal)
        self._journal.after_commit(call)
        if self._reads.effort:
            self.charge(call)

    def charge(self, call: Call) -> None:
        """Count the reply's length, and the reading done so far, against the caller's limits."""
        self._limiter.charge_reply(call, len(call.reply), self._reads.effort)
        self._reads.effort = 0
