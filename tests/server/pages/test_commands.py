"""`anthill ops` and `anthill top`."""

import json
import os
import pty
import re
import signal
import subprocess
from itertools import count

import click
import pytest
from rich.console import Console

from anthill.protocol.methods import METHODS
from anthill.server.cli import top
from tests.server.pages.scenes import command, operate, table_match
from tests.support.serving import ANTHILL, Server

_ants = count(200)


@pytest.fixture(autouse=True)
def no_key_at_hand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANTHILL_OPERATOR_KEY", raising=False)


def test_every_operators_method_is_a_subcommand_with_its_description():
    for name, method in METHODS.items():
        if method.access == "operator":
            subcommand = name.removeprefix("anthill_ops_").replace("_", "-")
            text = command("ops", subcommand, "--help").output
            assert " ".join(method.description.split()) in " ".join(text.split())
            assert "--key " not in text


def test_arguments_and_options_become_parameters_and_the_reason_is_logged(arena):
    options = "--settings", '{"turn_seconds": 9}', "--reason", "a class", "--json"
    opened = json.loads(operate(arena, "ops", "open", "rps", "600", *options).stdout)

    board = arena.rpc("leaderboard", tournament_id=opened["tournament_id"])
    assert board["settings"]["turn_seconds"] == 9
    assert arena.operator().ops_log(limit=1)["actions"][0]["reason"] == "a class"


def test_a_class_is_opened_extended_and_ended_in_words(server):
    opened = operate(server, "ops", "open", "trust", "20m", "--preset", "class").stdout
    assert server.rpc("leaderboard")["settings"]["turn_seconds"] == 15
    assert f"anthill play --url {server.url} --game trust --games 3 --stay" in opened
    link = f"{server.url}/arena/tournament/trust-1"
    assert "by 90 minutes" in operate(server, "ops", "extend", link, "1h30m").stdout
    assert re.search(r"trust-1 +running", operate(server, "ops", "tournaments").stdout)

    ended = operate(server, "ops", "end", "trust-1", input="y\n")
    assert ended.stderr.startswith("Ends trust-1. Nobody is eligible")
    assert "Ended trust-1." in ended.stdout
    again = operate(server, "ops", "end", "trust-1", input="y\n")
    assert (again.exit_code, again.stderr.count("decided already")) == (1, 1)
    assert "Go on?" not in again.stderr
    sheet = operate(server, "ops", "standings", link).stdout_bytes
    assert sheet.startswith('\N{BYTE ORDER MARK}"tournament_id","game"'.encode())


def test_it_asks_again_if_things_change_while_it_waits_for_the_answer(arena, monkeypatch):
    match, states = table_match(arena, "Slow", "Slower"), []

    def confirm(*_, **__):
        states.append(arena.rpc("watch", game_id=match.game_id)["state"])
        match.play_out("cooperate", "cooperate")

    monkeypatch.setattr(click, "confirm", confirm)
    result = operate(arena, "ops", "void", match.game_id)
    assert states == ["playing", "finished"]
    assert re.search("running game.*nothing was done.*finished game", result.stderr, re.DOTALL)
    assert result.stdout.startswith("Voided the finished game")


def test_a_stuck_match_and_its_agents_are_listed(arena):
    table_match(arena, "Quick", "Sleeper").move(0, 1, "betray")
    listed = operate(arena, "ops", "games", "--search", "sleep").stdout
    assert re.search(r"table .* Quick, Sleeper +Sleeper +0:00:\d\d +0:\d\d:\d\d", listed)
    assert operate(arena, "ops", "games", "--search", "nobody").stdout == "No games.\n"
    first = operate(arena, "ops", "agents", "--limit", "1").stdout
    assert ("Sleeper" in first, "Quick" in first) == (True, False)
    assert "Quick" in operate(arena, "ops", "agents", *first.split()[-2:]).stdout


def test_a_switch_can_be_turned_either_way(arena):
    assert operate(arena, "ops", "pause").stdout.startswith("Paused play")
    assert "PAUSED" in operate(arena, "top").stdout
    operate(arena, "ops", "pause", "--no-paused")
    assert not arena.rpc("lobby")["paused"]
    operate(arena, "ops", "pause")
    assert operate(arena, "ops", "resume", "--reason", "lunch").stdout.startswith("Resumed play")

    newest = operate(arena, "ops", "log", "--limit", "1").stdout
    assert re.search(r"Resumed play.* lunch", newest)
    older = operate(arena, "ops", "log", "--limit", "1", *newest.split()[-2:]).stdout
    assert "Paused play" in older


@pytest.mark.parametrize(
    ("flags", "typed", "state"),
    [([], "", "playing"), ([], "n\n", "playing"), ([], "y\n", "voided"), (["--yes"], "", "voided")],
)
def test_what_cannot_be_undone_needs_a_yes(arena, flags, typed, state):
    status = arena.player().arena_join(name=f"Ant {next(_ants)}", practice=True)
    game_id = status["games"][0]["game_id"]
    result = operate(arena, "ops", "void", game_id, *flags, input=typed)
    assert arena.rpc("watch", game_id=game_id)["state"] == state
    assert (result.exit_code == 0) == (state == "voided")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cancel", "rps-1", "--yes"], "Give --cheating or --no-cheating"),
        (["suspend", "Nobody"], "No agent has that name"),
        (["suspend", "\udcff"], "not UTF-8"),
        (["open", "trust", "60", "--settings", "{"], "settings"),
        (["open", "trust", "nan"], "as in 90s, 20m"),
        (["open", "trust", "31d"], "Error: SECONDS: expected a number"),
        (["extend", "trust-1", "1m", "--reason", "x" * 501], "Error: --reason: expected at most"),
        (["open", "trust", "soon"], "as in 90s, 20m"),
        (["open", "trust", "60", "--settings", '{"turn_seconds": "1h"}'], "expected a number"),
        (["stats", "--key-file", "absent.key"], "Cannot read absent.key"),
    ],
)
def test_a_mistake_is_explained(arena, arguments, message):
    result = operate(arena, "ops", *arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_named_key_comes_before_the_one_in_the_environment(arena):
    env = {"ANTHILL_OPERATOR_KEY": arena.player().key}
    assert operate(arena, "ops", "stats", env=env).exit_code == 1
    assert operate(arena, "top", env=env).exit_code == 1
    for source in (["--data", arena.data], ["--key-file", arena.data / "operator.key"]):
        assert operate(arena, "ops", "stats", *source, env=env).exit_code == 0


def test_the_default_folders_key_goes_unasked_only_to_a_local_name(arena, tmp_path):
    (tmp_path / "anthill-data").symlink_to(arena.data)
    assert operate(arena, "ops", "stats", env={}).exit_code == 0

    # The same server, by a name that is not known to be local.
    result = command("top", "--url", f"http://127.1:{arena.port}")
    assert "is not on this machine" in result.stderr


def test_top_shows_labels_as_text(arena):
    label = "\x1b[2J[red]x"
    stats = arena.operator().ops_stats() | {
        "deepest_mailboxes": [{"actor": label, "depth": 3}],
        "edges": [{"name": label, "sockets": 1234, "watchers": 2, "age_seconds": 0.5}],
    }
    console = Console(width=100, color_system=None)
    with console.capture() as capture:
        console.print(top.render(arena.url, stats))
    assert capture.get().count(r"\x1b[2J[red]x") == 2
    assert "1,234" in capture.get()


def test_top_stays_live_in_a_terminal_until_it_is_interrupted(server):
    screen, terminal = pty.openpty()
    arguments = [ANTHILL, "top", "--url", server.url, "--data", server.data]
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": "50"}

    def wait_for(text):
        seen = b""
        while text not in seen:
            seen += os.read(screen, 65536)

    with subprocess.Popen(arguments, stdout=terminal, stderr=terminal, env=env) as process:
        os.close(terminal)
        try:
            wait_for(b"Live games")
            table_match(server, "Ada", "Bob", game="rps")
            wait_for(b"rps")
            server.kill()
            wait_for(b"does not answer")
        finally:
            process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == 130


def test_entrants_are_given_the_public_address(tmp_path):
    with Server(tmp_path, 'public_url = "https://arena.example"\nschedule = "manual"') as server:
        opened = operate(server, "ops", "open", "trust", "20m").stdout
    assert opened.endswith("--url https://arena.example --game trust --games 3 --stay\n")
