import secrets
from contextlib import suppress
from pathlib import Path


async def shell(sandbox, script, seconds=20):
    return await sandbox.run(["bash", "-c", script], seconds=seconds)


def unique_sleep():
    """A command that `host_processes` can tell from every other."""
    return f"sleep 60.{secrets.randbelow(10**9):09}"


def in_background(sleep):
    """A script that ends once `sleep` is running, in a session of its own."""
    return f"setsid {sleep} & until grep -qa ^sleep /proc/$!/cmdline; do sleep 0.01; done"


def host_processes(command):
    """The host's view of the processes whose whole command line is `command`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cmdline").read_bytes().split(b"\0")[:-1] == command.encode().split():
                found.append(process)
    return found
