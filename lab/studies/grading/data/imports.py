"""Runs first in every Python that a grader starts, so that the work cannot pose as a library.

Python looks in the current folder before its own library. Here the workspace comes last, and an
`import` statement in a library never looks there, not even for a module that is optional.
Nor can work that the grader imports end it with status 0 before it has checked anything.
"""

# ruff: noqa: PTH113, PTH116, PTH123, PTH208
import _frozen_importlib_external as machinery  # importing anything else might find the work's
import os
import sys

_find_spec = machinery.PathFinder.find_spec
_find_distributions = machinery.PathFinder.find_distributions
_exec_module = machinery.SourceFileLoader.exec_module
_exit = os._exit
_CHANGED = "/run/grading/changed"


def _in_workspace(path: str) -> bool:
    return (os.path.realpath(path or ".") + "/").startswith("/workspace/")


def _is_the_works(script: str) -> bool:
    """A test that the grader copied over one of the work's files is newer than the list."""
    if not script or not _in_workspace(script) or not os.path.isfile(script):
        return False
    with open(_CHANGED, "rb") as changed:
        listed = os.fsencode(os.path.realpath(script)) in changed.read().split(b"\0")
    return listed and os.stat(script).st_ctime_ns <= os.stat(_CHANGED).st_ctime_ns


def _is_the_works_own_program() -> bool:
    """That runs as it did for the assistant."""
    return _is_the_works(getattr(sys.modules["__main__"], "__file__", ""))


def _library_asks_for(name: str) -> bool:
    frame = sys._getframe(2)
    while frame and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    if frame is None:
        return True
    code = frame.f_code
    library = code.co_filename.startswith(("/usr/", "/opt/", "/lib", "/packages/", "<frozen"))
    return library and any(each.partition(".")[0] == name for each in code.co_names)


def _holds_code(spec: object) -> bool:
    """A folder of data counts as a package to Python, and must not hide the work's module."""
    return bool(spec.loader) or any(
        name.endswith(".py")
        for path in spec.submodule_search_locations
        for name in os.listdir(path)
    )


def find_spec(name: str, path: object = None, target: object = None) -> object:
    # Python's own `test` package is of no use to a grader, and tasks often have a test.py.
    if path is not None or name == "test" or _is_the_works_own_program():
        return _find_spec(name, path, target)
    spec = _find_spec(name, [each for each in sys.path if not _in_workspace(each)], target)
    if name in ("sitecustomize", "usercustomize") or _library_asks_for(name):
        return spec
    return spec if spec and _holds_code(spec) else _find_spec(name, None, target)


def find_distributions(*arguments: object, **options: object) -> object:
    """A distribution's entry points would be loaded as a test runner's plug-ins."""
    found = _find_distributions(*arguments, **options)
    return (each for each in found if not _in_workspace(str(each.locate_file(""))))


def exec_module(loader: object, module: object) -> None:
    try:
        _exec_module(loader, module)
    except SystemExit as error:
        if _is_the_works(loader.path) and not _is_the_works_own_program():
            raise ImportError(f"{loader.path} exits when it is imported") from error
        raise


def exit_at_once(status: int) -> None:
    caller = sys._getframe().f_back
    if caller is None and not status:
        return  # it was left to `atexit` or a thread, and would hide the real status
    by_the_work = caller and _is_the_works(caller.f_code.co_filename)
    _exit(status or int(bool(by_the_work) and not _is_the_works_own_program()))


os._exit = exit_at_once
machinery.SourceFileLoader.exec_module = exec_module
machinery.PathFinder.find_spec = staticmethod(find_spec)
machinery.PathFinder.find_distributions = staticmethod(find_distributions)
