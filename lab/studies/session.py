"""What `anthill study run` becomes once the study is frozen: this module, from the copy."""

import sys
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import trio
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from .frozen import FrozenCopy
from .ledger import Spending
from .schedule import run_study
from .store import StudyStore
from .terminal import explained_errors, inert, publish, say


def main(study_file: Path, copy: FrozenCopy, jobs: int, gate: bool) -> None:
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

        @cache  # each reason once
        def warn(reason: str) -> None:
            line = inert(f"Waiting for the model, and trying again: {reason}")
            progress.console.out(line, highlight=False)

        study = partial(run_study, plan, store, copy.digest(), jobs=jobs)
        trio.run(partial(study, on_progress=show, on_retry=warn))
        if Spending(*store.spent()).exhausts(plan.study.budget):
            say(f"The budget is spent. To go on, raise [budget] in {study_file} and run again.")
    publish(copy, gate=gate)


if __name__ == "__main__":
    _, study_file, out, jobs, gate = sys.argv
    with explained_errors():
        main(Path(study_file), FrozenCopy(Path(out)), int(jobs), gate == "gate")
