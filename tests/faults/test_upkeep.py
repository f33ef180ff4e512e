"""Running for years: upgrades, backups, new keys and the purge."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise
from math import inf

import pytest
import trio

from anthill.protocol.signing import BadRecord, trusted_keys
from anthill.protocol.times import DAY, HOUR
from anthill.protocol.verify import verify
from anthill.store.errors import FolderError
from anthill.store.upkeep import back_up, rotate_bearer_key, rotate_signing_key
from tests.faults.kills import UNLIMITED, Crowd
from tests.faults.old_folder import FORMATS, first_choice, observe, restore
from tests.support.rig import Player, refused
from tests.support.serving import Server, anthill


def rotate_operator_key(path):
    rotate_bearer_key(path, "operator.key")


def published_keys(rig):
    return trusted_keys(json.dumps(rig.core.jwks))


def only_fields_of(old, new):
    if isinstance(old, dict):
        return {key: only_fields_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [only_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("kept", sorted(FORMATS.iterdir()), ids=lambda kept: kept.name)
async def test_a_folder_of_an_earlier_format_opens_and_its_games_play_on(rig, tmp_path, kept):
    facts = json.loads((kept / "facts.json").read_text())
    rig.path = restore(tmp_path / "old", kept)
    rig.utc_ahead = facts["utc"] - trio.current_time()
    await rig.restart()
    assert only_fields_of(facts["seen"], await observe(rig, facts["keys"])) == facts["seen"]

    kinds = set()
    for game_id, state in facts["seen"]["games"].items():
        keys = [
            key for name, key in facts["keys"].items() if game_id in facts["seen"][name]["sealed"]
        ]
        await rig.play_out(game_id, {Player(rig, rig.address(), key): first_choice for key in keys})
        record = verify((await rig.operator.record(game_id=game_id))["jws"], published_keys(rig))
        assert record["end_reason"] == "completed"
        kinds.add((record["game"], state))
    assert len(kinds) == 4 * 2


def test_a_backup_made_under_load_restores_every_move_acknowledged_before_it(tmp_path):
    def back_up_then_lose_the_disk():
        before = {player: list(player.acknowledged) for player in crowd.players}
        ran = anthill("backup", tmp_path / "backup", "--data", server.data)
        server.kill()
        assert ran.returncode == 0, ran.stderr
        saved.update(before)

    with Server(tmp_path, UNLIMITED) as server:
        crowd, saved = Crowd(server, 4), {}
        for played in crowd.play_until(back_up_then_lose_the_disk):
            played.result()
        assert {file.stat().st_mode & 0o777 for file in (tmp_path / "backup").iterdir()} == {0o600}
        shutil.rmtree(server.data)
        shutil.copytree(tmp_path / "backup", server.data)
        server.flags = ["--resume-games"]
        server.start()
        for player in crowd.players:
            assert len(player.acknowledged) > len(saved[player])  # play went on meanwhile
            player.acknowledged = saved[player]
        crowd.check()


def test_the_metrics_give_the_free_disk_and_the_age_of_the_last_backup(server):
    def metric(name):
        text = server.get("/metrics", Authorization=f"Bearer {server.operator_key}")
        return float(re.search(rf"^anthill_{name} (.*)", text, re.MULTILINE)[1])

    assert metric("disk_free_bytes") == pytest.approx(shutil.disk_usage(server.data).free, rel=0.2)
    assert metric("backup_age_seconds") == inf
    back_up(server.data, server.folder / "backup")
    assert 0 <= metric("backup_age_seconds") < 60


async def test_old_records_verify_after_the_signing_key_is_replaced(rig):
    async def new_record():
        view = await rig.match({ada: "rock"}, "rps", practice=True)
        return (await ada.record(game_id=view["game_id"]))["jws"]

    ada = await rig.player("Ada")
    old, old_keys, about = await new_record(), published_keys(rig), await ada.about()
    await rig.kill()
    rotate_signing_key(rig.path)
    await rig.start()
    new = await new_record()
    assert verify(old, published_keys(rig)) and verify(new, published_keys(rig))
    with pytest.raises(BadRecord, match="do not trust"):
        verify(new, old_keys)
    assert (await ada.about())["arena_id"] == about["arena_id"]


async def test_the_old_operator_key_stops_working_once_it_is_replaced(rig):
    thief = rig.operator
    await rig.kill()
    rotate_operator_key(rig.path)
    await rig.start()
    with refused("unauthorized"):
        await thief.ops_stats()
    assert (await rig.operator.ops_stats())["paused"] is False


@pytest.mark.parametrize("rotate", [rotate_signing_key, rotate_operator_key])
async def test_no_key_is_replaced_under_a_running_server(rig, rotate):
    with pytest.raises(FolderError, match="Another server"):
        rotate(rig.path)


async def test_a_leaked_profile_key_is_shut_out_at_once_and_the_game_goes_on(rig):
    thief, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(thief, bob, game="rps", table="two")
    await thief.answer(game_id, "rock")
    held = thief.post("arena_status", wait=50)
    ada = Player(rig, rig.address(), (await rig.operator.ops_new_key(name="Ada"))["key"])
    thief.messages.clear()

    view = await rig.play_out(game_id, {ada: "rock", bob: "scissors"})
    assert [player["score"] for player in view["players"]] == [5, 0]
    assert (await held.receive())["error"]["data"]["reason"] == "unauthorized"
    assert thief.events("revealed") == []
    await rig.restart()
    with refused("unauthorized"):
        await thief.arena_status()


async def test_the_purge_deletes_old_games_and_their_notes_in_small_steps(rig, monkeypatch):
    def count(table):
        with closing(sqlite3.connect(rig.path / "arena.db")) as db:
            return db.execute(f"select count(*) from {table}").fetchone()[0]

    rig.heartbeat_seconds = DAY
    await rig.restart()
    ada = await rig.player("Ada")
    for _ in range(150):
        game_id = await ada.start("solo", practice=True)
        await ada.answer(game_id, first_choice, note="A private thought")
        await ada.otr_leave(game_id=game_id)
    await trio.sleep(90 * DAY - HOUR)
    assert count("games") == 150

    journal, left = rig.core.services.journal, [150]
    commit = journal.commit_now

    async def commit_and_count(statements):
        await commit(statements)
        left.append(count("games"))

    monkeypatch.setattr(journal, "commit_now", commit_and_count)
    await trio.sleep(3 * HOUR)
    assert max(before - after for before, after in pairwise(left)) <= 50
    assert not any(map(count, ("games", "seats", "steps", "records", "headings")))
    assert (await ada.otr_status())["last"] is None
    await rig.kill()
    assert b"A private thought" not in (rig.path / "arena.db").read_bytes()
    await rig.start()
