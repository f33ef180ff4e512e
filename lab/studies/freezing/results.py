"""The results folder: one frozen copy, and the runs that rest on it."""

import os
from contextlib import closing
from pathlib import Path

from ..plan import StudyPlan
from ..spec import StudyError
from ..store import Attempt, Ending, Slot, StudyStore
from .frozen import FrozenCopy

# Two reasons for a run to stop. The run is not to blame for the first, but is for the second.
BUDGET_SPENT = "budget"
TOO_LARGE = "workspace_size"


def is_settled(ending: Ending) -> bool:
    """Whether a run's ending is final. Any other run is made again when the study is resumed."""
    return (
        ending.outcome not in ("model_error", "untestable") and ending.stop_reason != BUDGET_SPENT
    )


def is_outdated(attempt: Attempt, plan: StudyPlan) -> bool:
    """Whether a regrade has replaced the grader that gave its latest grade."""
    regrade = plan.regrades.get(attempt.slot.task, 0)
    return bool(attempt.grades) and attempt.grades[-1].regrade < regrade


def needs_grading(attempt: Attempt, plan: StudyPlan) -> bool:
    due = attempt.ending.outcome == "grader_error" or is_outdated(attempt, plan)
    return due and attempt.work is not None and is_settled(attempt.ending)


def latest_attempts(store: StudyStore, digest: str) -> dict[Slot, Attempt]:
    """Raises `StudyError` if finished runs rest on any other copy than `digest`."""
    attempts = store.ended_attempts()
    if any(is_settled(each.ending) and each.copy != digest for each in attempts):
        raise StudyError(
            "the frozen copy has changed since runs were finished on it. "
            "Undo the change, or start a new study with another --out."
        )
    return {each.slot: each for each in attempts if each.copy == digest}


def least_repeats(copy: FrozenCopy, store: StudyStore) -> int:
    """The fewest repeats allowed. Fewer would drop runs that were first planned, or made."""
    return max([copy.study().repeats, *(each.slot.repeat for each in store.ended_attempts())])


def planned_repeats(copy: FrozenCopy, store: StudyStore) -> int:
    return max(copy.study().repeats, store.latest_session()[0])


def claim(out: Path) -> None:
    """Hold the folder until this process ends, through an exec too."""
    import fcntl  # not on Windows, where the command must still load in order to refuse

    out.mkdir(parents=True, exist_ok=True)
    lock = os.open(out, os.O_RDONLY)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise StudyError(f"another study is running in {out}") from None


def refreeze(copy: FrozenCopy, plan: StudyPlan, study_file: Path) -> None:
    with closing(StudyStore(copy.out)) as store:
        if any(is_settled(attempt.ending) for attempt in store.ended_attempts()):
            raise StudyError(
                f"finished runs rest on the copy in {copy.out}, so it is never changed. "
                "Make a new one with another --out."
            )
    copy.make(plan, study_file)


def verify(
    copy: FrozenCopy, plan: StudyPlan, study_file: Path, *, keep_frozen: bool = False
) -> None:
    """Raises `StudyError` unless the copy is as frozen or as reviewed, and matches its origins."""
    if faults := copy.unreviewed_edits(plan):
        raise StudyError(f"the copy in {copy.root} was changed:\n{_listed(faults)}")
    with closing(StudyStore(copy.out)) as store:
        latest_attempts(store, copy.digest())
        least = least_repeats(copy, store)
    if keep_frozen:
        return
    if copy.is_first_release and plan.study.repeats != least:
        raise StudyError(f"the release that froze this study holds it to {least} repeats")
    if plan.study.repeats < least:
        raise StudyError(f"repeats can be raised, but not lowered: it must be at least {least}")
    if changed := copy.changed_origins(plan, study_file):
        raise StudyError(
            f"these have changed since the study was frozen:\n{_listed(changed)}\n"
            "To take the changes, use another --out, or `anthill study freeze` if no run has "
            "finished, or `anthill study regrade` for a grader. To go on without them, use "
            "`anthill study run --keep-frozen`."
        )


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - 20} more"] if len(lines) > 20 else []
    return "\n".join(f"  {line}" for line in [*lines[:20], *more])
