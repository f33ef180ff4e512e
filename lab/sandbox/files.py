"""Folders as values, which is how files enter and leave a sandbox."""

import os
import stat
from collections.abc import Collection, Generator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from attrs import Factory, define, evolve, field, frozen

MOST_ENTRIES = 50_000
MOST_DEPTH = 100
MOST_PATH_BYTES = 4000  # with its mount point, a path must fit the kernel's 4,096
MOST_LINK_STEPS = 300
_PAGE_BYTES = 4096


class CopyFailed(Exception):
    """A folder could not be copied whole. The message says why."""


class TooLarge(CopyFailed):
    """The folder itself is past a limit, so another try would fail too."""


@frozen
class Entry:
    data: bytes = field(default=b"", repr=False)  # a link's is its target
    mode: int = 0o644
    kind: Literal["file", "folder", "link"] = "file"
    # Only what comes out of a sandbox has a time. Any other entry is new whenever it is unpacked.
    modified_ns: int | None = field(default=None, eq=False)


Files = dict[str, Entry]  # by relative path
FOLDER = Entry(mode=0o755, kind="folder")


def tmpfs_bytes(files: Files) -> int:
    """The most room that these files take in a tmpfs."""
    return sum(len(entry.data) + _PAGE_BYTES for entry in files.values())


def read_folder(
    path: Path, most_mb: int = 1024, skip: Collection[str] = (), keep: Collection[str] = ()
) -> Files:
    """A folder of the host, as a value. Raises `CopyFailed`.

    `skip` lists globs for names to leave out at any depth, or, after a slash, for paths from the
    top. `keep` lists the exceptions. Of a file's mode, only whether it is executable is kept.
    Links are kept as links and never followed, so one that leads out of the folder is an error.
    """
    try:
        with _closing_fd(os.open(path, os.O_PATH | os.O_DIRECTORY)) as fd:
            files, left_out = _Copy(str(path.resolve()), most_mb, skip, keep).of(fd)
    except OSError as error:
        raise CopyFailed(f"{path}: {error.strerror}") from None
    except CopyFailed as error:
        raise CopyFailed(f"{path}: {error}") from None
    if left_out:
        raise CopyFailed(f"{path}: {left_out[0]}; put a plain file in its place, or remove it")
    return files


def read_workspace(fd: int, mounted_at: str, most_mb: int) -> tuple[Files, list[str]]:
    """An untrusted folder with its modes and times, and a line for each thing left out."""
    return _Copy(mounted_at, most_mb, is_workspace=True).of(fd)


def write_folder(path: Path, files: Files) -> None:
    for name, entry in files.items():
        target = path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if entry.kind == "folder":
            target.mkdir(exist_ok=True)
        elif entry.kind == "link":
            target.symlink_to(os.fsdecode(entry.data))
        else:
            target.write_bytes(entry.data)
            target.chmod(entry.mode)


def _listed(path: str, globs: Collection[str]) -> bool:
    name = path.rpartition("/")[2]
    return any(fnmatchcase(f"/{path}" if glob[0] == "/" else name, glob) for glob in globs)


@contextmanager
def _closing_fd(fd: int) -> Generator[int]:
    try:
        yield fd
    finally:
        os.close(fd)


@define
class _Copy:
    """Walks by descriptor, so that no link is followed even if the folder changes meanwhile."""

    location: str
    most_mb: int
    skip: Collection[str] = ()
    keep: Collection[str] = ()
    is_workspace: bool = False  # if so, modes and times are kept, and unreadable files are read
    files: Files = Factory(dict[str, Entry])
    left_out: list[str] = Factory(list[str])
    size: int = 0

    def of(self, fd: int) -> tuple[Files, list[str]]:
        self._visit(fd, "")
        leaving = [name for name in self.files if self._leads_out(name)]
        for name in leaving:
            del self.files[name]
            self.left_out.append(f"{name} is a link that leads out of the folder")
        return self.files, self.left_out

    def _visit(self, fd: int, name: str) -> None:
        if len(self.files) + len(self.left_out) > MOST_ENTRIES or name.count("/") > MOST_DEPTH:
            raise TooLarge(f"there are over {MOST_ENTRIES:,} files, or {MOST_DEPTH} levels")
        if len(os.fsencode(name)) > MOST_PATH_BYTES:
            raise TooLarge(f"a path is over {MOST_PATH_BYTES:,} bytes long")
        try:
            found = os.fstat(fd)
            if stat.S_ISDIR(found.st_mode):
                self._folder(fd, name, found)
            elif stat.S_ISREG(found.st_mode):
                self._file(fd, name, found)
            elif stat.S_ISLNK(found.st_mode):
                self._link(fd, name, found)
            else:
                self.left_out.append(f"{name} is a pipe, a socket or a device")
        except OSError as error:
            raise CopyFailed(f"{name or '.'}: {error.strerror}") from None

    def _folder(self, fd: int, name: str, found: os.stat_result) -> None:
        if name:
            self._add(name, FOLDER, found)
        with self._readable(fd, found, 0o500) as path:
            for child in sorted(each.name for each in path.iterdir()):
                child_name = f"{name}/{child}" if name else child
                if _listed(child_name, self.skip) and not _listed(child_name, self.keep):
                    continue
                with _closing_fd(os.open(child, os.O_PATH | os.O_NOFOLLOW, dir_fd=fd)) as inner:
                    self._visit(inner, child_name)

    def _file(self, fd: int, name: str, found: os.stat_result) -> None:
        self.size += found.st_size  # the apparent size, as a sparse file takes no room until copied
        if self.size > self.most_mb << 20:
            raise TooLarge(f"with {name}, the files come to over {self.most_mb} MB")
        with self._readable(fd, found, 0o400) as path, path.open("rb") as file:
            mode = 0o755 if found.st_mode & stat.S_IXUSR else 0o644
            self._add(name, Entry(file.read(found.st_size), mode), found)

    def _link(self, fd: int, name: str, found: os.stat_result) -> None:
        target = os.readlink("", dir_fd=fd)
        if target.startswith(f"{self.location}/"):  # made relative, it holds in a copy too
            target = "../" * name.count("/") + "." + target.removeprefix(self.location)
        self._add(name, Entry(os.fsencode(target), kind="link"), found)

    def _add(self, name: str, entry: Entry, found: os.stat_result) -> None:
        if self.is_workspace:
            # A file loses its set-ID bits, which would be a danger to whoever unpacks the copy.
            modes = {"file": found.st_mode & 0o777, "folder": stat.S_IMODE(found.st_mode)}
            mode = modes.get(entry.kind, entry.mode)
            entry = evolve(entry, mode=mode, modified_ns=found.st_mtime_ns)
        self.files[name] = entry

    @contextmanager
    def _readable(self, fd: int, found: os.stat_result, needed: int) -> Generator[Path]:
        path = Path(f"/proc/self/fd/{fd}")
        with ExitStack() as afterwards:
            if self.is_workspace and found.st_mode & needed != needed:
                path.chmod(found.st_mode | needed)
                afterwards.callback(path.chmod, found.st_mode)
            yield path

    def _leads_out(self, name: str) -> bool:
        """Resolves as the kernel would, since `..` after a link is not what it seems."""
        reached: list[str] = []
        ahead = name.split("/")
        for _ in range(MOST_LINK_STEPS):
            if not ahead:
                return False
            part = ahead.pop(0)
            entry = self.files.get("/".join([*reached, part]))
            if entry and entry.kind == "link":
                if entry.data.startswith(b"/"):
                    return True
                ahead[:0] = os.fsdecode(entry.data).split("/")
            elif part == "..":
                if not reached:
                    return True
                reached.pop()
            elif part not in ("", "."):
                reached.append(part)
        return True
