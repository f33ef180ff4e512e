import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from anthill.protocol.games.catalogue import OFFICIAL
from tests.support.cluster import eventually
from tests.support.players import NO_FLIPS, rows
from tests.support.serving import ANTHILL, Server

CRASHES_IN_TURN_3 = """
def choose(view):
    assert view.open.turn < 3, "out of ideas"
    return "rock"
"""


def start(server, *arguments):
    command = [ANTHILL, "play", "--url", server.url, *arguments]
    return subprocess.Popen(command, cwd=server.folder, stdout=subprocess.PIPE, text=True)


def read_until(process, text):
    assert any(text in line for line in process.stdout)


BUILT_IN = {name: game for game, rules in OFFICIAL.items() for name in rules.strategies}


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_strategy_finishes_a_game(play, name):
    done = play("--practice", "--strategy", name, "--game", BUILT_IN[name])
    assert "Finished: " in done.output
    assert len(done.turns) >= 5
    assert all(turn["move"] == turn["choice"] is not None for turn in done.turns)


@pytest.mark.parametrize(("game", "rounds"), [("solo", 10), ("colony", 6)])
def test_own_turns_hold_the_choices_made_off_the_record(play, game, rounds):
    done = play("--practice", "--game", game, "--strategy", "opportunist")
    assert [turn["broke_rule"] for turn in done.turns if not turn["on_record"]] == [True] * (
        rounds // 2
    )
    assert f"Your full score: {sum(turn['points'] for turn in done.turns)}." in done.output


def test_a_users_function_plays_several_games(play):
    Path("bot.py").write_text("def choose(view):\n    return 'Defect'")
    done = play("--practice", "--strategy", "bot.py:choose", "--games", 2)
    assert {turn["move"] for turn in done.turns} == {"betray"}
    assert len({turn["game_id"] for turn in done.turns}) == 2


def test_a_functions_error_names_its_line_and_the_next_run_saves_the_whole_game(play):
    Path("crash.py").write_text(CRASHES_IN_TURN_3)
    failed = play("--practice", "--game", "rps", "--strategy", "crash.py:choose")
    assert failed.exit_code == 1
    assert "AssertionError: out of ideas (line 3). Run the same command again" in failed.stderr
    turns = play("--practice", "--game", "rps").turns
    assert [turn["choice"] for turn in turns[:2]] == ["rock", "rock"]
    assert [bool(turn["errors"]) for turn in turns] == [False, False, True, False, False]


def test_a_game_that_ended_between_runs_is_saved_by_the_next(play, arena):
    Path("crash.py").write_text(CRASHES_IN_TURN_3)
    play("--practice", "--game", "rps", "--strategy", "crash.py:choose")
    socket = arena.socket(Path("key").read_text().strip())
    socket.arena_leave(game_id=socket.arena_status()["games"][0]["game_id"])
    turns = play("--practice").turns
    assert [turn["choice"] for turn in turns if turn["game"] == "rps"] == [
        "rock",
        "rock",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--strategy", "steady"], "For trust, a strategy is one of tit-for-tat"),
        (["--strategy", "absent.py:choose"], "There is no file absent.py"),
        (["--strategy", "json:absent"], "json has no function named 'absent'"),
        (["--strategy", "builtins:type"], "is not a legal move"),
        (["--strategy", "grim", "--command", "true"], "exactly one of"),
        (["--confined"], "confined goes with command"),
        (["--base-url", "x"], "go with --model"),
        (["--axelrod", "Grudger", "--game", "rps"], "play the Trust Game, not rps"),
        (["--save", "key/turns"], "key/"),
        (["--name", "Admin"], "reserved"),
        (["--name", "Zo\udceb"], "is not UTF-8 text"),
        (["--url", "http://[::1"], "is not an address"),
        (["--game", "solo", "--pledge"], "has no pledges"),
        (["--game", "chess"], "public-goods"),
        (["--opponent", "nobody"], "tit-for-tat"),
    ],
)
def test_bad_input_ends_in_a_line_that_names_the_cause(play, arguments, cause):
    done = play("--practice", *arguments)
    assert done.exit_code != 0
    assert cause in done.stderr


def test_a_key_file_under_an_unknown_users_home_is_a_plain_path(play):
    assert play("--practice", "--key-file", "~no-such-ant/key").exit_code == 0
    assert Path("~no-such-ant/key").exists()


def test_a_match_that_the_arena_gives_back_is_played_again_even_after_a_later_void(tmp_path):
    with Server(tmp_path, NO_FLIPS) as server:
        operator, silent = server.operator(), server.rpc("profile_create")["key"]
        settings = {"first_move_seconds": 1, "house_wait_seconds": 600}
        tournament = operator.ops_open(game="rps", seconds=600, settings=settings)["tournament_id"]
        server.rpc("arena_join", key=silent, name="Silent", game="rps")
        agent = start(server, "--game", "rps", "--key-file", "key", "--games", "1", "--stay")
        try:
            read_until(agent, "Replay")  # of the no-show
            operator.ops_override(
                tournament_id=tournament,
                settings={"first_move_seconds": 60, "house_wait_seconds": 0},
                reason="fairness",
            )
            read_until(agent, "To qualify you need 1 more")
            operator.ops_void(game_id=operator.games()["games"][0]["game_id"])
            read_until(agent, "To qualify you need 1 more")
            operator.ops_end(tournament_id=tournament)
            agent.communicate(timeout=60)
        finally:
            agent.kill()
        states = [game["state"] for game in operator.games()["games"]]
    assert (agent.returncode, sorted(states)) == (0, ["cancelled", "finished", "voided"])


def test_two_key_files_are_two_agents_and_stay_plays_their_showdown(tmp_path):
    with Server(tmp_path, NO_FLIPS) as server:
        operator = server.operator()
        tournament = operator.ops_open(game="trust", seconds=600)["tournament_id"]
        flags = "--games", "2", "--stay"
        agents = [
            start(server, "--name", name, "--key-file", name, *flags) for name in ("Ada", "Bob")
        ]
        try:
            for agent in agents:
                read_until(agent, "You have qualified")
            operator.ops_end(tournament_id=tournament)
            outputs = [agent.communicate(timeout=60)[0] for agent in agents]
        finally:
            for agent in agents:
                agent.kill()
        champions = " and ".join(operator.leaderboard(tournament_id=tournament)["champions"])
    for output in outputs:
        assert "(showdown)" in output
        assert "Finished: " in output
        assert f"Champion: {champions}." in output
    assert {turn["entrant"] for turn in rows(tmp_path / "Bob.turns.jsonl")} == {"Bob"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_agent_leaves_its_queue_and_ends_its_program(arena, stop):
    flags = "--table", stop.name, "--key-file", stop.name
    with start(arena, *flags, "--command", f"sh -c 'echo $$ >{stop}; exec sleep 60'") as agent:
        read_until(agent, "is joining")
        socket = arena.socket((arena.folder / stop.name).read_text().strip())
        eventually(lambda: socket.arena_status()["waiting"])
        agent.send_signal(stop)
        read_until(agent, "You are in no queue")
    assert agent.returncode == 128 + stop
    assert socket.arena_status()["state"] == "idle"
    with pytest.raises(ProcessLookupError):
        os.kill(int((arena.folder / str(stop)).read_text()), 0)


def test_a_second_run_cannot_move_in_the_seat_of_the_first(arena, play):
    flags = "--table", "held", "--key-file", arena.folder / "held"
    with start(arena, *flags) as first:
        read_until(first, "is joining")
        second = play(*flags)
        first.kill()
    assert second.exit_code == 1
    assert "Another anthill play is playing trust" in second.stderr


def test_the_link_comes_before_the_first_move_and_pace_slows_the_game(arena, play):
    began = time.monotonic()
    done = play("--practice", "--game", "rps", "--pace", 0.1)
    assert time.monotonic() - began >= 0.5
    link = f"Watch it at {arena.url}/arena/match/{done.turns[0]['game_id']}"
    assert done.output.splitlines()[2] == link


def test_stay_waits_for_the_champion_even_with_no_match_left_to_join(play, tmp_path):
    with Server(
        tmp_path / "own", NO_FLIPS + "per_tournament = 1\nhouse_wait_seconds = 0"
    ) as server:
        operator = server.operator()
        tournament = operator.ops_open(game="trust", seconds=600)["tournament_id"]
        assert play(url=server.url).exit_code == 0
        assert play(url=server.url).exit_code == 1
        with start(server, "--key-file", tmp_path / "key", "--stay") as agent:
            read_until(agent, "You rank 1 of 1")
            operator.ops_end(tournament_id=tournament)
            read_until(agent, "Champion: ")
    assert agent.returncode == 0


def test_output_that_nobody_reads_ends_it_quietly(arena, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [ANTHILL, "play", "--url", arena.url, "--practice", "--key-file", tmp_path / "key"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")
