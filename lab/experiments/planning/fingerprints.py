"""The files that an entrant plays by, with their hashes, so that an edit replays its games."""

import ast
import hashlib
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from ...players.player import BadPlayer
from ..database import DATABASE
from .plan import NamedEntrant

_MOST_FILES = 20_000
_NOT_CODE = ("__pycache__", "node_modules")


def fingerprint(entrant: NamedEntrant, plan_file: Path) -> dict[str, str]:
    """SHA-256 by path. Paths start from the working folder, which is the plan's."""
    files: set[Path] = set()
    for path in _named_paths(entrant):
        for file in _files_under(path) if path.is_dir() else [path]:
            _add(file, file.parent, files)
            if len(files) > _MOST_FILES:
                raise BadPlayer(f"{path} has over {_MOST_FILES:,} files. Name a smaller folder.")
    others = (file for file in sorted(files) if file.resolve() != plan_file.resolve())
    return {str(file): hash_file(file) for file in others}


def _named_paths(entrant: NamedEntrant) -> Iterator[Path]:
    for name in entrant.depends_on:
        if not Path(name).exists():
            raise BadPlayer(f"depends_on: there is no file or folder {name}.")
        yield Path(name)
    if entrant.folder:
        yield Path(entrant.folder)
    with suppress(ValueError):  # starting the program reports it
        paths = (Path(entrant.folder or "", word) for word in shlex.split(entrant.command or ""))
        yield from filter(os.path.isfile, paths)
    source = (entrant.strategy or "").rpartition(":")[0]
    if source.endswith(".py"):
        yield from filter(os.path.isfile, [Path(source)])
    elif source:
        yield from list(_module_files(Path(), source)) or _installed_file(source)


def _files_under(folder: Path) -> Iterator[Path]:
    """The folder's files, without logs, hidden files, caches, node_modules or results folders."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and name not in _NOT_CODE
            and not Path(parent, name, DATABASE).exists()
        ]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and path.suffix != ".log")


def _add(file: Path, root: Path, files: set[Path]) -> None:
    """Adds the file and, for Python, what it imports from `root` or the plan's folder."""
    if file in files:
        return
    files.add(file)
    for level, name in _imports(file) if file.suffix == ".py" else ():
        folders = [file.parent.joinpath(*[".."] * (level - 1))] if level else [root, Path()]
        for folder in folders:
            for module in _module_files(folder, name):
                _add(Path(os.path.normpath(module)), root, files)


def _imports(file: Path) -> Iterator[tuple[int, str]]:
    """Each name that may be a module, with how many dots stand before it."""
    with suppress(SyntaxError, ValueError):  # loading it reports that
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((node.level, f"{node.module or ''}.{a.name}") for a in node.names)


def _module_files(folder: Path, name: str) -> Iterator[Path]:
    for part in filter(None, name.split(".")):
        yield from filter(Path.is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part


def _installed_file(module: str) -> list[Path]:
    with suppress(Exception):  # loading it reports that
        if (spec := find_spec(module)) and spec.origin and spec.has_location:
            return [Path(spec.origin)]
    return []


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
