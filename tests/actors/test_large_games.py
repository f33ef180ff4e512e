"""Games that take many bytes or many turns: budgets, the cache, and loading in slices."""

import shutil
from types import SimpleNamespace

import pytest
import trio

from anthill.actors.games import cache
from anthill.actors.games.sizes import most_for_a_seat, size_of
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.signing import unverified_payload
from anthill.protocol.times import DAY
from tests.actors.test_broken_rules import Bridge
from tests.support.rig import refused

NETWORK = "198.51.100.1"
ANTS = "\N{ANT}" * 280


class LongBridge(Bridge):
    longest = 60
    scored = 0

    def points(self, play, moves):
        LongBridge.scored += 1
        return super().points(play, moves)


SEAT = most_for_a_seat(LongBridge())


async def start(rig, **limits):
    rig.games = Catalogue([LongBridge()])
    await rig.restart(limits={"exempt_networks": [], "requests_per_second": 10**6} | limits)


async def play(player, message=""):
    game_id = await player.start("bridge", practice=True)
    for turn in range(1, LongBridge.longest + 1):
        await player.arena_say(game_id=game_id, turn=turn, message=message)
        await player.arena_move(game_id=game_id, turn=turn, move="wait")
    return game_id


async def test_a_network_that_has_stored_its_share_waits_but_can_still_play_ranked(rig):
    await start(rig, stored_bytes_per_day=round(1.3 * SEAT))
    ada, stranger = await rig.player("Ada", NETWORK), await rig.player("Bob")
    for message in ("", "", "", ANTS, ANTS):  # only what was written is charged
        await play(ada, message)
    with refused("rate_limited") as caught:
        await ada.join(practice=True)
    await stranger.start(practice=True)
    await ada.start("solo")
    wait = caught.value.details["retry_after"]
    assert 0 < wait < DAY
    await trio.sleep(wait + 1)
    await ada.start(practice=True)


async def test_unfinished_games_and_waiting_agents_count_at_the_most_that_they_could_take(rig):
    await start(rig, stored_bytes_per_day=round(1.5 * SEAT))
    ada, bob, cyd = [await rig.player(name, NETWORK) for name in ("Ada", "Bob", "Cyd")]
    game_id = await ada.start("bridge", practice=True)
    await bob.join("bridge", table="ours")
    with refused("rate_limited"):
        await cyd.join("bridge", practice=True)
    await bob.arena_leave()
    await cyd.start("bridge", practice=True)
    with refused("rate_limited"):
        await bob.join("bridge", practice=True)
    await ada.arena_leave(game_id=game_id)
    await bob.start("bridge", practice=True)


@pytest.mark.parametrize("kind", ["silence", "messages", "notes"])
async def test_the_charge_is_near_what_the_database_grows_by(rig, kind):
    await start(rig)
    ada, before, charged = await rig.player("Ada"), rig.arena.reads.size_in_bytes(), 0
    for _ in range(5):
        if kind == "notes":
            game_id = await ada.start("solo", practice=True)
            while (await ada.view(game_id))["open"]:
                await ada.answer(game_id, lambda view: view["open"]["choices"][0], note=ANTS)
        else:
            game_id = await play(ada, ANTS if kind == "messages" else "")
        actor = rig.arena.games.find(game_id)
        record = unverified_payload(rig.arena.records.find(game_id))
        charged += size_of(actor.game, actor.row.setup, record)
    assert 0.6 < charged / (rig.arena.reads.size_in_bytes() - before) < 1.5


async def test_the_last_of_the_disk_is_kept_for_ranked_play(rig, monkeypatch):
    disk = SimpleNamespace(free=10**9 - 1, total=10**11)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    for unranked in ({"practice": True}, {"table": "ours"}):
        with refused("arena_full"):
            await ada.join(**unranked)
    await rig.seat(ada, bob)
    await ada.start("solo")
    disk.total = 2 * 10**9  # a small disk keeps only a quarter
    await ada.start(practice=True)


async def test_the_cache_of_ended_games_is_bounded_in_bytes(rig, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 600_000)
    await start(rig)
    ada = await rig.player("Ada")
    first, second, third = [await play(ada, ANTS) for _ in range(3)]
    for game_id, is_replayed in ((second, False), (third, False), (first, True), (third, False)):
        before = LongBridge.scored
        assert len((await ada.view(game_id))["history"]) == LongBridge.longest
        assert (LongBridge.scored > before) == is_replayed


@pytest.mark.parametrize("method", ["watch", "my_game", "arena_status"])
async def test_a_long_game_is_loaded_in_slices_and_once_for_all_who_ask(rig, method):
    await start(rig)
    ada = await rig.player("Ada")
    game_id = await play(ada)
    params = {} if method == "arena_status" else {"game_id": game_id}
    view = await ada.view(game_id)
    await rig.restart()
    before = LongBridge.scored
    first = rig.socket(ada.key).post(method, **params)
    assert 0 < LongBridge.scored - before < LongBridge.longest / 2
    second = rig.socket(ada.key).post(method, **params)
    for reply in (first, second):
        result = (await reply.receive())["result"]
        assert result.get("last", result)["players"] == view["players"]
    assert await ada.view(game_id) == view
    assert LongBridge.scored - before == LongBridge.longest


async def test_a_game_that_is_voided_while_it_loads_is_shown_as_voided(rig):
    await start(rig)
    ada = await rig.player("Ada")
    game_id = await play(ada)
    await rig.restart()
    watching = ada.post("watch", game_id=game_id)
    rig.arena.games.find(game_id).void()
    assert (await watching.receive())["result"]["state"] == "voided"
