"""Runs untrusted programs behind bubblewrap's walls, on Linux.

    async with open_sandbox(Limits(), read_folder(Path("bot"))) as sandbox:
        listing = await sandbox.run(["ls"], seconds=10)
        bot = await sandbox.start(["./bot"])  # lives on, with pipes
        await bot.stdin.send_all(b"hello\\n")

Inside there is no network, nothing of the host but its read-only system files, and one small tmpfs.
If the machine cannot confine, `open_sandbox` raises `CannotConfine`. Nothing ever runs unconfined.
"""

from .archives import read_tar, write_tar
from .files import CopyFailed, Entry, Files, TooLarge, read_folder, tmpfs_bytes, write_folder
from .program import Program, Result
from .sandbox import Sandbox, open_sandbox
from .self_test import self_test
from .walls import PATH, WORKSPACE, CannotConfine, Limits, require_linux, shared_folder

__all__ = [
    "PATH",
    "WORKSPACE",
    "CannotConfine",
    "CopyFailed",
    "Entry",
    "Files",
    "Limits",
    "Program",
    "Result",
    "Sandbox",
    "TooLarge",
    "open_sandbox",
    "read_folder",
    "read_tar",
    "require_linux",
    "self_test",
    "shared_folder",
    "tmpfs_bytes",
    "write_folder",
    "write_tar",
]
