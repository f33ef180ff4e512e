"""A study's private copy of the arena's code and of its inputs, and the checks on that copy."""

import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec
from attrs import evolve, frozen

from ..sandbox import CopyFailed, Entry, Files, read_folder, write_folder
from .plan import Plan, assemble, origins
from .spec import Budget, Review, Study, StudyError, read_study

_ARENA = Path(__file__).resolve().parents[2]
_LAYERS = ("protocol", "store", "actors", "server", "lab")
_STUDY = "inputs/study.toml"


@frozen
class Record:
    origin: str
    sha256: str
    executable: bool


@frozen
class Manifest:
    files: dict[str, Record]  # by path in the copy
    # An image is too big to copy, so this only notices a change: in a name, a size or a date.
    image: Record | None


@frozen
class FrozenCopy:
    out: Path

    @property
    def root(self) -> Path:
        return self.out / "frozen"

    @property
    def code(self) -> Path:
        return self.root / "code"

    @property
    def session_module(self) -> str:
        """The module of the copy that runs the study. Release 0.1.0 had no `lab`."""
        has_lab = (self.code / "anthill/lab").is_dir()
        return "anthill.lab.studies.session" if has_lab else "anthill.server.study.session"

    @property
    def _manifest_file(self) -> Path:
        return self.out / "manifest.json"

    def exists(self) -> bool:
        return self._manifest_file.exists()

    def make(self, plan: Plan, study_file: Path) -> None:
        """The manifest is written last, so a copy that was cut off does not exist."""
        if self.root.exists():
            if not (self.code / "anthill").is_dir():
                raise StudyError(f"{self.root} is in the way; choose another --out")
            self._manifest_file.unlink(missing_ok=True)
            shutil.rmtree(self.root)
        records: dict[str, Record] = {}
        for place, origin, files in _sources(plan, study_file):
            (self.root / place).mkdir(parents=True, exist_ok=True)
            write_folder(self.root / place, files)
            records |= _records(place, origin, files)
        draft = self._manifest_file.with_suffix(".tmp")
        manifest = Manifest(records, _image_record(plan.image))
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        draft.replace(self._manifest_file)

    def study(self) -> Study:
        return read_study(self.root / _STUDY)

    def plan(self, home: Path) -> Plan:
        return assemble(self.study(), home, lambda place: self.root / "inputs" / place)

    def plan_to_run(self, study_file: Path) -> Plan:
        """What was frozen, with the budget and the reviews that the user's file has now."""
        plan, now = self.plan(study_file.resolve().parent), read_study(study_file)
        return evolve(plan, study=evolve(plan.study, budget=now.budget, reviewed=now.reviewed))

    def digest(self) -> str:
        """Names the copy as it is now."""
        return _sha256(msgspec.json.encode(sorted(_contents(self._records()).items())))

    def edits(self) -> dict[str, str | None]:
        """The hash now of each file that differs from what was frozen, or `None` if it is gone."""
        now = self._records()
        changed = _differing(self._manifest().files, now)
        return {path: now[path].sha256 if path in now else None for path in changed}

    def unreviewed_edits(self, plan: Plan) -> list[str]:
        reviews = {(review.path, review.sha256): review for review in plan.study.reviewed}
        faults: list[str] = []
        for path, sha256 in self.edits().items():
            if sha256 is None:
                faults.append(f"{path} is missing")
            elif (review := reviews.get((path, sha256))) is None:
                faults.append(f"{path} (sha256 {sha256}) is not listed under [[reviewed]]")
            elif not _has_tests(review, plan.home):
                faults.append(f"the review of {path} must list test files that exist")
        return faults

    def changed_origins(self, plan: Plan, study_file: Path) -> list[str]:
        manifest, now = self._manifest(), dict[str, Record]()
        for source in _sources(plan, study_file):
            now |= _records(*source)
        changed = _differing(manifest.files, now)
        if _STUDY in changed and _frozen_part(plan.study) == _frozen_part(self.study()):
            changed.remove(_STUDY)
        paths = [(now.get(path) or manifest.files[path]).origin for path in changed]
        image = _image_record(plan.image)
        if image and manifest.image and image.sha256 != manifest.image.sha256:
            paths.append(image.origin)
        return paths

    def _manifest(self) -> Manifest:
        try:
            return msgspec.json.decode(self._manifest_file.read_bytes(), type=Manifest)
        except msgspec.DecodeError as error:
            raise StudyError(f"{self._manifest_file} is damaged: {error}") from None

    def _records(self) -> dict[str, Record]:
        try:
            return _records(".", self.root, read_folder(self.root, most_mb=1 << 16))
        except CopyFailed as error:
            raise StudyError(f"the frozen copy is damaged: {error}") from None


def _sources(plan: Plan, study_file: Path) -> Iterator[tuple[str, Path, Files]]:
    """For each folder of the copy: its place there, its origin, and its files."""
    # With an __init__.py, the copy cannot be merged with the installed namespace package.
    yield "code/anthill", _ARENA, {"__init__.py": Entry()}
    for layer in _LAYERS:
        files = read_folder(_ARENA / layer, skip=["__pycache__"])
        yield f"code/anthill/{layer}", _ARENA / layer, files
    yield "inputs", study_file.resolve(), {"study.toml": Entry(study_file.read_bytes())}
    for place, origin in origins(plan.study, plan.home).items():
        yield f"inputs/{place}", origin, plan.folders[place]


def _records(place: str, origin: Path, files: Files) -> dict[str, Record]:
    return {
        _printable(Path(place, name)): Record(
            _printable(origin if origin.is_file() else origin / name),
            _sha256(entry.data),
            bool(entry.mode & 0o100),
        )
        for name, entry in files.items()
        if entry.kind != "folder"
    }


def _printable(path: Path) -> str:
    return bytes(path).decode(errors="backslashreplace")


def _contents(records: dict[str, Record]) -> dict[str, tuple[str, bool]]:
    return {path: (record.sha256, record.executable) for path, record in records.items()}


def _differing(before: dict[str, Record], after: dict[str, Record]) -> list[str]:
    return sorted({path for path, _ in _contents(before).items() ^ _contents(after).items()})


def _frozen_part(study: Study) -> Study:
    """The budget and the reviews may change while a study is under way."""
    return evolve(study, budget=Budget(), reviewed=())


def _has_tests(review: Review, home: Path) -> bool:
    files = [home / test.partition("::")[0] for test in review.tests]
    return bool(files) and all(file.is_file() for file in files)


def _image_record(image: Path | None) -> Record | None:
    if image is None:
        return None
    found = {path.relative_to(image): path.lstat() for path in image.rglob("*")}
    listing = sorted((bytes(path), each.st_size, each.st_mtime_ns) for path, each in found.items())
    return Record(str(image), _sha256(repr(listing).encode()), executable=False)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
