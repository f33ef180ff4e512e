"""Makes the runs and the grades that a study still lacks, several at a time, within its budget."""

from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack

import trio
from attrs import define, evolve

from ..models import Endpoint, Model, open_model
from ..sandbox import CopyFailed
from .freezing.results import is_settled, latest_attempts, needs_grading
from .grading import Graders
from .ledger import Ledger, Spending
from .plan import StudyPlan, slots
from .preflight import checked
from .run import Run
from .spec import Arm, Study
from .store import Attempt, Ending, Grade, Slot, StudyStore
from .toolchain import Toolchain
from .walls.inquiry import Inquiry
from .work import Work, keep, reopen


@define
class _Scheduler:
    plan: StudyPlan
    store: StudyStore
    digest: str
    toolchain: Toolchain
    untestable: dict[str, str]  # the reason, by arm
    graders: Graders
    models: dict[Endpoint, Model]
    spending: Spending
    ledger_of: Callable[[int], Ledger]

    async def work_through(
        self, queue: Iterator[Slot | Attempt], on_end: Callable[[], None]
    ) -> None:
        for job in queue:
            costs = isinstance(job, Slot) or self.plan.task(job.slot.task).criteria
            if not (costs and self.spending.exhausts(self.plan.study.budget)):
                await (self._perform(job) if isinstance(job, Slot) else self._grade_again(job))
                on_end()

    async def _perform(self, slot: Slot) -> None:
        number = self.store.begin(self.digest, slot)
        if reason := self.untestable.get(slot.arm):
            self.store.end(number, Ending("untestable", reason))
            return
        study, ledger = self.plan.study, self.ledger_of(number)
        arm, task = self.plan.arm(slot.arm), self.plan.task(slot.task)
        ending, work = await Run(
            self.plan,
            arm,
            task,
            self.toolchain,
            ledger,
            model=self.models[study.model],
            delegate_model=self.models[_delegate_endpoint(study, arm)],
        ).perform()
        if work is None:
            ledger.note("grade", ending.reason)
            self.store.end(number, ending)
            return
        before = self.plan.workspace(task)
        kept = await trio.to_thread.run_sync(keep, work, before, self.store.folder, number)
        # From here on, whatever happens to the grading, the assistant is not paid again.
        self.store.end(number, ending, kept)
        if is_settled(ending) or not task.criteria:  # no judge is paid for a run to be made again
            await self._grade(Attempt(number, self.digest, slot, ending, kept), work)

    async def _grade_again(self, attempt: Attempt) -> None:
        assert attempt.work
        try:
            work = await trio.to_thread.run_sync(reopen, attempt.work, self.store.folder)
        except CopyFailed as error:
            self._record(attempt, Grade("grader_error", f"The kept workspace is lost: {error}"))
        else:
            await self._grade(attempt, work)

    async def _grade(self, attempt: Attempt, work: Work) -> None:
        self._record(attempt, await self.graders.grade(attempt, work, self.ledger_of(attempt.id)))

    def _record(self, attempt: Attempt, grade: Grade) -> None:
        self.ledger_of(attempt.id).note("grade", grade.reason)
        regrade = self.plan.regrades.get(attempt.slot.task, 0)
        self.store.add_grade(attempt, evolve(grade, regrade=regrade))


async def run_study(
    plan: StudyPlan,
    store: StudyStore,
    digest: str,
    *,
    jobs: int,
    on_progress: Callable[[int, int, Spending], None],
    on_retry: Callable[[str], object] = lambda reason: None,
    on_note: Callable[[str], object] = lambda note: None,
    grade_only: bool = False,
) -> None:
    """`on_progress` is told how many runs have ended, of how many, and what has been spent."""
    study, attempts = plan.study, latest_attempts(store, digest)
    wanted = list(slots(study))
    due: list[Slot | Attempt] = [each for each in attempts.values() if needs_grading(each, plan)]
    if not grade_only:
        due += [s for s in wanted if s not in attempts or not is_settled(attempts[s].ending)]
    total = len(due if grade_only else wanted)
    ended, spending = total - len(due), Spending(*store.spent())

    def count_one() -> None:
        nonlocal ended
        ended += 1
        on_progress(ended, total, spending)

    def ledger_of(attempt: int) -> Ledger:
        return Ledger(store, attempt, study.limits, spending, on_retry)

    def has_budget() -> bool:
        return not spending.exhausts(study.budget)

    async with checked(plan) as checks, AsyncExitStack() as stack:
        for note in checks.grader_notes:
            on_note(note)
        models = {
            endpoint: await stack.enter_async_context(open_model(endpoint))
            for endpoint in endpoints(study, grade_only=grade_only)
        }

        async def open_judge() -> Model:
            endpoint = study.judge_or_model
            return models.get(endpoint) or await stack.enter_async_context(open_model(endpoint))

        store.start_session(study.repeats, checks.grader_notes)
        on_progress(ended, total, spending)
        judge = study.judging_model and models[study.judging_model]
        graders = Graders(plan, checks.grader_toolchain, checks.trials, judge)
        inquiry = Inquiry(plan, store, digest, open_judge, ledger_of, has_budget, jobs)
        untestable = await inquiry.untestable_arms(checks.declared, checks.inventory)
        for arm in sorted(untestable.keys() - checks.declared.untestable):
            on_note(f"Arm {arm} is left out. To overrule the judge, set testable = true.")
        left_out = {slot.arm for slot in attempts if attempts[slot].ending.outcome == "untestable"}
        for arm in sorted(left_out - untestable.keys()) if grade_only else ():
            on_note(f"Arm {arm} is no longer left out. To make its runs, run the study again.")
        scheduler = _Scheduler(
            plan, store, digest, checks.toolchain, untestable, graders, models, spending, ledger_of
        )
        queue = iter(due)
        async with trio.open_nursery() as nursery:
            for _ in range(jobs):
                nursery.start_soon(scheduler.work_through, queue, count_one)
        await inquiry.ask_of_failed_runs()


def endpoints(study: Study, *, grade_only: bool = False) -> set[Endpoint]:
    """The models that will be asked."""
    judges = set(filter(None, [study.judging_model]))
    assistants = {study.model, *(_delegate_endpoint(study, arm) for arm in study.arms)}
    if not grade_only and any(arm.skill_folders for arm in study.arms):
        judges.add(study.judge_or_model)
    return judges if grade_only else judges | assistants


def _delegate_endpoint(study: Study, arm: Arm) -> Endpoint:
    """The delegated step's model. If it is another, it gets none of the assistant's settings."""
    if arm.delegate and arm.delegate.model:
        return evolve(study.model, name=arm.delegate.model, temperature=None, reasoning=None)
    return study.model
