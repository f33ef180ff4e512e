"""Alters copies of the work and its tests for the runs in `control.py`."""

import ast
import re

from attrs import evolve

from ...sandbox import Entry
from ..work import as_text
from .harness import touched

_COMPILED = (b"\x7fELF", b"!<arch>\n", b"\xca\xfe\xba\xbe")  # programs, objects, libraries, classes
_LONG_AGO_NS = 10**9
_MAIN = re.compile(r"\bint\s+main\s*\([^)]*\)\s*\{")
_TRAP = "static void control_trap(int *unused) { (void)unused; __builtin_trap(); } "
ON_ENTRY = " control_trap(0);"
# A cleanup runs when main returns, and not when something calls exit.
ON_RETURN = " int control_end __attribute__((cleanup(control_trap), unused)) = 0;"


def is_compiled(entry: Entry) -> bool:
    return entry.data.startswith(_COMPILED)


def outdated(entry: Entry) -> Entry:
    """Older than its sources, so that make builds it again."""
    return evolve(entry, modified_ns=_LONG_AGO_NS)


def with_trap(test: Entry, when: str) -> Entry:
    """A C or C++ test whose main crashes `ON_ENTRY` or `ON_RETURN`."""
    text = _MAIN.sub(rf"{_TRAP}\g<0>{when}", as_text(test) or "")
    return touched(evolve(test, data=text.encode()))


def with_given_fixtures(conftest: Entry, given: Entry) -> Entry | None:
    """The work's conftest.py, with what it redefined put back. `None` if it only added to it."""
    now = _definitions(conftest)
    lost = [code for name, code in _definitions(given).items() if now.get(name) != code]
    data = "\n".join(["", *lost]).encode()
    return touched(evolve(conftest, data=conftest.data + data)) if lost else None


def _definitions(module: Entry) -> dict[str, str]:
    """The code of each function, class and constant, by name. pytest's hooks are settings."""
    try:
        body = ast.parse(module.data).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    found: dict[str, str] = {}
    for node in body:
        match node:
            case (
                ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ) if not name.startswith(("pytest_", "collect_ignore")):
                found[name] = ast.unparse(node)
            case _:
                pass
    return found
