"""What the study commands print, and the status that they exit with."""

import sqlite3
import sys
from collections.abc import Generator
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ....protocol.nurseries import first_error
from ....protocol.terminal import INTERRUPTED, printable
from ...models import ModelError
from ...sandbox import CannotConfine
from ..freezing.frozen import FrozenCopy
from ..spec import StudyError
from .html_report import amount, change, interval, measures, write_report
from .report import ArmReport, Report, build_report

GATE_FAILED = 3
NOTHING_TESTED = 4


def say(text: str, *, err: bool = False) -> None:
    click.echo(inert(text), err=err)


@contextmanager
def explained_errors() -> Generator[None]:
    """Ends the process with one plain message for whatever the user can mend."""
    status = None
    try:
        yield
    except* (StudyError, CannotConfine, ModelError, OSError) as errors:
        say(f"Error: {first_error(errors)}", err=True)
        status = 1
    except* sqlite3.DatabaseError as errors:
        say(f"Error: the results' study.db cannot be used: {first_error(errors)}", err=True)
        status = 1
    except* KeyboardInterrupt:
        say("Stopped. Finished runs are kept: run the same command to resume.", err=True)
        status = INTERRUPTED
    if status:
        sys.exit(status)


def publish(copy: FrozenCopy, *, gate: bool) -> None:
    report = build_report(copy)
    page = write_report(report, copy.out)
    Console().print(_summary(report))
    for arm in report.arms:
        verdict = f"{arm.standing}. " if arm.standing else ""
        say(f"{arm.name}: {verdict}{arm.reason}{_troubles(arm)}")
        for line in arm.why_tested:
            say(f"  {line}")
        for each in arm.criteria:
            say(f"  {each.met} of {each.judged} in {each.task}: {each.criterion}")
    price = "an unknown price" if report.usd_spent is None else f"${report.usd_spent:,.4f}"
    say("\n".join(["", f"Spent: {report.tokens_spent:,} tokens, at {price}.", *report.notes]))
    say(f"{report.caveat}\nReport: {page}, with report.json beside it.")
    errors = [run for run in report.runs if run.is_error]
    if errors and not any(run.counted for run in report.runs):
        raise StudyError(f"no run could be graded. The first says: {errors[0].reason}")
    if gate and report.tested_nothing:
        say("The gate tested nothing: no arm on trial can be tested here.", err=True)
        sys.exit(NOTHING_TESTED)
    if gate and not report.passes_gate:
        faults = ", ".join(f"{arm.name} is {arm.verdict}" for arm in report.failing_gate)
        say(f"The gate failed: {faults or 'there is no arm beside the baseline'}.", err=True)
        sys.exit(GATE_FAILED)
    if gate and (excluded := [arm.name for arm in report.arms if arm.untestable]):
        say(f"The gate left out what can't be tested here: {', '.join(excluded)}.", err=True)


def _troubles(arm: ArmReport) -> str:
    errors = ("copy_failed", "grader_error", "model_error")
    counts: dict[str, int] = {kind: arm.outcomes.get(kind, 0) for kind in errors}
    counts["unfinished"] = arm.unfinished
    counts["made again after a model_error"] = arm.retried
    counts["flagged"] = arm.flagged
    counts |= {f"needed {wall}": count for wall, count in arm.walls.items()}
    if arm.skill_loaded is not None and not arm.untestable:
        counts["never loaded the skill"] = sum(arm.outcomes.values()) - arm.skill_loaded
    counts |= {f"chose {name}": count for name, count in arm.skills_chosen.items()}
    troubles = [f"{count} {trouble}" for trouble, count in counts.items() if count]
    return f" Of its runs: {', '.join(troubles)}." if troubles else ""


def _summary(report: Report) -> Table:
    table = Table(
        "Arm",
        title=Text(inert(f"{report.name}: {len(report.runs)} of {report.runs_planned} runs")),
        caption="Mean per run, then the difference from the baseline and its 95% interval. "
        "A cost has an interval from about 30 runs an arm.",
        box=box.HORIZONTALS,
        show_lines=True,
    )
    for title in measures(report).values():
        table.add_column(title, justify="right")
    for arm in report.arms:
        cells: list[str] = []
        for measure in measures(report):
            lines = [amount(arm.means.get(measure), measure)]
            if difference := arm.differences.get(measure):
                lines += [change(difference.estimate, measure), interval(difference, measure)]
            cells.append("\n".join(lines))
        table.add_row(Text(inert(arm.name)), *map(Text, cells))
    return table


def inert(text: str) -> str:
    """Skills, models and graders write some of what is printed, and must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
