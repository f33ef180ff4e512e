"""Runs untrusted programs behind bubblewrap's walls, on Linux.

    async with open_sandbox(Limits(), read_folder(Path("bot"))) as sandbox:
        listing = await sandbox.run(["ls"], seconds=10)
        bot = await sandbox.start(["./bot"])  # lives on, with pipes
        await bot.stdin.send_all(b"hello\\n")

Inside there is no network, nothing of the host but its read-only system files, and one small tmpfs.
If the machine cannot confine, `open_sandbox` raises `CannotConfine`. Nothing ever runs unconfined.
"""

from .files import CopyFailed, Entry, Files, read_folder, tmpfs_bytes, write_folder
from .program import Program, Result
from .sandbox import Sandbox, open_sandbox
from .self_test import self_test
from .walls import WORKSPACE, CannotConfine, Limits, require_linux

__all__ = [
    "WORKSPACE",
    "CannotConfine",
    "CopyFailed",
    "Entry",
    "Files",
    "Limits",
    "Program",
    "Result",
    "Sandbox",
    "open_sandbox",
    "read_folder",
    "require_linux",
    "self_test",
    "tmpfs_bytes",
    "write_folder",
]
