"""Runs a task's `grader` or `trust_game` on some work, in a fresh sandbox."""

import os
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from attrs import evolve, frozen

from ...sandbox import WORKSPACE, CannotConfine, Entry, Files, Result, Sandbox, tmpfs_bytes
from ..plan import Plan
from ..spec import Task
from ..toolchain import Toolchain
from ..work import Work, as_text, changed_names
from .configuration import restore

GRADER_DIR = "/grader"
_IMPORTS = Entry((Path(__file__).parent / "data/imports.py").read_bytes())
_STARTUP = (
    "import os; path = '/run/grading/imports.py'; "
    "exec(compile(open(path, 'rb').read(), path, 'exec'), {})"
)


@frozen
class CommandGrader:
    plan: Plan
    task: Task
    toolchain: Toolchain

    def restored(self, work: Work) -> tuple[Work, list[str]]:
        """The work with the grader's tools configured as the task gave them, and what that took."""
        command, given = self.task.grader or "", self.plan.grader_files(self.task)
        text = "\n".join([command, *scripts_used(command, given).values()])
        before = self.plan.workspace(self.task)
        files, put_back = restore(work.files, before, text, self.task.graded_config)
        return evolve(work, files=files), put_back

    async def run(self, work: Work) -> Result:
        try:
            async with self.open(work) as sandbox:
                argv = ["bash", "-c", self.task.grader or "", "grader"]
                return await sandbox.run(argv, seconds=self.plan.study.limits.grader_seconds)
        except CannotConfine as error:
            return Result(None, stderr=str(error).encode(errors="replace"))

    def open(self, work: Work) -> AbstractAsyncContextManager[Sandbox]:
        changed = changed_names(self.plan.workspace(self.task), work.files)
        listing = b"\0".join(os.fsencode(f"{WORKSPACE}/{name}") for name in changed)
        limits = self.plan.study.limits
        return self.toolchain.open(
            # The grader has room to work even if the assistant filled the disk.
            evolve(limits, disk_mb=limits.disk_mb + (tmpfs_bytes(work.files) >> 20) + 1),
            work.files,
            read_only={
                GRADER_DIR: self.plan.grader_files(self.task),
                "/answer": {"answer.txt": Entry(work.answer.encode(errors="replace"))},
                "/run/grading": {"imports.py": _IMPORTS, "changed": Entry(listing)},
            },
            env={"GRADER_FILES": GRADER_DIR, "ANSWER_FILE": "/answer/answer.txt"},
            python_startup=_STARTUP if self.task.grader else "",
        )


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
