"""Work that grows with the arena is done in slices, and comes out the same."""

import pytest
import trio

from anthill.actors import queues, waits
from anthill.actors.handlers import finding
from anthill.store import reads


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
