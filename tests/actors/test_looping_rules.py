"""A rule that never returns is stopped, and costs only its own game."""

import re
import time

import pytest

from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.plugins import loading, watchdog
from tests.actors.test_broken_rules import Bridge
from tests.support.rig import refused
from tests.support.serving import MANUAL, Server


def spin():
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


def backtrack():
    re.fullmatch("(a+)+", "a" * 99 + "b")


def sleep():
    time.sleep(600)


class Looping(Bridge):
    talk = False
    loop = None  # a function that never returns, once a test sets it

    def points(self, play, moves):
        if Looping.loop:
            Looping.loop()
        return super().points(play, moves)


@pytest.fixture
async def ada(rig, monkeypatch):
    """She is in a practice game. At the end, another game has not been harmed."""
    rig.games = Catalogue([Looping()])
    await rig.restart()
    ada, bob = await rig.players("Ada", "Bob")
    healthy = await bob.start("rps", practice=True, first_move="rock")
    ada.game_id = await ada.start("bridge", practice=True)
    await ada.answer(ada.game_id, "wait")
    monkeypatch.setattr(watchdog, "_TICK_SECONDS", 0.02)
    with watchdog.watchdog(0.3):
        yield ada
    assert (await rig.play_out(healthy, {bob: "rock"}))["end_reason"] == "completed"
    assert (await rig.operator.ops_stats())["actor_restarts_total"] == 0


@pytest.mark.parametrize("loop", [spin, backtrack, sleep])
async def test_a_loop_in_a_move_voids_its_game(rig, ada, monkeypatch, caplog, loop):
    monkeypatch.setattr(Looping, "loop", loop)
    await ada.answer(ada.game_id, "wait")
    assert (await ada.view(ada.game_id))["state"] == "voided"
    assert f"in {loop.__name__}" in caplog.text


async def test_an_ended_game_whose_replay_loops_is_shown_from_its_record(rig, ada, monkeypatch):
    view = await rig.play_out(ada.game_id, {ada: "cross"})
    await rig.restart()
    monkeypatch.setattr(Looping, "loop", spin)
    shown = await ada.watch(game_id=ada.game_id)
    assert (shown["state"], shown["history"]) == ("finished", view["history"])
    with refused("rate_limited"):  # such a view counts as many requests
        await ada.lobby()


async def test_a_loop_at_a_restart_voids_its_game_and_is_not_run_again(rig, ada, monkeypatch):
    monkeypatch.setattr(Looping, "loop", spin)
    await rig.restart()
    assert (await ada.view(ada.game_id))["state"] == "voided"
    runs = []
    monkeypatch.setattr(Looping, "loop", lambda: runs.append(1))
    await rig.restart()
    assert (await ada.view(ada.game_id))["state"] == "voided"
    assert not runs


async def test_a_game_that_keeps_looping_is_closed_to_practice_for_a_while(rig, ada, monkeypatch):
    monkeypatch.setattr(Looping, "loop", spin)
    for _ in range(3):
        await ada.answer(await ada.start("bridge", practice=True), "wait")
    with refused("rate_limited"):
        await ada.join("bridge", practice=True)
    await ada.start("rps", practice=True)


GAME = """
import os
from anthill.protocol.games import Rules

class Spin(Rules):
    name, title, summary, choices, longest = "spin", "Spin", "It spins.", ("a", "b"), 3

    def briefing(self, settings):
        return ["Each turn scores 1."]

    def points(self, play, moves):
        while {condition}: pass
        return [1, 1]

GAME = Spin()
"""


@pytest.mark.parametrize(
    ("source", "line"), [(GAME.format(condition=True), 12), ("while True: pass", 1)]
)
def test_the_check_at_the_start_names_the_line_that_loops(tmp_path, monkeypatch, source, line):
    monkeypatch.setattr(watchdog, "_TICK_SECONDS", 0.02)
    monkeypatch.setattr(loading, "watchdog", lambda _=0, *how: watchdog.watchdog(0.3, *how))
    (tmp_path / "spin.py").write_text(source)
    with pytest.raises(loading.BadGame, match=rf"still running .*\(spin.py, line {line}\)"):
        loading.load_game("spin.py", tmp_path)


@pytest.mark.heavy
def test_a_real_server_outlives_a_loop_and_still_stops_when_told(tmp_path):
    (tmp_path / "spin.py").write_text(GAME.format(condition="os.path.exists('now')"))
    with Server(tmp_path, f'{MANUAL}games = ["spin.py"]') as server:
        ada = server.player()
        [view] = ada.arena_join(name="Ada", game="spin", practice=True)["games"]
        (tmp_path / "now").touch()
        ada.arena_move(game_id=view["game_id"], turn=1, move="a")
        assert ada.event("ended")["state"] == "voided"
        server.process.terminate()
        assert server.process.wait(30) == 0
