"""Data folders of earlier formats, kept as text, that every later release must open and resume.

A kept folder never changes. After a migration, add another: `python -m tests.faults.old_folder N`.
Its keys are throw-away ones, made for these files.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import trio
import trio.testing

from tests.support.rig import open_rig

FORMATS = Path(__file__).with_name("formats")
_KEYS = ("signing.key", "operator.key")


def restore(target, kept=FORMATS / "1"):
    target.mkdir()
    for name, key in json.loads((kept / "facts.json").read_text())["files"].items():
        (target / name).write_text(key)
    with closing(sqlite3.connect(target / "arena.db")) as db:
        db.executescript((kept / "arena.sql").read_text(encoding="utf-8"))
    return target


def first_choice(view):
    return view["open"]["choices"][0]


async def _fill(rig):
    """Ended and live games of each kind, a paid champion, a queue, and the operator's marks."""
    ada, bob, cyd, dan = players = await rig.players("Ada", "Bob", "Cyd", "Dan")
    cup = await rig.open("rps")
    await rig.match({ada: "paper", bob: "rock"}, "rps", model="small")
    await rig.match({ada: "paper", cyd: "rock"}, "rps")
    await rig.operator.ops_end(tournament_id=cup)
    await rig.operator.ops_spend(name="Ada", amount="0.05", request_id="first")
    await rig.open("trust")
    await rig.match({ada: "cooperate", bob: "betray"}, pledge=True)
    await rig.match({cyd: first_choice}, "solo")
    await rig.match({dan: first_choice}, "colony", practice=True)
    live = {
        cyd: await rig.seat(cyd, dan, pledge=True),
        ada: await rig.seat(ada, bob, game="rps", table="two"),
        bob: await bob.start("solo"),
        dan: await dan.start("colony", practice=True),
    }
    for player, game_id in live.items():
        await player.answer(game_id, first_choice)
    await ada.join("colony")
    await trio.sleep(1)
    return players


async def observe(rig, keys):
    """What players and spectators see. Fields may be added to it, and none may change."""
    operator = rig.operator
    games = (await operator.games())["games"]
    tournaments = (await operator.tournaments())["tournaments"]
    seen = {
        "boards": [await rig.board(t["tournament_id"]) for t in tournaments],
        "games": {game["game_id"]: game["state"] for game in games},
    }
    for name, key in keys.items():
        socket = rig.socket(key)
        statuses = await socket.arena_status(), await socket.otr_status()
        seen[name] = {
            "credit": statuses[0]["credit"],
            "waiting": [ticket["game"] for status in statuses for ticket in status["waiting"]],
            "sealed": {
                view["game_id"]: [view["open"]["turn"], view["open"]["your_move"]]
                for status in statuses
                for view in status["games"]
            },
        }
    return seen


async def _keep(folder, kept):
    async with open_rig(folder) as rig:
        keys = {player.name: player.key for player in await _fill(rig)}
        facts = {"utc": rig.utc(), "keys": keys, "seen": await observe(rig, keys)}
    facts["files"] = {name: (folder / name).read_text() for name in _KEYS}
    kept.mkdir(parents=True)
    (kept / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    with closing(sqlite3.connect(folder / "arena.db")) as db:
        (kept / "arena.sql").write_text("\n".join(db.iterdump()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        clock = trio.testing.MockClock(autojump_threshold=0)
        trio.run(_keep, Path(scratch), FORMATS / sys.argv[1], clock=clock)
