"""Turns a study's runs into its report. These classes are the shape of report.json."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from statistics import fmean
from typing import Literal

from attrs import frozen

from ..models import Usage
from .frozen import FrozenCopy
from .plan import Plan, slots
from .results import BUDGET_SPENT, latest_attempts
from .skills.facts import undeclared
from .skills.hooks import read_hooks
from .spec import Arm, Study, StudyError
from .statistics import Difference, Pair, mean_difference, rate_difference
from .store import Attempt, Event, ModelCall, Outcome, StudyStore

Verdict = Literal["as_good", "worse", "inconclusive"]
ERRORS: tuple[Outcome, ...] = ("copy_failed", "grader_error", "model_error")
CAVEAT = (
    "The skill loader and the tools differ from those of a normal install. The effect of that on "
    "absolute usage is unmeasured, so compare the arms with each other only."
)


@frozen
class RunReport:
    arm: str
    task: str
    repeat: int
    outcome: Outcome
    reason: str
    stop_reason: str | None
    skill_loaded: bool
    turns: int
    seconds: float
    tokens: int | None  # the assistant's and the delegated step's; None if any went unreported
    usage: dict[str, Usage]
    flags: list[str]
    transcript: list[Event]

    @property
    def graded(self) -> bool:
        return self.outcome in ("passed", "failed")


_MEASURES: dict[str, Callable[[RunReport], float | None]] = {
    "pass_rate": lambda run: float(run.outcome == "passed"),
    "tokens": lambda run: run.tokens,
    "turns": lambda run: run.turns,
    "seconds": lambda run: run.seconds,
}
_SPENDERS: dict[ModelCall, str] = {"reply": "assistant", "delegate": "delegate", "judge": "judge"}


@frozen
class ArmReport:
    name: str
    verdict: Verdict | None  # the baseline has none
    reason: str
    untestable: str | None
    outcomes: dict[Outcome, int]
    skill_loaded: int | None  # in how many runs; None for an arm without a skill
    flagged: int
    means: dict[str, float]  # over graded runs, with every task weighing the same
    differences: dict[str, Difference]
    usage: dict[str, Usage]
    notes: list[str]


@frozen
class Report:
    name: str
    model: str
    baseline: str
    margin: float
    runs_planned: int
    tokens_spent: int  # attempts that were cut off or made again count too
    copy: str
    copy_edits: list[str]
    caveat: str
    arms: list[ArmReport]
    runs: list[RunReport]

    @property
    def passes_gate(self) -> bool:
        return {arm.verdict for arm in self.arms if arm.name != self.baseline} == {"as_good"}


def build_report(copy: FrozenCopy) -> Report:
    """Raises `StudyError` if there are no runs."""
    if not copy.exists():
        raise StudyError(f"there is no study in {copy.out}")
    plan, digest = copy.plan(copy.out), copy.digest()
    study = plan.study
    with closing(StudyStore(copy.out)) as store:
        attempts = latest_attempts(store, digest)
        ended = [attempts[slot] for slot in slots(study) if slot in attempts]
        runs = [_run_report(attempt, store.transcript(attempt.id)) for attempt in ended]
        _, tokens_spent = store.spent()
    if not runs:
        raise StudyError(f"there are no runs in {copy.out}, so there is nothing to compare")
    return Report(
        study.name,
        study.model.name,
        study.baseline,
        study.margin,
        len(list(slots(study))),
        tokens_spent,
        digest,
        list(copy.edits()),
        CAVEAT,
        [_arm_report(plan, arm, runs) for arm in study.arms],
        runs,
    )


def skill_notes(plan: Plan, arm: Arm) -> list[str]:
    """The parts of an arm's skill that do nothing here."""
    if (skill := plan.skills.get(arm.name)) is None:
        return []
    return read_hooks(skill)[1] + [
        f"Its inline command `{command}` is not in precompute, so it never runs."
        for command in undeclared(skill.body, arm.precompute)
    ]


def _run_report(attempt: Attempt, transcript: list[Event]) -> RunReport:
    slot, ending = attempt.slot, attempt.ending
    own_calls = [event for event in transcript if event.kind in ("reply", "delegate")]
    counted = all(event.input_tokens is not None for event in own_calls)
    return RunReport(
        slot.arm,
        slot.task,
        slot.repeat,
        ending.outcome,
        ending.reason,
        ending.stop_reason,
        ending.skill_loaded,
        turns=sum(event.kind == "reply" for event in transcript),
        seconds=ending.seconds,
        tokens=_sum_usage(own_calls).total if counted else None,
        usage=_usage_by_spender(transcript),
        flags=list(dict.fromkeys(event.text for event in transcript if event.kind == "flag")),
        transcript=transcript,
    )


def _sum_usage(events: Sequence[Event]) -> Usage:
    return Usage(
        sum(event.input_tokens or 0 for event in events),
        sum(event.output_tokens or 0 for event in events),
        sum(event.cached_tokens or 0 for event in events),
    )


def _usage_by_spender(events: Sequence[Event]) -> dict[str, Usage]:
    counted = [event for event in events if event.input_tokens is not None]
    return {
        spender: _sum_usage(calls)
        for kind, spender in _SPENDERS.items()
        if (calls := [event for event in counted if event.kind == kind])
    }


def _arm_report(plan: Plan, arm: Arm, all_runs: list[RunReport]) -> ArmReport:
    study = plan.study
    runs = [run for run in all_runs if run.arm == arm.name]
    base = [run for run in all_runs if run.arm == study.baseline]
    if arm.name == study.baseline:
        differences, (verdict, reason) = {}, (None, "The baseline.")
    else:
        differences = _differences(runs, base)
        verdict, reason = _verdict(study, runs, base, differences.get("pass_rate"))
    untestable = next((run.reason for run in runs if run.outcome == "untestable"), None)
    return ArmReport(
        arm.name,
        verdict,
        f"Can't be tested here: {untestable}" if untestable else reason,
        untestable,
        outcomes=dict(Counter[Outcome](run.outcome for run in runs)),
        skill_loaded=sum(run.skill_loaded for run in runs) if arm.skill else None,
        flagged=sum(bool(run.flags) for run in runs),
        means={
            measure: fmean(map(fmean, values.values()))
            for measure in _MEASURES
            if (values := _by_task(runs, measure))
        },
        differences=differences,
        usage=_usage_by_spender([event for run in runs for event in run.transcript]),
        notes=skill_notes(plan, arm),
    )


def _by_task(runs: list[RunReport], measure: str) -> dict[str, list[float]]:
    values: dict[str, list[float]] = {}
    for run in runs:
        if run.graded and (value := _MEASURES[measure](run)) is not None:
            values.setdefault(run.task, []).append(value)
    return values


def _differences(runs: list[RunReport], base: list[RunReport]) -> dict[str, Difference]:
    differences: dict[str, Difference] = {}
    for measure in _MEASURES:
        ours, theirs = _by_task(runs, measure), _by_task(base, measure)
        pairs: list[Pair] = [(ours[task], theirs[task]) for task in ours if task in theirs]
        if pairs:
            compare = rate_difference if measure == "pass_rate" else mean_difference
            differences[measure] = compare(pairs)
    return differences


def _verdict(
    study: Study, runs: list[RunReport], base: list[RunReport], change: Difference | None
) -> tuple[Verdict, str]:
    both, margin = runs + base, f"the margin of {study.margin * 100:g} points"
    if change is None or change.low is None or change.high is None:
        return "inconclusive", "No task has graded runs in both this arm and the baseline."
    if _errors(runs) != _errors(base):
        return "inconclusive", "Errors differ between this arm and the baseline."
    if len(both) < 2 * study.repeats * len(study.tasks) or any(
        run.stop_reason == BUDGET_SPENT for run in both
    ):
        return "inconclusive", "The study stopped before all its runs were made."
    if not any(run.outcome == "passed" for run in both):
        return "inconclusive", "Neither this arm nor the baseline ever passed."
    if change.low >= -study.margin:
        return "as_good", f"Any loss in pass rate is within {margin}."
    if change.high < -study.margin:
        return "worse", f"The loss in pass rate is beyond {margin}."
    return "inconclusive", f"Too few runs to tell whether any loss is within {margin}."


def _errors(runs: list[RunReport]) -> Counter[tuple[str, Outcome]]:
    return Counter((run.task, run.outcome) for run in runs if run.outcome in ERRORS)
