"""Makes the runs that a study still lacks, several at a time, until its budget is spent."""

from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack

import trio
from attrs import define, evolve

from ..models import Model, open_model
from .ledger import Ledger, Spending
from .plan import Plan, slots
from .preflight import check_sandbox
from .results import is_settled, latest_attempts
from .run import Run
from .store import Ending, Slot, StudyStore


@define
class _Crew:
    plan: Plan
    store: StudyStore
    digest: str
    untestable: dict[str, str]
    models: dict[str | None, Model]  # by name; None is the study's own
    spending: Spending
    on_retry: Callable[[str], object]

    async def work_through(self, queue: Iterator[Slot], on_end: Callable[[], None]) -> None:
        for slot in queue:
            if self.spending.exhausts(self.plan.study.budget):
                return
            attempt = self.store.begin(self.digest, slot)
            self.store.end(attempt, await self._perform(slot, attempt))
            on_end()

    async def _perform(self, slot: Slot, attempt: int) -> Ending:
        if reason := self.untestable.get(slot.arm):
            return Ending("untestable", reason)
        study = self.plan.study
        arm = next(arm for arm in study.arms if arm.name == slot.arm)
        task = next(task for task in study.tasks if task.name == slot.task)
        ledger = Ledger(self.store, attempt, study.limits, self.spending, self.on_retry)
        delegate_model = self.models[arm.delegate.model if arm.delegate else None]
        return await Run(self.plan, arm, task, ledger, self.models[None], delegate_model).perform()


async def run_study(
    plan: Plan,
    store: StudyStore,
    digest: str,
    *,
    jobs: int,
    on_progress: Callable[[int, int, Spending], None],
    on_retry: Callable[[str], object] = lambda reason: None,
) -> None:
    """`on_progress` is told how many runs have ended, of how many, and what has been spent."""
    study = plan.study
    _, untestable = await check_sandbox(plan)
    attempts = latest_attempts(store, digest)
    wanted = list(slots(study))
    due = [slot for slot in wanted if slot not in attempts or not is_settled(attempts[slot].ending)]
    ended, spending = len(wanted) - len(due), Spending(*store.spent())

    def count_one() -> None:
        nonlocal ended
        ended += 1
        on_progress(ended, len(wanted), spending)

    on_progress(ended, len(wanted), spending)
    async with AsyncExitStack() as stack:
        models: dict[str | None, Model] = {}
        for name in {None, *(arm.delegate.model for arm in study.arms if arm.delegate)}:
            endpoint = evolve(study.model, name=name or study.model.name)
            models[name] = await stack.enter_async_context(open_model(endpoint))
        crew, queue = _Crew(plan, store, digest, untestable, models, spending, on_retry), iter(due)
        async with trio.open_nursery() as nursery:
            for _ in range(jobs):
                nursery.start_soon(crew.work_through, queue, count_one)
