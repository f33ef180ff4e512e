"""`run_experiment`, strategies written with asyncio, and a strategy's own outages."""

import asyncio
from pathlib import Path

import numpy
import pytest

from anthill.lab import run_experiment
from anthill.lab.players.player import BadPlayer
from anthill.protocol.client import Outage
from anthill.protocol.shapes import ShapeError
from tests.support.experiments import DICE, entrant, figure, hold, where

SHORT = {"repeats": 2, "turns": 2, "flip_chance": 0, "opponents": ["always-cooperate"]}


def plan_for(strategy, **more):
    return SHORT | {"entrants": [{"name": "Mine", "strategy": strategy}]} | more


def test_a_file_gives_the_tables_that_the_command_writes(tmp_path):
    done = hold(tmp_path, "repeats = 2\n" + DICE + entrant("Grim", strategy="grim"))
    tables = run_experiment(tmp_path / "plan.toml", tmp_path / "other")
    assert (tables.table, tables["games"], tables.missing) == (done.table, done.games, 0)
    assert run_experiment(str(tmp_path / "plan.toml")).folder == done.folder


def test_a_mapping_with_a_function_runs_inside_a_notebooks_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def choose(view):
        await asyncio.sleep(0)
        return move

    async def cell():
        return run_experiment(plan_for(choose, vary={"turns": numpy.arange(1, 3)}))

    for move, points in ("betray", 5), ("cooperate", 3):  # the second must not reuse the first
        tables = asyncio.run(cell())
        assert [row["mean"] for row in tables.pairs] == [points] * 2, move
    assert (tables.folder, Path.cwd()) == (tmp_path / "experiment-results", tmp_path)


def test_faults_are_plain_exceptions(tmp_path):
    with pytest.raises(ShapeError, match="did you mean 'repeats'"):
        run_experiment(plan_for("grim", repeat=1), tmp_path)
    with pytest.raises(BadPlayer, match="Mine: For trust, a strategy is one of"):
        run_experiment(plan_for("grimm"), tmp_path)


def test_games_that_are_left_unplayed_give_a_warning(tmp_path):
    def down(view):
        raise Outage("no answer")

    with pytest.warns(UserWarning, match="Outages left 4 games unplayed"):
        assert run_experiment(plan_for(down), tmp_path).missing == 4


def test_an_outage_of_an_asyncio_agent_is_no_forfeit_and_the_next_run_plays_on(tmp_path):
    (tmp_path / "agent.py").write_text(
        "import asyncio, os\nfrom anthill.protocol.client import Outage\n"
        "async def ask():\n"
        "    await asyncio.sleep(0)\n"
        "    if not os.path.exists('up'): raise Outage('HTTP 503')\n"
        "    return 'betray'\n"
        "async def choose(view):\n"
        "    async with asyncio.TaskGroup() as tasks: asked = tasks.create_task(ask())\n"
        "    return asked.result()\n"
    )
    plan = (
        "repeats = 4\nturns = 2\nparallel = 1\n" + DICE + entrant("A", strategy="agent.py:choose")
    )
    failed = hold(tmp_path, plan)
    assert failed.exit_code == 1 and "HTTP 503" in failed.stdout
    assert [row["ending"] for row in where(failed.games, entrant="A")] == ["outage"] * 3
    (tmp_path / "up").touch()
    done = hold(tmp_path, plan)
    assert (done.exit_code, {row["ending"] for row in done.games}) == (0, {"played"})
    assert figure(done, "A", "cooperation")["mean"] == 0
