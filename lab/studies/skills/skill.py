"""Reads a skill folder. Skills in the wild break the specification often, and still must load."""

import io
import re
from functools import cached_property
from hashlib import sha256
from typing import Any, cast

from attrs import field, frozen

from ...sandbox import Files
from ..spec import StudyError, require_library

SKILL_DIR = "/skill"  # where a sandbox has an arm's only skill
SKILLS_DIR = "/skills"  # where it has several, each under its folder's name
MOST_DESCRIPTION = 1536  # the characters that Claude Code lists, when_to_use included
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# What editors, licences and copying from a web page put before the front matter.
_PREAMBLE = re.compile(
    r"(?:[\s\ufeff\u200b]++|<!--.*?-->|(?:#|//)[^\n]*+|(?P<fence>`{3,}+|~{3,}+)\w*+)*+", re.DOTALL
)
_NO_BREAK_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u202f", " "))
_SKILL_KEY = re.compile(r"^(name|description|hooks|allowed-tools):", re.MULTILINE)
_DECLARES_HOOKS = re.compile(r"^hooks:\s+(PreToolUse|PostToolUse|Stop):", re.MULTILINE)


@frozen
class Skill:
    name: str
    description: str
    body: str
    front_matter: dict[str, Any]
    files: Files = field(repr=False)
    folder: str = ""
    plugin: Files | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()  # on what had to be mended
    location: str = SKILL_DIR

    @cached_property
    def digest(self) -> str:
        """A hash of its files, which is the same in every arm that has this skill."""
        hashes = sorted((name, sha256(entry.data).digest()) for name, entry in self.files.items())
        return sha256(ascii(hashes).encode()).hexdigest()


def read_skill(files: Files, folder_name: str, plugin: Files | None = None) -> Skill:
    """Raises `StudyError`. `folder_name` stands in for a missing name."""
    require_library("yaml")
    from .lenient_yaml import read_yaml

    entry = next((entry for name, entry in files.items() if name.lower() == "skill.md"), None)
    if entry is None or entry.kind != "file":
        raise StudyError(f"the skill folder {folder_name} has no plain file named SKILL.md")
    try:
        text = io.TextIOWrapper(io.BytesIO(entry.data), "utf-8-sig").read()
        head, body, notes = _split(text)
        front_matter = table(read_yaml(head))
    except UnicodeDecodeError:
        raise StudyError(f"{folder_name}/SKILL.md is not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise StudyError(f"{folder_name}/SKILL.md: its front matter is not YAML: {error}") from None
    if not text.strip():
        raise StudyError(f"{folder_name}/SKILL.md is empty")
    first_line = body.strip().partition("\n")[0].lstrip("#")
    summary = words(front_matter.get("description")) or first_line.split()
    description = " ".join(summary + words(front_matter.get("when_to_use")))
    if len(description) > MOST_DESCRIPTION:
        notes += (f"Its description is cut at {MOST_DESCRIPTION:,} characters, as on the host.",)
    return Skill(
        name=" ".join(words(front_matter.get("name"))) or folder_name,
        description=description[:MOST_DESCRIPTION],
        body=body,
        front_matter=front_matter,
        files=files,
        folder=folder_name,
        plugin=plugin,
        notes=notes,
    )


def _split(text: str) -> tuple[str, str, tuple[str, ...]]:
    """The front matter, the body, and a note on each fault that was overlooked."""
    plain = text.translate(_NO_BREAK_SPACES)
    preamble = _PREAMBLE.match(plain)
    assert preamble
    found = _FRONT_MATTER.match(plain, preamble.end())
    displaced = bool(preamble[0].strip())
    if not found or (displaced and not _SKILL_KEY.search(found[1])):
        lost = "Its hooks never fire: they are not between two --- lines at the top of SKILL.md."
        return "", text, (lost,) if _DECLARES_HOOKS.search(plain) else ()
    body = text[found.end() :]
    if fence := preamble["fence"]:  # it closes after the front matter, or at the very end
        body = re.sub(rf"\A\s*{fence}[ \t]*$\n?|^{fence}\s*\Z", "", body, count=1, flags=re.M)
    faults = {
        "does not start on the first line": displaced,
        "has no-break spaces": text[found.start() : found.end()] != found[0],
    }
    notes = [
        f"Its front matter {fault}. It is read here, but a real host may ignore it and its hooks."
        for fault, present in faults.items()
        if present
    ]
    return found[1], body, tuple(notes)


def table(value: object) -> dict[str, Any]:
    """A part of the front matter that should be a mapping."""
    return cast("dict[str, Any]", value) if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """A part of the front matter that should be a list, but may be a lone item."""
    return cast("list[Any]", value) if isinstance(value, list) else [value] if value else []


def is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1")


def words(value: object) -> list[str]:
    return [word for item in items(value) for word in str(item).split()]
