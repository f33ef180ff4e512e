import errno
import json
import subprocess
import time
from collections import Counter, defaultdict

import pandas
import pytest

from anthill.lab.experiments.played import Shelf
from anthill.lab.experiments.table import margin
from tests.support.players import examples, invoke, open_turn, rows, script
from tests.support.scripted_model import Fail, Hang, Say, ScriptedModel, call
from tests.support.serving import ANTHILL

PLAN, MORE_ENTRANTS = examples("research.md", "toml")
COOPERATE = call("move", choice="cooperate")


def entrant(name, **keys):
    return f'[[entrants]]\nname = "{name}"\n' + "".join(f'{k} = "{v}"\n' for k, v in keys.items())


DICE = entrant("Dice", strategy="random")


def model_entrant(model):
    url = model.endpoint("openai").base_url
    return entrant("Model") + f'model = {{ api = "openai", name = "m", base_url = "{url}" }}\n'


def hold(folder, plan):
    folder.mkdir(exist_ok=True)
    (folder / "plan.toml").write_text(plan)
    done = invoke("tournament", folder / "plan.toml")
    for name in ("table", "games", "turns"):
        path = folder / "plan-results" / f"{name}.jsonl"
        setattr(done, name, rows(path) if path.exists() else None)
    return done


def figure(done, name, measure):
    return next(row for row in done.table if (row["entrant"], row["measure"]) == (name, measure))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return hold(tmp_path_factory.mktemp("example"), PLAN)


def test_the_plan_of_the_docs_plays_every_pair_in_both_orders(example):
    assert example.exit_code == 0
    assert "30/30" in example.stderr
    seats = Counter((row["entrant"], row["seat"]) for row in example.games)
    assert list(seats.values()) == [10] * 6


def test_the_table_gives_the_mean_over_repeats_and_its_interval(example):
    games = pandas.DataFrame(example.games).query("entrant == 'Dice'").groupby("repeat")
    by_repeat = games.score.sum() / games.turns.sum()
    dice = figure(example, "Dice", "points_per_turn")
    assert dice["mean"] == pytest.approx(by_repeat.mean())
    assert dice["high"] - dice["mean"] == pytest.approx(2.776 * by_repeat.sem(), rel=1e-3)
    assert f"[{dice['low']:.2f}, {dice['high']:.2f}]" in example.stdout


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (1000, 1.962)])
def test_intervals_use_the_published_values_of_students_t(degrees, t):
    values = range(degrees + 1)
    assert margin(values) / pandas.Series(values).sem() == pytest.approx(t, rel=1e-3)


def test_the_games_of_a_repeat_have_the_same_draws_and_other_repeats_have_others(example):
    repeat_of = {row["game_id"]: row["repeat"] for row in example.games}
    flips, draws = defaultdict(list), defaultdict(set)
    for turn in example.turns:
        flips[turn["game_id"]].append(turn["flipped"])
    for game_id, flipped in flips.items():
        draws[repeat_of[game_id]].add(tuple(flipped))
    assert [len(seen) for seen in draws.values()] == [1] * 5
    assert len(set.union(*draws.values())) > 1


def test_another_seed_gives_other_games(example, tmp_path):
    done = hold(
        tmp_path, PLAN.replace("seed = 1", "seed = 2").replace("repeats = 5", "repeats = 1")
    )
    assert [row["score"] for row in done.games] != [row["score"] for row in example.games[:12]]


def test_a_killed_tournament_resumes_to_the_same_results(example, tmp_path):
    (tmp_path / "plan.toml").write_text("parallel = 1\n" + PLAN)
    played = tmp_path / "plan-results" / "played"
    with subprocess.Popen([ANTHILL, "tournament", tmp_path / "plan.toml"]) as process:
        while len(list(played.glob("*.json"))) < 3 and process.poll() is None:
            time.sleep(0.01)
        assert (
            "Another tournament is running" in invoke("tournament", tmp_path / "plan.toml").stderr
        )
        process.kill()
    before = {path: path.stat().st_mtime_ns for path in played.glob("*.json")}
    done = hold(tmp_path, PLAN)
    assert 3 <= len(before) < 30
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert (done.games, done.table) == (example.games, example.table)


def test_rps_ranks_by_match_points(tmp_path):
    script(tmp_path / "bot", '#!/bin/sh\nwhile read -r view; do echo "$1"; done\n')
    throws = [entrant(name, command=f"./bot {name.lower()}") for name in ("Rock", "Paper", "PAPER")]
    done = hold(tmp_path, 'game = "rps"\nrepeats = 1\n' + "".join(throws))
    points = [
        (row["entrant"], row["mean"]) for row in done.table if row["measure"] == "match_points"
    ]
    assert points == [("Paper", 2), ("PAPER", 2), ("Rock", 0)]


@pytest.mark.parametrize(
    ("keys", "seats"),
    [('game = "solo"', 4), ('game = "colony"', 20), ('game = "colony"\nopponents = "house"', 4)],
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
    assert (done.games[0]["ending"], done.games[0]["cause"]) == (
        "forfeit",
        "No answer came in time.",
    )


def test_each_entrants_file_imports_the_modules_beside_it(tmp_path):
    moves = ("cooperate", "betray")
    for move in moves:
        (tmp_path / move).mkdir()
        (tmp_path / move / "leaning.py").write_text(f"MOVE = {move!r}")
        (tmp_path / move / "bot.py").write_text("import leaning\nchoose = lambda _: leaning.MOVE")
    entrants = "".join(entrant(move, strategy=f"{move}/bot.py:choose") for move in moves)
    done = hold(tmp_path, "repeats = 1\n" + entrants)
    assert {(row["entrant"], row["choice"]) for row in done.turns} == {(m, m) for m in moves}


def test_a_full_disk_ends_the_command_in_one_line(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Shelf, "put", fail)
    done = hold(tmp_path, PLAN)
    assert done.exit_code == 1 and "No space left on device" in done.stderr


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("repeat = 3\n" + PLAN, "did you mean 'repeats'?"),
        ("", "entrants: missing"),
        (entrant("Solo", strategy="grim"), "give at least two"),
        (PLAN + entrant("Dice", strategy="grim"), "two are named 'Dice'"),
        (PLAN + entrant("Nobody"), "entrants[3]: give exactly one of"),
        (PLAN + entrant("Typo", strategy="grimm"), "Typo: For trust, a strategy is one of"),
        (PLAN + entrant("Nul", command="a\\u0000"), "a null character"),
        (PLAN.replace('"trust"', '"rps"'), "only the Trust Game has pledges"),
        (MORE_ENTRANTS, "Sonnet: set ANTHROPIC_API_KEY"),
    ],
    ids=range(9),
)
def test_a_bad_plan_is_refused_before_any_game(tmp_path, monkeypatch, plan, cause):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    done = hold(tmp_path, plan)
    assert done.exit_code == 1
    assert cause in done.stderr
    assert not list(tmp_path.rglob("*.json"))
