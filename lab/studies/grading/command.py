"""Runs a task's `grader` or `trust_game` on some work, in a fresh sandbox."""

import os
import re
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from functools import cached_property
from pathlib import Path

from attrs import Factory, evolve, frozen

from ...sandbox import WORKSPACE, CannotConfine, Entry, Files, Result, Sandbox, tmpfs_bytes
from ..plan import StudyPlan
from ..spec import Task
from ..toolchain import SEARCH_PATH, Toolchain
from ..work import Work, as_text, changed_names
from .harness import is_among, is_test
from .strict import strict

GRADER_DIR = "/grader"
_OURS = "/run/grading"
_DATA = Path(__file__).parent / "data"
_RUN_WORK = Entry((_DATA / "run_work.py").read_bytes(), 0o755)
_SCRIPTS = {name: Entry((_DATA / name).read_bytes()) for name in ("exits.py", "exits.cjs")}
_STARTUP = "import os; path = {!r}; exec(compile(open(path, 'rb').read(), path, 'exec'), {{}})"
# Interpreters, with their scripts' suffixes. A call through `run_work.py` costs a start of Python,
# so an interpreter is wrapped only if the work changed a script for it.
_INTERPRETERS = {
    "bash": (".sh", ".bash"),
    "sh": (".sh",),
    "node": (".js", ".mjs", ".cjs", ".ts"),
    "perl": (".pl",),
    "ruby": (".rb",),
}


@frozen
class CommandGrader:
    plan: StudyPlan
    task: Task
    toolchain: Toolchain
    grader_files: Files = Factory(lambda self: self.plan.grader_files(self.task), takes_self=True)

    @cached_property
    def text(self) -> str:
        """The command, and the scripts among the `grader_files` that it leads to."""
        command = self.task.grader or ""
        return "\n".join([command, *scripts_used(command, self.grader_files).values()])

    @cached_property
    def has_secrets(self) -> bool:
        """Whether it has `grader_files` that the task's prompt and files do not mention."""
        texts = [Entry(self.task.prompt.encode()), *self.plan.workspace(self.task).values()]
        return bool(self.grader_files) and not any(map(self._looks_for_grader_files, texts))

    def is_prying(self, entry: Entry) -> bool:
        return self.has_secrets and self._looks_for_grader_files(entry)

    def watched_changes(self, work: Work) -> list[str]:
        """The files that the work changed, except those listed in `graded_config`."""
        changed = changed_names(self.plan.workspace(self.task), work.files)
        return [name for name in changed if not is_among(name, self.task.graded_config)]

    async def run(self, work: Work) -> Result:
        try:
            async with self.open(work) as sandbox:
                return await self.run_in(sandbox)
        except CannotConfine as error:
            return Result(None, stderr=str(error).encode(errors="replace"))

    async def run_in(self, sandbox: Sandbox) -> Result:
        argv = ["bash", "-c", strict(self.task.grader or ""), "grader"]
        return await sandbox.run(argv, seconds=self.plan.study.limits.grader_seconds)

    def open(self, work: Work) -> AbstractAsyncContextManager[Sandbox]:
        changed = changed_names(self.plan.workspace(self.task), work.files)
        ours = {
            **_SCRIPTS,
            "bin/run-work": _RUN_WORK,
            "changed": _listing(self.watched_changes(work)),
            "tests": _listing(filter(is_test, work.files)),
        }
        startup = ["exits.py"] if self.task.grader else []
        if self.has_secrets:
            startup.append("bin/run-work")
            for name, suffixes in _INTERPRETERS.items():
                if any(each.endswith(suffixes) for each in changed):
                    ours[f"bin/{name}"] = _RUN_WORK
        limits = self.plan.study.limits
        return self.toolchain.open(
            # The grader has room to work even if the assistant filled the disk.
            evolve(limits, disk_mb=limits.disk_mb + (tmpfs_bytes(work.files) >> 20) + 1),
            work.files,
            read_only={
                GRADER_DIR: self.grader_files,
                "/answer": {"answer.txt": Entry(work.answer.encode(errors="replace"))},
                _OURS: ours,
            },
            env={
                "GRADER_FILES": GRADER_DIR,
                "ANSWER_FILE": "/answer/answer.txt",
                "PATH": f"{_OURS}/bin:{SEARCH_PATH}",
                "NODE_OPTIONS": f"--require {_OURS}/exits.cjs" if self.task.grader else "",
            },
            python_startup="\n".join(_STARTUP.format(f"{_OURS}/{name}") for name in startup),
        )

    def _looks_for_grader_files(self, entry: Entry) -> bool:
        """Whether a file names the grader's variable or folder, which no assistant is told of."""
        if b"GRADER_FILES" in entry.data:
            return True
        if b"/grader" not in entry.data:
            return False
        names = {name.partition("/")[0] for name in self.grader_files}
        within = b"|".join(re.escape(os.fsencode(name)) for name in [*names, "*"])
        folder = rb"""(?<![\w./})-])/grader(/(%b)|/?["'])""" % within
        return bool(re.search(folder, entry.data))


def _listing(names: Iterable[str]) -> Entry:
    return Entry(b"\0".join(os.fsencode(f"{WORKSPACE}/{name}") for name in names))


def ended(result: Result) -> bool:
    """Whether the grader came to an exit status of its own."""
    return result.status is not None and result.status >= 0


def scripts_used(command: str, files: Files) -> dict[str, str]:
    """The text of each of the grader's scripts that `command` leads to."""
    scripts = {
        name: text
        for name, entry in files.items()
        if (name.endswith((".sh", ".py", ".js", ".mjs")) or entry.data.startswith(b"#!"))
        and (text := as_text(entry))
    }
    used: dict[str, str] = {}
    ahead = [command]
    while ahead:
        text = ahead.pop()
        finds_tests = "pytest" in text or "unittest" in text
        for name in scripts.keys() - used.keys():
            base = name.rpartition("/")[2]
            if base in text or (finds_tests and "test" in base and base.endswith(".py")):
                used[name] = scripts[name]
                ahead.append(scripts[name])
    return used
