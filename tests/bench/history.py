"""Data folders with a long past: a thousand games that are really played, and copies of them.

Each copy has agents, ids and signatures of its own. A folder has one entrant in its running Trust
Game for every four games, and a quarter of its games are solo games of Off the Record.
"""

import hashlib
import os
import random
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import trio
from nacl.signing import SigningKey

from anthill.protocol import games, records
from anthill.protocol.signing import Signer, unverified_payload
from anthill.protocol.times import DAY
from anthill.store import migrations
from anthill.store.writes import CAREER_COUNTS
from tests.bench.processes import CACHE, scratch_folder
from tests.support.rig import Rig

AGENTS, GAMES = 250, 1000
SPAN_SECONDS = 60 * DAY

_SHIFT_GAME, _SHIFT_PROFILE = f"{{0}} + :copy * {GAMES}", f"{{0}} + :copy * {AGENTS}"
_RENAME, _AGE = "renamed({0}, :copy)", "{0} + :copy * :seconds_apart"
# How a copy's columns differ from those that were played.
_COPIES = {
    "profiles": {
        "id": _SHIFT_PROFILE,
        "key_hash": "randomblob(length({0}))",
        "name": _RENAME,
        "last_arena": _SHIFT_GAME,
        "last_otr": _SHIFT_GAME,
    },
    "names": {"name": _RENAME, "profile": _SHIFT_PROFILE},
    "entrants": {
        "profile": _SHIFT_PROFILE,
        "name": _RENAME,
        "started": f"{{0}} + 2 * :copy * {GAMES}",
    },
    "games": {
        "number": _SHIFT_GAME,
        "started_at": _AGE,
        "ended_at": _AGE,
        "setup": "retold({0}, number, :copy)",
    },
    "seats": {"game": _SHIFT_GAME, "profile": _SHIFT_PROFILE, "name": _RENAME},
    "steps": {"game": _SHIFT_GAME},
    "headings": {"game": _SHIFT_GAME, "heading": "retold({0}, game, :copy)"},
    "records": {"game": _SHIFT_GAME, "jws": "signed(retold(payload({0}), game, :copy))"},
    "careers": {"name": _RENAME},
}


def name_of(agent, copy=0):
    return f"Elder {copy}-{agent}"


@contextmanager
def stored_games(count):
    """A scratch folder to `serve` on."""
    with scratch_folder() as folder:
        shutil.copytree(_cached(count), folder / "data")
        os.sync()  # or writing it back would hold up the server's commits
        yield folder


def database(data):
    return closing(sqlite3.connect(data / "arena.db"))


def _cached(count):
    """Built anew each day, since games age, and whenever what is stored may have changed."""
    rules = sorted(Path(games.__file__).parent.glob("*.py"))
    paths = [Path(__file__), Path(migrations.__file__), Path(records.__file__), *rules]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
    version = CACHE / f"history-{date.today()}-{digest[:8]}"
    for stale in set(CACHE.glob("history-*")) - {version}:
        shutil.rmtree(stale)
    version.mkdir(exist_ok=True)
    if not (built := version / str(count)).exists():
        with scratch_folder() as scratch:
            if count == GAMES:
                trio.run(_play, scratch / "data")
            else:
                multiply(shutil.copytree(_cached(GAMES), scratch / "data"), count // GAMES)
            (scratch / "data").rename(built)
    return built


async def _play(path):
    async with trio.open_nursery() as nursery:
        rig = Rig(path, nursery)
        rig.utc_ahead = time.time() - trio.current_time()
        await rig.start(limits={"exempt_networks": ["10.0.0.0/8"]})
        await rig.open(seconds=30 * DAY, per_tournament=1_000_000)
        players = await rig.players(*map(name_of, range(AGENTS)))
        for game in ["trust"] * 5 + ["solo"]:  # the second is against the house
            for index, player in enumerate(players):
                await player.join(game, model=f"model-{index % 20}")
            async with trio.open_nursery() as matches:
                for player in players:
                    matches.start_soon(_play_out, player, game)
            players = players[::2] + players[1::2]  # so that no pair comes up twice
        await rig.kill()
    with database(path) as db:
        assert db.execute("select count(*) from records").fetchone() == (GAMES,)


async def _play_out(player, game):
    status = await (player.otr_status() if game == "solo" else player.arena_status())
    while status["games"]:
        [view] = status["games"]
        where = {"game_id": view["game_id"], "turn": view["open"]["turn"], "wait": 50}
        choice = random.choice(view["open"]["choices"])
        if game == "solo":
            status = (await player.otr_choose(**where, choice=choice))["status"]
        else:
            status = (await player.arena_move(**where, move=choice))["status"]


def _renamed(text, copy):
    return text.replace(name_of(""), name_of("", copy))


def _retold(text, number, copy):
    return _renamed(text, copy).replace(
        f'"game_id":"{number}-', f'"game_id":"{number + copy * GAMES}-'
    )


def multiply(data, copies):
    """The folder must have `AGENTS` agents, named by `name_of`, and at most `GAMES` games."""
    signer = Signer(SigningKey(bytes.fromhex((data / "signing.key").read_text())))
    with database(data) as db, db:
        db.create_function("renamed", 2, _renamed)
        db.create_function("retold", 3, _retold)
        db.create_function("payload", 1, lambda jws: unverified_payload(jws).decode())
        db.create_function("signed", 1, lambda payload: signer.sign(payload.encode()))
        db.execute("pragma journal_mode = off")
        db.execute(
            "update games set started_at = started_at - ?1, ended_at = ended_at - ?1",
            [SPAN_SECONDS],
        )
        for table, changes in _COPIES.items():
            # A model's totals have no name. They are multiplied below, and not copied.
            rows = f"{table} where name != ''" if table == "careers" else table
            db.execute(f"create temp table played_{table} as select * from {rows}")
            columns = [row[1] for row in db.execute(f"pragma table_info({table})")]
            values = ", ".join(changes.get(column, "{0}").format(column) for column in columns)
            db.executemany(
                f"insert or ignore into {table} select {values} from played_{table}",
                [{"copy": n, "seconds_apart": SPAN_SECONDS / copies} for n in range(1, copies)],
            )
        totals = ", ".join(f"{count} = {count} * {copies}" for count in CAREER_COUNTS)
        db.execute(f"update careers set {totals} where name = ''")
        db.execute("update arena set last_game = ?", [copies * GAMES])
