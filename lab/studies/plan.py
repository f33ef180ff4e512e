"""A study with its inputs read into memory, from where the user keeps them or from the copy."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import Factory, evolve, frozen

from ..sandbox import CopyFailed, Files, read_folder
from .skills.skill import SKILLS_DIR, Skill, read_skill
from .spec import Arm, Study, StudyError, Task, read_study
from .store import Slot

# In a skill's folder: the expected answers, its other versions, and its owner's keys.
_KEPT_FROM_ASSISTANTS = (
    *("/evals", "/skills/*/evals", ".git", ".env", ".env[._-]*", "*.env", ".envrc*", ".direnv"),
    *(".dev.vars", ".netrc", ".npmrc", ".pypirc", ".git-credentials", ".aws", ".ssh"),
)
_TEMPLATES = ("*.example", "*.sample", "*.template")
GRADING_PLACES = ("graders/", "solutions/")


@frozen
class StudyPlan:
    study: Study
    home: Path  # the folder of the user's study file
    folders: dict[str, Files]  # by their place in the frozen copy
    skills: dict[str, tuple[Skill, ...]]  # by arm, for the arms that have any
    # Only a frozen copy has these: the installed packages, and the regrade that each task is at.
    packages: Path | None = None
    grader_packages: Path | None = None
    regrades: dict[str, int] = Factory(dict[str, int])

    @property
    def image(self) -> Path | None:
        return locate(self.home, self.study.image) if self.study.image else None

    def arm(self, name: str) -> Arm:
        return next(arm for arm in self.study.arms if arm.name == name)

    def task(self, name: str) -> Task:
        return next(task for task in self.study.tasks if task.name == name)

    def workspace(self, task: Task) -> Files:
        return self.folders.get(f"tasks/{task.name}", {})

    def grader_files(self, task: Task) -> Files:
        return self.folders.get(f"graders/{task.name}", {})

    def solution(self, task: Task) -> Files:
        return self.folders.get(f"solutions/{task.name}", {})


def locate(home: Path, location: str) -> Path:
    # Unlike pathlib's, this expanduser leaves a name such as ~notes alone.
    return (home / os.path.expanduser(location)).resolve()  # noqa: PTH111


def origins(study: Study, home: Path) -> dict[str, Path]:
    """Each input folder, by its place in the frozen copy."""
    places: dict[str, str | None] = {}
    for arm in study.arms:
        places |= {**skill_places(arm), f"plugins/{arm.name}": arm.plugin}
    for task in study.tasks:
        places[f"tasks/{task.name}"] = task.files
        places[f"graders/{task.name}"] = task.grader_files
        places[f"solutions/{task.name}"] = task.solution
    return {place: locate(home, location) for place, location in places.items() if location}


def skill_places(arm: Arm) -> dict[str, str]:
    """The location of each of an arm's skills, by its place in the frozen copy."""
    match arm.skill_folders:
        case [only]:
            return {f"skills/{arm.name}": only}
        case several:
            return {f"skills/{arm.name}/{number}": each for number, each in enumerate(several, 1)}


def read_plan(study_file: Path) -> StudyPlan:
    study, home = read_study(study_file), study_file.resolve().parent
    return assemble(study, home, origins(study, home).__getitem__)


def assemble(study: Study, home: Path, source_of: Callable[[str], Path]) -> StudyPlan:
    try:
        folders = {place: _read(place, source_of(place)) for place in origins(study, home)}
    except CopyFailed as error:
        raise StudyError(str(error)) from None
    skills = {arm.name: _skills(arm, home, folders) for arm in study.arms if arm.skill_folders}
    names = {skill.name for offered in skills.values() for skill in offered}
    for task in study.tasks:
        if isinstance(task.loads_skill, tuple) and (unknown := set(task.loads_skill) - names):
            raise StudyError(
                f"task {task.name!r} expects the skill {min(unknown)!r}, which no arm has. "
                f"The skills are: {', '.join(sorted(names)) or 'none'}."
            )
    return StudyPlan(study, home, folders, skills)


def _skills(arm: Arm, home: Path, folders: dict[str, Files]) -> tuple[Skill, ...]:
    skills = tuple(
        read_skill(folders[place], locate(home, location).name, folders.get(f"plugins/{arm.name}"))
        for place, location in skill_places(arm).items()
    )
    if len(skills) == 1:
        return skills
    for names in ([skill.name.lower() for skill in skills], [skill.folder for skill in skills]):
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise StudyError(
                f"two skills of arm {arm.name!r} have the name or folder {repeated[0]!r}. "
                "Rename one, or put each in an arm of its own."
            )
    return tuple(evolve(skill, location=f"{SKILLS_DIR}/{skill.folder}") for skill in skills)


def slots(study: Study) -> Iterator[Slot]:
    """Every run, with the arms interleaved and rotated, so that a model's drift favours none."""
    arms = [arm.name for arm in study.arms]
    for repeat in range(study.repeats):
        for index, task in enumerate(study.tasks):
            first = (repeat + index) % len(arms)
            for arm in arms[first:] + arms[:first]:
                yield Slot(arm, task.name, repeat + 1)


def _read(place: str, path: Path) -> Files:
    if place.startswith(("skills/", "plugins/")):
        return read_folder(path, skip=_KEPT_FROM_ASSISTANTS, keep=_TEMPLATES)
    return read_folder(path)
