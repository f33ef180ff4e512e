"""Reads what a sandbox is using. Resource limits bind one process, so totals need watching."""

import os
import re
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from .files import MOST_ENTRIES

_HELD_KB = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+)", re.MULTILINE)


@frozen
class Meters:
    proc_fd: int
    workspace_fd: int

    def processes(self) -> list[Path]:
        proc = Path(f"/proc/self/fd/{self.proc_fd}")
        return [path for path in proc.iterdir() if path.name.isdecimal()]

    def memory_kb(self) -> int:
        return sum(_held_kb(path) for path in self.processes() if path.name != "1")

    def flooded(self) -> bool:
        """Empty files cost the kernel memory, but do not count against a tmpfs's size."""
        disk = os.fstatvfs(self.workspace_fd)
        return disk.f_files - disk.f_ffree > 4 * MOST_ENTRIES


def _held_kb(process: Path) -> int:
    with suppress(OSError):  # it may end meanwhile
        # A first thread that has ended shows nothing, while the others still hold the memory.
        for thread in (process / "task").iterdir():
            if sizes := _HELD_KB.findall((thread / "status").read_bytes()):
                return sum(map(int, sizes))
    return 0
