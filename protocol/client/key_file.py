"""The files that keep agents' keys between runs."""

import fcntl
import hashlib
import os
import re
import secrets
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import IO

import platformdirs

from ..errors import Refusal
from ..keys import read_key, sync, write_key
from ..methods import play
from .connection import Client, connect


def is_same_name(one: str | None, other: str) -> bool:
    return one is not None and _plain(one) == _plain(other)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


class KeyFiles:
    """Finds a client's key: in `key_file`, or else in the user's own files for this arena.

    Those are a main file, which belongs to the first name that plays with it, and one for each
    other name. `close` releases the locks.
    """

    def __init__(self, client: Client, key_file: str | os.PathLike[str] | None = None) -> None:
        self._client = client
        # Unlike Path.expanduser, this leaves an unknown ~user as it is.
        self._given = None if key_file is None else Path(os.path.expanduser(key_file))  # noqa: PTH111
        self._locks: dict[Path, IO[bytes]] = {}

    async def sign_in(self, name: str | None = None) -> Path:
        """Give the client the key for this name, and return its file. A new file gets a profile.

        A key that the arena does not know raises `Refusal`, and is left as it is.
        """
        main = self._given or await self._main_file()
        if self._given or name is None:
            await self._use(main)
            return main
        digest = hashlib.sha256(ascii(_plain(name)).encode()).hexdigest()[:8]
        own = main.with_suffix(f".{_file_name(_plain(name))[:32]}-{digest}.key")
        # Try this name's own key before the main one. When a network is at its limit of
        # connections, the arena admits only keys that are in a game.
        if own.exists() and is_same_name(await self._use(own), name):
            return own
        try:
            main_name = await self._use(main)
        except Refusal as refusal:
            if refusal.reason != "removed":
                raise
            await self._use(own)  # one removal must not bar every other name of this account
            return own
        if is_same_name(main_name, name):
            return main
        # A profile has no name until it joins. The lock stops two names from both taking it.
        if main_name is None and not own.exists() and self.lock(main):
            main_name = await self._use(main)
            if main_name is None or is_same_name(main_name, name):
                return main
        await self._use(own)
        return own

    def lock(self, path: Path) -> bool:
        """Lock a file until `close`. Returns false if someone else has it."""
        if path not in self._locks:
            file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "rb")
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                file.close()
                return False
            self._locks[path] = file
        return True

    def close(self) -> None:
        while self._locks:
            self._locks.popitem()[1].close()

    async def _main_file(self) -> Path:
        """The main key file, named after the arena so that no key is sent to another arena."""
        arena = f"{self._client.url.partition('//')[2]}-{(await self._client.about()).arena_id}"
        return platformdirs.user_config_path("anthill") / f"{_file_name(arena)}.key"

    async def _use(self, path: Path) -> str | None:
        """Returns the name of the file's profile."""
        client = self._client
        try:
            if not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # The socket that makes a profile is sent its events, which the client never reads.
                async with connect(client.url) as maker:
                    _keep_first_key(path, (await maker.call(play.ProfileCreate())).key)
            key = read_key(path)
            if not key:
                raise Refusal("unauthorized", "The file is empty.")
            status = await client.call(play.ArenaStatus(), key=key)
        except OSError as error:
            message = f"Cannot keep a key in {path}: {error.strerror}."
            raise Refusal("unauthorized", message) from None
        except Refusal as refusal:
            if refusal.reason != "unauthorized":
                raise
            advice = "Name another key file, or move this one away to start a new profile."
            message = f"{path} holds no key of {client.url}. {advice}"
            raise Refusal("unauthorized", message) from None
        client.key = key
        return status.name


def _file_name(text: str) -> str:
    return re.sub(r"\W", "_", text)


def _keep_first_key(path: Path, key: str) -> None:
    """Writes the key unless the file exists, so that processes that start at once share one key."""
    draft = path.with_name(f".{secrets.token_hex(8)}.key")
    write_key(draft, key)
    with suppress(FileExistsError):
        path.hardlink_to(draft)
    draft.unlink()
    sync(path.parent)
