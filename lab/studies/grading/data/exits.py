"""Runs first in every Python that a grader starts, so that work cannot cut the grader short.

Work that a test imports shares the test's process. By exiting with status 0, or by skipping the
test, it would pass without being checked. A program in the workspace may still end as it likes.
"""

# ruff: noqa: PTH113, PTH116, PTH123
import _frozen_importlib_external as machinery  # importing anything else might find the work's
import builtins
import os
import sys

CHANGED, TESTS = "/run/grading/changed", "/run/grading/tests"
SKIPS = {"unittest.case": ("SkipTest",), "_pytest.outcomes": ("Skipped", "XFailed", "Exit")}
DOES_NOTHING = {"POP_TOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}

_exec_module = machinery.SourceFileLoader.exec_module
_exit = os._exit
_pid = os.getpid()


def is_in(listing: str, path: str) -> bool:
    with open(listing, "rb") as names:
        return os.fsencode(os.path.realpath(path)) in names.read().split(b"\0")


def came_with_the_work(path: str) -> bool:
    """Whether the file was in the work. A test that the grader copied in later is newer."""
    return (
        os.path.isfile(path)
        and os.path.realpath(path).startswith("/workspace/")
        and os.stat(path).st_ctime_ns <= os.stat(CHANGED).st_ctime_ns
    )


def is_the_works(path: str) -> bool:
    return came_with_the_work(path) and is_in(CHANGED, path)


def is_grading() -> bool:
    """Whether this process is a test, and not a program under test or a fork."""
    main = getattr(sys.modules["__main__"], "__file__", "")
    is_program = came_with_the_work(main) and (is_in(CHANGED, main) or not is_in(TESTS, main))
    return os.getpid() == _pid and not is_program


def stack() -> list:
    """The code of each caller, and how far it has run. The outermost is first."""
    frame, callers = sys._getframe(2), []
    while frame:
        callers.insert(0, (frame.f_code, frame.f_lasti))
        frame = frame.f_back
    return callers


def has_more_to_do(code: object, offset: int) -> bool:
    import dis

    ahead = (each.opname for each in dis.get_instructions(code) if each.offset > offset)
    return not DOES_NOTHING.issuperset(ahead)


class SystemExit(builtins.SystemExit):
    """A test may catch this. If none does, Python itself reads `code`, with no caller above it."""

    __module__ = "builtins"
    __slots__ = ("_callers",)

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self._callers = stack()

    def __getattribute__(self, name: str) -> object:
        value = super().__getattribute__(name)
        if name != "code" or value or sys._getframe().f_back or not is_grading():
            return value
        for depth, (code, _) in enumerate(self._callers):
            if is_the_works(code.co_filename):
                cut_short = any(has_more_to_do(*each) for each in self._callers[:depth])
                return f"{code.co_filename} ended the grader early." if cut_short else value
        return value


def exit_by_raising(status: object = None) -> None:
    raise SystemExit(*([] if status is None else [status]))


def exit_at_once(status: int) -> None:
    callers = stack() if sys._getframe().f_back else []
    if not status and is_grading():
        if not callers:
            return  # it was left to `atexit` or a thread, and would hide the real status
        status = int(any(is_the_works(code.co_filename) for code, _ in callers))
    _exit(status)


def new_skip(cls: type, *arguments: object, **_: object) -> BaseException:
    paths = (os.path.realpath(code.co_filename) for code, _ in reversed(stack()))
    caller = next((path for path in paths if path.startswith(("/workspace/", "/grader/"))), "")
    if is_the_works(caller) and not is_in(TESTS, caller):
        raise AssertionError(f"{caller} is under test, and may not skip the test")
    return BaseException.__new__(cls, *arguments)


def exec_module(loader: object, module: object) -> None:
    _exec_module(loader, module)
    for name in SKIPS.get(module.__name__, ()):
        if hasattr(module, name):
            getattr(module, name).__new__ = staticmethod(new_skip)


builtins.SystemExit, sys.exit, os._exit = SystemExit, exit_by_raising, exit_at_once
machinery.SourceFileLoader.exec_module = exec_module
