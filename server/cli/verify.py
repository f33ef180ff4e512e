import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

import click
import msgspec
from rich.console import Console

from ...lab.export.checking import check_export
from ...lab.export.rows import KEYS_PATH, Record
from ...protocol import wire
from ...protocol.client import DEFAULT_URL
from ...protocol.client.connection import web_url
from ...protocol.games.catalogue import Catalogue, UnknownRules
from ...protocol.plugins.loading import BadGame, load_game, load_installed
from ...protocol.signing import BadRecord, trusted_keys, unverified_payload
from ...protocol.verify import verify
from ..terminal import printable

_AMENDED = "a player was removed, or the game was voided"
_GAME_URL = re.compile(r"(https?://.+?)?/(?:arena/match|arena/otr|records)/([\w-]+)(?:\.jws)?/?")
_LARGEST_BYTES = 8 * 2**20


@click.command()
@click.argument("record", metavar="FILE-FOLDER-OR-URL")
@click.option(
    "--keys",
    metavar="FILE-OR-URL",
    help="The keys that you trust: a jwks.json, or an arena's address.  "
    f"[default: the arena in the record's URL; for a file or a folder, {DEFAULT_URL}]",
)
@click.option(
    "--game",
    "games",
    metavar="FILE",
    multiple=True,
    help="The Python file of the record's game, if that is not installed.",
)
def command(record: str, keys: str | None, games: tuple[str, ...]) -> None:
    """Check a record's signature, derive its draws from its seed, and replay its scores.

    The file holds the JWS, or the JSON that anthill_record returned. The URL is a game's page.
    The folder is one that `anthill export` wrote, and all of its games are checked.

    Example: anthill verify game.jws --keys https://arena.example
    """
    is_export = "://" not in record and Path(record).is_dir()
    text, arena = ("", DEFAULT_URL) if is_export else _read_record(record)
    keys = keys or arena
    if "://" in keys and not _without_query(keys).endswith(".json"):
        keys = web_url(keys) + KEYS_PATH
    subject = "export" if is_export else "record"
    try:
        catalogue = Catalogue(map(load_game, games), find_other=load_installed)
        check = partial(verify, keys=trusted_keys(_read(keys)), games=catalogue)
        lines = _check_export(Path(record), check) if is_export else _describe(check(_jws_in(text)))
    except BadGame as error:
        raise click.ClickException(printable(str(error))) from None
    except UnknownRules as error:
        advice = "Install the game as it was played, or give its file with --game."
        message = f"The {subject} is signed, but cannot be replayed: {error}. {advice}"
        raise click.ClickException(printable(message)) from None
    except BadRecord as error:
        raise click.ClickException(printable(f"The {subject} is not valid: {error}.")) from None
    signed = "Each record is" if is_export else "It is"
    lines.insert(1, f"{signed} signed by a key in {keys}, and follows from its seed and moves.")
    for line in lines:
        click.echo(printable(line))


def _read_record(source: str) -> tuple[str, str]:
    """The text, and the arena whose keys are trusted by default."""
    if (game := _GAME_URL.fullmatch(_without_query(source))) and not Path(source).is_file():
        # A status gives a page's path alone, unless the arena knows its own address.
        arena, game_id = game[1] or os.environ.get("ANTHILL_URL", DEFAULT_URL).rstrip("/"), game[2]
        request = wire.write_request(1, "anthill_record", {"game_id": game_id})
        return _read(f"{arena}/rpc", request), arena
    site = re.match(r"https?://[^/]+", source)
    return _read(source), site[0] if site else DEFAULT_URL


def _describe(record: Record) -> list[str]:
    scores = ", ".join(f"{player['name']} {player['score']}" for player in record["players"])
    lines = [f"Valid. {record['game']} game {record['game_id']}, {record['state']}: {scores}."]
    if record["amended"]:
        lines.append(f"The operator has amended it: {_AMENDED}.")
    return lines


def _check_export(folder: Path, check: Callable[[str], Record]) -> list[str]:
    try:
        with Console(stderr=True).status("Checking games") as status:
            checked = check_export(folder, check, lambda n: status.update(f"{n:,} games so far"))
    except OSError as error:
        message = f"Cannot read {error.filename}: {error.strerror}. Is {folder} a whole export?"
        raise click.ClickException(printable(message)) from None
    lines = [f"Valid. {checked.games:,} games in {folder}."]
    if checked.tables:
        lines.append(f"These hold exactly what the records say: {', '.join(checked.tables)}.")
    if checked.amended:
        lines.append(f"The operator has amended {checked.amended:,}: {_AMENDED}.")
    return [*lines, "Standings are not signed, and were not checked."]


def _without_query(url: str) -> str:
    return re.split("[?#]", url.strip())[0]


def _read(source: str, body: bytes | None = None) -> str:
    try:
        if re.match(r"https?://", source):
            opened = urlopen(
                Request(source, body, {"content-type": "application/json"}), timeout=20
            )
        else:
            opened = Path(source).open("rb")  # noqa: SIM115
        with opened:
            return opened.read(_LARGEST_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise click.ClickException(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, HTTPException) as error:
        hint = " Say which keys you trust with --keys." if source.endswith(KEYS_PATH) else ""
        raise click.ClickException(printable(f"Cannot read {source}: {error}.{hint}")) from None


def _jws_in(text: str) -> str:
    if text.lstrip().startswith("<"):
        raise click.ClickException("That is a web page. Give a game's URL, or its record's file.")
    if not text.lstrip().startswith(("{", '"')):
        return "".join(text.split())  # mail and terminals wrap long lines
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadRecord(f"it is neither a JWS nor JSON ({error})") from None
    match document:
        case {"result": {"jws": str(jws)} as holder} | ({"jws": str(jws)} as holder):
            _check_copy(holder, jws)
            return jws
        case str(jws):
            return jws
        case {"error": {"message": str(message)}}:
            raise click.ClickException(printable(f"The arena gave no record. {message}"))
        case _:
            raise BadRecord("the JSON has no `jws` field")


def _check_copy(holder: dict[str, object], jws: str) -> None:
    """People read the `record` that lies beside the JWS, so it must be the one that was signed."""
    with suppress(LookupError, *wire.NOT_JSON):  # `verify` says why
        if "record" in holder and holder["record"] != msgspec.json.decode(unverified_payload(jws)):
            raise BadRecord("its `record` was changed, and is not the one that its `jws` holds")
