"""`anthill study`: compare third-party skills in a sandbox."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import click
import trio
from attrs import evolve

from ...lab.models import ModelError, check_endpoint, check_settings
from ...lab.models.endpoint import read_key
from ...lab.sandbox import require_linux
from ...lab.studies import starter
from ...lab.studies.freezing import packages, results
from ...lab.studies.freezing.frozen import FrozenCopy
from ...lab.studies.plan import StudyPlan, read_plan, slots
from ...lab.studies.preflight import Checked, check_inputs, checked
from ...lab.studies.regrade import freeze_graders
from ...lab.studies.reports.statistics import repeats_needed
from ...lab.studies.reports.terminal import explained_errors, publish, say
from ...lab.studies.schedule import endpoints
from ...lab.studies.skills.notes import skill_notes
from ...lab.studies.spec import StudyError, read_study
from ...lab.studies.toolchain import python_version

_FOLDER = click.Path(file_okay=False, path_type=Path)
_study_file = click.argument("study_file", type=click.Path(dir_okay=False, path_type=Path))
_out = click.option(
    "--out", type=_FOLDER, help="The results folder.  [default: results, beside STUDY_FILE]"
)
_jobs = click.option(
    "--jobs", type=click.IntRange(1, 64), default=4, help="Runs at a time.  [default: 4]"
)
_gate = click.option(
    "--gate",
    is_flag=True,
    help="Exit with 3 unless every arm that can be tested is as_good, and with 4 if none can be.",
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
    """Check the sandbox, the inputs, the graders and the frozen copy. No model is called."""
    plan, copy = _open(study_file, out)
    say("Inputs: no host policy, and no arm can see another's files or a grader's.")
    checks = _check_with_packages(plan, copy)
    say(f"Sandbox: {', '.join(checks.self_test)}.")
    if checks.trials:
        say("\n".join([f"Graders: tried {', '.join(checks.trials)}.", *checks.grader_notes]))
    for arm in plan.study.arms:
        if reason := checks.declared.untestable.get(arm.name):
            overrule = "" if arm.untestable else " To overrule this, set testable = true."
            say(f"Arm {arm.name}: Can't be tested here: {reason}.{overrule}")
        else:
            for name, need in checks.declared.needs[arm.name].items():
                say(f"Arm {arm.name}: Skill {name} is offered, although {need}.")
        for note in skill_notes(plan.skills.get(arm.name, ()), arm):
            say(f"Arm {arm.name}: {note}")
    if plan.skills:
        say("Needs: only the declared ones were checked. `run` first asks the judge for the rest.")
    if copy.exists():
        results.verify(copy, plan, study_file)
        say(f"Frozen copy: {copy.root} matches its manifest and its origins.")
    else:
        say("Frozen copy: none yet; the first run makes it.")
    for endpoint in endpoints(plan.study):
        try:
            check_endpoint(endpoint)
            trio.run(check_settings, endpoint)
        except ModelError as error:
            say(f"Model: before running, {error}.")
    _estimate(plan)


@command.command()
@_study_file
@_out
@_jobs
@click.option("--keep-frozen", is_flag=True, help="Go on although an origin has changed.")
@_gate
def run(study_file: Path, out: Path | None, jobs: int, keep_frozen: bool, gate: bool) -> None:
    """Run a study, or resume it, and write its report."""
    plan, copy = _open(study_file, out, keep_frozen=keep_frozen)
    for endpoint in endpoints(plan.study):
        check_endpoint(endpoint)
    results.claim(copy.out)
    if copy.exists():
        results.verify(copy, plan, study_file, keep_frozen=keep_frozen)
    else:
        results.refreeze(copy, plan, study_file)
    if copy.is_first_release and plan.study.repeats != (repeats := copy.study().repeats):
        say(f"The release that froze this study holds it to {repeats} repeats.", err=True)
    _hand_over(copy, study_file, jobs, gate)


@command.command()
@_study_file
@_out
@_jobs
@_gate
def regrade(study_file: Path, out: Path | None, jobs: int, gate: bool) -> None:
    """Grade the kept workspaces with the graders as they are now. The assistant is not run."""
    copy = _copy(study_file, out)
    if not copy.exists():
        raise StudyError(f"there is no study in {copy.out}")
    results.claim(copy.out)
    if not freeze_graders(copy, study_file):
        say("No grader has changed, so only the runs that lack a grade are graded.")
    _hand_over(copy, study_file, jobs, gate, "regrade")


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


def _hand_over(copy: FrozenCopy, study_file: Path, jobs: int, gate: bool, *mode: str) -> NoReturn:
    """Replaces this process with the frozen copy's code, which may be an earlier release's."""
    session = [sys.executable, "-B", "-P", "-m", copy.session_module]  # -B: no bytecode in the copy
    arguments = [str(study_file), str(copy.out), str(jobs), "gate" if gate else "no gate", *mode]
    path = os.pathsep.join(filter(None, [str(copy.code.resolve()), os.environ.get("PYTHONPATH")]))
    variables = _first_release_variables(copy, study_file) if copy.is_first_release else os.environ
    os.execve(sys.executable, session + arguments, {**variables, "PYTHONPATH": path})


def _first_release_variables(copy: FrozenCopy, study_file: Path) -> Mapping[str, str]:
    """The environment for a study frozen by release 0.1.0, without the provider's variables.

    That release would send a `base_url` any key that the provider's SDK found in the environment.
    """
    model, now = copy.study().model, read_study(study_file).model
    if not model.base_url:
        return os.environ
    sdk = f"{model.api.upper()}_"
    variables = {name: value for name, value in os.environ.items() if not name.startswith(sdk)}
    # The frozen file cannot gain a key_variable, so the user's file may name one for it.
    keyed = now if now.base_url == model.base_url and not model.key_variable else model
    if keyed.key_variable:
        variables[model.key_variable or f"{sdk}API_KEY"] = read_key(keyed)
    return variables


def _check_with_packages(plan: StudyPlan, copy: FrozenCopy) -> Checked:
    """Runs the checks with the frozen copy's packages, or else with a temporary install of them."""

    async def check(folder: Path | None) -> Checked:
        async with checked(evolve(plan, packages=folder, grader_packages=folder)) as checks:
            return checks

    wanted = plan.study.packages
    if not wanted:
        return trio.run(check, None)
    if copy.exists() and (frozen := copy.plan(plan.home)).study.packages == wanted:
        return trio.run(check, frozen.grader_packages)
    with TemporaryDirectory() as scratch:
        pins = packages.install(wanted, Path(scratch), trio.run(python_version, plan.image))
        say(f"Packages: {', '.join(f'{pin.name} {pin.version}' for pin in pins)}.")
        return trio.run(check, Path(scratch))


def _copy(study_file: Path, out: Path | None) -> FrozenCopy:
    return FrozenCopy(out or study_file.parent / "results")


def _open(
    study_file: Path, out: Path | None, keep_frozen: bool = False
) -> tuple[StudyPlan, FrozenCopy]:
    copy = _copy(study_file, out)
    plan = copy.plan_to_run(study_file) if keep_frozen and copy.exists() else read_plan(study_file)
    check_inputs(plan, copy.out)
    return plan, copy


def _estimate(plan: StudyPlan) -> None:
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
