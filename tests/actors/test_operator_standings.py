"""Who counts as an entrant, and what the standings say of the prize."""

import csv
import sqlite3
from contextlib import closing
from io import StringIO

import trio

from anthill.protocol.times import DAY
from tests.actors.test_champions import C, qualify, showdown  # noqa: F401
from tests.faults.old_folder import FORMATS, restore
from tests.support.rig import open_rig


async def sheet(rig, tournament_id):
    text = (await rig.operator.ops_standings(tournament_id=tournament_id))["csv"]
    return {row["name"]: row for row in csv.DictReader(StringIO(text))}


async def ties(rig, **page):
    board = await rig.operator.leaderboard(tournament_id="trust-1", **page)
    return [row["tie"] for row in board["rows"]]


async def test_every_entrant_is_counted_and_in_the_sheet_before_and_after_the_end(rig):
    tournament_id = await rig.open()
    ada, bob, cyd, dee, eve = await rig.players("Ada", "Bob", "Cyd", "Dee", "Eve")
    await qualify(rig, ada, bob)
    await rig.operator.ops_void(game_id=(await rig.match({cyd: C, dee: C}))["game_id"])
    await eve.join()

    async def check(unqualified):
        [row] = (await rig.operator.ops_tournaments())["tournaments"]
        assert (row["entrants"], [each["name"] for each in row["unqualified"]]) == (5, unqualified)
        ranks = [(name, row["rank"]) for name, row in (await sheet(rig, tournament_id)).items()]
        assert ranks == [("Ada", "1"), ("Bob", "1"), ("Cyd", ""), ("Dee", ""), ("Eve", "")]

    await check(["Cyd", "Dee", "Eve"])
    await rig.operator.ops_cancel(tournament_id=tournament_id, cheating=False)
    await rig.restart()
    await check([])
    assert list(await rig.rows(tournament_id)) == ["Ada", "Bob"]


async def test_finalists_are_marked_on_any_page_and_after_their_game_is_purged(rig, showdown):  # noqa: F811
    game_id, ada, bob, *_ = showdown
    await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    assert await ties(rig, offset=1, limit=2) == ["finalist", "not_finalist"]
    rig.heartbeat_seconds = DAY
    await rig.restart()
    await trio.sleep(92 * DAY)
    assert (await rig.operator.games())["games"] == []
    assert await ties(rig) == ["finalist", "finalist", "not_finalist", "not_finalist"]


async def test_a_level_agent_that_is_barred_is_told_that_and_not_that_it_started_late(rig):
    await rig.open()
    players = await rig.players("Ada", "Bob", "Cyd", "Dee")
    await qualify(rig, *players[:2])
    await qualify(rig, *players[2:])
    await rig.operator.ops_staff(name="Bob")
    assert await ties(rig) == ["finalist", None, "finalist", "not_finalist"]
    assert (await rig.rows())["Bob"]["passed_over"] == "staff"
    await rig.operator.ops_cancel(tournament_id="trust-1", cheating=False)
    assert await ties(rig) == [None, None, "started_later", "started_later"]


async def test_a_cancellation_by_an_earlier_release_gets_its_cause_from_the_log(tmp_path):
    folder = restore(tmp_path / "old", FORMATS / "2")
    with closing(sqlite3.connect(folder / "arena.db")) as db, db:
        db.execute("update tournaments set state = 'cancelled' where number = 1")
        db.execute(
            "insert into actions (at, method, params) values (0, 'anthill_ops_cancel', ?)",
            ['{"tournament_id":"rps-1","cheating":true}'],
        )
    async with open_rig(folder) as rig:
        assert (await rig.board("rps-1"))["for_cheating"] is True
