"""Makes copies of a task's tests that fail whatever the work is, for the runs in `control.py`."""

import ast
import re
from collections.abc import Callable, Collection
from functools import partial
from pathlib import PurePosixPath

from attrs import evolve

from ...sandbox import Entry, Files
from ..work import as_text
from .harness import is_code, touched

Rewrite = Callable[[str], str]

C_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp")
MAY_EXIT_WELL = re.compile(r"(?:std::)?(?:\b_?|quick_)[Ee]xit\s*\((?!\s*(?:-?[1-9]|EXIT_FAILURE))")
MAIN = re.compile(r"\bint\s+main\s*\([^)]*\)\s*\{")
_ASSERTION = re.compile(
    r"(?:^|[{;:]|=>)\s*(?=assert [^}=]|(?:self\.)?assert[\w.]*\(|expect\(|(?:ASSERT|EXPECT)_\w+\()"
)
_ONLY_FAILS = re.compile(
    r"(?s)(?!.*\breturn\W*(0|EXIT_SUCCESS)\b).*[;{}/]\s*return\W*([1-9]|EXIT_FAILURE)\W*\Z"
)
_STARTS_PROGRAMS = re.compile(r"subprocess|child_process|\bsystem\(|pytest\.main")
_PLACE = re.compile(r'([^\s/"(]+)(?::|", line )(\d+)')
_TRAPS = (
    "__attribute__((unused, noreturn)) static void control_exit(int status) "
    "{ (void)status; __builtin_trap(); } "
    "static void control_trap(int *status) { control_exit(*status); }\n"
)
# A cleanup runs when main returns, and not when something calls exit.
_ON_RETURN = " int control_end __attribute__((cleanup(control_trap), unused)) = 0;"


def for_tests(folders: Collection[Files], failure: str) -> list[dict[str, Rewrite]]:
    """For each folder, the rewrites that make its tests fail.

    Work might switch off only the tests that it fails. So if the output `failure` points to some,
    no others are taken. A file with no tests that can be told apart is broken as a whole.
    """
    for way in (partial(_of_cited_tests, failure), _of_all_tests, _of_whole_file):
        found = [
            {name: each for name, entry in files.items() if (each := way(name, text_of(entry)))}
            for files in folders
        ]
        if any(found):
            return found
    return [{} for _ in folders]


def applied(rewrites: dict[str, Rewrite], files: Files) -> Files:
    return files | {
        name: touched(evolve(files[name], data=rewrite(text).encode()))
        for name, rewrite in rewrites.items()
        if name in files and (text := as_text(files[name]))
    }


def text_of(entry: Entry) -> str:
    return as_text(entry) or ""


def assertions(name: str, text: str, cited_in: str | None = None) -> set[str]:
    """The lines that plainly assert something, or only those whose place some output gives."""
    cited = _cited(name, cited_in or "")
    return {
        line.strip()
        for number, line in enumerate(text.splitlines(), 1)
        if _ASSERTION.search(line.strip()) and (cited_in is None or number in cited)
    }


def can_end_well(text: str) -> bool:
    """Whether there is a C main that may succeed. One that tests for an exit may not."""
    return bool(main := MAIN.search(text)) and not _ONLY_FAILS.match(text, main.end())


def failing_on_entry(text: str) -> str:
    # Where a test relies on assert, so must its failure, or NDEBUG would go unnoticed.
    failure = "assert(0);" if re.search(r"\bassert\(", text) else "__builtin_trap();"
    return MAIN.sub(rf"\g<0> {failure}", text)


def passing_on_entry(text: str) -> str:
    return MAIN.sub(r"\g<0> __builtin_exit(0);", text)


def failing_at_its_end(text: str) -> str:
    """The C test crashes if main returns, or if the test itself calls exit."""
    return _TRAPS + MAIN.sub(rf"\g<0>{_ON_RETURN}", MAY_EXIT_WELL.sub("control_exit(", text))


def _of_cited_tests(failure: str, name: str, text: str) -> Rewrite | None:
    if tests := _test_functions(_parsed(name, text)):
        cited = _cited(name, failure)
        names = {
            test.name
            for test in tests
            for first in [min(each.lineno for each in (test, *test.decorator_list))]
            if cited.intersection(range(first, (test.end_lineno or first) + 1))
        }
        return partial(_with_failing_functions, name, names) if names else None
    lines = assertions(name, text, cited_in=failure)
    return partial(_with_false_assertions, lines) if lines else None


def _of_all_tests(name: str, text: str) -> Rewrite | None:
    if tests := _test_functions(_parsed(name, text)):
        return partial(_with_failing_functions, name, {test.name for test in tests})
    return failing_on_entry if name.endswith(C_SUFFIXES) and MAIN.search(text) else None


def _of_whole_file(name: str, text: str) -> Rewrite | None:
    """A stray bracket is an error in any language.

    Breaking a file that starts or sets up the tests would not show that they are run.
    """
    leads_to_tests = name.endswith((".sh", "conftest.py")) or _STARTS_PROGRAMS.search(text)
    return (lambda text: f")\n{text}") if is_code(name) and not leads_to_tests else None


def _with_failing_functions(name: str, functions: Collection[str], text: str) -> str:
    """Each of these Python tests fails where it would have passed, even by an early return."""
    module = _parsed(name, text)
    # Where a test relies on assert, so must its failure, or `python -O` would go unnoticed.
    asserts = any(isinstance(node, ast.Assert) for node in ast.walk(module))
    failure = "assert False" if asserts else "raise AssertionError"
    end = ast.parse(f"if not __import__('sys').exc_info()[0]: {failure}").body
    for test in _test_functions(module):
        if test.name in functions:
            test.body = [ast.Try(test.body, handlers=[], orelse=[], finalbody=end)]
    try:
        return ast.unparse(module) if module.body else text
    except RecursionError:
        return text


def _with_false_assertions(lines: Collection[str], text: str) -> str:
    """`assert(0);` fails in Python, JavaScript and C alike."""
    return "".join(
        _ASSERTION.sub(r"\g<0>assert(0); ", line, count=1) if line.strip() in lines else line
        for line in text.splitlines(True)
    )


def _cited(name: str, output: str) -> set[int]:
    base = PurePosixPath(name).name
    return {int(line[:9]) for file, line in _PLACE.findall(output) if file == base}


def _parsed(name: str, text: str) -> ast.Module:
    """An empty module, if the file is not Python."""
    try:
        return ast.parse(text.encode() if name.endswith(".py") else "")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse("")


def _test_functions(module: ast.Module) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    return [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")
    ]
