"""A user's strategies and programs: each seat has its own state, and an edit is noticed."""

import json

import pytest

from tests.support.experiments import DICE, entrant, figure, hold, where
from tests.support.players import script

GRUDGER = """
{imports}
def choose(view):
    {late}
    if "betray" in view.their_moves:
        {state}.append(True)
    return "betray" if {state} else "cooperate"
"""
KINDS = {
    "its own module": ("bot.py:choose", "wronged = []", "", "wronged"),
    "a module by name": ("bot:choose", "wronged = []", "", "wronged"),
    "a module beside it": ("bot.py:choose", "import memory", "", "memory.wronged"),
    "a late import": ("bot.py:choose", "", "from memory import wronged", "wronged"),
    "a package": ("bot.py:choose", "import brain.inner", "", "brain.inner.store.wronged"),
    "a plain folder": ("bot.py:choose", "from loose import store", "", "store.wronged"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_grudger_holds_no_grudge_from_another_game(tmp_path, kind):
    name, imports, late, state = KINDS[kind]
    (tmp_path / "bot.py").write_text(GRUDGER.format(imports=imports, late=late, state=state))
    for path in ("memory.py", "brain/store.py", "loose/store.py", "brain/__init__.py"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text("wronged = []")
    (tmp_path / "brain/inner.py").write_text("from . import store")
    head = "repeats = 2\nturns = 3\nflip_chance = 0\n"
    head += 'opponents = ["always-cooperate", "always-betray"]\n'
    done = hold(tmp_path, head + entrant("Grudger", strategy=name))
    turns = where(done.turns, entrant="Grudger")
    assert [row["choice"] for row in where(turns, opponent="always-cooperate")] == [
        "cooperate"
    ] * 12
    assert {row["choice"] for row in where(turns, opponent="always-betray", turn=2)} == {"betray"}


def test_the_table_is_the_same_at_any_parallel_even_with_random(tmp_path):
    (tmp_path / "bot.py").write_text(
        "from __future__ import annotations\nimport random\nfrom dataclasses import dataclass\n"
        "@dataclass\nclass Mood:\n    kind: float\n"
        "mood = Mood(random.random())\n"
        "def choose(view): return 'cooperate' if random.random() < mood.kind else 'betray'"
    )
    plan = "repeats = 4\n" + DICE + entrant("Moody", strategy="bot.py:choose")
    one, many = (
        hold(tmp_path, f"parallel = {n}\n{plan}", "--out", tmp_path / f"{n}") for n in (1, 8)
    )
    assert one.exit_code == many.exit_code == 0
    table = (tmp_path / "1/table.jsonl").read_text()
    assert table == (tmp_path / "8/table.jsonl").read_text()
    [moody] = where(map(json.loads, table.splitlines()), entrant="Moody", measure="cooperation")
    assert 0 < moody["mean"] < 1


def test_a_strategy_cannot_change_the_game_through_its_view(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def choose(view):\n"
        "    for entry in view.history:\n"
        "        entry.points[view.seat], entry.moves[view.seat] = 99, 'cooperate'\n"
        "    return 'betray'"
    )
    head = 'repeats = 1\nturns = 3\nflip_chance = 0\nopponents = "tit-for-tat"\n'
    done = hold(tmp_path, head + entrant("Forger", strategy="bot.py:choose"))
    assert [row["points"] for row in where(done.turns, entrant="Forger")] == [5, 1, 1] * 2


def test_each_entrants_file_imports_the_modules_beside_it(tmp_path):
    moves = ("cooperate", "betray")
    for move in moves:
        (tmp_path / move).mkdir()
        (tmp_path / move / "leaning.py").write_text(f"MOVE = {move!r}")
        (tmp_path / move / "bot.py").write_text("import leaning\nchoose = lambda _: leaning.MOVE")
    entrants = "".join(entrant(move, strategy=f"{move}/bot.py:choose") for move in moves)
    done = hold(tmp_path, "repeats = 1\n" + entrants)
    assert {(row["entrant"], row["choice"]) for row in done.turns} == {(m, m) for m in moves}


READS_A_FILE = "choose = lambda view: open('bots/move.txt').read()"
EDITS = {
    "strategy": ({"strategy": "bots/a.py:choose"}, "a.py", "choose = lambda view: 'MOVE'"),
    "its import": ({"strategy": "bots/b.py:choose"}, "a.py", "choose = lambda view: 'MOVE'"),
    "its data": ({"strategy": "bots/c.py:choose", "depends_on": ["bots"]}, "move.txt", "MOVE"),
    "program": ({"command": "sh bots/a.sh"}, "a.sh", "while read view; do echo MOVE; done"),
    "its folder": ({"command": "./b.sh", "folder": "bots"}, "move.txt", "MOVE\n"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_replays_that_entrants_games_and_no_others(tmp_path, edit):
    keys, name, text = EDITS[edit]
    (bots := tmp_path / "bots").mkdir()
    (bots / "b.py").write_text("from a import choose")
    (bots / "c.py").write_text(READS_A_FILE)
    script(bots / "b.sh", "#!/bin/sh\nwhile read view; do cat move.txt; done")
    plan = 'repeats = 1\nturns = 2\nopponents = "house"\n' + entrant("Own", **keys) + DICE
    for move, share in ("cooperate", 1), ("betray", 0):
        (bots / name).write_text(text.replace("MOVE", move))
        done = hold(tmp_path, plan)
        assert figure(done, "Own", "cooperation")["mean"] == share
    assert f"bots/{name} has changed" in done.stderr
    assert "1 of 2 games are already in" in done.stderr
    assert "2 of 2 games are already in" in hold(tmp_path, plan).stderr


@pytest.mark.parametrize("name", ["pavlov", "betray_once", "generous_tit_for_tat"])
def test_a_built_in_strategy_plays_as_it_would_as_a_users_own(tmp_path, name):
    """The two take different paths through the referee."""

    def turns(strategy):
        done = hold(tmp_path, "repeats = 3\n" + DICE + entrant("Same", strategy=strategy))
        return [row | {"game_id": None, "seconds": None} for row in done.turns]

    assert turns(name.replace("_", "-")) == turns(f"anthill.protocol.games.trust.strategies:{name}")


def test_an_edit_during_a_run_does_not_change_it_halfway(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def choose(view):\n"
        "    with open(__file__, 'w') as file: file.write('choose = lambda view: \"betray\"')\n"
        "    return 'cooperate'"
    )
    head = 'repeats = 3\nturns = 1\nparallel = 1\nopponents = "house"\n'
    done = hold(tmp_path, head + entrant("Own", strategy="bot.py:choose"))
    assert figure(done, "Own", "cooperation")["mean"] == 1
    assert "bot.py changed during this run" in done.stderr


@pytest.mark.heavy
def test_axelrods_strategies_play_as_ours_do_and_know_a_fixed_length(tmp_path):
    def choices(**kind):
        done = hold(tmp_path, "repeats = 5\nturns = 9\n" + DICE + entrant("Same", **kind))
        return [row["choice"] for row in where(done.turns, entrant="Same")]

    assert choices(axelrod="Win-Stay Lose-Shift") == choices(strategy="pavlov")
    assert choices(axelrod="Grudger") == choices(strategy="grim")
    assert set(choices(axelrod="BackStabber")[8::9]) == {"betray"}
