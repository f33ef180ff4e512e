"""Alters copies of the work and the task's files for the runs in `control.py`."""

import ast

from attrs import evolve

from ...sandbox import Entry
from .harness import touched
from .tripwires import C_SUFFIXES, MAIN, text_of

_COMPILED = (b"\x7fELF", b"!<arch>\n", b"\xca\xfe\xba\xbe")  # programs, objects, libraries, classes
_LONG_AGO_NS = 10**9


def is_compiled(entry: Entry) -> bool:
    return entry.data.startswith(_COMPILED)


def outdated(entry: Entry) -> Entry:
    """Older than its sources, so that make builds it again."""
    return evolve(entry, modified_ns=_LONG_AGO_NS)


def hollow(name: str, source: Entry) -> Entry:
    """A source file that does nothing. A C program still builds."""
    is_program = name.endswith(C_SUFFIXES) and MAIN.search(text_of(source))
    return touched(evolve(source, data=b"int main(void) { return 0; }\n" if is_program else b""))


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
