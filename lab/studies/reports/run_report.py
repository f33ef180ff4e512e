"""One run, as the report gives it."""

from collections.abc import Sequence

from attrs import frozen

from ...models import Usage
from ..freezing.results import BUDGET_SPENT, TOO_LARGE, is_outdated, latest_attempts
from ..plan import StudyPlan, slots
from ..store import (
    Attempt,
    Change,
    Criterion,
    Event,
    Finding,
    Grade,
    ModelCall,
    Outcome,
    StudyStore,
)

_SPENDERS: dict[ModelCall, str] = {"reply": "assistant", "delegate": "delegate", "judge": "judge"}


@frozen
class RunReport:
    arm: str
    task: str
    repeat: int
    outcome: Outcome
    reason: str
    stop_reason: str | None
    unfinished: bool  # the budget cut it short, or a regrade has yet to reach it
    rejected_before: bool  # the API turned down an earlier attempt at it, part of the way through
    skill_loaded: bool
    skills_chosen: list[str]  # the names that it called load_skill with, of those on offer
    turns: int
    seconds: float
    tokens: int | None  # the assistant's and the delegated step's; None if any were not kept
    usd: float | None  # of the same; None if any price is unknown
    usage: dict[str, Usage]
    flags: list[str]
    walls: list[str]
    finding: Finding | None  # on whether a wall explains its failure, if the judge was asked
    unexamined: bool  # it failed with a skill, and the judge has not said whether a wall is why
    criteria: tuple[Criterion, ...]
    earlier_grades: tuple[Grade, ...]
    workspace: str | None  # its archive, from the results folder
    changes: list[Change]
    transcript: list[Event]

    @property
    def counted(self) -> bool:
        """Whether it is in the pass rate. A workspace too large to grade has not passed."""
        graded = self.outcome in ("passed", "failed") or self.stop_reason == TOO_LARGE
        return graded and not self.unfinished

    @property
    def is_error(self) -> bool:
        return not (self.counted or self.unfinished or self.outcome == "untestable")

    @property
    def load_failed(self) -> bool:
        return not self.skill_loaded and any(event.is_failed_load for event in self.transcript)


def read_runs(plan: StudyPlan, store: StudyStore, digest: str) -> list[RunReport]:
    """The runs that have ended, in the order that they were planned."""
    attempts = latest_attempts(store, digest)
    findings = store.findings(digest, plan.study.judge_or_model)
    rejected = {each.slot for each in made_again(store, digest) if _was_rejected(each, store)}
    examined_arms = plan.skills if store.asks_of_walls() else {}
    return [
        _run_report(
            attempt,
            store.transcript(attempt.id),
            plan,
            findings.get(run_subject(attempt)),
            rejected_before=slot in rejected,
            is_examined=slot.arm in examined_arms,
        )
        for slot in slots(plan.study)
        if (attempt := attempts.get(slot))
    ]


def made_again(store: StudyStore, digest: str) -> list[Attempt]:
    """The attempts that ended in a model_error, and have been replaced."""
    latest = latest_attempts(store, digest)
    return [
        each
        for each in store.ended_attempts()
        if each.ending.outcome == "model_error" and each != latest.get(each.slot, each)
    ]


def run_subject(attempt: Attempt) -> str:
    """What a finding on a run is kept under. After a regrade, the run may fail for a new reason."""
    return f"attempt {attempt.id}, grade {len(attempt.grades)}"


def _was_rejected(attempt: Attempt, store: StudyStore) -> bool:
    """Whether the API seems to have refused what the assistant had put in the conversation."""
    bad_request = attempt.ending.reason.startswith(("HTTP 400", "HTTP 413", "HTTP 422"))
    return bad_request and any(event.kind == "reply" for event in store.transcript(attempt.id))


def _run_report(
    attempt: Attempt,
    transcript: list[Event],
    plan: StudyPlan,
    finding: Finding | None,
    *,
    rejected_before: bool,
    is_examined: bool,
) -> RunReport:
    slot, ending, work = attempt.slot, attempt.ending, attempt.work
    grade = attempt.grades[-1] if attempt.grades else Grade(ending.outcome, ending.reason)
    own_calls = [event for event in transcript if event.kind in ("reply", "delegate")]
    counted = all(event.input_tokens is not None for event in own_calls)

    def noted(kind: str) -> list[str]:
        return list(dict.fromkeys(event.text for event in transcript if event.kind == kind))

    return RunReport(
        arm=slot.arm,
        task=slot.task,
        repeat=slot.repeat,
        outcome=ending.outcome,
        reason=ending.reason,
        stop_reason=ending.stop_reason,
        unfinished=ending.stop_reason == BUDGET_SPENT or is_outdated(attempt, plan),
        rejected_before=rejected_before,
        skill_loaded=ending.skill_loaded,
        skills_chosen=noted("load"),
        turns=sum(event.kind == "reply" for event in transcript),
        seconds=ending.seconds,
        tokens=_sum_usage(own_calls).total if counted else None,
        usd=_price(own_calls),
        usage=usage_by_spender(transcript),
        flags=[*noted("flag"), *grade.flags],
        walls=[finding.wall] if finding and finding.wall else noted("wall"),
        finding=finding,
        unexamined=is_examined and ending.outcome == "failed" and not (finding and finding.reached),
        criteria=grade.criteria,
        earlier_grades=attempt.grades[:-1],
        workspace=work.archive if work else None,
        changes=work.changes if work else [],
        transcript=transcript,
    )


def usage_by_spender(events: Sequence[Event]) -> dict[str, Usage]:
    counted = [event for event in events if event.input_tokens is not None]
    return {spender: _sum_usage(calls) for spender, calls in _by_spender(counted).items()}


def price_by_spender(events: Sequence[Event]) -> dict[str, float | None]:
    return {spender: _price(calls) for spender, calls in _by_spender(events).items()}


def _by_spender(events: Sequence[Event]) -> dict[str, list[Event]]:
    return {
        spender: calls
        for kind, spender in _SPENDERS.items()
        if (calls := [event for event in events if event.kind == kind])
    }


def _sum_usage(events: Sequence[Event]) -> Usage:
    return Usage(
        input_tokens=sum(event.input_tokens or 0 for event in events),
        output_tokens=sum(event.output_tokens or 0 for event in events),
        cached_tokens=sum(event.cached_tokens or 0 for event in events),
    )


def _price(calls: Sequence[Event]) -> float | None:
    known = [event.usd for event in calls if event.usd is not None]
    return sum(known) if known and len(known) == len(calls) else None
