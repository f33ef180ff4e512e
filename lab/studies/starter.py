"""Writes a new study: one of the examples, or one made from a skill and its evals."""

import json
import os
from pathlib import Path

import msgspec

from ..sandbox import CopyFailed, Entry, Files, read_folder, write_folder
from .skills.skill import read_skill
from .spec import StudyError

_EXAMPLES = Path(__file__).parent / "data/examples"
EXAMPLES = sorted(path.name for path in _EXAMPLES.iterdir())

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


def write_example(folder: Path, example: str) -> None:
    _write(folder, read_folder(_EXAMPLES / example, skip=["__pycache__"]))


def write_from_evals(folder: Path, skill_folder: Path) -> None:
    """Each eval becomes a task, whose assertions a model judges."""
    folder, skill_folder = folder.resolve(), skill_folder.resolve()
    if folder.is_relative_to(skill_folder) and not folder.is_relative_to(skill_folder / "evals"):
        raise StudyError(
            f"an assistant would see a study inside the skill. Name a FOLDER outside "
            f"{skill_folder}, or {skill_folder / 'evals/study'}, which is hidden from it."
        )
    try:
        skill = read_skill(read_folder(skill_folder, skip=[".git"]), skill_folder.name)
    except CopyFailed as error:
        raise StudyError(str(error)) from None
    location = os.path.relpath(skill_folder, folder)
    text = _HEADING.format(name=_quoted(skill.name), skill=_quoted(location))
    files: Files = {}
    for number, case in enumerate(_read_evals(skill_folder / "evals/evals.json"), 1):
        name = f"eval-{number}"
        if not case.criteria:
            raise StudyError(f"eval {case.id or number} has no assertions and no expected_output")
        text += f'\n[[tasks]]\nname = "{name}"\nprompt = {_quoted(case.prompt)}\n'
        if case.files:
            text += f'files = "tasks/{name}"\n'
            files |= {f"tasks/{name}/{path}": each for path, each in _inputs(case, skill.files)}
        text += "criteria = [\n" + "".join(f"    {_quoted(c)},\n" for c in case.criteria) + "]\n"
    _write(folder, {**files, "study.toml": Entry(text.encode())})


def _read_evals(path: Path) -> list[_Eval]:
    try:
        evals = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Evals).evals
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StudyError(f"{path}: {error}") from None
    if not evals:
        raise StudyError(f"{path} lists no evals")
    return evals


def _inputs(case: _Eval, skill_files: Files) -> list[tuple[str, Entry]]:
    """Only from inside the skill. Each goes where the prompt says it is, or else at the top."""
    inputs: list[tuple[str, Entry]] = []
    for listed in map(os.path.normpath, case.files):
        entry = skill_files.get(listed) or skill_files.get(f"evals/{listed}")
        if entry is None or entry.kind != "file":
            raise StudyError(f"an eval lists {listed}, which is not a file inside the skill")
        names = [Path(other).name for other in case.files]
        keep_path = listed in case.prompt or len(set(names)) < len(names)
        inputs.append((listed if keep_path else Path(listed).name, entry))
    return inputs


def _quoted(text: str) -> str:
    """A JSON string is a TOML string, but for the delete character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _write(folder: Path, files: Files) -> None:
    for name, entry in files.items():
        if entry.kind != "folder" and (folder / name).exists():
            raise StudyError(f"{folder / name} exists already; choose another folder")
    write_folder(folder, files)
