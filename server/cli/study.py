"""`anthill study`: compare third-party skills in a sandbox."""

import os
import sys
from pathlib import Path
from typing import Any

import click
import trio

from ...lab.models import ModelError, check_endpoint
from ...lab.sandbox import require_linux
from ...lab.studies import results, starter
from ...lab.studies.frozen import FrozenCopy
from ...lab.studies.plan import Plan, read_plan, slots
from ...lab.studies.preflight import check_inputs, check_sandbox
from ...lab.studies.report import skill_notes
from ...lab.studies.statistics import repeats_needed
from ...lab.studies.terminal import explained_errors, publish, say

_FOLDER = click.Path(file_okay=False, path_type=Path)
_study_file = click.argument("study_file", type=click.Path(dir_okay=False, path_type=Path))
_out = click.option(
    "--out", type=_FOLDER, help="The results folder.  [default: results, beside STUDY_FILE]"
)
_gate = click.option(
    "--gate", is_flag=True, help="Exit with status 3 unless every arm is as_good as the baseline."
)


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with explained_errors():
            require_linux()
            return super().invoke(ctx)


@click.group(cls=_Group)
def command() -> None:
    """Have an assistant follow skills in a sandbox, and measure the difference.

    \b
        anthill study init my-study
        anthill study check my-study/study.toml
        anthill study run my-study/study.toml
    """


@command.command()
@click.argument("folder", type=_FOLDER, default=".")
@click.option("--example", type=click.Choice(starter.EXAMPLES), help="[default: csv-cleanup]")
@click.option("--skill", type=_FOLDER, help="Make the tasks from this skill's evals/evals.json.")
def init(folder: Path, example: str | None, skill: Path | None) -> None:
    """Write a working study into FOLDER."""
    if skill and example:
        raise click.UsageError("Give --example or --skill, not both.")
    if skill:
        starter.write_from_evals(folder, skill)
    else:
        starter.write_example(folder, example or "csv-cleanup")
    study_file = folder / "study.toml"
    say(f"Wrote {study_file}. Set its [model], then run: anthill study check {study_file}")


@command.command()
@_study_file
@_out
def check(study_file: Path, out: Path | None) -> None:
    """Check the sandbox, the inputs and the frozen copy. No model is called."""
    plan, copy = _open(study_file, out)
    say("Inputs: no host policy, and no arm can see another's files or a grader's.")
    shown, untestable = trio.run(check_sandbox, plan)
    say(f"Sandbox: {', '.join(shown)}.")
    for arm in plan.study.arms:
        if reason := untestable.get(arm.name):
            overrule = "" if arm.untestable else " To overrule this, set testable = true."
            say(f"Arm {arm.name}: Can't be tested here: {reason}.{overrule}")
        for note in skill_notes(plan, arm):
            say(f"Arm {arm.name}: {note}")
    if copy.exists():
        results.verify(copy, plan, study_file)
        say(f"Frozen copy: {copy.root} matches its manifest and its origins.")
    else:
        say("Frozen copy: none yet; the first run makes it.")
    try:
        check_endpoint(plan.study.model)
    except ModelError as error:
        say(f"Model: before running, {error}.")
    _estimate(plan)


@command.command()
@_study_file
@_out
@click.option("--jobs", type=click.IntRange(1, 64), default=4, help="Runs at a time.  [default: 4]")
@click.option("--keep-frozen", is_flag=True, help="Go on although an origin has changed.")
@_gate
def run(study_file: Path, out: Path | None, jobs: int, keep_frozen: bool, gate: bool) -> None:
    """Run a study, or resume it, and write its report."""
    plan, copy = _open(study_file, out, keep_frozen=keep_frozen)
    check_endpoint(plan.study.model)
    results.claim(copy.out)
    if copy.exists():
        results.verify(copy, plan, study_file, keep_frozen=keep_frozen)
    else:
        results.refreeze(copy, plan, study_file)
    # From here on only the copy's code runs. -B keeps bytecode out of the copy.
    # The copy may be an earlier release's, so the arguments must not change.
    session = [sys.executable, "-B", "-P", "-m", copy.session_module]
    arguments = [str(study_file), str(copy.out), str(jobs), "gate" if gate else "no gate"]
    path = os.pathsep.join(filter(None, [str(copy.code.resolve()), os.environ.get("PYTHONPATH")]))
    os.execve(sys.executable, session + arguments, {**os.environ, "PYTHONPATH": path})


@command.command()
@_study_file
@_out
def freeze(study_file: Path, out: Path | None) -> None:
    """Copy the code and the inputs now, in place of a copy that no run rests on."""
    plan, copy = _open(study_file, out)
    results.claim(copy.out)
    results.refreeze(copy, plan, study_file)
    say(f"Froze the study in {copy.root}.")


@command.command()
@click.argument("out", type=_FOLDER)
@_gate
def report(out: Path, gate: bool) -> None:
    """Write the report again from the runs in the results folder OUT."""
    publish(FrozenCopy(out), gate=gate)


def _open(study_file: Path, out: Path | None, keep_frozen: bool = False) -> tuple[Plan, FrozenCopy]:
    copy = FrozenCopy(out or study_file.parent / "results")
    plan = copy.plan_to_run(study_file) if keep_frozen and copy.exists() else read_plan(study_file)
    check_inputs(plan, copy.out)
    return plan, copy


def _estimate(plan: Plan) -> None:
    study = plan.study
    say(
        f"Runs: {len(list(slots(study)))}, at {study.repeats} repeats. The budget is "
        f"{study.budget.turns:,} turns and {study.budget.tokens:,} tokens."
    )
    if study.margin < 0.001:
        say("With no margin, only an arm that is clearly better can be as_good.")
        return
    for pass_rate in (1, 0.8):
        repeats = repeats_needed(len(study.tasks), study.margin, pass_rate)
        say(
            f"If the arms pass {pass_rate:.0%} of runs, as_good at a margin of {study.margin:g} "
            f"needs about {repeats} repeats ({repeats * len(study.tasks) * len(study.arms)} runs)."
        )
