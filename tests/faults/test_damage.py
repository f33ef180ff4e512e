"""A data folder that cannot be trusted is refused in one sentence, and left as it is."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from anthill.actors.core import Core
from anthill.actors.environment import Environment
from anthill.actors.games.games import Games
from anthill.protocol.settings import Settings
from anthill.server.cli import main
from anthill.store.errors import FolderError
from anthill.store.folder import open_folder
from tests.faults.old_folder import restore
from tests.support.serving import anthill


def overwrite(offset, data):
    def damage(folder):
        with (folder / "arena.db").open("r+b") as file:
            file.seek(offset)
            file.write(data)

    return damage


def cut_to(size):
    def damage(folder):
        with (folder / "arena.db").open("r+b") as file:
            file.truncate(size)

    return damage


def run_sql(sql):
    def damage(folder):
        with closing(sqlite3.connect(folder / "arena.db")) as db:
            db.executescript(sql)

    return damage


def replace(name, text):
    return lambda folder: (folder / name).write_text(text)


def delete(name):
    return lambda folder: (folder / name).unlink()


FROM_THE_FUTURE = run_sql(
    "insert into _sqlite_migrations (migration_set, name) values ('arena', 'from_the_future')"
)
DAMAGE = {
    "another file": (replace("arena.db", "Dear diary," * 500), "arena.db is damaged"),
    "an empty database": (cut_to(0), "arena.db is damaged"),
    "half a database": (cut_to(40_000), "arena.db is damaged"),
    "a bad header": (overwrite(0, bytes(100)), "arena.db is damaged"),
    "bad pages": (overwrite(5 * 4096, b"\xff" * 16384), "arena.db is damaged"),
    "no database": (delete("arena.db"), "arena.db.* missing"),
    "a newer release's database": (FROM_THE_FUTURE, "newer release"),
    "no signing key": (delete("signing.key"), "signing.key is missing"),
    "half a signing key": (replace("signing.key", "ab" * 16), "signing.key is missing or damaged"),
    "another arena's signing key": (replace("signing.key", "ab" * 32), "not this arena's key"),
    "an empty operator's key": (replace("operator.key", ""), "operator.key holds too short"),
}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "lock"}


@pytest.fixture
def data(tmp_path):
    return restore(tmp_path / "data")


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_folder_is_refused_and_not_written_to(data, kind):
    damage, cause = DAMAGE[kind]
    with open_folder(data):
        pass
    damage(data)
    before = contents(data)
    with pytest.raises(FolderError, match=cause), open_folder(data):
        pass
    assert contents(data) == before


@pytest.mark.parametrize(
    "damage",
    [DAMAGE["bad pages"][0], run_sql("update games set setup = '{' where state = 'playing'")],
    ids=["a page", "a live game's row"],
)
def test_serving_a_damaged_database_ends_with_one_line(data, damage):
    damage(data)
    ran = anthill("serve", "--port", 0, "--data", data, timeout=30)
    assert ran.returncode == 1
    assert ran.stderr.count("\n") == 1 and "Restore the folder from a backup" in ran.stderr


@pytest.mark.parametrize("bug", [KeyError, sqlite3.IntegrityError, sqlite3.ProgrammingError])
async def test_a_bug_of_ours_at_the_start_is_not_called_damage(data, monkeypatch, bug):
    def planted(*_):
        raise bug

    monkeypatch.setattr(Games, "resume", planted)
    with open_folder(data) as folder, pytest.RaisesGroup(bug, flatten_subgroups=True):
        await Core(Environment(folder, Settings())).run()


def test_an_old_sqlite_is_named_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(FolderError, match=r"needs SQLite 3\.35"), open_folder(tmp_path / "data"):
        pass
    assert not (tmp_path / "data").exists()


def test_a_damaged_database_makes_no_backup(data, tmp_path):
    DAMAGE["bad pages"][0](data)
    ran = CliRunner().invoke(main, ["backup", str(tmp_path / "copy"), "--data", str(data)])
    assert ran.exit_code == 1 and "damaged" in ran.output
    assert list(tmp_path.iterdir()) == [data]


def test_a_lost_signing_key_is_mended_as_the_refusal_says(data, tmp_path):
    shutil.move(data / "signing.key", tmp_path)
    assert CliRunner().invoke(main, ["rotate", "signing", "--data", str(data)]).exit_code == 0
    with open_folder(data) as folder:
        assert len(folder.public_keys) == 2
