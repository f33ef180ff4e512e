"""What a sandbox can see and do, as a bubblewrap command line.

There are two stages. The outer one only makes a tmpfs of the right size and unpacks the files into
it. The inner one is the sandbox, and sees parts of that tmpfs as its workspace, /tmp, /dev/shm and
read-only folders. So one limit covers them all, which a single bubblewrap cannot arrange. Of the
host's folders, only the system and those from `shared_folder` are bound.
"""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Collection, Generator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from .archives import write_tar
from .files import Entry, Files, tmpfs_bytes
from .syscalls import MACHINES, seccomp_filter

WORKSPACE = "/workspace"
_STAGE = "/dev/shm"  # where the outer stage mounts the tmpfs
_NOBODY = 65534
# A copy under the first name can be newer than the system's, or have its own AppArmor profile.
_BWRAP_NAMES = ("anthill-bwrap", "bwrap")
_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
PATH = f"{_PATH}:/tools"
_ENVIRONMENT = {"PATH": PATH, "HOME": "/tmp", "USER": "guest", "LANG": "C.UTF-8"}
_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64")
_HOST_ETC = ("alternatives", "ld.so.cache", "fonts", "libreoffice", "mime.types")
_HOST_SECRETS = ("/usr/etc", "/usr/local/etc", "/usr/src", "/usr/local/src")
_OWN_ETC = {
    "passwd": Entry(b"guest:x:1000:1000::/tmp:/bin/bash\n"),
    "group": Entry(b"guest:x:1000:\n"),
    "hosts": Entry(b"127.0.0.1 localhost sandbox\n"),
    "gitconfig": Entry(
        b"[user]\nname = guest\nemail = guest@sandbox.invalid\n[init]\ndefaultBranch = main\n"
    ),
}
_SUPERVISOR = {"supervisor.py": Entry((Path(__file__).parent / "data/supervisor.py").read_bytes())}
# If the machine itself runs out of memory, the sandbox is the first to go.
_UNPACK = f'echo 1000 >/proc/self/oom_score_adj && tar -xpf - -C {_STAGE} && exec "$@" </dev/null'
_OWN_BWRAP = f"/usr/local/bin/{_BWRAP_NAMES[0]}"
_NAMESPACES = f"""The sandbox needs unprivileged user namespaces, one inside another.
On Ubuntu 24.04 and later AppArmor blocks that, with or without its bwrap-userns-restrict profile.
Give a copy of bubblewrap a profile of its own:

sudo install /usr/bin/bwrap {_OWN_BWRAP}
echo 'abi <abi/4.0>, profile anthill-bwrap {_OWN_BWRAP} flags=(unconfined) {{ userns, }}' \\
  | sudo tee /etc/apparmor.d/anthill-bwrap
sudo apparmor_parser -r /etc/apparmor.d/anthill-bwrap

Elsewhere, see that the sysctl user.max_user_namespaces is above 0, and that no container forbids
them."""


class CannotConfine(Exception):
    """No sandbox could be made. The message says how to mend that."""


@frozen
class Limits:
    memory_mb: Annotated[int, Meta(ge=32, le=1 << 20)] = 2048  # of all processes together
    disk_mb: Annotated[int, Meta(ge=1, le=1 << 20)] = 256  # workspace, /tmp and /dev/shm together
    processes: Annotated[int, Meta(ge=8, le=4096)] = 128  # threads count too
    output_kb: Annotated[int, Meta(ge=1, le=1 << 20)] = 1024  # of each stream of a `run`


@frozen
class Walls:
    limits: Limits
    workspace: Files
    read_only: Mapping[str, Files | Path]
    env: Mapping[str, str]
    image: Path | None
    listens: bool

    def launch(self, control_fd: int) -> subprocess.Popen[bytes]:
        """Start the sandbox. Call this on a thread that lasts: the sandbox dies with it."""
        bwrap = _find_bwrap()
        # Started by root, a sandbox would stay root to the host, and escape the process limit.
        user = _NOBODY if os.geteuid() == 0 else None
        with TemporaryFile() as archive, TemporaryFile() as seccomp:
            write_tar(archive, self._staged())
            seccomp.write(seccomp_filter(platform.machine()))
            archive.seek(0)
            seccomp.seek(0)
            command = [bwrap, *self._outer(), bwrap, *self._inner(seccomp.fileno(), control_fd)]
            try:
                return subprocess.Popen(
                    command,
                    bufsize=0,
                    stdin=archive,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    pass_fds=[control_fd, seccomp.fileno()],
                    env={},  # --clearenv alone would leave the host's in /proc
                    cwd="/",
                    user=user,
                    group=user,
                    extra_groups=[] if user else None,
                    start_new_session=True,
                )
            except OSError as error:
                raise explain(f"{bwrap}: {error.strerror}") from None

    def _mounts(self) -> dict[str, Files]:
        copied = {path: each for path, each in self.read_only.items() if not isinstance(each, Path)}
        return {"/run/sandbox": _SUPERVISOR, **copied}

    def _staged(self) -> dict[str, Files]:
        read_only = {str(index): files for index, files in enumerate(self._mounts().values())}
        return {"workspace": self.workspace, "tmp": {}, "shm": {}, "etc": _OWN_ETC, **read_only}

    def _outer(self) -> list[str]:
        size = (self.limits.disk_mb << 20) + sum(map(tmpfs_bytes, self._mounts().values()))
        return [
            *["--unshare-user", "--unshare-pid", "--as-pid-1", "--die-with-parent"],
            *["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"],
            *["--size", str(size), "--tmpfs", _STAGE, "--setenv", "PATH", _PATH],
            # Nobody reads tar's warnings, and one for each file of a future date would fill a pipe.
            *["--setenv", "TAR_OPTIONS", "--warning=none"],
            *["/bin/sh", "-c", _UNPACK, "sh"],
        ]

    def _inner(self, seccomp_fd: int, control_fd: int) -> list[str]:
        words = [
            *["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
            *["--as-pid-1", "--die-with-parent", "--new-session", "--seccomp", str(seccomp_fd)],
            *["--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--clearenv"],
            *["--ro-bind", f"{_STAGE}/etc", "/run/etc", "--proc", "/proc", "--dev", "/dev"],
            *(_image_system(self.image) if self.image else _host_system()),
            *["--bind", f"{_STAGE}/workspace", WORKSPACE, "--chdir", WORKSPACE],
            *["--bind", f"{_STAGE}/tmp", "/tmp", "--bind", f"{_STAGE}/shm", "/dev/shm"],
        ]
        for name in _OWN_ETC:
            words += ["--symlink", f"/run/etc/{name}", f"/etc/{name}"]
        for index, path in enumerate(self._mounts()):
            words += ["--ro-bind", f"{_STAGE}/{index}", path]
        for path, folder in self.read_only.items():
            if isinstance(folder, Path):
                words += ["--ro-bind", str(folder), path]
        for name, value in {**_ENVIRONMENT, **self.env}.items():
            words += ["--setenv", name, value]
        settings = (
            control_fd,
            self.limits.processes,
            self.limits.memory_mb << 20,
            int(self.listens),
        )
        return [
            *words,
            *["--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"],
            *["python3", "-I", "-S", "/run/sandbox/supervisor.py", *map(str, settings)],
        ]


@contextmanager
def shared_folder(path: Path, may_skip: Collection[str] = ()) -> Generator[Path]:
    """A large folder in a place where sandboxes can bind it, so that each needs no copy.

    If it must be copied to such a place, the names that match `may_skip` are left out.
    """
    path = path.resolve()
    # Root's sandboxes run as another user, who cannot reach into root's private folders.
    is_public = all(each.stat().st_mode & 0o005 == 0o005 for each in (path, *path.parents))
    if (os.geteuid() != 0 or is_public) and not path.is_relative_to("/dev"):
        yield path
        return
    with TemporaryDirectory(prefix="anthill-", dir="/tmp") as private:
        skipped = shutil.ignore_patterns(*may_skip)
        copy = shutil.copytree(path, Path(private, "shared"), symlinks=True, ignore=skipped)
        if os.geteuid() == 0:
            for each in (private, copy, *copy.rglob("*")):
                os.lchown(each, _NOBODY, _NOBODY)
        yield copy


def explain(failure: str) -> CannotConfine:
    """Add the remedy to what bubblewrap said."""
    remedies = {
        "Unknown option": (
            "This bubblewrap is older than 0.8, as Ubuntu 22.04's is. Get a newer one, such as "
            f"conda-forge's, and run: sudo install path/to/new/bwrap {_OWN_BWRAP}"
        ),
        "execvp python3": "Install python3 (3.8 or later) in /usr/bin, or in the image.",
        "No space left": "The files do not fit: raise disk_mb.",
        "list too long": "A variable is over 128 KB: shorten it.",
        "bwrap: Permission denied": "Install bubblewrap where every user can run it.",
        "source path": "Put the image where every user can read it.",
    }
    remedy = next((remedy for sign, remedy in remedies.items() if sign in failure), _NAMESPACES)
    return CannotConfine(f"the sandbox did not start ({failure.strip()[:400]}). {remedy}")


def require_linux() -> None:
    if sys.platform != "linux" or platform.machine() not in MACHINES:
        raise CannotConfine("the sandbox needs Linux on x86_64 or aarch64; use a virtual machine")


def _find_bwrap() -> str:
    if path := next(filter(None, map(shutil.which, _BWRAP_NAMES)), None):
        return path
    raise CannotConfine("bubblewrap is not installed; run: sudo apt-get install bubblewrap")


def _host_system() -> list[str]:
    words = _show(Path("/"), [*_SYSTEM, *(f"etc/{name}" for name in _HOST_ETC)])
    for path in map(Path, _HOST_SECRETS):
        if path.is_dir() and not path.is_symlink():
            words += ["--tmpfs", str(path), "--remount-ro", str(path)]
    return words


def _image_system(image: Path) -> list[str]:
    image = image.resolve()
    if image == Path("/") or not (image / "usr").is_dir():
        raise CannotConfine(f"{image} is not an unpacked root filesystem of its own")
    etc = [f"etc/{path.name}" for path in image.glob("etc/*") if path.name not in _OWN_ETC]
    return _show(image, [*_SYSTEM, "opt", *etc])


def _show(root: Path, names: list[str]) -> list[str]:
    words: list[str] = []
    for name in names:
        path = root / name
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), f"/{name}"]
        elif path.exists():
            words += ["--ro-bind", str(path), f"/{name}"]
    return words
