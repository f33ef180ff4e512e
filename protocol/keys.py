"""Secret keys, and the private files that hold them."""

import fcntl
import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

OPERATOR_KEY, METRICS_KEY = "operator.key", "metrics.key"  # files in the data folder


def new_key() -> str:
    return f"anthill_{secrets.token_hex(24)}"


def hash_key(key: str) -> bytes:
    """Keys are long and random, so a fast hash is enough."""
    return hashlib.sha256(key.strip().encode()).digest()


def read_key(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace").strip()


def write_key(path: Path, key: str) -> None:
    """The file has mode 0600, and is on disk whole or not at all."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(f"{key}\n")
    put_in_place(Path(file.name), path)


def put_in_place(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        # On macOS that leaves the data in the drive's cache. Some file systems refuse this.
        if (full_sync := getattr(fcntl, "F_FULLFSYNC", None)) is not None:
            with suppress(OSError):
                fcntl.fcntl(descriptor, full_sync)
    finally:
        os.close(descriptor)
