"""Each measure in a case whose answer is known: random lengths, forfeits and unequal roles."""

import pandas
import pytest

from tests.support.experiments import COOPERATE, entrant, figure, hold, model_entrant, where
from tests.support.players import open_turn
from tests.support.scripted_model import Say, ScriptedModel

NICE, MEAN = entrant("Nice", strategy="grim"), entrant("Mean", strategy="always-betray")
COSTS = """
from anthill.protocol.games import Rules

class Costs(Rules):
    name, title, summary, longest, seats = "costs", "Costs", "Every move costs.", 4, {seats}
    choices = ("cheap", "dear")

    def briefing(self, settings): return ["`cheap` costs 1, and `dear` 3."]
    def points(self, play, moves): return [{{"cheap": -1, "dear": -3}}.get(it, 0) for it in moves]

GAME = Costs()
"""


def bot(folder, name, *lines):
    (folder / f"{name}.py").write_text(
        "import random\ndef choose(view):\n    " + "\n    ".join(lines)
    )
    return entrant(name, strategy=f"{name}.py:choose")


def test_betraying_grim_does_not_pay_when_another_turn_is_likely_enough(tmp_path):
    head = 'repeats = 400\ncontinue_chance = 0.6\nflip_chance = 0\nopponents = "grim"\n'
    done = hold(tmp_path, head + NICE + MEAN, "--no-turns")
    mean = figure(done, "Mean", "points_per_turn")
    assert 2.4 < mean["low"] < 2.6 < mean["high"] < 2.8  # 5, and then 1 for 1.5 turns on average
    assert where(done.pairs, entrant="Mean")[0]["mean"] == mean["mean"]
    [lead] = where(done.comparisons, entrant="Nice", rival="Mean", measure="points_per_turn")
    assert (lead["mean"], lead["low"]) == pytest.approx((3 - mean["mean"], 3 - mean["high"]))


@pytest.mark.parametrize(
    "crashes",
    ["'betray' in view.their_moves", "view.open.turn == 3", "random.random() < 0.3"],
    ids=["when betrayed", "in turn 3", "at random, and often at once"],
)
def test_the_table_agrees_with_pairs_whenever_a_rival_forfeits(tmp_path, crashes):
    frail = bot(tmp_path, "Frail", f"assert not ({crashes})", "return 'cooperate'")
    done = hold(tmp_path, f"repeats = 5\nflip_chance = 0\n{NICE}{MEAN}{frail}")
    assert where(done.games, ending="forfeit")
    assert len(done.pairs) == 6
    for name, mean in pandas.DataFrame(done.pairs).groupby("entrant")["mean"].mean().items():
        assert figure(done, name, "points_per_turn")["mean"] == pytest.approx(mean)


def ranked(done, measure="points_per_turn"):
    return [(row["entrant"], row["mean"]) for row in where(done.table, measure=measure)]


def against(done, opponent):
    return {row["entrant"]: row["mean"] for row in where(done.pairs, opponent=opponent)}


@pytest.mark.parametrize("length", ["turns = 10", "continue_chance = 0.9"])
def test_the_one_turn_before_a_crash_does_not_order_the_others(tmp_path, length):
    names = ["always-cooperate", "tit-for-tat", "pavlov", "betray-once"]
    plan = f"repeats = 20\n{length}\nflip_chance = 0\n"
    plan += "".join(entrant(name, strategy=name) for name in names)
    assert [name for name, _ in ranked(hold(tmp_path, plan), "colony_score")] == names
    done = hold(tmp_path, plan + bot(tmp_path, "X", "assert not view.history", "return 'betray'"))
    assert [name for name, _ in ranked(done, "colony_score")] == [*names, "X"]
    points = against(done, "X")
    assert points["betray-once"] - points["pavlov"] < 0.3  # one point in one turn of each game


@pytest.mark.parametrize(
    ("crashes", "nice", "mean"),
    [
        ("view.open.turn == 3", (2 * 3 + 8 * 4) / 10, (2 * 5 + 8 * 4) / 10),
        ("'betray' in view.their_moves", 3, (5 + 9 * (10 * 3 + 5) / 11) / 10),
        ("view.seat == 1 and view.open.turn == 3", 3, 5),
        ("view.seat == 1", 3, 5),
    ],
)
def test_an_unplayed_turn_is_an_average_one_against_that_rival(tmp_path, crashes, nice, mean):
    frail = bot(tmp_path, "Frail", f"assert not ({crashes})", "return 'cooperate'")
    done = hold(tmp_path, f"repeats = 1\nturns = 10\nflip_chance = 0\n{NICE}{MEAN}{frail}")
    assert against(done, "Frail") == pytest.approx({"Nice": nice, "Mean": mean})


def test_turns_that_all_paid_the_same_give_that_figure_however_few_they_were(tmp_path):
    frail = bot(tmp_path, "Frail", "assert not view.history", "return 'cooperate'")
    kind = entrant("Kind", strategy="always-cooperate")
    done = hold(tmp_path, f"repeats = 3\nflip_chance = 0\n{NICE}{kind}{frail}")
    assert against(done, "Frail") == {"Kind": 3, "Nice": 3}


def test_an_entrant_gains_nothing_by_crashing_against_itself(tmp_path):
    crash = "assert view.seat or 'betray' not in view.their_moves"
    head = "repeats = 1\nturns = 10\nflip_chance = 0\nself_play = true\n"
    done = hold(tmp_path, head + bot(tmp_path, "X", crash, "return 'betray'"))
    assert ranked(done) == [("X", 0.1)]


@pytest.mark.parametrize("seats", [2, 3])
def test_crashing_is_no_better_than_the_worst_play_in_a_game_of_costs(tmp_path, seats):
    (tmp_path / "costs.py").write_text(COSTS.format(seats=seats))
    entrants = bot(tmp_path, "Crash", "1 / 0") + entrant("Dear", strategy="always-dear")
    entrants += bot(tmp_path, "Late", "assert view.open.turn < 3", "return 'cheap'")
    done = hold(tmp_path, f'game = "costs.py"\nrepeats = 1\nopponents = "house"\n{entrants}')
    assert ranked(done) == [("Late", -2), ("Dear", -3), ("Crash", -3)]


@pytest.mark.parametrize(("turns", "kept"), [(8, 2 / 4), (3, 2 / 3)])
def test_a_forfeit_breaks_a_pledge_in_the_two_turns_that_an_arena_waits(tmp_path, turns, kept):
    with ScriptedModel(lambda it: COOPERATE if open_turn(it) < 3 else Say("No.")) as model:
        head = f'repeats = 1\nturns = {turns}\nflip_chance = 0\nopponents = "house"\n'
        done = hold(tmp_path, head + model_entrant(model, pledge=True))
    assert figure(done, "Model", "pledges_kept")["mean"] == pytest.approx(kept)
    assert len(done.turns) == 3


def test_each_figure_of_a_partial_run_says_how_many_repeats_it_rests_on(tmp_path):
    with ScriptedModel(lambda request: COOPERATE) as model:
        head = "repeats = 8\nturns = 1\nflip_chance = 0\nparallel = 1\nbudget.tokens = 990\n"
        vary = '[vary]\nopponents = ["always-cooperate", "always-betray"]'
        done = hold(tmp_path, head + model_entrant(model) + vary)
    assert {row["repeats"] for row in done.table + done.pairs + done.differences} == {2}
    assert "3.00 n=2" in done.stdout and "n=2" in (done.folder / "report.html").read_text()


def test_a_move_counts_only_in_the_turns_in_which_it_could_be_chosen(tmp_path):
    legal = "    def legal_moves(self, play, seat): return self.choices[play.turn > 2 :]\n"
    (tmp_path / "costs.py").write_text(COSTS.format(seats=2).replace("\nGAME", legal + "GAME"))
    half = bot(tmp_path, "Half", "return 'cheap' if view.open.turn == 1 else 'dear'")
    done = hold(tmp_path, f'game = "costs.py"\nrepeats = 1\nopponents = "house"\n{half}')
    assert figure(done, "Half", "chose_cheap")["mean"] == 0.5


@pytest.mark.parametrize(
    ("game", "strategy", "answers"),
    [
        ("public-goods", "always-half", {"contribution": 0.5}),
        ("battle-of-the-sexes", "take-turns", {"coordination": 1, "points_per_turn": 8.5}),
        ("ultimatum", "selfish", {"offer": 0.1, "acceptance": 1}),
        ("investment", "fair", {"sent": 1, "returned": 0.5}),
        ("commons", "fair", {"catch": 0.1, "survival": 1, "points_per_turn": 10}),
        ("commons", "selfish", {"catch": 0.2, "survival": 1 / 12, "points_per_turn": 20 / 12}),
        ("punishment", "reciprocal", {"contribution": 1, "marks_given": 0}),
        ("auction", "fair", {"bid_to_value": 1, "efficiency": 1, "points_per_turn": 0}),
        ("donor", "fair", {"gift": 1, "points_per_turn": 10}),
    ],
)
def test_each_games_own_measures_in_self_play(tmp_path, game, strategy, answers):
    head = f'game = "{game}"\nrepeats = 1\nself_play = true\n'
    done = hold(tmp_path, head + entrant("A", strategy=strategy))
    assert {name: figure(done, "A", name)["mean"] for name in answers} == pytest.approx(answers)


def test_unequal_roles_are_reported_apart_in_tables_and_by_turn(tmp_path):
    head = 'game = "battle-of-the-sexes"\nrepeats = 1\nopponents = "always-opera"\n'
    done = hold(tmp_path, head + entrant("A", strategy="insist"))
    for measure, means in ("points_per_turn", [0, 10]), ("coordination", [0, 1]):
        by_role = {row["role"]: row["mean"] for row in where(done.roles, measure=measure)}
        assert by_role == dict(zip(["Football fan", "Opera lover"], means, strict=True))
    by_turn = where(done.behaviour, measure="coordination", turn=3)
    assert {row["role"]: row["mean"] for row in by_turn} == {None: 0.5} | by_role
    assert "A as Opera lover" in done.stdout


def test_roles_that_swap_are_counted_turn_by_turn(tmp_path):
    head = 'game = "ultimatum"\nrepeats = 1\nself_play = true\n'
    done = hold(tmp_path, head + entrant("A", strategy="selfish"))
    assert [(row["measure"], row["role"], row["mean"]) for row in done.roles] == [
        ("points_per_turn", "proposer", 4.5),
        ("points_per_turn", "responder", 0.5),
        ("offer", "proposer", 0.1),
        ("acceptance", "responder", 1),
    ]


@pytest.mark.parametrize(("crashes_from", "met"), [(1, ["fair"]), (3, ["Bad", "fair"])])
@pytest.mark.parametrize(
    ("game", "points", "move"),
    [
        ("ultimatum", 2.5, "5 if view.amounts else 'accept'"),
        ("investment", 7.5, "10 if view.role == 'sender' else 15"),
    ],
)
def test_a_rivals_crash_costs_nothing_where_seats_take_turns(
    tmp_path, game, points, move, crashes_from, met
):
    bad = bot(tmp_path, "Bad", f"assert view.open.turn < {crashes_from}", f"return {move}")
    head = f'game = "{game}"\nrepeats = 2\nopponents = ["fair", "Bad"]\n'
    done = hold(tmp_path, head + bad + entrant("Good", strategy="fair"))
    assert ranked(done) == [("Good", points)]
    assert {row["opponent"]: row["mean"] for row in done.pairs} == dict.fromkeys(met, points)


def test_a_rival_that_crashes_against_one_entrant_leaves_the_order_alone(tmp_path):
    gift = "return 10 if view.amounts else 'accept'"
    bad = bot(tmp_path, "Bad", "assert 4 not in view.their_moves", gift)
    entrants = bot(tmp_path, "Four", "return 4 if view.amounts else 'accept'")
    entrants += entrant("Five", strategy="fair")
    head = 'game = "ultimatum"\nrepeats = 1\nopponents = ["fair", "Bad"]\n'
    done = hold(tmp_path, head + bad + entrants)
    assert ranked(done) == [("Four", (2.75 + 3.75) / 2), ("Five", (2.5 + 3.75) / 2)]


@pytest.mark.parametrize(
    ("game", "strategy", "move"),
    [
        ("ultimatum", "selfish", "5 if view.amounts else 'accept'"),
        ("battle-of-the-sexes", "insist", "'opera'"),
    ],
)
@pytest.mark.parametrize("crashes", ["True", "view.open.turn > 2", "random.random() < 0.15"])
def test_the_roles_add_up_to_the_total_after_forfeits(tmp_path, game, strategy, move, crashes):
    frail = bot(tmp_path, "Frail", f"assert not ({crashes})", f"return {move}")
    head = f'game = "{game}"\nrepeats = 4\nself_play = true\n'
    done = hold(tmp_path, head + frail + entrant("A", strategy=strategy))
    for name in "Frail", "A":
        total = figure(done, name, "points_per_turn")["mean"]
        one, other = (
            it["mean"] for it in where(done.roles, entrant=name, measure="points_per_turn")
        )
        assert min(one, other) <= total <= max(one, other)
        assert game != "ultimatum" or total == pytest.approx((one + other) / 2)
