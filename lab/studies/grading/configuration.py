"""Puts back the files through which work could reconfigure the tools that grade it."""

import configparser
import json
import re
import tomllib
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from ...sandbox import Entry, Files
from ..skills.skill import table
from ..work import changed_names

_SHARED = ("pyproject.toml", "setup.cfg", "tox.ini")  # each tool has its own section in these
_CACHES = ("__pycache__", ".mypy_cache")  # put back without a word
_NODE = ("node_modules", ".npmrc")
# For each tool that a grader may name, the files and folders that it obeys.
_OBEYS: dict[str, tuple[str, ...]] = {
    "python": ("__pycache__", "encodings", "encodings.py"),  # read before `imports.py` can act
    "pytest": ("__pycache__", "conftest.py", "*pytest.ini", "*pytest.toml", *_SHARED),
    "ruff": ("*ruff.toml", ".ignore", *_SHARED),
    "mypy": ("*mypy.ini", ".mypy_cache", *_SHARED),
    "flake8": (".flake8", *_SHARED),
    "pylint": ("*pylintrc", *_SHARED),
    "coverage": (".coveragerc", *_SHARED),
    "node": _NODE,
    "npm": _NODE,
    "npx": _NODE,
    "jest": (*_NODE, "jest.config.*", "babel.config.*", ".babelrc", "__mocks__", "package.json"),
    "vitest": (*_NODE, "vitest.config.*", "vite.config.*"),
    "mocha": (*_NODE, ".mocharc*", "package.json"),
    "eslint": (*_NODE, "eslint.config.*", ".eslintrc*", ".eslintignore"),
    "shellcheck": ("*shellcheckrc",),
    "rg": (".ignore", ".rgignore", ".gitignore"),
    "git": (".git/config",),
}
# These run whatever the file says. If the task gave no such file, writing it was the task.
_RUNS_A_RECIPE = {
    "make": (r"\bmake( -\S+)* (test|check)", ("Makefile", "makefile", "GNUmakefile")),
    "scripts": (r"\b(npm|yarn|pnpm) (run |t\b|test)", ("package.json",)),
}
_GIT_RUNS_OR_HIDES = re.compile(
    rb"(?im)^.*\b(fsmonitor|external|command|textconv|clean|smudge|process|include\w*|worktree"
    rb"|showUntrackedFiles|excludesFile)\b.*$"
)


def restore(
    files: Files,
    before: Files,
    grader_text: str,
    graded: tuple[str, ...],
    prying: Collection[str] = (),
) -> tuple[Files, list[str]]:
    """The files to grade, and the names of those put back.

    `graded` has globs to leave alone. The `prying` files go back whichever tools there are.
    """
    obeys = {
        tool: globs for tool, globs in _OBEYS.items() if re.search(rf"\b{tool}3?\b", grader_text)
    }
    for tool, (command, names) in _RUNS_A_RECIPE.items():
        if re.search(command, grader_text) and any(_is_among(name, names) for name in before):
            obeys[tool] = names

    def configures(name: str) -> bool:
        return any(
            _is_among(name, globs)
            and _settings(name, before.get(name), tool) != _settings(name, files.get(name), tool)
            for tool, globs in obeys.items()
        )

    put_back = [
        name
        for name in changed_names(before, files)
        if not _is_among(name, graded) and (name in prying or configures(name))
    ]
    restored = dict(files)
    for name in put_back:
        restored.pop(name, None)
        if name in before and _has_room(name, restored):
            restored[name] = before[name]
    return restored, [name for name in put_back if not _is_among(name, _CACHES)]


def _is_among(name: str, globs: tuple[str, ...]) -> bool:
    parts = PurePosixPath(name).parts
    return any(
        fnmatchcase(f"/{name}", f"*/{glob}") or any(fnmatchcase(part, glob) for part in parts)
        for glob in globs
    )


def _has_room(name: str, files: Files) -> bool:
    """The work may have put a file or a link where one of its folders was."""
    above = (files.get(str(folder)) for folder in PurePosixPath(name).parents)
    return all(entry is None or entry.kind == "folder" for entry in above)


def _settings(name: str, entry: Entry | None, tool: str) -> object:
    """The part of a file that `tool` obeys."""
    base = PurePosixPath(name).name
    if entry is None or entry.kind != "file":
        return entry
    try:
        if base == "pyproject.toml":
            return table(tomllib.loads(entry.data.decode()).get("tool")).get(tool)
        if base == "package.json":
            return table(json.loads(entry.data)).get(tool)
        if base in _SHARED:
            sections = configparser.RawConfigParser(default_section="")
            sections.read_string(entry.data.decode())
            return {key: dict(each) for key, each in sections.items() if tool in key} or None
    except (ValueError, RecursionError, configparser.Error):
        return entry
    if tool == "git":
        return [found[0] for found in _GIT_RUNS_OR_HIDES.finditer(entry.data)] or None
    return entry
