"""Turns a study's runs into its report. These classes are the shape of report.json."""

from collections import Counter
from contextlib import closing

from attrs import evolve, frozen

from ...models import Usage, output_limit
from ..freezing.frozen import FrozenCopy
from ..freezing.manifest import sha256
from ..freezing.packages import Pin
from ..freezing.results import planned_repeats
from ..grading.control import REMEDY
from ..plan import StudyPlan, slots
from ..skills.notes import skill_notes
from ..spec import Arm, StudyError
from ..store import ESTIMATED, Finding, Outcome, StudyStore
from . import verdicts
from .run_report import RunReport, made_again, price_by_spender, read_runs, usage_by_spender
from .statistics import Difference

CAVEAT = (
    "The skill loader and the tools differ from those of a normal install. The effect of that on "
    "absolute usage is unmeasured, so compare the arms with each other only."
)


@frozen
class CriterionScore:
    task: str
    criterion: str
    met: int
    judged: int


@frozen
class ArmReport:
    name: str
    verdict: verdicts.Verdict | None  # the baseline has none
    better: bool  # as_good, and with the whole interval above the baseline
    reason: str
    has_skill: bool
    over_no_skill: Difference | None  # in pass rate, where that is not the baseline's difference
    untestable: str | None
    findings: dict[str, Finding]  # on whether each skill can be tested, by its name
    outcomes: dict[Outcome, int]  # without the unfinished runs
    unfinished: int
    retried: int  # attempts that ended in a model_error, and were made again
    skill_loaded: int | None  # in how many runs; None for an arm without a skill
    skills_chosen: dict[str, int]  # in how many runs each was, if the arm has several
    flagged: int
    walls: dict[str, int]  # in how many runs each was hit
    means: dict[str, float]
    differences: dict[str, Difference]
    criteria: list[CriterionScore]
    usage: dict[str, Usage]
    usd: dict[str, float | None]
    notes: list[str]

    @property
    def standing(self) -> str | None:
        return "untestable" if self.untestable else self.verdict

    @property
    def why_tested(self) -> list[str]:
        """An arm that was excluded has the judge's evidence in its `reason`."""
        findings = {} if self.untestable else self.findings
        return [f"Skill {name} was tested: {each.shown()}." for name, each in findings.items()]


@frozen
class Report:
    name: str
    model: str
    judge: str | None
    model_versions: list[str]  # that answered as the assistant
    baseline: str
    margin: float
    runs_planned: int
    tokens_spent: int  # attempts that were cut off or made again count too
    usd_spent: float | None
    looks: int  # how many different sets of results have been reported, this one included
    regrades: int
    copy: str
    copy_edits: list[str]
    packages: list[Pin]
    caveat: str
    notes: list[str]
    arms: list[ArmReport]
    runs: list[RunReport]

    @property
    def gated(self) -> list[ArmReport]:
        """The arms that the gate judges. Beside an arm with a skill, those without are exempt."""
        others = [arm for arm in self.arms if arm.name != self.baseline]
        return [arm for arm in others if arm.has_skill] or others

    @property
    def failing_gate(self) -> list[ArmReport]:
        return [arm for arm in self.gated if not arm.untestable and arm.verdict != "as_good"]

    @property
    def tested_nothing(self) -> bool:
        return all(arm.untestable for arm in self.gated or self.arms)

    @property
    def passes_gate(self) -> bool:
        return bool(self.gated) and not self.failing_gate and not self.tested_nothing


def build_report(copy: FrozenCopy) -> Report:
    """This counts as a look at the results. Raises `StudyError` if there are no runs."""
    if not copy.exists():
        raise StudyError(f"there is no study in {copy.out}")
    plan, digest = copy.plan(copy.out), copy.digest()
    with closing(StudyStore(copy.out)) as store:
        study = evolve(plan.study, repeats=planned_repeats(copy, store))
        plan = evolve(plan, study=study)
        runs = read_runs(plan, store, digest)
        if not runs:
            raise StudyError(f"there are no runs in {copy.out}, so there is nothing to compare")
        results = [(run.arm, run.task, run.repeat, run.outcome) for run in runs if run.counted]
        looks = store.count_look(sha256(ascii(results).encode())) if results else 0
        arms = [_arm_report(plan, arm, runs, store, digest) for arm in study.arms]
        (_, tokens), usd, (_, notes) = store.spent(), store.spent_usd(), store.latest_session()
    versions = {event.model for run in runs for event in run.transcript if event.kind == "reply"}
    has_judge = study.judging_model or any("judge" in arm.usd for arm in arms)
    installed = copy.manifest().packages
    return Report(
        name=study.name,
        model=study.model.name,
        judge=study.judge_or_model.name if has_judge else None,
        model_versions=sorted(filter(None, versions)),
        baseline=study.baseline,
        margin=study.margin,
        runs_planned=len(list(slots(study))),
        tokens_spent=tokens,
        usd_spent=usd,
        looks=looks,
        regrades=len(copy.regrades()),
        copy=digest,
        copy_edits=list(copy.edits()),
        packages=installed.pins if installed else [],
        caveat=CAVEAT,
        notes=notes
        + _starved_reasoning(copy, plan)
        + _estimates(runs)
        + _never_passed(plan, runs)
        + _many_looks(looks),
        arms=arms,
        runs=runs,
    )


def _starved_reasoning(copy: FrozenCopy, plan: StudyPlan) -> list[str]:
    """A study that release 0.2.0 froze goes on with that code, which left no room to reason."""
    models, limit = copy.code / "anthill/lab/models", plan.study.limits.reply_tokens
    if not models.exists() or (models / "reasoning.py").exists():
        return []
    return [
        f'{each.name} did not get the tokens that reasoning = "{each.reasoning}" calls for, since '
        "the release that froze this study left no room for them. Do not compare these runs with "
        "those of a newer study. To make them again, use another --out."
        for each in dict.fromkeys((plan.study.model, plan.study.judging_model))
        if each and output_limit(each, limit) != limit
    ]


def _estimates(runs: list[RunReport]) -> list[str]:
    count = sum(ESTIMATED in run.flags for run in runs)
    note = (
        f"Tokens and cost are partly estimates: in {count} of {len(runs)} runs, a reply came with "
        "no usage, and was counted by its length."
    )
    return [note] if count else []


def _never_passed(plan: StudyPlan, runs: list[RunReport]) -> list[str]:
    """A run that was cut off, or that failed a control, says nothing against its grader."""
    passed = {run.task for run in runs if run.outcome == "passed"}
    finished = [run for run in runs if run.counted and run.stop_reason == "finished"]
    failed = {run.task for run in finished if REMEDY not in " ".join(run.flags)} - passed
    return [
        f"Task {task.name}: No run passed. Check its grader."
        for task in plan.study.tasks
        if task.name in failed and (task.grader or task.criteria or task.trust_game)
    ]


def _many_looks(looks: int) -> list[str]:
    warning = (
        f"The results have been looked at {looks} times, as runs were added or graded again. The "
        "intervals are for one look: stopping at a verdict that you like makes it less sure."
    )
    return [warning] if looks > 1 else []


def _arm_report(
    plan: StudyPlan, arm: Arm, all_runs: list[RunReport], store: StudyStore, digest: str
) -> ArmReport:
    runs = verdicts.runs_of(arm.name, all_runs)
    base = verdicts.runs_of(plan.study.baseline, all_runs)
    if arm.name == plan.study.baseline:
        differences, verdict, reason, better = {}, None, "The baseline.", False
    else:
        differences, decision = verdicts.differences(runs, base), verdicts.decide(plan, runs, base)
        verdict, reason, better = decision.verdict, decision.reason, decision.better
    over_no_skill = None
    if against_control := verdicts.against_no_skill(plan, arm, all_runs):
        over_no_skill, reason = against_control.change, f"{reason} {against_control.reason}"
    findings = store.findings(digest, plan.study.judge_or_model)
    untestable = next((run.reason for run in runs if run.outcome == "untestable"), None)
    events = [event for run in runs for event in run.transcript]
    events += store.calls_aside(digest, arm.name)
    finished = [run for run in runs if not run.unfinished]
    return ArmReport(
        name=arm.name,
        verdict=verdict,
        better=better,
        reason=f"Can't be tested here: {untestable}" if untestable else reason,
        has_skill=bool(arm.skill_folders),
        over_no_skill=over_no_skill,
        untestable=untestable,
        findings={
            skill.name: findings[skill.digest]
            for skill in plan.skills.get(arm.name, ())
            if skill.digest in findings
        },
        outcomes=dict(Counter[Outcome](run.outcome for run in finished)),
        unfinished=len(runs) - len(finished),
        retried=sum(each.slot.arm == arm.name for each in made_again(store, digest)),
        skill_loaded=sum(run.skill_loaded for run in finished) if arm.skill_folders else None,
        skills_chosen={
            skill.name: sum(skill.name in run.skills_chosen for run in finished)
            for skill in plan.skills.get(arm.name, ())
            if len(arm.skill_folders) > 1
        },
        flagged=sum(bool(run.flags) for run in runs),
        walls=dict(Counter(wall for run in runs for wall in run.walls)),
        means=verdicts.means(runs),
        differences=differences,
        criteria=_criteria(finished),
        usage=usage_by_spender(events),
        usd=price_by_spender(events),
        notes=skill_notes(plan.skills.get(arm.name, ()), arm),
    )


def _criteria(runs: list[RunReport]) -> list[CriterionScore]:
    findings: dict[tuple[str, str], list[bool]] = {}
    for run in runs:
        for each in run.criteria:
            findings.setdefault((run.task, each.text), []).append(each.met)
    return [
        CriterionScore(task=task, criterion=text, met=sum(met), judged=len(met))
        for (task, text), met in findings.items()
    ]
