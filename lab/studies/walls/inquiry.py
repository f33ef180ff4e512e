"""Asks the judge about the walls, once for each skill or run, and keeps what it finds."""

from collections.abc import Awaitable, Callable
from functools import partial

import trio
from attrs import frozen

from ...models import Model, ModelError
from ..freezing.results import is_settled, latest_attempts
from ..ledger import Ledger
from ..plan import StudyPlan
from ..reports.run_report import read_runs, run_subject
from ..reports.verdicts import awaited_runs
from ..store import Finding, Slot, StudyStore
from .answers import ask
from .declared import Declared, exclusion
from .questions import Inventory, Question, about_run, about_skill


@frozen
class _Due:
    subject: str
    attempt: int  # that the call is charged to
    question: Callable[[int], Question]


@frozen
class Inquiry:
    plan: StudyPlan
    store: StudyStore
    digest: str
    open_judge: Callable[[], Awaitable[Model]]  # late, so that a regrade seldom needs a key
    ledger_of: Callable[[int], Ledger]
    has_budget: Callable[[], bool]
    jobs: int

    async def untestable_arms(self, declared: Declared, inventory: Inventory) -> dict[str, str]:
        """The reason for each arm that is not to be run, by what is declared or what is found."""
        arms = [
            arm
            for arm in self.plan.study.arms
            if arm.skill_folders and not arm.testable and arm.name not in declared.untestable
        ]
        await self._ask_of_skills([arm.name for arm in arms], declared, inventory)
        findings, untestable = self._findings(), dict(declared.untestable)
        attempts = latest_attempts(self.store, self.digest).values()
        # A late finding is shown in the report, but the runs that were made still count.
        under_way = {each.slot.arm for each in attempts if is_settled(each.ending)}
        for arm in (each for each in arms if each.name not in under_way):
            skills = self.plan.skills[arm.name]
            found = {
                skill.name: finding.shown()
                for skill in skills
                if (finding := findings.get(skill.digest)) and finding.wall
            }
            if reason := exclusion(arm, skills, found | declared.needs[arm.name]):
                untestable[arm.name] = reason
        return untestable

    async def ask_of_failed_runs(self) -> None:
        """Asks whether a wall explains each failed run on which a verdict depends."""
        attempts = latest_attempts(self.store, self.digest)
        due: list[_Due] = []
        for run in awaited_runs(self.plan, read_runs(self.plan, self.store, self.digest)):
            attempt = attempts[Slot(run.arm, run.task, run.repeat)]
            question = partial(about_run, run.transcript, run.reason)
            due.append(_Due(run_subject(attempt), attempt.id, question))
        await self._ask_all(due)

    async def _ask_of_skills(
        self, arms: list[str], declared: Declared, inventory: Inventory
    ) -> None:
        # A judge that was out of reach is asked again.
        closed = {subject for subject, finding in self._findings().items() if finding.reached}
        due: list[_Due] = []
        for arm in arms:
            for skill in self.plan.skills[arm]:
                if skill.digest not in closed and skill.name not in declared.needs[arm]:
                    closed.add(skill.digest)
                    question = partial(about_skill, skill, inventory)
                    attempt = self.store.begin_aside(self.digest, arm)
                    due.append(_Due(skill.digest, attempt, question))
        await self._ask_all(due)

    def _findings(self) -> dict[str, Finding]:
        return self.store.findings(self.digest, self.plan.study.judge_or_model)

    def _keep(self, subject: str, finding: Finding) -> None:
        self.store.add_finding(self.digest, self.plan.study.judge_or_model, subject, finding)

    async def _ask_all(self, due: list[_Due]) -> None:
        if not due:
            return
        try:
            judge = await self.open_judge()
        except ModelError as error:
            unreached = Finding(str(error), reached=False)
            for each in due:
                self._keep(each.subject, unreached)
            return
        queue = iter(due)

        async def work_through() -> None:
            for each in queue:
                if self.has_budget():
                    finding = await ask(each.question, judge, self.ledger_of(each.attempt))
                    self._keep(each.subject, finding)

        async with trio.open_nursery() as nursery:
            for _ in range(self.jobs):
                nursery.start_soon(work_through)
