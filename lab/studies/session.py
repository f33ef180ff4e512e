"""The program that `anthill study run` and `regrade` exec, from the study's frozen copy."""

import sys
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import trio
from attrs import evolve
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ...protocol.terminal import show_warnings_plainly
from .freezing.frozen import FrozenCopy
from .freezing.results import least_repeats, planned_repeats
from .grading import GraderBroken
from .ledger import Spending
from .regrade import withdraw_unused
from .reports.terminal import explained_errors, inert, publish, say
from .schedule import run_study
from .store import StudyStore


def main(study_file: Path, copy: FrozenCopy, jobs: int, gate: bool, grade_only: bool) -> None:
    plan = copy.plan_to_run(study_file)
    columns = ("Runs", BarColumn(), MofNCompleteColumn(), "{task.description}", TimeElapsedColumn())
    with (
        closing(StudyStore(copy.out)) as store,
        Progress(*columns, console=Console(stderr=True)) as progress,
    ):
        bar = progress.add_task("", total=None)

        def show(ended: int, total: int, spent: Spending) -> None:
            tokens = f"{spent.tokens:,} tokens"
            progress.update(bar, completed=ended, total=total, description=tokens)

        @cache  # each line once
        def warn(line: str) -> None:
            progress.console.out(inert(line), highlight=False)

        def on_retry(reason: str) -> None:
            warn(f"Waiting for the model, and trying again: {reason}")

        # A regrade makes no runs, and so plans no more.
        wanted = planned_repeats(copy, store) if grade_only else plan.study.repeats
        plan = evolve(
            plan, study=evolve(plan.study, repeats=max(wanted, least_repeats(copy, store)))
        )
        study = partial(run_study, plan, store, copy.digest(), jobs=jobs, grade_only=grade_only)
        try:
            trio.run(partial(study, on_progress=show, on_retry=on_retry, on_note=warn))
        except GraderBroken:
            withdraw_unused(copy, store)
            raise
        if Spending(*store.spent()).exhausts(plan.study.budget):
            say(f"The budget is spent. To go on, raise [budget] in {study_file} and run again.")
    publish(copy, gate=gate)


if __name__ == "__main__":
    _, study_file, out, jobs, gate, *mode = sys.argv
    show_warnings_plainly()
    with explained_errors():
        main(
            Path(study_file), FrozenCopy(Path(out)), int(jobs), gate == "gate", mode == ["regrade"]
        )
