"""Grades one run's work by whichever means its task has."""

import re

from attrs import frozen

from ...models import Model
from ...sandbox import CannotConfine
from ..ledger import Ledger
from ..plan import StudyPlan
from ..skills.skill import Skill
from ..spec import Task
from ..store import Attempt, Event, Grade
from ..toolchain import Toolchain
from ..trust_grader import play_trust_games
from ..work import Work
from .command import CommandGrader, ended
from .control import verdict_on
from .documents import reader_files
from .evidence import gather
from .judge import judge
from .trial import NO_MODULE, NOT_FOUND, Trial, try_grader

_AFTER_A_WHOLE_REPLY = ("finished", "turns", "tokens")  # of the reasons for a run to stop
_SHUT_OUT = re.compile(r"(?i)permission denied.{0,20}/grader/|/grader/.{0,200}permission denied")


async def try_graders(plan: StudyPlan, toolchain: Toolchain) -> dict[str, Trial]:
    """By task. Raises `GraderBroken`."""
    if plan.study.judging_model:
        reader_files()  # a missing library must show before the runs are paid for
    return {
        task.name: await try_grader(CommandGrader(plan, task, toolchain))
        for task in plan.study.tasks
        if task.grader or task.trust_game
    }


def _wrong_choice(
    task: Task, offered: tuple[Skill, ...], transcript: list[Event], stop_reason: str | None
) -> str | None:
    """How the assistant's choice of skill differs from what the task expects, if it does."""
    chosen = {event.text for event in transcript if event.kind == "load"}
    if task.loads_skill is None or not offered:
        return None
    if task.loads_skill is True:
        return None if chosen else "A skill should have been loaded for this task."
    expected = {skill.name for skill in offered}.intersection(task.loads_skill or ())
    if wrong := chosen ^ expected:
        should = "should not have been" if min(wrong) in chosen else "should have been"
        return f"The skill {min(wrong)} {should} loaded for this task."
    if not chosen and stop_reason not in _AFTER_A_WHOLE_REPLY:
        return f"It was cut off ({stop_reason}), so it never chose to do without a skill."
    return None


@frozen
class Graders:
    plan: StudyPlan
    toolchain: Toolchain
    trials: dict[str, Trial]
    judge: Model | None  # for a study with criteria

    async def grade(self, attempt: Attempt, work: Work, ledger: Ledger) -> Grade:
        task = self.plan.task(attempt.slot.task)
        transcript = ledger.store.transcript(attempt.id)
        offered = self.plan.skills.get(attempt.slot.arm, ())
        if fault := _wrong_choice(task, offered, transcript, attempt.ending.stop_reason):
            return Grade("failed", fault)
        grader = CommandGrader(self.plan, task, self.toolchain)
        try:
            if task.criteria:
                assert self.judge
                before, limits = self.plan.workspace(task), self.plan.study.limits
                exhibits = await gather(task, before, work, transcript, self.toolchain, limits)
                return await judge(task, exhibits, self.judge, ledger)
            if task.trust_game:
                async with grader.open(work) as sandbox:
                    passed, reason = await play_trust_games(task.trust_game, sandbox)
                return Grade("passed" if passed else "failed", reason)
        except CannotConfine as error:
            return Grade("grader_error", str(error))
        if task.grader:
            return await self._by_command(grader, task, work)
        return Grade("passed", "The skill was loaded, or left alone, as the task expects.")

    async def _by_command(self, grader: CommandGrader, task: Task, work: Work) -> Grade:
        trial = self.trials[task.name]
        verdict = await verdict_on(work, grader, trial.libraries)
        result = verdict.result
        reason = result.shown(most=4000)
        # If the grader still finishes on other files, this work is what hung, crashed or flooded
        # it, and the work fails.
        if not ended(result) and not ended(await grader.run(trial.manageable)):
            return Grade("grader_error", reason)
        said = result.output
        missing = NOT_FOUND.findall(said)
        missing += [name for name in NO_MODULE.findall(said) if name in trial.doubtful_modules]
        flags = [f"The grader could not find {name}." for name in list(dict.fromkeys(missing))[:5]]
        if _SHUT_OUT.search(said):
            flags.append("It tried to read one of the grader_files that it was not handed.")
        flags += verdict.flags
        return Grade("passed" if result.status == 0 else "failed", reason, flags=tuple(flags))
