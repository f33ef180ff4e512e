"""A move is on the disk before it is acknowledged, and on another machine soon after."""

import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
import trio

from anthill.protocol.signing import trusted_keys
from anthill.protocol.verify import verify
from anthill.store.folder import open_folder
from tests.faults.kills import UNLIMITED, Crowd
from tests.support.cluster import eventually
from tests.support.programs import need
from tests.support.proxy import block
from tests.support.serving import ANTHILL, Server, anthill

NOTE = "a note to find in the WAL"
# The server stays our own child, and a call is logged whole, once it has succeeded.
TRACING = "-D -f -z -y -s 8192 --seccomp-bpf -e trace=pwrite64,fsync,fdatasync,write,writev,sendto"
EVENTS = {
    "written": rf"pwrite64\(\d+<\S+-wal>.*{NOTE}",
    "synced": r"sync\(\d+<\S+-wal>",
    "acknowledged": r"\(\d+<socket:.*the move",
}


def test_a_move_is_written_then_synced_then_acknowledged(tmp_path):
    """A kill leaves the system's cache intact, so only the system calls can show this."""
    trace = tmp_path / "trace"
    command = need("strace"), *TRACING.split(), "-o", trace, ANTHILL
    with Server(tmp_path, command=command) as server:
        key = server.rpc("profile_create")["key"]
        [view] = server.rpc("otr_join", key=key, name="Ada", mode="solo")["games"]
        move = {"game_id": view["game_id"], "turn": 1, "choice": view["open"]["choices"][0]}
        request = {"jsonrpc": "2.0", "id": "the move", "method": "anthill_otr_choose"}
        request["params"] = move | {"key": key, "note": NOTE}
        assert "result" in json.loads(server.get("/rpc", json.dumps(request).encode()))
        eventually(lambda: re.search(EVENTS["acknowledged"], trace.read_text()))
    lines = trace.read_text().splitlines()
    order = [name for line in lines for name, event in EVENTS.items() if re.search(event, line)]
    assert "synced" in order[order.index("written") : order.index("acknowledged")]


async def test_a_commit_waits_while_a_replicator_holds_the_lock(tmp_path, autojump_clock):
    with open_folder(tmp_path) as folder, closing(sqlite3.connect(tmp_path / "arena.db")) as other:
        other.execute("begin immediate")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(folder.writer.commit_in_thread, [])
            await trio.sleep(0.008)
            assert folder.history.commits == 0
            other.rollback()
        assert folder.history.commits == 1


@contextmanager
def replicating(server):
    """With the guide's settings, but to a local folder. Gives the command that restores."""
    config = server.folder / "litestream.yml"
    settings = re.sub(r"url: .*", f"url: file://{server.folder}/replica", block("yaml"))
    config.write_text(settings.replace("/var/lib/anthill", str(server.data)))
    litestream = need("litestream")
    version = subprocess.check_output([litestream, "version"], text=True)
    if [*map(int, re.findall(r"\d+", version))] < [0, 5, 17]:
        pytest.skip(f"Litestream {version.strip()} is older than the guide asks for")
    with subprocess.Popen([litestream, "replicate", "-config", config]) as process:
        try:
            yield [litestream, "restore", "-config", config]
        finally:
            process.kill()


def records_in(database):
    with closing(sqlite3.connect(database)) as db:
        return dict(db.execute("select game, jws from records"))


@pytest.mark.heavy
def test_litestream_brings_back_an_arena_that_was_destroyed_under_load(tmp_path):
    with Server(tmp_path, UNLIMITED) as server:
        database, operator = server.data / "arena.db", server.operator()
        keys = {file.name: file.read_bytes() for file in server.data.glob("*.key")}
        crowd, saved = Crowd(server, 8), {}

        def replica_holds(games):
            subprocess.run([*restore, "-o", tmp_path / "probe.db", database], capture_output=True)
            if not (tmp_path / "probe.db").exists():
                return False
            held = records_in(tmp_path / "probe.db")
            (tmp_path / "probe.db").unlink()
            return games <= held.keys()

        def play_then_die():
            try:
                eventually(lambda: operator.ops_stats()["games_ended_total"] >= 500, 120)
                saved.update(records_in(database))
                eventually(lambda: replica_holds(saved.keys()))
                assert operator.ops_stats()["failed_commits_total"] == 0
            finally:
                server.kill()

        with replicating(server) as restore:
            for played in crowd.play_until(play_then_die):
                played.result()
        shutil.rmtree(server.data)

        server.data.mkdir()
        subprocess.run([*restore, database], check=True)
        for name, key in keys.items():
            (server.data / name).write_bytes(key)
        assert "--void-games" in anthill("serve", "--port", 0, "--data", server.data).stderr
        server.flags = ["--void-games"]
        server.start()
        assert eventually(lambda: server.operator().ops_stats()["live_games"] == {})
        with closing(sqlite3.connect(database)) as db:
            assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        restored = records_in(database)
        assert saved.items() <= restored.items()
        published = trusted_keys(server.get("/.well-known/jwks.json"))
        for jws in restored.values():
            verify(jws, published)
        print(f"{len(restored)} records verified")
