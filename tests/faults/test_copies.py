"""A copy of a data folder is known for one, and the folder itself is never taken for a copy."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
import trio

from anthill.store import witness
from anthill.store.errors import FolderError
from anthill.store.folder import open_folder
from anthill.store.upkeep import back_up, rotate_signing_key
from tests.faults.old_folder import restore
from tests.support.serving import anthill

ASKS = r"live games \(4\).* --void-games .* --resume-games"


@contextmanager
def serving(path, **options):
    """Gives a function that commits."""
    with open_folder(path, witnesses=path.parent / "state", **options) as folder:
        yield lambda: trio.run(folder.writer.commit_inline, [])


def serve(path, **options):
    """Returns whether the live games were voided."""
    with open_folder(path, witnesses=path.parent / "state", **options) as folder:
        trio.run(folder.writer.commit_inline, [])
        return folder.history.void_through > 0


def contents(folder):
    return {file: file.read_bytes() for file in folder.iterdir()}


def write_back(files):
    """In place, so that every file keeps its inode."""
    for file, content in files.items():
        file.write_bytes(content)


def shell(command, folder):
    subprocess.run(command, shell=True, check=True, cwd=folder.parent)


@pytest.fixture
def data(tmp_path):
    """A stopped arena with four live games."""
    assert not serve(restore(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def killed(data):
    """Gives a function that leaves the folder as `kill -9` would."""

    def kill():
        with serving(data) as commit:
            commit()
            os.link(data / "last-commit", data.parent / "note")
            files = contents(data)
        (data.parent / "note").replace(data / "last-commit")
        write_back(files)

    return kill


@pytest.mark.parametrize(
    "copy",
    [
        "cp -r data copy",
        "cp -a data copy",
        "mkdir copy; tar -C data -cf - . | tar -C copy -xf -",
        "mkdir copy; cp data/arena.db data/*.key copy",
    ],
)
@pytest.mark.parametrize("answer", ["void", "resume"])
def test_a_copy_waits_for_the_operators_answer_and_leaves_the_original_alone(data, copy, answer):
    shell(copy, data)
    for _ in range(2):
        with pytest.raises(FolderError, match=f"is a copy.*{ASKS}"):
            serve(data.parent / "copy")
    assert serve(data.parent / "copy", answer=answer) == (answer == "void")
    assert serve(data.parent / "copy") == (answer == "void")
    assert not serve(data)


@pytest.mark.parametrize("put_back", ["rm -r data; cp -a copy data", "cp -a copy/. data"])
def test_a_copy_in_the_originals_place_is_known_with_no_outside_witness(data, put_back):
    shell("cp -a data copy", data)
    serve(data)
    shell(f"rm -r state; {put_back}", data)
    with pytest.raises(FolderError, match=ASKS):
        serve(data)


def test_a_disk_that_is_rolled_back_within_a_run_is_known_by_the_outside_witness(data):
    with serving(data) as commit:
        os.link(data / "last-commit", data.parent / "note")
        snapshot = contents(data)
        commit()
    (data.parent / "note").replace(data / "last-commit")
    write_back(snapshot)
    with pytest.raises(FolderError, match=f"put back to an earlier state.*{ASKS}"):
        serve(data)


@pytest.mark.parametrize(
    "change",
    [
        "true",
        "chmod -R g+r data",  # as a container's start may
        "rm -r state",  # a new container on the same volume
        "rm -r state; touch state",  # no home to write to
        "rm data/lock",
        "mv data moved; ln -s moved data",
    ],
)
@pytest.mark.parametrize("is_killed", [False, True])
def test_an_ordinary_restart_resumes(data, killed, change, is_killed):
    if is_killed:
        killed()
    shell(change, data)
    assert not serve(data)


def test_a_restart_resumes_where_each_mount_renumbers_the_inodes(data, monkeypatch):
    monkeypatch.setattr(witness, "_inode", lambda file: "another")
    assert not serve(data)


def test_a_restart_resumes_after_another_program_has_taken_the_wal_in(data, killed):
    killed()
    with closing(sqlite3.connect(data / "arena.db")) as db:
        db.execute("select * from arena")
    assert not (data / "arena.db-wal").exists()
    assert not serve(data)


@pytest.mark.parametrize("left_out", [["*-wal"], ["*-wal", "*-shm"], ["*-wal", "*-shm", "l*"]])
def test_a_copy_without_its_wal_is_refused_until_the_wal_is_there(data, killed, left_out):
    killed()
    copy = shutil.copytree(data, data.parent / "copy", ignore=shutil.ignore_patterns(*left_out))
    for use in (serve, rotate_signing_key, lambda path: back_up(path, data.parent / "backup")):
        with pytest.raises(FolderError, match=r"is without the arena\.db-wal"):
            use(copy)
    assert (copy / "arena.db").read_bytes() == (data / "arena.db").read_bytes()
    shutil.copy(data / "arena.db-wal", copy)
    back_up(copy, data.parent / "backup")


@pytest.mark.parametrize(
    ("copy", "put_back"),
    [
        (back_up, "cp -a older/. data"),
        (shutil.copytree, "cp -a older/. data"),
        (shutil.copytree, "cp older/arena.db new; mv new data/arena.db"),
    ],
)
def test_a_restore_over_a_folder_that_has_its_wal_is_refused(data, killed, copy, put_back):
    copy(data, data.parent / "older")
    killed()
    os.utime(data / "arena.db-wal", (0, 0))  # the kill was a while ago
    shell(put_back, data)
    for answer in (None, "void", "resume"):
        with pytest.raises(FolderError, match="copied over a folder that still had another"):
            serve(data, answer=answer)
    assert (data / "arena.db").read_bytes() == (data.parent / "older/arena.db").read_bytes()


def test_a_copy_with_no_live_game_just_starts(tmp_path):
    serve(tmp_path / "data")
    assert not serve(shutil.copytree(tmp_path / "data", tmp_path / "copy"))


def test_the_command_asks_about_a_copy_and_then_voids_its_games(server):
    ada = server.player()
    game_id = ada.arena_join(name="Ada", game="rps", practice=True)["games"][0]["game_id"]
    copy = shutil.copytree(server.data, server.folder / "copy")
    server.kill()
    ran = anthill("serve", "--port", 0, "--data", copy, timeout=30)
    assert ran.returncode == 1 and ran.stderr.count("\n") == 1 and "--void-games" in ran.stderr
    assert len(list((server.folder / "state" / "anthill").iterdir())) == 1
    server.data, server.flags = copy, ["--void-games"]
    assert server.start().rpc("watch", game_id=game_id)["state"] == "voided"


@pytest.mark.parametrize("is_backup", [False, True])
def test_a_start_that_fails_does_not_use_up_its_answer(data, is_backup):
    copy = data.with_name("copy")
    back_up(data, copy) if is_backup else shutil.copytree(data, copy)
    with serving(copy, answer="resume"):
        pass  # as when the port is taken
    with pytest.raises(FolderError, match=ASKS):
        serve(copy)
    assert serve(copy, answer="void")
    assert serve(copy)
