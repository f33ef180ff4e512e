"""Lists of games: their order, and what they must not read."""

import json

import trio

from anthill.actors.handlers import finding
from anthill.protocol.signing import unverified_payload
from anthill.store.folder import open_folder
from anthill.store.reads import Reads
from tests.faults.old_folder import restore


async def listed(socket, **params):
    return [game["game_id"] for game in (await socket.games(**params))["games"]]


async def test_listing_reads_neither_records_nor_steps(rig, monkeypatch):
    ada, bob = await rig.players("Ada", "Bob")
    view = await rig.match({ada: "paper", bob: "rock"}, "rps", table="ours")
    await rig.restart()
    monkeypatch.delattr(Reads, "record")
    monkeypatch.delattr(Reads, "steps")
    [heading] = (await ada.games())["games"]
    assert heading["winner"] == 0
    assert heading == {key: view[key] for key in heading}


def test_the_games_of_an_old_folder_get_the_headings_of_their_records(tmp_path):
    with open_folder(restore(tmp_path / "data")) as folder:
        reads = folder.reads
        ended = reads.games_ended_before(float("inf"), 100)
        assert ended
        for number in ended:
            heading = json.loads(reads.heading(number))
            assert {"game_id", "players", "ended_at"} <= heading.keys()
            assert heading.items() < json.loads(unverified_payload(reads.record(number))).items()


async def test_by_end_a_long_game_that_has_just_ended_comes_first(rig, monkeypatch):
    monkeypatch.setattr(finding, "_NUMBERS_PER_SLICE", 2)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    long = await ada.start(practice=True, model="slow")
    short = []
    for _ in range(4):
        short.insert(0, (await rig.match({bob: "rock"}, "rps", practice=True))["game_id"])
    live = await cyd.start(practice=True)
    await trio.sleep(1)
    await rig.play_out(long, {ada: "cooperate"})

    assert await listed(ada) == [live, *short, long]
    assert await listed(ada, order="end") == [long, *short]
    assert await listed(ada, order="end", limit=2, before=short[0]) == short[1:3]
    assert await listed(ada, order="end", name="Bob", game="rps", state="finished") == short
    assert await listed(ada, order="end", model="slow", kind="practice", name="") == [long]
    assert await listed(ada, order="end", name="Ada", game="rps") == []
    assert (await ada.games(order="end", limit=4))["more"]
    assert not (await ada.games(order="end", limit=5))["more"]
