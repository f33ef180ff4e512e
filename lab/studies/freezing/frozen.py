"""A study's private copy of the arena's code and of its inputs, and the checks on that copy.

Each regrade adds a smaller copy, of the study file and the graders alone, in regrades/N.
"""

import shutil
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

import msgspec
import trio
from attrs import evolve, frozen

from ...sandbox import CopyFailed, Entry, Files, read_folder, write_folder
from ..plan import GRADING_PLACES, StudyPlan, assemble, origins
from ..spec import Review, Study, StudyBudget, StudyError, Task, read_study
from ..toolchain import python_version
from . import manifest, packages
from .manifest import FileRecord, Installed, Manifest
from .reviews import review_faults

_ARENA = Path(__file__).resolve().parents[3]
_LAYERS = ("protocol", "store", "actors", "server", "lab")
_STUDY = "inputs/study.toml"
_GRADING = tuple(f"inputs/{place}" for place in GRADING_PLACES)


@frozen
class FrozenCopy:
    out: Path
    regrade_of: "FrozenCopy | None" = None

    @property
    def root(self) -> Path:
        return self.out / "frozen"

    @property
    def code(self) -> Path:
        return self.root / "code"

    @property
    def is_first_release(self) -> bool:
        """Release 0.1.0 had no `lab`, kept no workspaces, and could not raise `repeats`."""
        return (self.code / "anthill/server/study").is_dir()

    @property
    def session_module(self) -> str:
        """The module of the copy that runs the study."""
        return f"anthill.{'server.study' if self.is_first_release else 'lab.studies'}.session"

    @property
    def _manifest_file(self) -> Path:
        return self.out / "manifest.json"

    def exists(self) -> bool:
        return self._manifest_file.exists()

    def manifest(self) -> Manifest:
        return Manifest.read(self._manifest_file)

    def regrades(self) -> list["FrozenCopy"]:
        return list(takewhile(FrozenCopy.exists, map(self.regrade, count(1))))

    def regrade(self, number: int) -> "FrozenCopy":
        return FrozenCopy(self.out / "regrades" / str(number), regrade_of=self)

    def make(self, plan: StudyPlan, study_file: Path) -> None:
        """The manifest is written last, so a copy that was cut off does not exist."""
        self.discard()
        files: dict[str, FileRecord] = {}
        for place, origin, folder in self._sources(plan, study_file):
            (self.root / place).mkdir(parents=True, exist_ok=True)
            write_folder(self.root / place, folder)
            files |= manifest.records(place, origin, folder)
        wanted, installed = plan.study.packages, None
        if wanted and not (self.regrade_of and self.regrade_of.study().packages == wanted):
            pins = packages.install(wanted, self._packages, trio.run(python_version, plan.image))
            installed = Installed(pins, manifest.folder_sha256(self._packages))
        Manifest(files, manifest.image_record(plan.image), installed).write(self._manifest_file)

    def discard(self) -> None:
        ours = self.root.exists() and (self.regrade_of or (self.code / "anthill").is_dir())
        for folder in filter(Path.exists, (self.root, self._packages)):
            if not ours:
                raise StudyError(f"{folder} is in the way; choose another --out")
        for later in reversed(self.regrades()):
            later.discard()
        self._manifest_file.unlink(missing_ok=True)
        for folder in filter(Path.exists, (self._packages, self.root)):
            shutil.rmtree(folder)

    @property
    def _packages(self) -> Path:
        return self.out / "installed-packages"

    def study(self) -> Study:
        return read_study(self.root / _STUDY)

    def plan(self, home: Path) -> StudyPlan:
        """What was frozen, with the graders of the latest regrade."""
        copies = [self, *self.regrades()]
        first, latest = self.study(), copies[-1].study()

        def source_of(place: str) -> Path:
            return (
                (copies[-1] if place.startswith(GRADING_PLACES) else self).root / "inputs" / place
            )

        graders = self if latest.packages == first.packages else copies[-1]
        gradings = [copy._grading() for copy in copies]
        return evolve(
            assemble(first.graded_as(latest), home, source_of),
            packages=self._packages if first.packages else None,
            grader_packages=graders._packages if latest.packages else None,
            regrades={
                task: number
                for number in range(1, len(copies))
                for task, grading in gradings[number].items()
                if grading != gradings[number - 1][task]
            },
        )

    def plan_to_run(self, study_file: Path) -> StudyPlan:
        """What was frozen, with the parts of the user's file that may change."""
        plan, now = self.plan(study_file.resolve().parent), read_study(study_file)
        study = evolve(plan.study, budget=now.budget, reviewed=now.reviewed, repeats=now.repeats)
        return evolve(plan, study=study)

    def digest(self) -> str:
        """A hash of the copy's contents as they are now."""
        listing = sorted(manifest.contents(self._records()).items())
        return manifest.sha256(msgspec.json.encode(listing))

    def edits(self) -> dict[str, str | None]:
        """The hash now of each file that differs from what was frozen, or `None` if it is gone."""
        now = self._records()
        changed = manifest.differing(self.manifest().files, now)
        return {path: now[path].sha256 if path in now else None for path in changed}

    def unreviewed_edits(self, plan: StudyPlan) -> list[str]:
        """A line for each edit that is not listed as reviewed, or whose tests do not pass."""
        reviews = {(review.path, review.sha256): review for review in plan.study.reviewed}
        faults: list[str] = []
        listed: list[Review] = []
        for path, sha256 in self.edits().items():
            if sha256 is None:
                faults.append(f"{path} is missing")
            elif (review := reviews.get((path, sha256))) is None:
                faults.append(f"{path} (sha256 {sha256}) is not listed under [[reviewed]]")
            else:
                listed.append(review)
        if listed and not faults:
            faults = trio.run(review_faults, listed, plan.home, self._files())
        for later in self.regrades():
            faults += [f"{later.root / path} is not as it was frozen" for path in later.edits()]
        for copy in (self, *self.regrades()[-1:]):
            installed = copy.manifest().packages
            if installed and installed.sha256 != manifest.folder_sha256(copy._packages):
                faults.append(f"{copy._packages} is not as it was installed")
        return faults

    def changed_origins(self, plan: StudyPlan, study_file: Path) -> list[str]:
        recorded, latest = self.manifest(), [self, *self.regrades()][-1]
        then = {
            path: each for path, each in recorded.files.items() if not path.startswith(_GRADING)
        }
        then |= latest.manifest().files
        now: dict[str, FileRecord] = {}
        for source in self._sources(plan, study_file):
            now |= manifest.records(*source)
        changed = [path for path in manifest.differing(then, now) if path != _STUDY]
        if _fixed_part(plan.study) != _fixed_part(self.study().graded_as(latest.study())):
            changed.append(_STUDY)
        paths = [(now.get(path) or then[path]).origin for path in changed]
        image = manifest.image_record(plan.image)
        if image and recorded.image and image.sha256 != recorded.image.sha256:
            paths.append(image.origin)
        return paths

    def _grading(self) -> dict[str, object]:
        """For each task, all that its grades depend on."""
        study, files = self.study(), manifest.contents(self.manifest().files)

        def of(task: Task) -> object:
            place = f"inputs/graders/{task.name}/"
            own = {path: each for path, each in files.items() if path.startswith(place)}
            tools = study.judge if task.criteria else (study.packages, study.limits.grader_seconds)
            return task, own, tools

        return {task.name: of(task) for task in study.tasks}

    def _records(self) -> dict[str, FileRecord]:
        return manifest.records(".", self.root, self._files())

    def _files(self) -> Files:
        try:
            return read_folder(self.root, most_mb=1 << 16)
        except CopyFailed as error:
            raise StudyError(f"the frozen copy is damaged: {error}") from None

    def _sources(self, plan: StudyPlan, study_file: Path) -> Iterator[tuple[str, Path, Files]]:
        """For each folder of the copy: its place there, its origin, and its files."""
        if not self.regrade_of:
            # With an __init__.py, the copy cannot be merged with the installed namespace package.
            yield "code/anthill", _ARENA, {"__init__.py": Entry()}
            for layer in _LAYERS:
                files = read_folder(_ARENA / layer, skip=["__pycache__"])
                yield f"code/anthill/{layer}", _ARENA / layer, files
        yield "inputs", study_file.resolve(), {"study.toml": Entry(study_file.read_bytes())}
        for place, origin in origins(plan.study, plan.home).items():
            if not self.regrade_of or place.startswith(GRADING_PLACES):
                yield f"inputs/{place}", origin, plan.folders[place]


def _fixed_part(study: Study) -> Study:
    """The study without the settings that may change while it is under way."""
    return evolve(study, budget=StudyBudget(), reviewed=(), repeats=1)
