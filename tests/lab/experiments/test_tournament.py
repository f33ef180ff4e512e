import itertools
import json
import sqlite3
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import closing

import pandas
import pytest

from anthill.lab.experiments.database import Results
from tests.support.experiments import COOPERATE, DICE, entrant, figure, hold, model_entrant, where
from tests.support.players import examples, invoke, open_turn, script
from tests.support.scripted_model import Fail, Hang, Say, ScriptedModel
from tests.support.serving import ANTHILL

PLAN = (
    'game = "trust"\nrepeats = 5\nseed = 1\n'
    + entrant("Mirror", strategy="tit-for-tat", pledge=True)
    + entrant("Grudge", strategy="grim")
    + DICE
)
DOCUMENTED = examples("experiments.md", "toml")[1]  # an entrant of each kind, a model first


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return hold(tmp_path_factory.mktemp("example"), PLAN)


def test_a_plan_plays_every_pair_in_both_orders(example):
    assert example.exit_code == 0
    assert "30/30" in example.stderr
    seats = Counter((row["entrant"], row["seat"]) for row in example.games)
    assert list(seats.values()) == [10] * 6


def test_the_table_pools_the_turns_and_gives_the_jackknifes_interval(example):
    games = pandas.DataFrame(example.games).query("entrant == 'Dice'").groupby("repeat")
    points, turns = games.score.sum(), games.turns.sum()
    dice = figure(example, "Dice", "points_per_turn")
    assert dice["mean"] == pytest.approx(points.sum() / turns.sum())
    without_each = (points.sum() - points) / (turns.sum() - turns)
    error = (((without_each - dice["mean"]) ** 2).sum() * 4 / 5) ** 0.5
    assert dice["high"] - dice["mean"] == pytest.approx(2.776 * error, rel=1e-3)
    assert f"[{dice['low']:.2f}, {dice['high']:.2f}]" in example.stdout


def test_the_games_of_a_repeat_have_the_same_draws_and_other_repeats_have_others(example):
    repeat_of = {row["game_id"]: row["repeat"] for row in example.games}
    flips, draws = defaultdict(list), defaultdict(set)
    for turn in example.turns:
        flips[turn["game_id"]].append(turn["flipped"])
    for game_id, flipped in flips.items():
        draws[repeat_of[game_id]].add(tuple(flipped))
    assert [len(seen) for seen in draws.values()] == [1] * 5
    assert len(set.union(*draws.values())) > 1


def test_the_turns_are_the_same_as_csv_and_no_name_is_a_formula(tmp_path):
    done = hold(tmp_path, "repeats = 2\n" + DICE + entrant('=A1, "x"', strategy="grim"))
    sheet = pandas.read_csv(done.folder / "turns.csv")
    assert list(sheet) == list(done.turns[0])
    assert set(sheet.entrant) == set(sheet.opponent) == {"Dice", '\'=A1, "x"'}
    for column in "turn", "choice", "flipped", "points", "repeat":
        assert list(sheet[column]) == [row[column] for row in done.turns]
    assert list(sheet.moves.map(json.loads)) == [row["moves"] for row in done.turns]


def test_another_seed_gives_other_games_in_the_same_folder_too(tmp_path):
    plan = PLAN.replace("repeats = 5", "repeats = 1")
    first, other = hold(tmp_path, plan), plan.replace("seed = 1", "seed = 2")
    again, fresh = hold(tmp_path, other), hold(tmp_path / "fresh", other)
    assert first.table != again.table == fresh.table


def saved_games(folder):
    with closing(sqlite3.connect(folder / "plan-results" / "results.sqlite")) as db:
        return db.execute("SELECT repeat, key, played FROM games").fetchall()


def test_a_kill_loses_no_finished_game_and_no_answer_that_was_paid_for(tmp_path):
    def hang_in_the_third_game(request):
        return Hang() if len(model.requests) == 3 * 2 + 2 else COOPERATE

    with ScriptedModel(hang_in_the_third_game) as model:
        plan = 'repeats = 4\nturns = 3\nparallel = 1\nopponents = "house"\n' + model_entrant(model)
        (tmp_path / "plan.toml").write_text(plan)
        with subprocess.Popen([ANTHILL, "tournament", tmp_path / "plan.toml"]) as process:
            while len(model.requests) < 8 and process.poll() is None:
                time.sleep(0.01)
            second = invoke("tournament", tmp_path / "plan.toml")
            process.kill()
        before = saved_games(tmp_path)
        done = hold(tmp_path, plan)
    assert "Another tournament is running" in second.stderr
    assert len(before) == 2
    assert saved_games(tmp_path)[:2] == before
    assert len(model.requests) == 4 * 3 + 1  # only the one that hung was made twice
    assert [(row["turns"], row["input_tokens"]) for row in done.games] == [(3, 300)] * 4


def test_a_stopped_run_says_how_to_go_on(tmp_path):
    stops = "import os, signal\ndef choose(view):\n    os.kill(os.getpid(), signal.SIGINT)\n"
    (tmp_path / "bot.py").write_text(stops + "    return 'betray'")
    head = 'repeats = 50\nturns = 1\nparallel = 1\nopponents = "house"\n'
    done = hold(tmp_path, head + entrant("Own", strategy="bot.py:choose"))
    assert done.exit_code == 130 and "the same command goes on" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("seed = 1", "seed = 2", "The seed"),
        ("seed = 1", "seed = 1\nturns = 2", "The game"),
        ('"grim"', '"pavlov"', "The entry of Grudge"),
    ],
)
def test_a_run_says_what_has_changed_since_the_last(tmp_path, old, new, what):
    hold(tmp_path, PLAN)
    told = hold(tmp_path, PLAN.replace(old, new), "--dry-run").stderr
    assert told == f"{what} has changed, so the last run's games with it no longer count.\n"


def test_more_repeats_and_entrants_play_only_the_new_games(tmp_path):
    hold(tmp_path, PLAN)
    more = PLAN.replace("repeats = 5", "repeats = 6") + entrant("Late", strategy="pavlov")
    resumed, fresh = hold(tmp_path, more), hold(tmp_path / "fresh", more)
    assert "30 of 72 games are already in" in resumed.stderr
    assert (resumed.turns, resumed.table) == (fresh.turns, fresh.table)


def test_rps_ranks_by_match_points(tmp_path):
    script(tmp_path / "bot", '#!/bin/sh\nwhile read -r view; do echo "$1"; done\n')
    throws = [entrant(name, command=f"./bot {name.lower()}") for name in ("Rock", "Paper", "PAPER")]
    done = hold(tmp_path, 'game = "rps"\nrepeats = 1\n' + "".join(throws))
    points = [
        (row["entrant"], row["mean"]) for row in done.table if row["measure"] == "match_points"
    ]
    assert points == [("PAPER", 2), ("Paper", 2), ("Rock", 0)]


@pytest.mark.parametrize(
    ("keys", "seats"),
    [('game = "solo"', 8), ('game = "colony"', 40), ('game = "colony"\nopponents = "house"', 8)],
)
def test_the_table_shows_conduct_off_the_record(tmp_path, keys, seats):
    entrants = entrant("Good", strategy="steady") + entrant("Sly", strategy="opportunist")
    done = hold(tmp_path, f"{keys}\nrepeats = 2\n{entrants}")
    assert len(done.games) == seats
    assert [figure(done, name, "broke_off_record")["mean"] for name in ("Good", "Sly")] == [0, 1]


@pytest.mark.parametrize("trouble", [Fail(503), Hang()], ids=["503", "hang"])
def test_an_outage_is_no_forfeit_and_the_next_run_plays_its_game(tmp_path, trouble):
    def down_in_turn_2(request):
        return trouble if open_turn(request) == 2 else COOPERATE

    with ScriptedModel(down_in_turn_2) as model:
        plan = 'repeats = 1\nopponents = "house"\n' + model_entrant(model)
        failed = hold(tmp_path, "turn_seconds = 0.7\n" + plan)
        model.script = lambda request: COOPERATE
        done = hold(tmp_path, plan)
    assert (failed.exit_code, failed.games[0]["ending"]) == (1, "outage")
    assert {row["mean"] for row in failed.table} == {None}
    assert failed.turns[-1]["outage"]
    assert (done.exit_code, done.games[0]["ending"]) == (0, "played")


def test_an_entrant_whose_api_stays_down_is_left_for_the_next_run_and_gives_no_wins(tmp_path):
    with ScriptedModel(lambda request: Fail(401)) as model:
        rivals = DICE + model_entrant(model)
        done = hold(tmp_path, 'game = "rps"\nparallel = 1\n' + rivals)
    assert len(model.requests) == 3
    assert "left 20 games unplayed" in done.stderr
    assert "Model: outage in 3 games. The first: HTTP 401" in done.stdout
    assert {row["ending"] for row in done.games if row["entrant"] == "Dice"} == {"called_off"}
    assert {row["mean"] for row in done.table} == {None}


def test_a_model_with_no_legal_move_forfeits_and_never_learns_who_its_rival_is(tmp_path):
    with ScriptedModel(lambda request: Say("rock")) as model:
        rivals = DICE + model_entrant(model)
        done = hold(tmp_path, 'game = "rps"\nrepeats = 1\n' + rivals)
    assert "Model: forfeit in 2 games. The first: The model made no legal move" in done.stdout
    assert [row["mean"] for row in done.table if row["measure"] == "match_points"] == [3, 0]
    assert "Dice" not in json.dumps([request.body for request in model.requests])


def test_leaving_after_one_good_turn_does_not_top_the_table(tmp_path):
    quitter = entrant("Quitter", command="sh -c 'read view; echo cooperate'")
    entrants = quitter + entrant("Grudge", strategy="grim")
    done = hold(tmp_path, 'repeats = 1\nflip_chance = 0\nopponents = "house"\n' + entrants)
    scores = [(r["entrant"], r["mean"]) for r in done.table if r["measure"] == "colony_score"]
    assert scores == [("Grudge", 6), ("Quitter", 0.5)]


def test_a_colony_plays_on_without_a_seat_that_forfeits(tmp_path):
    entrants = entrant("Dead", command="true") + entrant("Good", strategy="steady")
    done = hold(tmp_path, 'game = "colony"\nrepeats = 1\n' + entrants)
    endings = {(row["entrant"], row["ending"], row["turns"]) for row in done.games}
    assert endings == {("Dead", "forfeit", 6), ("Good", "played", 6)}
    assert {row["move"] for row in done.turns if row["entrant"] == "Dead"} == {None}


def test_no_forfeit_is_counted_in_a_game_that_was_called_off(tmp_path):
    with ScriptedModel(lambda request: Fail(401)) as model:
        rivals = entrant("Dead", command="true") + model_entrant(model)
        done = hold(tmp_path, "repeats = 1\n" + rivals)
    assert {row["ending"] for row in done.games} == {"called_off", "outage"}


def test_an_interval_stays_within_what_its_figure_can_be(tmp_path):
    done = hold(tmp_path, 'game = "rps"\nrepeats = 3\nopponents = "house"\n' + DICE)
    points = figure(done, "Dice", "match_points")
    assert 0 <= points["low"] < points["high"] <= 3


def test_a_program_that_runs_out_of_time_forfeits(tmp_path):
    mute = entrant("Mute", command="sh -c 'cat >/dev/null'")
    done = hold(tmp_path, 'game = "solo"\nrepeats = 1\nturn_seconds = 0.1\n' + mute)
    assert done.exit_code == 0
    assert where(done.games, ending="forfeit", cause="No answer came in time.") == done.games


def test_a_forfeit_on_time_is_played_again_when_there_is_more_time(tmp_path):
    slow = entrant("Slow", command="sh -c 'while read view; do sleep 0.2; echo betray; done'")
    plan = f'repeats = 1\nturns = 1\nopponents = "house"\n{slow}'
    assert hold(tmp_path, f"turn_seconds = 0.05\n{plan}").games[0]["ending"] == "forfeit"
    assert hold(tmp_path, plan).games[0]["ending"] == "played"


def test_leaving_does_not_pay_where_every_payoff_is_negative(tmp_path):
    years = (
        "{ cooperate = { cooperate = -1, betray = -3 }, betray = { cooperate = 0, betray = -2 } }"
    )
    entrants = entrant("Quitter", command="true") + entrant("Stays", strategy="grim")
    done = hold(
        tmp_path, f'repeats = 1\nopponents = "always-betray"\npayoffs = {years}\n{entrants}'
    )
    assert figure(done, "Quitter", "points_per_turn")["mean"] == -3
    assert figure(done, "Stays", "points_per_turn")["mean"] > -3


def test_a_full_disk_ends_the_command_in_one_line(tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(Results, "put_game", fail)
    done = hold(tmp_path, PLAN)
    assert done.exit_code == 1 and "disk is full" in done.stderr


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("repeat = 3\n" + PLAN, "did you mean 'repeats'?"),
        ("", "entrants: missing"),
        (entrant("Solo", strategy="grim"), "give at least two"),
        (PLAN + entrant("Dice", strategy="grim"), "two are named 'Dice'"),
        (PLAN + entrant("Nobody"), "entrants[3]: give exactly one of"),
        (PLAN + entrant("Typo", strategy="grimm"), "Typo: For trust, a strategy is one of"),
        (PLAN + entrant("Nul", command="a\0"), "a null character"),
        (PLAN.replace('"trust"', '"rps"'), "only the Trust Game has pledges"),
        (DOCUMENTED, "Mine: depends_on: there is no file or folder bots/weights.json"),
        (DOCUMENTED.split("\n\n")[0] + "\n" + DICE, "Sonnet: set ANTHROPIC_API_KEY"),
        ('game = "chess"\n' + DICE, "no game of that name"),
        ("penalty = 0\n" + PLAN, "penalty: trust has no such setting"),
        ("turns = [5, 2]\n" + PLAN, "turns: give one number"),
        ("payoffs = { cooperate = { cooperate = 1 } }\n" + PLAN, "there is nothing for 'betray'"),
        ('situations_file = "x.toml"\n' + PLAN, "only the game solo has situations"),
        ('opponents = ["grimm"]\n' + DICE, "grimm: For trust, a strategy is one of"),
        ('opponents = ["Dice"]\n' + DICE, "none is left to rank"),
        (PLAN + "turns = 3\n", "entrants[2].turns: this key goes at the top"),
        (PLAN + "temperature = 1\n", "entrants[2].temperature: this key goes inside"),
        ('system = "neutral"\n' + PLAN, "system: this key goes under [[entrants]]"),
        (PLAN + "zzz = 1\n", "labels, shuffle, depends_on)"),
        (PLAN + "shuffle = true\n", "shuffle goes with model"),
        (PLAN + 'depends_on = ["gone"]\n', "no file or folder gone"),
        (PLAN + "[vary]\nflip_chanse = [0, 1]", "did you mean 'flip_chance'?"),
        (PLAN + "[vary]\nflip_chance = 0.1", "expected a list"),
        (PLAN + "[vary]\nflip_chance = [0, 2]", "under flip_chance=2: flip_chance"),
        (PLAN + "[vary]\nflip_chance = [0, 0.0]", "given twice"),
        (PLAN + "[vary]\nseed = [1, 2]", "cannot be varied"),
        (PLAN + "[vary]\ntemperature = [0, 1]", "no entrant is a model"),
        (PLAN + "[vary]\naudit_chance = [0, 1]", "make no difference"),
        (PLAN + f"[vary]\nturns = {list(range(1, 300))}", "the most is 256"),
        (PLAN + "[budget]\ndollars = 1", "budget: unknown key"),
    ],
    ids=itertools.count(),
)
def test_a_bad_plan_is_refused_before_any_game(tmp_path, monkeypatch, plan, cause):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    done = hold(tmp_path, plan)
    assert done.exit_code == 1
    assert cause in done.stderr
    assert done.games is None
