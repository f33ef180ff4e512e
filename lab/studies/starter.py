"""Writes a new study: one of the examples, or one made from a skill and its evals."""

import json
import os
import re
from pathlib import Path, PurePosixPath

import msgspec

from ..sandbox import WORKSPACE, CopyFailed, Entry, Files, read_folder, write_folder
from .skills.skill import Skill, read_skill
from .skills.substitutions import missing_plugin_files
from .spec import StudyError

_EXAMPLES = Path(__file__).parent / "data/examples"
EXAMPLES = sorted(path.name for path in _EXAMPLES.iterdir())
_EVALS = "evals/evals.json"

_HEADING = """\
name = {name}
repeats = 5
baseline = "no-skill"

[model]
api = "anthropic"  # or "openai"; for a server of your own, add base_url
name = "claude-sonnet-5-5"

[[arms]]
name = "no-skill"

[[arms]]
name = "with-skill"
skill = {skill}
"""


class _Eval(msgspec.Struct):
    prompt: str
    id: int | str | None = None
    expected_output: str | None = None
    files: list[str] = []
    # Tools differ in what they call these, and some write each as an object with a `text`.
    assertions: list[str | dict[str, object]] = []
    expectations: list[str | dict[str, object]] = []

    @property
    def criteria(self) -> list[str]:
        listed = [
            each if isinstance(each, str) else str(each.get("text", each))
            for each in self.assertions + self.expectations
        ]
        return listed or ([self.expected_output] if self.expected_output else [])


class _Evals(msgspec.Struct):
    evals: list[_Eval]
    skill_name: str | None = None


def write_example(folder: Path, example: str) -> None:
    _write(folder, read_folder(_EXAMPLES / example, skip=["__pycache__"]))


def write_from_evals(folder: Path, skill_folder: Path) -> None:
    """Each eval becomes a task, whose assertions a model judges."""
    folder, skill_folder = folder.resolve(), skill_folder.resolve()
    _check_outside(folder, skill_folder, "skill")
    skill = read_skill(_read(skill_folder), skill_folder.name)
    location = os.path.relpath(skill_folder, folder)
    text = _HEADING.format(name=_quoted(skill.name), skill=_quoted(location))
    plugin = skill_folder.parents[1] if skill_folder.parent.name == "skills" else None
    if plugin and missing_plugin_files(skill):
        _check_outside(folder, plugin, "plugin")
        text += f"plugin = {_quoted(os.path.relpath(plugin, folder))}\n"
    roots = [root for root in (skill_folder, plugin) if root]
    if not (root := next((each for each in roots if (each / _EVALS).exists()), None)):
        raise StudyError(f"there is no {_EVALS} in {' or in '.join(map(str, roots))}")
    files: Files = {}
    for number, case in enumerate(_read_evals(root, skill, is_own=root == skill_folder), 1):
        name = f"eval-{number}"
        if not case.criteria:
            raise StudyError(f"eval {case.id or number} has no assertions and no expected_output")
        text += f'\n[[tasks]]\nname = "{name}"\nprompt = {_quoted(case.prompt)}\n'
        if case.files:
            text += f'files = "tasks/{name}"\n'
            files |= {f"tasks/{name}/{path}": each for path, each in _inputs(case, root).items()}
        text += "criteria = [\n" + "".join(f"    {_quoted(c)},\n" for c in case.criteria) + "]\n"
    _write(folder, {**files, "study.toml": Entry(text.encode())})


def _check_outside(folder: Path, given: Path, kind: str) -> None:
    if folder.is_relative_to(given) and not folder.is_relative_to(given / "evals"):
        raise StudyError(
            f"an assistant would see a study inside the {kind}. Name a FOLDER outside "
            f"{given}, or {given / 'evals/study'}, which is hidden from it."
        )


def _read(folder: Path) -> Files:
    try:
        return read_folder(folder, skip=[".git"])
    except CopyFailed as error:
        raise StudyError(str(error)) from None


def _read_evals(root: Path, skill: Skill, *, is_own: bool) -> list[_Eval]:
    path = root / _EVALS
    try:
        found = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Evals)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StudyError(f"{path}: {error}") from None
    if not found.evals:
        raise StudyError(f"{path} lists no evals")
    if not is_own and found.skill_name not in (None, skill.name, skill.folder, root.name):
        raise StudyError(f"{path} is for the skill {found.skill_name!r}, not {skill.name!r}")
    return found.evals


def _inputs(case: _Eval, root: Path) -> Files:
    """An eval's files, each where the prompt says it is. The others keep their layout."""
    files = {path: entry for listed in case.files for path, entry in _listed(listed, root).items()}
    common = os.path.commonpath([path.parent for path in files] or [""])
    # Files from one folder have no layout to keep, so the prompt may put them in any other.
    is_flat = len({path.parent for path in files}) == 1
    placed = {
        str(
            _as_named(path, case.prompt)
            or (is_flat and _named_elsewhere(path.name, case.prompt))
            or path.relative_to(common)
        ): entry
        for path, entry in files.items()
    }
    return placed if len(placed) == len(files) else {str(path): files[path] for path in files}


def _listed(listed: str, root: Path) -> dict[PurePosixPath, Entry]:
    """A file, or all the files of a folder, by their paths from `root`."""
    for source in ((root / listed).resolve(), (root / "evals" / listed).resolve()):
        # The evals' own file holds the expected answers.
        if source.is_relative_to(root) and not (root / _EVALS).is_relative_to(source):
            path = PurePosixPath(source.relative_to(root))
            if source.is_dir():
                return {path / name: entry for name, entry in _read(source).items()}
            if source.is_file():
                mode = 0o755 if source.stat().st_mode & 0o100 else 0o644
                return {path: Entry(source.read_bytes(), mode)}
    raise StudyError(f"an eval lists {listed}, which is not a file or a folder of inputs in {root}")


def _as_named(path: PurePosixPath, prompt: str) -> PurePosixPath | None:
    """The longest end of `path` that the prompt names, or whose start it names as a folder."""
    for start in range(len(path.parts)):
        first, *rest = path.parts[start:]
        # A folder's bare name could be any word, such as "files", so it counts only with a slash.
        named = f"{first}/{rest[0]}" if rest else first
        ending = rf"{re.escape(named)}(?![\w-])|{re.escape(first)}/(?![\w-])"
        if re.search(rf"(?<![\w./-])(\./)?({ending})", prompt):
            return PurePosixPath(first, *rest)
    return None


def _named_elsewhere(name: str, prompt: str) -> str | None:
    """The first path in the workspace that the prompt gives to a file of this name."""
    start = rf"(?<![\w./~$-])(?:\./|{WORKSPACE}/)?"
    found = re.search(rf"{start}((?:\w[\w.-]*/)*{re.escape(name)})(?!\.?[\w/-])", prompt)
    return found[1] if found else None


def _quoted(text: str) -> str:
    """A JSON string is a TOML string, but for the delete character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _write(folder: Path, files: Files) -> None:
    for name, entry in files.items():
        if entry.kind != "folder" and (folder / name).exists():
            raise StudyError(f"{folder / name} exists already; choose another folder")
    write_folder(folder, files)
