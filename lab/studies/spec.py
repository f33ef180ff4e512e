"""The study file. Its paths are relative to the file."""

import re
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from attrs import Factory, evolve, frozen
from msgspec import Meta

from ...protocol.shapes import ShapeError, read_toml
from ..models import Endpoint
from ..sandbox import Limits
from .trust_grader import TrustGame

_NO_NUL = Meta(pattern=r"^[^\x00]*\Z", extra={"expected": "text without a NUL character"})
Text = Annotated[str, Meta(min_length=1), _NO_NUL]
Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=7 * 24 * 3600)]
Sha256 = Annotated[
    str,
    Meta(pattern=r"^[0-9a-f]{64}\Z", extra={"expected": "64 hexadecimal digits, in lower case"}),
]
# Names and versions only. A path or a URL would be built, which runs its code.
_PIP = r"^\w[\w.-]*(\[[\w, -]+\])?( *[<>=!~][\w.*+!<>=~, ]+)?\Z"
_NPM = r"^(@[\w.-]+/)?\w[\w.-]*(@[\w^~<>=*][\w.^~<>=*| -]*)?\Z"
PipPackage = Annotated[
    str, Meta(pattern=_PIP, extra={"expected": "a name, or one like pypdf==5.1"})
]
NpmPackage = Annotated[str, Meta(pattern=_NPM, extra={"expected": "a name, or one like yaml@2.6"})]
_NAME = re.compile(r"\w[^/\x00-\x1f]{0,59}")  # it becomes a folder of the frozen copy


class StudyError(Exception):
    """The study cannot go on. The message says why, and what to do."""


@frozen
class RunLimits(Limits):
    turns: Count = 30
    tokens: Count = 500_000
    reply_tokens: Count = 8192
    seconds: Seconds = 900
    command_seconds: Seconds = 120
    grader_seconds: Seconds = 120
    outage_seconds: Seconds = 900


@frozen
class StudyBudget:
    """For the whole study, over every time that it is resumed."""

    turns: Count = 5000
    tokens: Count = 20_000_000


@frozen
class Packages:
    pip: tuple[PipPackage, ...] = ()
    npm: tuple[NpmPackage, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.pip or self.npm)


@frozen
class Delegate:
    file: Text
    sha256: Sha256
    prompt: Text
    max_tokens: Count = 1024
    model: Text | None = None


@frozen
class Arm:
    name: Text
    skill: Text | None = None
    skills: tuple[Text, ...] = ()
    plugin: Text | None = None
    precompute: tuple[Text, ...] = ()
    delegate: Delegate | None = None
    tell_to_load: bool = True
    untestable: Text | None = None
    testable: bool = False

    @property
    def skill_folders(self) -> tuple[str, ...]:
        return (self.skill,) if self.skill else self.skills


@frozen
class Task:
    name: Text
    prompt: Text
    files: Text | None = None
    arguments: Annotated[str, _NO_NUL] | None = None
    grader: Text | None = None
    grader_files: Text | None = None
    criteria: tuple[Text, ...] = ()
    trust_game: TrustGame | None = None
    loads_skill: bool | tuple[Text, ...] | None = None  # a list names the skills to be chosen
    solution: Text | None = None
    solution_answer: Text | None = None
    graded_config: tuple[Text, ...] = ()

    def without_grading(self) -> "Task":
        """What the assistant is given, which is all that a regrade cannot change."""
        return Task(
            self.name, self.prompt, self.files, self.arguments, loads_skill=self.loads_skill
        )


@frozen
class Review:
    """Accepts one file of the frozen copy that differs from what was frozen."""

    path: Text
    sha256: Sha256
    tests: tuple[Text, ...]


@frozen
class Study:
    name: Text
    baseline: Text
    model: Endpoint
    arms: tuple[Arm, ...]
    tasks: tuple[Task, ...]
    repeats: Annotated[int, Meta(ge=1, le=10_000)] = 5
    margin: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    image: Text | None = None
    packages: Packages = Factory(Packages)
    judge: Endpoint | None = None
    limits: RunLimits = Factory(RunLimits)
    budget: StudyBudget = Factory(StudyBudget)
    reviewed: tuple[Review, ...] = ()

    @property
    def judge_or_model(self) -> Endpoint:
        return self.judge or self.model

    @property
    def judging_model(self) -> Endpoint | None:
        """`None` if no task has criteria."""
        return self.judge_or_model if any(task.criteria for task in self.tasks) else None

    def graded_as(self, newer: "Study") -> "Study":
        """This study, with the parts of `newer` that a regrade takes."""
        limits = evolve(self.limits, grader_seconds=newer.limits.grader_seconds)
        return evolve(
            self, tasks=newer.tasks, judge=newer.judge, packages=newer.packages, limits=limits
        )


def read_study(path: Path) -> Study:
    try:
        study = read_toml(path, Study)
    except ShapeError as error:
        raise StudyError(str(error)) from None
    if faults := _faults(study):
        raise StudyError(f"{path}: {'; '.join(faults)}")
    return study


def _faults(study: Study) -> list[str]:
    faults: list[str] = []
    arms = [arm.name for arm in study.arms]
    for kind, names in (("arms", arms), ("tasks", [task.name for task in study.tasks])):
        if not names:
            faults.append(f"there are no {kind}, so there would be no runs")
        faults += [
            f"the name {name!r} must start with a letter or digit, and have no / and at most 60"
            " characters"
            for name in names
            if not _NAME.fullmatch(name)
        ]
        repeated = [name for name, count in Counter(names).items() if count > 1]
        faults += [f"two {kind} are named {name!r}" for name in repeated]
    if study.baseline not in arms:
        faults.append(f"the baseline {study.baseline!r} is not one of the arms: {', '.join(arms)}")
    for arm in study.arms:
        if arm.skill and arm.skills:
            faults.append(f"arm {arm.name!r} has both skill and skills; list them all in skills")
        if arm.precompute and not arm.skill_folders:
            faults.append(f"arm {arm.name!r} has precompute, but no skill to load")
        if arm.plugin and not arm.skill_folders:
            faults.append(f"arm {arm.name!r} has a plugin, but no skill")
        if arm.testable and arm.untestable:
            faults.append(f"arm {arm.name!r} is marked both testable and untestable")
    for task in study.tasks:
        graders = sum(map(bool, (task.grader, task.criteria, task.trust_game)))
        if graders > 1 or (not graders and task.loads_skill is None):
            faults.append(f"task {task.name!r} needs exactly one of grader, criteria, trust_game")
        for key in ("grader_files", "solution", "solution_answer", "graded_config"):
            if getattr(task, key) and not task.grader:
                faults.append(f"task {task.name!r} has {key}, but no grader")
    return faults


def require_library(name: str) -> Path:
    """The folder of a library of the `models` extra. Raises `StudyError` if it is missing."""
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise StudyError(
            f"the {name} package is missing; in the project's folder, run: pip install '.[models]'"
        )
    return Path(spec.origin).parent
