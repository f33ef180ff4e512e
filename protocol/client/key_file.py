"""The file that keeps an agent's key between runs."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

from ..errors import Refusal
from ..keys import read_key, sync, write_key
from ..methods import play, watch
from .connection import Client


async def sign_in(client: Client, key_file: str | os.PathLike[str] | None = None) -> Path:
    """Give the client the key in this file, after making a profile for it if it is new.

    The default file is the user's own for this arena, so no key goes to another one. A key that
    the arena does not know raises `Refusal`, and is left as it is.
    """
    if key_file is None:
        arena = f"{client.url.partition('//')[2]}-{(await client.call(watch.About())).arena_id}"
        key_file = platformdirs.user_config_path("anthill") / (re.sub(r"\W", "_", arena) + ".key")
    path = Path(os.path.expanduser(key_file))  # noqa: PTH111 (it leaves an unknown ~user as it is)
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _keep_first_key(path, (await client.call(play.ProfileCreate())).key)
        client.key = read_key(path)
        await client.call(play.ArenaStatus())
    except OSError as error:
        raise Refusal("unauthorized", f"Cannot keep a key in {path}: {error.strerror}.") from None
    except Refusal as refusal:
        if refusal.reason != "unauthorized":
            raise
        advice = "Name another key file, or move this one away to start a new profile."
        raise Refusal("unauthorized", f"{path} holds no key of {client.url}. {advice}") from None
    return path


def _keep_first_key(path: Path, key: str) -> None:
    """Of two processes that start at once, neither may replace a key that the other plays with."""
    draft = path.with_name(f".{secrets.token_hex(8)}.key")
    write_key(draft, key)
    with suppress(FileExistsError):
        path.hardlink_to(draft)
    draft.unlink()
    sync(path.parent)
