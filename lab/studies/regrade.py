"""Freezes a study's mended graders beside the first ones, for `anthill study regrade`."""

from contextlib import closing
from pathlib import Path

from .freezing.frozen import FrozenCopy
from .freezing.results import verify
from .plan import GRADING_PLACES, assemble, origins
from .preflight import check_inputs
from .spec import StudyError, read_study
from .store import StudyStore


def freeze_graders(copy: FrozenCopy, study_file: Path) -> bool:
    """Whether they differ from those in force. Raises `StudyError`."""
    if copy.is_first_release:
        raise StudyError(f"the release that made {copy.out} kept no workspaces to grade again")
    with closing(StudyStore(copy.out)) as store:
        if not any(attempt.work for attempt in store.ended_attempts()):
            raise StudyError(f"there are no runs to grade in {copy.out}")
    current, now = copy.plan_to_run(study_file), read_study(study_file)
    verify(copy, current, study_file, keep_frozen=True)
    given = [{task.without_grading() for task in each.tasks} for each in (current.study, now)]
    if names := sorted({task.name for task in given[0] ^ given[1]}):
        raise StudyError(
            f"more than the grading has changed in these tasks: {', '.join(names)}. "
            "The assistant must do them again, so run the study with another --out."
        )
    study = current.study.graded_as(now)
    mended = origins(study, current.home)

    def source_of(place: str) -> Path:
        return mended[place] if place.startswith(GRADING_PLACES) else copy.root / "inputs" / place

    plan = assemble(study, current.home, source_of)
    check_inputs(plan, copy.out)
    if (plan.study, plan.folders) == (current.study, current.folders):
        return False
    copy.regrade(len(copy.regrades()) + 1).make(plan, study_file)
    return True


def withdraw_unused(copy: FrozenCopy, store: StudyStore) -> None:
    """Drops the newest copy if nothing rests on it, so that a broken grader can just be mended."""
    attempts, regrades = store.ended_attempts(), copy.regrades()
    if regrades and all(g.regrade < len(regrades) for each in attempts for g in each.grades):
        regrades[-1].discard()
    elif not attempts and not copy.edits():
        copy.discard()
