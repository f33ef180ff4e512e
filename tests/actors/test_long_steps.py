"""Work that grows with the arena is done in slices, and comes out the same."""

from functools import partial

import pytest
import trio
from sqlite_utils import Database

from anthill.actors.games import sweeper
from anthill.actors.handlers import finding
from anthill.actors.players import waits
from anthill.actors.queues import queues
from anthill.store import reads
from tests.support.rig import refused


@pytest.fixture
async def stored(rig, monkeypatch):
    """Ada has 300 ended games, of which every 40th is RPS. Gives the ids of those, newest first."""
    monkeypatch.setattr(reads, "_STEPS_PER_EFFORT", 100)
    await rig.restart(limits={"exempt_networks": ["10.0.0.0/8"]})
    ada, rps = await rig.player("Ada"), []
    for number in range(300):
        game = "trust" if number % 40 else "rps"
        await ada.arena_leave(game_id=(game_id := await ada.start(game, practice=True, model="m")))
        rps[:0] = [game_id] * (game == "rps")
    monkeypatch.setattr(finding, "_NUMBERS_PER_SLICE", 7)
    return rps


def ids(result):
    return [game["game_id"] for game in result["games"]]


async def test_a_long_search_lets_others_in_and_keeps_its_callers_order(rig, stored):
    searcher, other = rig.socket(), rig.socket()
    search, later = searcher.post("games", name="Ada", game="rps"), searcher.post("about")
    await other.about()
    assert not searcher.messages
    await later.receive()
    assert ids(search.receive_nowait()["result"]) == stored


async def test_a_long_search_pages_like_any_other(rig, stored):
    first = await rig.operator.games(name="Ada", model="m", game="rps", limit=5)
    rest = await rig.operator.games(name="Ada", game="rps", before=ids(first)[-1])
    assert (ids(first) + ids(rest), first["more"], rest["more"]) == (stored, True, False)


async def test_a_long_search_outlasts_a_rebuild(rig, stored):
    search = rig.socket().post("games", name="Ada", game="rps")
    await trio.sleep(0.005)
    assert rig.arena.searches.due_in() == 0
    rig.core.supervisor.halt()
    assert ids((await search.receive())["result"]) == stored


async def test_more_waits_and_house_games_than_one_tick_takes_all_come_due(rig, monkeypatch):
    monkeypatch.setattr(waits, "_PROFILES_PER_TICK", 2)
    monkeypatch.setattr(queues, "_GAMES_PER_TICK", 3)
    await rig.restart(otr={"house_wait_seconds": 10})
    replies = []
    for number in range(9):  # from one network, so that each gets a colony of its own
        player = await rig.player(f"Ant {number}", "10.9.9.9")
        replies.append(player.post("otr_join", name=player.name, mode="colony", wait=50))
    with trio.fail_after(10.1):
        assert [(await reply.receive())["result"]["state"] for reply in replies] == ["playing"] * 9


@pytest.fixture
async def busy(rig, monkeypatch):
    """A tournament with six live matches, swept two at a time. Gives a player of each, by id."""
    monkeypatch.setattr(sweeper, "_GAMES_PER_STEP", 2)
    await rig.open()
    players = await rig.players(*(f"Ant {letter * 3}" for letter in "abcdefghjkmn"))
    return {await rig.seat(*players[at : at + 2]): players[at] for at in range(0, 12, 2)}


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize(
    ("method", "params", "state"),
    [("ops_cancel", {"cheating": False}, "cancelled"), ("ops_end", {"force": True}, "decided")],
)
async def test_matches_are_voided_in_slices_and_none_escapes(
    rig, busy, method, params, state, is_killed
):
    await rig.operator.call(method, tournament_id="trust-1", **params)
    game_id, player = list(busy.items())[-1]
    if is_killed:
        await rig.restart()
    assert game_id in rig.arena.games.live
    with refused("wrong_turn"):
        await player.arena_move(game_id=game_id, turn=1, move="betray")
    await player.arena_leave(game_id=game_id)
    await trio.sleep(0.1)
    assert [game["state"] for game in (await player.games())["games"]] == ["voided"] * 6
    assert (await rig.board())["state"] == state


async def test_new_deadlines_go_out_in_slices_and_all_fall_due(rig, busy):
    await rig.operator.ops_pause()
    await trio.sleep(1000)
    await rig.operator.ops_pause(paused=False)
    assert sum(len(player.events("updated")) for player in busy.values()) == 2
    await trio.sleep(0.1)
    assert [len(player.events("updated")) for player in busy.values()] == [1] * 6
    await trio.sleep(600)
    assert not rig.arena.games.live


@pytest.mark.parametrize(("disk_seconds", "found"), [(0, [1]), (0.02, None)])
async def test_a_read_that_waits_on_the_disk_counts_as_long(autojump_clock, disk_seconds, found):
    db = Database(memory=True)
    db.conn.create_function("wait", 0, lambda: autojump_clock.jump(disk_seconds))
    sql = """with recursive n(i) as (select coalesce(wait(), 0) union all
             select i + 1 from n where i < 1000) select count(*) > 0 from n"""
    read = partial(db.conn.execute, sql)
    rows = reads.Reads(db).unless_long(read, effort=100, seconds=0.01)
    assert (rows and list(rows.fetchone())) == found
