"""Runs the tests of a `[[reviewed]]` edit against the frozen copy, in a sandbox."""

import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from ...sandbox import Entry, Files, Limits, open_sandbox, shared_folder
from ..spec import Review

MOST_SECONDS = 600
_COPY, _PYTHON = "/frozen", "/run/host-python"
_NOT_NEEDED_TO_START = ("site-packages", "test", "*.a", "*.opt-?.pyc")
_SOME_PASSED = re.compile(r"\b\d+ passed\b.*\s*\Z")  # in pytest's last line


async def review_faults(reviews: Sequence[Review], home: Path, copy: Files) -> list[str]:
    """A line for each review that lacks tests, and for each test that does not pass."""
    if untested := [review.path for review in reviews if not _has_tests(review, home)]:
        return [f"the review of {path} must list test files that exist" for path in untested]
    if not find_spec("pytest"):
        return ["the tests under [[reviewed]] need pytest; run: pip install pytest"]
    faults: list[str] = []
    with ExitStack() as cleanup:
        python, mounts, env = _this_python(cleanup)
        for test in dict.fromkeys(test for review in reviews for test in review.tests):
            path, separator, case = test.partition("::")
            file = home / path
            beside = {each.name: Entry(each.read_bytes()) for each in _python_files_beside(file)}
            read_only = {**mounts, _COPY: copy}
            async with open_sandbox(Limits(), beside, read_only=read_only, env=env) as sandbox:
                argv = [
                    python,
                    "-m",
                    "pytest",
                    "-q",
                    "--tb=short",
                    f"./{file.name}{separator}{case}",
                ]
                result = await sandbox.run(argv, seconds=MOST_SECONDS)
            if result.status != 0 or not _SOME_PASSED.search(
                result.stdout.decode(errors="replace")
            ):
                said = result.shown(most=2000)
                faults.append(f"{test} must have a test that passes, and none that fails:\n{said}")
    return faults


def _has_tests(review: Review, home: Path) -> bool:
    files = [home / test.partition("::")[0] for test in review.tests]
    return bool(files) and all(file.is_file() for file in files)


def _python_files_beside(test: Path) -> list[Path]:
    return [test, *filter(Path.is_file, test.parent.glob("[!_]*.py"))]


def _this_python(cleanup: ExitStack) -> tuple[str, dict[str, Path], dict[str, str]]:
    """The interpreter, mounts and variables with which a sandbox can import the copy's code."""
    folders = (Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages")))
    mounts = {
        f"/run/libraries/{number}": cleanup.enter_context(shared_folder(folder))
        for number, folder in enumerate(filter(Path.is_dir, folders))
    }
    env = {
        "PYTHONPATH": ":".join([f"{_COPY}/code", *mounts]),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    prefix = Path(sys.base_prefix)
    if not prefix.is_relative_to("/usr"):  # which every sandbox has
        for part in ("bin", "lib"):
            shared = shared_folder(prefix / part, may_skip=_NOT_NEEDED_TO_START)
            mounts[f"{_PYTHON}/{part}"] = cleanup.enter_context(shared)
        prefix, env["LD_LIBRARY_PATH"] = Path(_PYTHON), f"{_PYTHON}/lib"
    return f"{prefix}/bin/python{sys.version_info.major}.{sys.version_info.minor}", mounts, env
