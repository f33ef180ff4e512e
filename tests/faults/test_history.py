"""One writer for a data folder, and no game that goes on from a backup."""

import fcntl
import shutil
import sqlite3
from contextlib import closing

import pytest
import trio

from anthill.store.errors import FolderError
from anthill.store.folder import open_folder
from anthill.store.upkeep import back_up, rotate_signing_key
from tests.actors.test_champions import showdown  # noqa: F401 (a fixture)
from tests.faults.old_folder import restore


def test_deleting_the_lock_file_lets_no_second_server_in(tmp_path):
    with open_folder(tmp_path):
        (tmp_path / "lock").unlink()
        with pytest.raises(FolderError, match="Another server"), open_folder(tmp_path):
            pass


def test_a_server_of_the_first_release_keeps_this_one_out(tmp_path):
    with (restore(tmp_path / "data") / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(FolderError, match="Another server"), open_folder(tmp_path / "data"):
            pass


@pytest.mark.parametrize("name", ["arena.db", "arena.db-wal"])
async def test_nothing_is_acknowledged_once_a_database_file_is_gone(tmp_path, name):
    with open_folder(tmp_path) as folder:
        await folder.writer.commit_inline([])
        (tmp_path / name).unlink()
        with pytest.raises(FolderError, match=f"{name} was moved or deleted"):
            await folder.writer.commit_inline([])


async def test_a_history_goes_on_only_from_what_it_holds(tmp_path):
    data, older, backup = (tmp_path / name for name in ("data", "older", "backup"))
    with open_folder(data) as folder:
        await folder.writer.commit_inline([])
        shutil.copytree(data, older)  # as a snapshot of the disk would
        await folder.writer.commit_inline([])
        back_up(data, backup)
        served = folder.history.run, folder.history.commits
        assert folder.history.goes_on_from(*served)
    for path, goes_on in {data: True, older: False, backup: False}.items():
        with open_folder(path, answer="resume") as folder:
            assert folder.history.goes_on_from(*served) == goes_on, path


async def start_on_a_backup(rig, backup):
    await rig.kill()
    rig.path = backup
    await rig.start()
    await trio.sleep(1)


async def test_a_restore_voids_live_games_once_and_gives_them_back(rig, tmp_path):
    await rig.open("rps")
    ada, bob, cyd, dee = await rig.players("Ada", "Bob", "Cyd", "Dee")
    before = await ada.arena_status(), await cyd.otr_status()
    ids = await rig.seat(ada, bob, game="rps"), await cyd.start("solo")
    await dee.join("rps", first_move="rock")
    back_up(rig.path, tmp_path / "backup")
    await rig.play_out(ids[0], {ada: "rock", bob: "paper"})

    await start_on_a_backup(rig, tmp_path / "backup")
    assert [(await rig.operator.watch(game_id=id))["state"] for id in ids] == ["voided"] * 2
    after = await ada.arena_status(), await cyd.otr_status()
    for old, new in zip(before, after, strict=True):
        assert (new["matches_left"], new["games_left"]) == (old["matches_left"], old["games_left"])
    assert (await dee.arena_status())["state"] == "idle"  # its first move may be known too

    again = await rig.seat(ada, cyd, game="rps")
    await rig.restart()
    assert (await ada.view(again))["state"] == "playing"


async def test_a_showdown_in_a_backup_is_played_anew(rig, showdown, tmp_path):  # noqa: F811
    game_id, ada, bob, *_ = showdown
    await ada.answer(game_id, "rock")
    back_up(rig.path, tmp_path / "backup")
    await start_on_a_backup(rig, tmp_path / "backup")
    board = await rig.board("trust-1")
    assert board["state"] == "showdown" and board["showdown_id"] != game_id
    assert (await ada.view(game_id))["end_reason"] == "called_off"
    await rig.play_out(board["showdown_id"], {ada: "scissors", bob: "paper"})
    await trio.sleep(1)
    assert (await rig.board("trust-1"))["champions"] == ["Ada"]


def games_to_void(path, **options):
    with open_folder(path, **options) as folder:
        trio.run(folder.writer.commit_inline, [])
        return folder.history.void_through


def copy_as_the_first_release_did(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("arena.db*", "lock"))
    with (
        closing(sqlite3.connect(source / "arena.db")) as db,
        closing(sqlite3.connect(target / "arena.db")) as copy,
    ):
        db.backup(copy)


@pytest.mark.parametrize("copy", [back_up, copy_as_the_first_release_did])
def test_a_backup_of_the_first_releases_folder_is_known_for_one(tmp_path, copy):
    data = restore(tmp_path / "data")
    for name in ("backup", "rotated", "resumed"):
        copy(data, tmp_path / name)
    assert games_to_void(data) == 0
    assert games_to_void(tmp_path / "backup") == games_to_void(tmp_path / "backup") > 0
    rotate_signing_key(tmp_path / "rotated")
    assert games_to_void(tmp_path / "rotated") > 0
    assert games_to_void(tmp_path / "resumed", answer="resume") == 0
    (tmp_path / "resumed" / "lock").unlink()
    assert games_to_void(tmp_path / "resumed") == 0


def test_a_backup_that_the_first_release_has_served_is_one_no_longer(tmp_path):
    copy_as_the_first_release_did(restore(tmp_path / "data"), tmp_path / "served")
    (tmp_path / "served" / "lock").touch()
    assert games_to_void(tmp_path / "served") == 0
