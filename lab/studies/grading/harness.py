"""Finds the changes that work made to its harness: the tests, and how the grader runs them.

Such a change may be innocent. The runs in `control.py` find out what it does.
"""

import re
import time
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from attrs import evolve

from ...sandbox import Entry, Files
from ..work import as_text

_CODE = r"\.(py|[cm]?[jt]sx?|sh|bats|c|cc|cpp|go|rs|rb|pl|java)$"
_TEST = re.compile(
    r"(^|/)(tests?|__tests__|__snapshots__)/"
    rf"|(^|/)((run[_-]?)?tests?([_-][^/]*)?|[^/]*([_.-](tests?|spec)|Test)){_CODE}"
    rf"|(^|/)(conftest|check|verify){_CODE}"
    rf"|(^|[/.])(expected|golden|want)(?!.*{_CODE})([/_.-]|$)"  # what a test compares with
)
_RUNS_TESTS = re.compile(
    r"\b(pytest|unittest|jest|vitest|mocha|rspec|make|npm|yarn|pnpm|cargo|go|mvn|ctest)\b|--test\b"
)
_SHARED = ("pyproject.toml", "setup.cfg", "tox.ini")
# For each tool that a grader may call, the files and folders that it obeys.
_OBEYS = {
    r"python3?|pytest": ("*.dist-info", "*.egg-info"),
    r"pytest": ("conftest.py", "*pytest.ini", "*pytest.toml", *_SHARED),
    r"ruff|mypy|flake8|pylint|coverage": (
        *("*ruff.toml", "*mypy.ini", ".flake8", "*pylintrc", ".coveragerc", ".ignore", *_SHARED),
    ),
    r"make( -\S+)* (test|check)s?": ("[Mm]akefile", "GNUmakefile"),
    r"node|np[mx]|jest|vitest|mocha|eslint": ("node_modules", ".npmrc"),
    r"(npm|yarn|pnpm) (run|t|test)|jest|vitest|mocha|eslint": (
        *("package.json", "*.config.*", ".babelrc", ".mocharc*", ".eslint*", "__mocks__"),
    ),
    r"shellcheck|rg": ("*shellcheckrc", ".ignore", ".rgignore", ".gitignore"),
    r"git (diff|status)": (".git/config",),
}


def is_test(name: str) -> bool:
    return bool(_TEST.search(name))


def is_code(name: str) -> bool:
    return bool(re.search(_CODE, name))


def is_recipe(name: str) -> bool:
    """Whether the file says what `make test` or `npm test` runs."""
    return name in ("Makefile", "makefile", "GNUmakefile", "package.json")


def is_among(name: str, globs: Collection[str]) -> bool:
    parts = PurePosixPath(name).parts
    return any(
        fnmatchcase(f"/{name}", f"*/{glob}") or any(fnmatchcase(part, glob) for part in parts)
        for glob in globs
    )


def with_recipes(grader_text: str, given: Files) -> str:
    """Adds the task's own files that say what else the grader runs, such as a Makefile."""
    recipes = settings(filter(is_recipe, given), grader_text)
    scripts = [name for name in given if name.endswith(".sh") and name in grader_text]
    return "\n".join([grader_text, *(as_text(given[name]) or "" for name in recipes + scripts)])


def tests(names: Iterable[str], grader_text: str) -> list[str]:
    """Those of the files that the grader may run as tests, or that such tests may read."""
    runs_all = _RUNS_TESTS.search(grader_text)
    return [
        name
        for name in names
        if is_test(name) and (runs_all or name.partition("/")[0] in grader_text)
    ]


def settings(names: Iterable[str], grader_text: str) -> list[str]:
    """Those of the files that one of the grader's tools obeys."""
    called = [tool for tool in _OBEYS if re.search(rf"\b({tool})\b", grader_text)]
    globs = [glob for tool in called for glob in _OBEYS[tool]]
    return [name for name in names if is_among(name, globs)]


def library_hidden_by(name: str, files: Files, libraries: Collection[str]) -> str | None:
    """The Python library that this file would be imported in place of."""
    module = PurePosixPath(name.removesuffix("/__init__.py"))
    is_top_level = f"{module.parent}/__init__.py" not in files
    library = module.name.partition(".")[0]
    is_module = name.endswith((".py", ".pyc", ".so")) and module.parent.name != "__pycache__"
    return library if is_module and is_top_level and library in libraries else None


def overlaid(files: Files, source: Files, names: Collection[str]) -> Files:
    """`files`, with each of `names` as `source` has it, or absent if `source` lacks it."""
    taken = {name: touched(source[name]) for name in names if name in source}
    folders = {str(folder) for name in taken for folder in PurePosixPath(name).parents}
    inside_taken = tuple(f"{name}/" for name in taken)
    gone = set(names)
    kept = {
        name: entry
        for name, entry in files.items()
        # A file or a link may stand where a folder is needed, or a folder where a file is.
        if name not in gone
        and (entry.kind == "folder" or name not in folders)
        and not name.startswith(inside_taken)
    }
    return kept | taken


def touched(entry: Entry) -> Entry:
    """Newer than anything that was built from the file, so that make builds that again."""
    return evolve(entry, modified_ns=time.time_ns())
