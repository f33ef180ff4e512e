"""One run, as the report gives it."""

from collections.abc import Sequence

from attrs import frozen

from ..models import Usage
from .plan import Plan
from .results import BUDGET_SPENT, TOO_LARGE, is_outdated
from .store import Attempt, Change, Criterion, Event, Grade, ModelCall, Outcome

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
    tokens: int | None  # the assistant's and the delegated step's; None if any went unreported
    usd: float | None  # of the same; None if any price is unknown
    usage: dict[str, Usage]
    flags: list[str]
    walls: list[str]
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


def run_report(
    attempt: Attempt, transcript: list[Event], plan: Plan, rejected_before: bool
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
        walls=noted("wall"),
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
