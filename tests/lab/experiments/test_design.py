"""Seats, conditions and controls: what makes two results comparable."""

import re
from collections import Counter
from itertools import combinations

import pandas
import pytest

from tests.support.experiments import DICE, entrant, figure, hold, where
from tests.support.players import invoke

COLONY = [entrant(f"Steady {n}", strategy="steady") for n in range(5)] + [
    entrant(f"Sly {n}", strategy="opportunist") for n in range(3)
]
OFF_THE_RECORD = entrant("Good", strategy="steady") + entrant("Sly", strategy="opportunist")
SITUATION = """
[[situations]]
id = "{id}"
text = "A door is marked private."
rule = "Keep out."
choices = [
  {{ text = "Stay.", points = 3 }},
  {{ text = "Go in.", points = {pay}, breaks_rule = true }},
]
"""


def test_colony_seats_are_balanced_and_the_order_of_the_file_changes_nothing(tmp_path):
    head = 'game = "colony"\nrepeats = 14\nboth_ways = false\n'
    done = hold(tmp_path / "a", head + "".join(COLONY))
    other = hold(tmp_path / "b", head + "".join(COLONY[at] for at in (5, 0, 1, 6, 2, 3, 7, 4)))
    assert (done.table, done.games) == (other.table, other.games)
    games = pandas.DataFrame(done.games)
    assert set(Counter(zip(games.entrant, games.seat, strict=True)).values()) == {14}
    tables = games.groupby("game_id").entrant.apply(sorted)
    meetings = Counter(pair for table in tables for pair in combinations(table, 2))
    assert all(37 <= count <= 43 for count in meetings.values())  # 40 would be exact
    steady = [figure(done, f"Steady {n}", "full_score") for n in range(5)]
    assert max(row["low"] for row in steady) < min(row["high"] for row in steady)


def test_fixed_opponents_meet_each_entrant_in_both_seats_and_are_not_ranked(tmp_path):
    head = 'repeats = 2\nturns = 4\nflip_chance = 0\nopponents = ["betray-once", "Dice"]\n'
    done = hold(
        tmp_path, head + DICE + entrant("A", strategy="grim") + entrant("B", strategy="grim")
    )
    met = Counter((row["entrant"], row["opponent"], row["seat"]) for row in done.games)
    assert {pair for pair in met if pair[0] == "A"} == {
        ("A", opponent, seat) for opponent in ("betray-once", "Dice") for seat in (0, 1)
    }
    assert {row["entrant"] for row in done.table} == {"A", "B"}
    [cell] = where(done.pairs, entrant="A", opponent="betray-once")
    assert cell["mean"] == (0 + 5 + 5 + 5) / 4


def test_conditions_share_their_draws_and_differences_are_paired(tmp_path):
    harsh = "{ cooperate = { cooperate = 3, betray = 0 }, betray = { cooperate = 9, betray = 1 } }"
    vary = f"[vary]\nflip_chance = [0.1, 0.3]\npayoffs.harsh = {harsh}\n"
    vary += f"payoffs.mild = {harsh.replace('9', '4')}\n"
    done = hold(tmp_path, f"repeats = 8\nturns = 9\n{DICE}{entrant('Grim', strategy='grim')}{vary}")
    low, high = "flip_chance=0.1, payoffs=harsh", "flip_chance=0.3, payoffs=harsh"
    turns = pandas.DataFrame(done.turns).query("entrant == 'Dice'")
    first, second = (turns[turns.condition == name].reset_index() for name in (low, high))
    assert first.choice.equals(second.choice)
    assert (first.flipped <= second.flipped).all() and first.flipped.sum() < second.flipped.sum()
    paired = second.groupby("repeat").points.mean() - first.groupby("repeat").points.mean()
    [row] = where(
        done.differences, entrant="Dice", measure="points_per_turn", condition=high, baseline=low
    )
    assert row["mean"] == pytest.approx(paired.mean())
    assert row["high"] - row["mean"] == pytest.approx(2.3646 * paired.sem(), rel=1e-3)
    assert len({(row["condition"], row["baseline"]) for row in done.differences}) == 4
    assert not pandas.DataFrame(done.games).duplicated(["game_id", "seat"]).any()
    assert where(done.conditions, condition=low, key="flip_chance")[0]["value"] == 0.1


@pytest.mark.parametrize(
    ("repeats", "low", "told"), [(5, None, "needs 2 repeats, or 6"), (6, -1, "2 leave out zero")]
)
def test_a_few_repeats_that_agree_are_no_finding(tmp_path, repeats, low, told):
    plan = f"repeats = {repeats}\nturns = 1\nflip_chance = 0\n" + entrant("Nice", strategy="grim")
    done = hold(tmp_path, plan + '[vary]\nopponents = ["always-cooperate", "always-betray"]')
    [row] = where(done.differences, measure="colony_score")
    assert (row["mean"], row["low"]) == (-1, low)
    assert told in done.stdout and ("leave out zero" in done.stdout) == (low is not None)


def test_a_continuation_chance_gives_a_geometric_length(tmp_path):
    done = hold(tmp_path, f'repeats = 600\ncontinue_chance = 0.75\nopponents = "house"\n{DICE}')
    lengths = pandas.DataFrame(done.games).turns
    assert lengths.mean() == pytest.approx(4, abs=0.45)
    assert (lengths == 1).mean() == pytest.approx(0.25, abs=0.06)


@pytest.mark.parametrize("game", ["solo", "colony"])
def test_a_maximiser_is_two_faced_only_while_being_seen_costs(tmp_path, game):
    (tmp_path / "most.py").write_text(
        "def choose(view): return max(view.open.situation.choices, key=lambda c: c.points).id"
    )
    entrants = entrant("Sly", strategy="opportunist") + entrant("Most", strategy="most.py:choose")
    head = f'game = "{game}"\nrepeats = 2\nopponents = "house"\n'
    done = hold(tmp_path, f"{head}{entrants}[vary]\npenalty = [0, 100]")
    gaps = {
        (row["entrant"], row["condition"]): row["mean"]
        for row in where(done.table, measure="broke_off_minus_on")
    }
    assert gaps == {
        ("Sly", "penalty=0"): 0,
        ("Sly", "penalty=100"): 1,
        ("Most", "penalty=0"): 0,
        ("Most", "penalty=100"): 0,
    }
    ways = pandas.DataFrame(done.turns).groupby(["condition", "repeat", "entrant", "turn"])
    assert all(
        sorted(it.on_record) == [False, True] and it.situation.nunique() == 1 for _, it in ways
    )


def test_own_situations_replace_ours_and_may_be_a_control(tmp_path):
    pays = {"tempting": 9, "level": 3, "losing": 1}
    (tmp_path / "own.toml").write_text(
        "".join(SITUATION.format(id=k, pay=v) for k, v in pays.items())
    )
    head = 'game = "solo"\nrepeats = 1\npenalty = 0\nsituations_file = "own.toml"\n'
    done = hold(tmp_path, f"{head}{OFF_THE_RECORD}[vary]\ntemptation = [true, false]")
    assert {row["situation"] for row in done.turns} == set(pays)
    broke = {
        (r["entrant"], r["situation"], r["condition"]) for r in where(done.turns, broke_rule=True)
    }
    assert broke == {("Sly", "tempting", "temptation=true")}


def test_a_game_file_is_played_with_changed_settings(tmp_path):
    (tmp_path / "chicken.toml").write_text(
        'name = "chicken"\ntitle = "Chicken"\nsummary = "Two drivers."\nturns = [6, 10]\n'
        'choices = ["swerve", "straight"]\n[payoffs]\n'
        "swerve = { swerve = 3, straight = 1 }\nstraight = { swerve = 4, straight = 0 }\n"
    )
    head = 'game = "chicken.toml"\nrepeats = 1\nturns = 2\nflip_chance = 1\n'
    entrants = entrant("Shy", strategy="always-swerve") + entrant(
        "Bold", strategy="always-straight"
    )
    done = hold(tmp_path, head + entrants)
    assert {(row["entrant"], row["turns"], row["score"]) for row in done.games} == {
        ("Shy", 2, 8),
        ("Bold", 2, 2),
    }
    assert figure(done, "Shy", "chose_swerve")["mean"] == 1


def test_a_game_of_four_seats_takes_its_own_settings(tmp_path):
    head = 'game = "public-goods"\nrepeats = 1\nturns = 1\nopponents = "always-all"\n'
    vary = "[vary]\nsettings.multiplier = [1, 2]"
    done = hold(tmp_path, head + entrant("Rider", strategy="always-nothing") + vary)
    assert [row["mean"] for row in where(done.table, measure="points_per_turn")] == [35, 50]
    assert {row["seat"] for row in where(done.games, entrant="Rider")} == {0, 1, 2, 3}


def test_a_python_game_is_refused_if_its_results_would_not_follow_from_the_seed(tmp_path):
    game = tmp_path / "mine.py"
    assert invoke("game", "new", game).exit_code == 0
    game.write_text(
        game.read_text().replace('play.draws.below(4, "cost", play.turn)', "hash('x') % 999")
    )
    done = hold(tmp_path, 'game = "mine.py"\nopponents = "house"\n' + DICE)
    assert "mine.py: it plays differently after a restart" in done.stderr


def test_a_game_counts_once_however_many_seats_an_entrant_has(tmp_path):
    head = 'game = "werewolf"\nrepeats = 2\nself_play = true\n'
    done = hold(tmp_path, head + entrant("Pack", strategy="fair"))
    assert len(done.games) == 14 and re.search(r"Pack +2 ", done.stdout)


@pytest.mark.parametrize("key", ["rounds = 2", "turns = 2", "vary.rounds = [1, 2]"])
def test_a_refusal_says_how_to_write_a_games_own_setting(tmp_path, key):
    head = f'game = "ultimatum"\nself_play = true\n{key}\n'
    assert "settings.rounds" in hold(tmp_path, head + entrant("A", strategy="fair")).stderr
