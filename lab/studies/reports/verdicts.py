"""Compares an arm's runs with the baseline's."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean
from typing import Literal

from attrs import Factory, evolve, frozen

from ..plan import StudyPlan
from ..spec import Arm
from ..store import Outcome
from .run_report import RunReport
from .statistics import Difference, Pair, mean_difference, rate_difference

Verdict = Literal["as_good", "worse", "inconclusive"]
_MEASURES: dict[str, Callable[[RunReport], float | None]] = {
    "pass_rate": lambda run: float(run.outcome == "passed"),
    "tokens": lambda run: run.tokens,
    "turns": lambda run: run.turns,
    "seconds": lambda run: run.seconds,
    "usd": lambda run: run.usd,
}


@frozen
class Decision:
    verdict: Verdict
    reason: str
    change: Difference | None  # in the pass rate
    # Failed runs on which the judge's finding is still needed.
    awaits: list[RunReport] = Factory(list[RunReport])
    better: bool = False  # as_good, with a gain that the baseline's walls do not explain


def runs_of(arm: str, all_runs: list[RunReport]) -> list[RunReport]:
    return [run for run in all_runs if run.arm == arm]


def means(runs: list[RunReport]) -> dict[str, float]:
    """Over counted runs, with every task weighing the same."""
    return {
        measure: fmean(map(fmean, values.values()))
        for measure in _MEASURES
        if (values := _by_task(runs, measure))
    }


def differences(runs: list[RunReport], base: list[RunReport]) -> dict[str, Difference]:
    found = {measure: _difference(runs, base, measure) for measure in _MEASURES}
    return {measure: each for measure, each in found.items() if each}


def decide(plan: StudyPlan, runs: list[RunReport], base: list[RunReport]) -> Decision:
    """The verdict on the change in the pass rate."""
    study, both, change = plan.study, runs + base, _difference(runs, base, "pass_rate")
    margin = f"the margin of {study.margin * 100:g} points"

    def inconclusive(reason: str) -> Decision:
        return Decision("inconclusive", reason, change)

    if change is None or change.low is None or change.high is None:
        return inconclusive("No task has graded runs in both this arm and the baseline.")
    if _errors(runs) != _errors(base):
        return inconclusive("Errors differ between this arm and the baseline.")
    if len(both) < 2 * study.repeats * len(study.tasks) or any(run.unfinished for run in both):
        return inconclusive("The study stopped before all its runs were made and graded.")
    if not any(run.outcome == "passed" for run in both):
        return inconclusive(_walls(runs) or "Neither this arm nor the baseline ever passed.")
    if change.high < -study.margin:
        best = _difference(_without_walls(runs), base, "pass_rate")
        if best and best.high is not None and best.high >= -study.margin:
            return inconclusive(_walls(runs))
        if all(run.load_failed for run in runs):
            return inconclusive(_unloaded(plan, runs, "Its skill"))
        if any(run.unexamined for run in runs):
            return _awaiting(runs, "its", change)
        loss = f"The loss in pass rate is beyond {margin}."
        return Decision("worse", loss + _unanswered(runs), change)
    if fault := _unloaded(plan, runs, "Its skill") or _unloaded(plan, base, "The baseline's skill"):
        return inconclusive(fault)
    if change.low < -study.margin:
        too_few = f"Too few runs to tell whether any loss is within {margin}."
        return inconclusive(f"{too_few} {_walls(runs) or 'Raise repeats and run again.'}")
    if not _is_within(runs, _without_walls(base), study.margin):
        return inconclusive(_walls(base, "the baseline"))
    if not _is_within(_first_tries(runs), _first_tries(base), study.margin):
        return inconclusive("It is as good only by making again the runs that the API rejected.")
    if not _is_within(runs, _without_walls(base, unexamined_too=True), study.margin):
        return _awaiting(base, "the baseline's", change)
    within = f"Any loss in pass rate is within {margin}."
    if change.low <= 0:
        return Decision("as_good", within, change)
    if not _is_gain(runs, _without_walls(base)):
        doubt = f"It is not shown to be better. {_walls(base, 'the baseline')}"
        return Decision("as_good", f"{within} {doubt}", change)
    if not _is_gain(runs, _without_walls(base, unexamined_too=True)):
        open_question = _awaiting(base, "the baseline's", change)
        return evolve(open_question, verdict="as_good", reason=f"{within} {open_question.reason}")
    better = "It is better than the baseline: the whole interval is a gain."
    return Decision("as_good", better + _unanswered(base, "the baseline's"), change, better=True)


def against_no_skill(plan: StudyPlan, arm: Arm, all_runs: list[RunReport]) -> Decision | None:
    """A verdict with no margin, if an arm without a skill is a control beside the baseline."""
    control = next((each.name for each in plan.study.arms if not each.skill_folders), None)
    if not (control and arm.skill_folders and plan.study.baseline in plan.skills):
        return None
    strict = evolve(plan, study=evolve(plan.study, margin=0))
    runs = runs_of(arm.name, all_runs)
    decision = decide(strict, runs, runs_of(control, all_runs))
    if decision.better:
        return evolve(decision, reason="It is better than no skill.")
    if decision.verdict == "worse":
        return evolve(decision, reason=f"It is worse than no skill.{_unanswered(runs)}")
    return evolve(decision, reason="These runs do not show that it is better than no skill.")


def awaited_runs(plan: StudyPlan, all_runs: list[RunReport]) -> list[RunReport]:
    """The failed runs that the judge must examine for walls, before every verdict can be given."""
    base = runs_of(plan.study.baseline, all_runs)
    decisions = [against_no_skill(plan, arm, all_runs) for arm in plan.study.arms]
    decisions += [
        decide(plan, runs_of(arm.name, all_runs), base)
        for arm in plan.study.arms
        if arm.name != plan.study.baseline
    ]
    return list({id(run): run for each in decisions if each for run in each.awaits}.values())


def _unloaded(plan: StudyPlan, runs: list[RunReport], whose: str) -> str:
    """Why these runs say too little about their skill, if they do."""
    arm = plan.arm(runs[0].arm)
    expected = [run for run in runs if plan.task(run.task).loads_skill not in (False, ())]
    if not arm.skill_folders or not expected:
        return ""
    if failed := sum(run.load_failed for run in expected):
        return f"{whose} failed to load in {failed} of {len(expected)} runs."
    loaded = sum(run.skill_loaded for run in expected)
    if not loaded or (arm.tell_to_load and 2 * loaded < len(expected)):
        return f"{whose} was loaded in only {loaded} of {len(expected)} runs."
    return ""


def _walls(runs: list[RunReport], arm: str = "this") -> str:
    stopped = [run for run in runs if run.outcome == "failed" and run.walls]
    walls = [wall for wall, _ in Counter(w for run in stopped for w in run.walls).most_common(5)]
    if not stopped:
        return ""
    evidence = f" In the first, {finding.shown()}." if (finding := stopped[0].finding) else ""
    return (
        f"It may be that {arm} can't be tested here: {len(stopped)} of its failed runs needed "
        f"what the sandbox shuts out ({', '.join(walls)}).{evidence}"
    )


def _awaiting(runs: list[RunReport], whose: str, change: Difference) -> Decision:
    due = [run for run in runs if run.unexamined]
    cause = next((run.finding.reason for run in due if run.finding), "the study stopped first")
    reason = (
        f"The judge has yet to say whether walls explain {len(due)} of {whose} failed runs "
        f"({cause}). Run the study again to ask it."
    )
    return Decision("inconclusive", reason, change, awaits=due)


def _unanswered(runs: list[RunReport], whose: str = "its") -> str:
    count = sum(run.finding is not None and run.finding.quote is None for run in runs)
    note = f"The judge gave no usable answer on whether walls explain {count} of {whose}"
    return f" {note} failed runs." if count else ""


def _without_walls(runs: list[RunReport], *, unexamined_too: bool = False) -> list[RunReport]:
    """As if each run that hit a wall would have passed without it."""
    return [
        evolve(run, outcome="passed")
        if run.outcome == "failed" and (run.walls or (unexamined_too and run.unexamined))
        else run
        for run in runs
    ]


def _first_tries(runs: list[RunReport]) -> list[RunReport]:
    """As if each run that the API rejected part of the way through had failed there."""
    return [evolve(run, outcome="failed") if run.rejected_before else run for run in runs]


def _is_within(runs: list[RunReport], base: list[RunReport], margin: float) -> bool:
    change = _difference(runs, base, "pass_rate")
    return change is not None and change.low is not None and change.low >= -margin


def _is_gain(runs: list[RunReport], base: list[RunReport]) -> bool:
    change = _difference(runs, base, "pass_rate")
    return change is not None and (change.low or 0) > 0


def _difference(runs: list[RunReport], base: list[RunReport], measure: str) -> Difference | None:
    ours, theirs = _by_task(runs, measure), _by_task(base, measure)
    pairs: list[Pair] = [(ours[task], theirs[task]) for task in ours if task in theirs]
    compare = rate_difference if measure == "pass_rate" else mean_difference
    return compare(pairs) if pairs else None


def _by_task(runs: list[RunReport], measure: str) -> dict[str, list[float]]:
    values: dict[str, list[float]] = {}
    for run in runs:
        if run.counted and (value := _MEASURES[measure](run)) is not None:
            values.setdefault(run.task, []).append(value)
    return values


def _errors(runs: list[RunReport]) -> Counter[tuple[str, Outcome]]:
    return Counter((run.task, run.outcome) for run in runs if run.is_error)
