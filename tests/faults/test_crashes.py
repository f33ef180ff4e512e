import signal
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import pytest
from websockets import ConnectionClosed

from anthill.protocol.times import parse_time
from tests.faults.kills import UNLIMITED, Crowd, kill_repeatedly
from tests.faults.wires import eventually
from tests.support.programs import need
from tests.support.serving import ANTHILL, MANUAL, Refused, Server


def test_no_acknowledged_move_is_lost_to_a_kill_under_load(tmp_path):
    counts = kill_repeatedly(tmp_path, rounds=3, players=12)
    assert counts["kills"] == 3 and counts["acknowledged moves"] >= 3 * 12


def test_a_deploy_saves_every_live_game_says_goodbye_and_exits_within_seconds(tmp_path):
    def terminate():
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(timeout=5) == 0

    with Server(tmp_path, UNLIMITED) as server:
        crowd, bystander = Crowd(server, 12), server.socket()
        for played in crowd.play_until(terminate):
            assert (refused := played.exception()) is None or refused.reason == "unavailable"
        with pytest.raises(ConnectionClosed) as closed:
            bystander.receive()
        assert closed.value.rcvd.code == 1001
        assert not (server.data / "arena.db-wal").exists()
        server.kill()
        server.start()
        crowd.check()


@pytest.fixture
def on_a_small_disk(tmp_path):
    """A server whose data folder is a file system of 8 MB, and a path into it."""
    data = tmp_path / "data"
    data.mkdir()
    (data / "operator.key").write_text(key := "k" * 32)
    mount = f'mount -t tmpfs -o size=8m tmpfs "$0" && echo {key} > "$0/operator.key" && exec "$@"'
    command = need("unshare"), "--map-root-user", "--mount", "sh", "-c", mount, data, ANTHILL
    with Server(tmp_path, f"{MANUAL}[otr]\nround_seconds = 3", command=command) as server:
        yield server, Path(f"/proc/{server.process.pid}/root{data}")


def test_a_full_disk_refuses_charges_nobody_time_and_recovers(on_a_small_disk):
    server, disk = on_a_small_disk
    ada = server.player()
    [view] = ada.otr_join(name="Ada", mode="solo")["games"]
    choice = {"game_id": view["game_id"], "turn": 1, "choice": view["open"]["choices"][0]}
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(8 * 2**20))

    with pytest.raises(Refused) as refused:
        ada.otr_choose(**choice)
    assert refused.value.reason == "unavailable"
    with pytest.raises(HTTPError, match="503"):
        server.get("/healthz")
    time.sleep(parse_time(view["open"]["deadline"]) - time.time() + 0.2)

    (disk / "filler").unlink()
    assert ada.event("updated")["open"]["turn"] == 1
    assert ada.otr_choose(**choice) == {"sealed": True}
    assert eventually(lambda: "commits work again" in server.log.read_text())
    assert "disk is full" in server.log.read_text()
