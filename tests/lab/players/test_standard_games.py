"""`anthill play` in games with amounts, roles, turns sat out and secrets."""

import json
import re
from pathlib import Path

import pandas
import pytest

from anthill.protocol.plugins.loading import SHIPPED
from tests.support.players import NO_FLIPS, invoke, rows, script
from tests.support.programs import need
from tests.support.scripted_model import Say, ScriptedModel, call
from tests.support.serving import Server

GAMES = [game for game in SHIPPED if game not in ("stag-hunt", "public-goods")]
FUNCTION = """
import asyncio

async def choose(view):
    await asyncio.sleep(0)
    numbers = {amount.name: amount.least for amount in view.amounts}
    return view.choices[0] if view.choices else numbers
"""
PROGRAM = """#!/usr/bin/env python3
import json, sys

for line in sys.stdin:
    turn = json.loads(line)["open"]
    numbers = {amount["name"]: amount["least"] for amount in turn.get("amounts", ())}
    print(json.dumps(numbers or turn["choices"][0]), flush=True)
"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    config = f"games = {json.dumps(GAMES)}\n{NO_FLIPS}"
    with Server(tmp_path_factory.mktemp("arena"), config) as server:
        yield server


def by_tool(request):
    """The least that the tool's schema allows."""

    def least(schema):
        if schema["type"] == "object":
            return {name: least(schema["properties"][name]) for name in schema["required"]}
        return schema["enum"][0] if "enum" in schema else schema.get("minimum", "Hello.")

    [tool] = [each["function"] for each in request.body["tools"]]
    return call(tool["name"], **least(tool["parameters"]))


def in_text(request):
    """The first line that it is offered, with 0 for each number."""
    line = re.search(r'with the line (?:"(.*?)"|`(.*?)`)', request.prompts[0])
    return Say("Let me see.\n" + re.sub(r"\bN\b", "0", line[1] or line[2]))


def assert_played_out(done):
    assert "Finished: " in done.output, done.output
    asked = [turn for turn in done.turns if turn["asked"]]
    assert all(turn["choice"] == turn["move"] is not None for turn in asked)
    assert all(turn["choice"] is None for turn in done.turns if not turn["asked"])
    assert not any(turn["errors"] for turn in done.turns)
    assert asked or done.turns[0]["role"] == "villager"  # one may be killed in the first night


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    "player",
    [(), ("--strategy", "bot.py:choose"), ("--command", "./bot")],
    ids=["built-in", "asyncio", "program"],
)
def test_a_strategy_or_a_program_plays_each_game_to_its_end(play, game, player):
    Path("bot.py").write_text(FUNCTION)
    script(Path("bot"), PROGRAM)
    assert_played_out(play("--game", game, "--practice", *player))


def test_a_confined_program_gives_one_amount_and_several(play):
    need("bwrap")
    script(Path("bot"), PROGRAM)
    done = play("--game", "punishment", "--practice", "--command", "./bot", "--confined")
    assert_played_out(done)
    assert [turn["move"] for turn in done.turns[:2]] == [0, {"seat_1": 0, "seat_2": 0, "seat_3": 0}]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("answers", "reply"), [("tool", by_tool), ("text", in_text)])
def test_a_model_plays_each_game_to_its_end_and_is_always_told_its_role(play, game, answers, reply):
    with ScriptedModel(reply) as model:
        endpoint = model.endpoint("openai")
        flags = "--model", endpoint.name, "--api", "openai", "--base-url", endpoint.base_url
        done = play("--game", game, "--practice", "--answers", answers, *flags)
    assert_played_out(done)
    for turn in done.turns:
        if prompt := turn["prompt"]:
            assert prompt.startswith(f"You are seat_{turn['seat']}, ")
            assert not re.search(r"[Ss]eat \d|Seat_|None", prompt)
            assert (f"Your role is {turn['role']}." in prompt) == bool(turn["role"])


@pytest.mark.parametrize("move", ["11", "-1", "2.5", "True", "'half'", "{'gift': 1}"])
def test_an_illegal_amount_stops_a_strategy_with_what_is_legal(play, move):
    Path("bot.py").write_text(f"def choose(view):\n    return {move}")
    done = play("--game", "donor", "--practice", "--strategy", "bot.py:choose")
    assert "a whole number from 0 to 10" in done.stderr


def test_a_seat_that_is_out_stays_for_the_end_and_its_turns_are_saved(play):
    """It misses a day's vote in about a quarter of all games, so one of these soon does."""
    for games in range(1, 100):
        done = play("--game", "werewolf", "--practice")
        assert "Finished: " in done.output
        assert " Roles: " in done.output
        assert len({turn["game_id"] for turn in done.turns}) == games
        if any(turn["turn"] % 2 == 0 and not turn["asked"] for turn in done.turns):
            return
    pytest.fail("It was never put out.")


def test_an_export_has_amounts_roles_facts_and_who_was_asked_and_it_verifies(play, arena):
    Path("bot.py").write_text(FUNCTION)
    for game in GAMES:
        done = play("--game", game, "--practice", "--name", "Ada", "--strategy", "bot.py:choose")
    assert invoke("export", "out", "--url", arena.url).exit_code == 0
    exported = [row for row in rows(Path("out/turns.jsonl")) if row["name"] == "Ada"]
    columns = "game_id", "turn", "choice", "move", "points", "role", "asked", "facts"
    assert {json.dumps([row[it] for it in columns]) for row in exported} == {
        json.dumps([row[it] for it in columns]) for row in done.turns
    }
    turns = pandas.read_csv("out/turns.csv")
    assert (turns.asked == turns.answered)[turns.state == "finished"].all()
    own = {game: turns[(turns.name == "Ada") & (turns.game == game)] for game in GAMES}
    assert own["ultimatum"].asked.sum() == 4
    assert list(own["auction"].amount) == [0] * 8
    assert all(0 <= json.loads(facts)["value"] <= 100 for facts in own["auction"].facts)
    assert json.loads(own["punishment"].move.iloc[1]) == {"seat_1": 0, "seat_2": 0, "seat_3": 0}
    roles = {row["game"]: row["role"] for row in rows(Path("out/games.jsonl"))}
    assert roles["werewolf"] in ("wolf", "seer", "villager")
    assert roles["ultimatum"] is roles["commons"] is None

    assert invoke("verify", "out", "--keys", arena.url).output.startswith("Valid.")
    table = Path("out/turns.jsonl")
    table.write_bytes(table.read_bytes().replace(b'"role":"wolf"', b'"role":"seer"', 1))
    assert "is not what the records give" in invoke("verify", "out", "--keys", arena.url).stderr
