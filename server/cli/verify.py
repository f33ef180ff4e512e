import re
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

import click
import msgspec

from ...protocol import wire
from ...protocol.client import DEFAULT_URL
from ...protocol.client.connection import web_url
from ...protocol.games.catalogue import Catalogue, UnknownRules
from ...protocol.plugins import BadGame, load_game, load_installed
from ...protocol.signing import BadRecord, trusted_keys, unverified_payload
from ...protocol.verify import verify
from ..terminal import printable

_KEYS_PATH = "/.well-known/jwks.json"
_GAME_URL = re.compile(r"(https?://.+?)/(?:arena/match|arena/otr|records)/([\w-]+)(?:\.jws)?/?")
_LARGEST_BYTES = 8 * 2**20


@click.command()
@click.argument("record", metavar="FILE-OR-URL")
@click.option(
    "--keys",
    metavar="FILE-OR-URL",
    help="The keys that you trust: a jwks.json, or an arena's address.  "
    f"[default: the arena in the record's URL; for a file, {DEFAULT_URL}]",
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

    Example: anthill verify game.jws --keys https://arena.example
    """
    if game := _GAME_URL.fullmatch(_without_query(record)):
        arena, game_id = game.groups()
        request = wire.write_request(1, "anthill_record", {"game_id": game_id})
        text = _read(f"{arena}/rpc", request)
    else:
        arena = match[0] if (match := re.match(r"https?://[^/]+", record)) else DEFAULT_URL
        text = _read(record)
    keys = keys or str(arena)
    if "://" in keys and not _without_query(keys).endswith(".json"):
        keys = web_url(keys) + _KEYS_PATH
    try:
        catalogue = Catalogue(map(load_game, games), find_other=load_installed)
        checked = verify(_jws_in(text), trusted_keys(_read(keys)), catalogue)
    except BadGame as error:
        raise click.ClickException(printable(str(error))) from None
    except UnknownRules as error:
        advice = "Install the game as it was played, or give its file with --game."
        message = f"The record is signed, but cannot be replayed: {error}. {advice}"
        raise click.ClickException(printable(message)) from None
    except BadRecord as error:
        raise click.ClickException(printable(f"The record is not valid: {error}.")) from None
    scores = ", ".join(f"{player['name']} {player['score']}" for player in checked["players"])
    summary = f"{checked['game']} game {checked['game_id']}, {checked['state']}: {scores}"
    click.echo(printable(f"Valid. {summary}."))
    click.echo(printable(f"It is signed by a key in {keys}, and follows from its seed and moves."))
    if checked["amended"]:
        click.echo("The operator has amended it: a player was removed, or the game was voided.")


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
        hint = " Say which keys you trust with --keys." * source.endswith(_KEYS_PATH)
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
    with suppress(
        ValueError, LookupError, msgspec.DecodeError, RecursionError
    ):  # `verify` says why
        if "record" in holder and holder["record"] != msgspec.json.decode(unverified_payload(jws)):
            raise BadRecord("its `record` was changed, and is not the one that its `jws` holds")
