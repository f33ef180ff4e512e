"""`anthill play` in games that it has no code for, and in games with talk."""

from pathlib import Path

import pytest

from anthill.lab.players.built_in import strategies_of
from anthill.protocol import wire
from anthill.protocol.results import About
from tests.support.players import script
from tests.support.serving import MANUAL, Server

CHICKEN = """
name = "chicken"
title = "Chicken"
summary = "Two drivers head for each other."
turns = 3
choices = ["swerve", "straight"]
talk = true

[payoffs]
swerve = { swerve = 3, straight = 1 }
straight = { swerve = 4, straight = -5 }
"""
SPEAKER = """
from anthill.protocol.client import Answer

def choose(view):
    if view.phase == "talk":
        return Answer(message=f"=1+{view.open.turn}")
    return "half" if view.open.messages[1] else "nothing"
"""
SPEAKING_PROGRAM = """#!/bin/sh
while read -r view; do
  case $view in
    *'"phase":"talk"'*) echo '{"message": "same again"}';;
    *) echo straight;;
  esac
done
"""


@pytest.fixture(scope="module")
def chicken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chicken")
    (folder / "chicken.toml").write_text(CHICKEN)
    with Server(folder, f'games = ["chicken.toml"]\n{MANUAL}') as server:
        yield server


def column(done, name):
    assert done.exit_code == 0, done.output
    return [turn[name] for turn in done.turns]


def test_a_file_games_own_strategy_plays_a_named_opponent_without_the_file(play, chicken):
    done = play("--game", "Chicken", "--opponent", "always-straight", url=chicken.url)
    assert column(done, "move") == ["swerve", "straight", "straight"]
    assert column(done, "message") == [""] * 3
    assert "Chicken 1-" in done.output
    assert "you straight  -5" in done.output


def test_a_program_that_knows_nothing_of_talk_is_asked_once_a_turn(play, chicken):
    lines = "for move in swerve straight swerve; do read -r view; echo $move; done"
    done = play("--game", "chicken", "--practice", "--command", f"sh -c '{lines}'", url=chicken.url)
    assert column(done, "move") == column(done, "choice") == ["swerve", "straight", "swerve"]


def test_a_program_speaks_and_then_moves(play, chicken):
    script(Path("bot"), SPEAKING_PROGRAM)
    done = play("--game", "chicken", "--practice", "--command", "./bot", url=chicken.url)
    assert column(done, "message") == ["same again"] * 3
    assert column(done, "move") == ["straight"] * 3


def test_a_function_speaks_and_reads_among_four_seats(play):
    Path("bot.py").write_text(SPEAKER)
    done = play("--game", "public-goods", "--practice", "--strategy", "bot.py:choose")
    assert column(done, "move") == ["half"] + ["nothing"] * 5
    assert column(done, "message") == [f"=1+{turn}" for turn in range(1, 7)]
    assert done.turns[0]["messages"][1].startswith("I give all now")
    assert done.turns[0]["text"] in done.output
    assert done.output.count('House Ant: "I give all now') == 1


def test_a_message_cannot_control_the_terminal(play, chicken):
    other = chicken.player()
    other.arena_join(name="Rival", game="chicken", table="rude")
    Path("bot.py").write_text(
        "from tests.support.serving import Socket\n"
        "from anthill.protocol.client import Answer\n"
        f"rival = Socket({chicken.url!r}, {other.key!r})\n"
        "def choose(view):\n"
        "    which = {'game_id': view.game_id, 'turn': view.open.turn}\n"
        "    if view.phase == 'talk':\n"
        "        rival.arena_say(**which, message='\\x1b[2J\\nFinished')\n"
        "        return Answer(message='')\n"
        "    rival.arena_move(**which, move='swerve')\n"
        "    if view.open.turn == 3:\n"
        "        rival.close()\n"
        "    return 'swerve'\n"
    )
    done = play(
        "--game", "chicken", "--table", "rude", "--strategy", "bot.py:choose", url=chicken.url
    )
    assert column(done, "messages")[0][0] == "\x1b[2J\nFinished"
    assert 'Rival: "\\x1b[2J\\nFinished"' in done.output


def test_words_in_place_of_a_move_are_told_how_to_speak(play):
    done = play("--game", "public-goods", "--practice", "--command", "echo let us all give")
    assert "give an answer with a `message`" in done.stderr


def test_a_function_keeps_its_variables_from_game_to_game(play):
    Path("bot.py").write_text(
        "games = set()\n"
        "def choose(view):\n"
        "    games.add(view.game_id)\n"
        "    return view.choices[len(games)]\n"
    )
    done = play("--game", "rps", "--practice", "--strategy", "bot.py:choose", "--games", 2)
    assert column(done, "move") == ["paper"] * 5 + ["scissors"] * 5


def test_their_moves_names_no_single_opponent_among_four(play):
    Path("bot.py").write_text("def choose(view):\n    return view.their_moves")
    done = play("--game", "public-goods", "--practice", "--strategy", "bot.py:choose")
    assert "their_moves is for two seats" in done.stderr


def test_a_python_game_that_is_not_installed_has_the_strategies_that_need_no_code(arena):
    game = wire.load(arena.rpc("about"), About).game("public-goods")
    generic = ["random", "always-nothing", "always-half", "always-all"]
    assert list(strategies_of(game)) == ["conditional", *generic]
    game.name = "not-installed"
    assert list(strategies_of(game)) == generic
