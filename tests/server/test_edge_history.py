"""An edge stays with the history that it has served, and a core stops in good order."""

import shutil

import pytest

from anthill.store.upkeep import back_up
from tests.faults.kills import UNLIMITED, Crowd
from tests.support.cluster import Edge, eventually, is_healthy, open_cluster
from tests.support.serving import MANUAL, Server


def stop(server):
    server.process.terminate()
    code = server.process.wait(30)
    server.process.stdout.close()
    return code


def test_an_edge_never_follows_a_backup_and_both_cores_are_told(tmp_path):
    with open_cluster(tmp_path) as (broker, core, edge):
        key = edge.player().key
        back_up(core.data, tmp_path / "second" / "data")
        with Server(tmp_path / "second", MANUAL, "--broker", broker.url) as second:
            eventually(lambda: "two cores" in second.log.read_text())
            eventually(lambda: "two cores" in core.log.read_text())
            core.kill()
            eventually(lambda: "another history" in second.log.read_text())
            assert not is_healthy(edge)

            core.start()
            eventually(lambda: is_healthy(edge))
            later_key = edge.player().key
            assert core.socket().login(key=later_key) == edge.socket().login(key=key) == {}

            with Edge(core, "new", broker.url) as new:  # it cannot tell which core is right
                eventually(lambda: "two cores" in new.log.read_text())
                assert not is_healthy(new)
                core.kill()
                eventually(lambda: not is_healthy(edge))  # each edge takes its own time to notice
                eventually(lambda: is_healthy(new))  # as after a restore that is meant
                assert new.socket().login(key=key) == {}
                assert not is_healthy(edge)


@pytest.mark.heavy
def test_an_edge_follows_a_moved_folder_but_not_an_older_copy(tmp_path):
    with open_cluster(tmp_path) as (_, core, edge):
        core.kill()
        shutil.copytree(core.data, tmp_path / "older")
        core.data = core.data.rename(tmp_path / "moved")
        core.start()
        eventually(lambda: is_healthy(edge))
        edge.player()
        core.kill()
        core.data, core.flags = tmp_path / "older", [*core.flags, "--resume-games"]
        core.start()
        eventually(lambda: "another history" in edge.log.read_text())
        assert not is_healthy(edge)


@pytest.mark.parametrize("rounds", [1, pytest.param(14, marks=pytest.mark.heavy)])
def test_a_busy_core_with_an_edge_stops_cleanly(tmp_path, rounds):
    with open_cluster(tmp_path, UNLIMITED) as (_, core, edge):
        edge.operator_key, codes = core.operator_key, []
        crowd = Crowd(edge, 16)
        for _ in range(rounds):
            crowd.play_until(lambda: codes.append(stop(core)))
            core.start()
            eventually(lambda: is_healthy(edge))
            crowd.check()
        assert codes == [0] * rounds, core.log.read_text()[-6000:]
