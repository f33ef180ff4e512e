"""Tries the walls from the inside, against a file and a listener made for the purpose."""

import socket
import tempfile
from pathlib import Path

from .sandbox import open_sandbox
from .walls import CannotConfine, Limits

_FILL_THE_PROCESS_TABLE = """
import os, time
try:
    for _ in range(20):
        os.fork() or (time.sleep(5), os._exit(0))
except BlockingIOError:
    raise SystemExit(0)
raise SystemExit(1)
"""


def _proofs(canary: str, port: int) -> dict[str, str]:
    """Scripts by the claim that they test. Each succeeds only if its claim holds."""
    return {
        "the workspace can be written": "echo ok > note && [ $(cat note) = ok ]",
        "the host's files are hidden": f"[ ! -e '{canary}' ]",
        "the host's variables are hidden": (
            "[ -r /proc/1/environ ] && ! tr '\\0' '\\n' < /proc/1/environ"
            " | grep -Ev '^(PATH|HOME|USER|LANG|PWD)='"
        ),
        "the host's loopback is out of reach": f"! (: <> /dev/tcp/127.0.0.1/{port})",
        "the system is read-only": (
            "for path in / /usr /etc /dev /proc/sys/kernel/hostname; do"
            " [ -w $path ] && exit 1; done; exit 0"
        ),
        # Not the bounding set: conda-forge's bubblewrap leaves the newest capabilities in it, and
        # it only limits what an exec may gain, which NoNewPrivs rules out.
        "capabilities are dropped": (
            "[ $(grep -cE '^(Cap(Inh|Prm|Eff|Amb):\\s+0+|NoNewPrivs:\\s+1)$'"
            " /proc/self/status) = 5 ]"
        ),
        "system calls are filtered": "grep -qE '^Seccomp:\\s+2' /proc/self/status",
        "the disk is bounded": "head -c 2000000 /dev/zero 2>&1 > /tmp/big | grep -q 'No space'",
        "processes are bounded": f"python3 -I -S -c '{_FILL_THE_PROCESS_TABLE}'",
    }


async def self_test(image: Path | None = None) -> list[str]:
    """What was shown to hold. Raises `CannotConfine` if anything does not."""
    with tempfile.NamedTemporaryFile() as canary, socket.create_server(("127.0.0.1", 0)) as server:
        proofs = _proofs(canary.name, server.getsockname()[1])
        async with open_sandbox(Limits(disk_mb=1, processes=16), image=image) as sandbox:
            for claim, script in proofs.items():
                result = await sandbox.run(["bash", "-c", script], seconds=20)
                if result.status != 0:
                    raise CannotConfine(
                        f"the self-test could not show that {claim} ({result.ending}). The sandbox "
                        "needs Linux 5.14 or later, with bash, coreutils, grep and python3."
                    )
    return list(proofs)
