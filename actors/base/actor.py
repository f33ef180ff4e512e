"""An actor: a trio task with a mailbox and one timer, whose steps a supervisor runs."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable
from math import inf
from typing import Protocol

import trio
from trio.lowlevel import Abort, RaiseCancelT, Task, reschedule, wait_task_rescheduled

from .calls import Call

# Rounding can leave a timer due in less time than the clock can tell.
_SHORTEST_SLEEP_SECONDS = 0.001


class StepRunner(Protocol):
    halted: bool

    def handle(self, call: Call) -> None: ...

    def tick(self, actor: "Actor") -> None: ...


class Actor(ABC):
    """Steps never await. Other actors only `wake` it: what is due follows from the state."""

    label: str

    def __init__(self) -> None:
        self.mailbox: deque[Call] = deque()
        self._sleeper: Task | None = None

    @abstractmethod
    def due_in(self) -> float:
        """Seconds until `tick` has work: none or fewer if it has some now, `inf` if never."""

    @abstractmethod
    def tick(self) -> None: ...

    @property
    def is_done(self) -> bool:
        return False

    @property
    def identity(self) -> Hashable:
        """A key that this actor shares only with the one that replaces it after a rebuild."""
        return self.label

    def give_up(self) -> None:  # noqa: B027 (most have nothing to drop)
        """Drop the work on which its steps keep crashing."""

    def post(self, call: Call) -> None:
        self.mailbox.append(call)
        self.wake()

    def wake(self) -> None:
        if (sleeper := self._sleeper) is not None:
            self._sleeper = None
            reschedule(sleeper)

    async def run(self, supervisor: StepRunner) -> None:
        """Return when the actor is done, or the supervisor has halted."""
        task, mailbox = trio.lowlevel.current_task(), self.mailbox
        now = trio.lowlevel.current_clock().current_time
        while True:
            # One timer serves many wake-ups. It is reset only if work falls due sooner, which is
            # rare.
            with trio.CancelScope() as timer:
                armed_for = inf
                while True:
                    # Calls that came in time are handled before the deadline is.
                    while mailbox and not supervisor.halted:
                        supervisor.handle(mailbox.popleft())
                    due_in = self.due_in()
                    if due_in <= 0 and not supervisor.halted:
                        supervisor.tick(self)
                        due_in = self.due_in()
                    if supervisor.halted or self.is_done:
                        return
                    if (due_at := now() + due_in) < armed_for:
                        timer.deadline = armed_for = max(due_at, now() + _SHORTEST_SLEEP_SECONDS)
                    self._sleeper = task
                    await wait_task_rescheduled(self._abort)

    def _abort(self, _: RaiseCancelT) -> Abort:
        self._sleeper = None
        return Abort.SUCCEEDED


# Gives an actor its task.
Spawn = Callable[[Actor], None]
