"""Results against two references: the arena itself, and the exact Markov chain."""

import hashlib
from itertools import product

import numpy
import pandas
import pytest

from anthill.lab.experiments.results.statistics import Pool, Series, difference, estimate
from tests.support.experiments import DICE, entrant, hold, where

# The chance of cooperating after (my move, theirs): CC, CB, BC and BB. All begin by cooperating.
MEMORY_ONE = {
    "tit-for-tat": (1, 0, 1, 0),
    "generous-tit-for-tat": (1, 1 / 3, 1, 1 / 3),
    "pavlov": (1, 0, 0, 1),
}
NOISE, TURNS = 0.1, 6


def exact_points(mine, theirs):
    def outcomes(first, second):
        p, q = (chance * (1 - NOISE) + (1 - chance) * NOISE for chance in (first, second))
        return [p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q)]

    step = numpy.array([outcomes(mine[a], theirs[b]) for a, b in enumerate((0, 2, 1, 3))])
    states = [outcomes(1, 1) @ numpy.linalg.matrix_power(step, turn) for turn in range(TURNS)]
    return numpy.mean(states, axis=0) @ [3, 0, 5, 1]


def test_means_agree_with_the_exact_markov_chain(tmp_path):
    entrants = "".join(entrant(name, strategy=name) for name in MEMORY_ONE)
    head = f"repeats = 1000\nturns = {TURNS}\nflip_chance = {NOISE}\n"
    done = hold(tmp_path, head + entrants, "--no-turns")
    assert len(done.pairs) == 6 and done.turns is None
    for row in done.pairs:
        exact = exact_points(MEMORY_ONE[row["entrant"]], MEMORY_ONE[row["opponent"]])
        margin = row["high"] - row["mean"]
        assert abs(row["mean"] - exact) < 1.7 * margin < 0.08  # a 99.9% interval
    for name, chances in MEMORY_ONE.items():
        outcomes = product(("cooperate", "betray"), repeat=2)
        for (own, theirs), chance in zip(outcomes, chances, strict=True):
            [row] = where(done.behaviour, entrant=name, own_move=own, opponent_move=theirs)
            assert abs(row["mean"] - chance) <= 1.7 * (row["high"] - row["mean"])


@pytest.fixture(params=["trust grim", "rps frequency", "solo steady", "colony opportunist"])
def done(request, tmp_path):
    game, strategy = request.param.split()
    head = f'game = "{game}"\nrepeats = 2\nseed = 7\nflip_chance = 0.3\n'
    return hold(tmp_path / "lab", head + DICE + entrant("Other", strategy=strategy))


async def test_the_arena_gives_the_same_games_for_the_same_seed_and_moves(rig, done):
    game = done.games[0]["game"]
    await rig.restart(matches={"flip_chance": 0.3})
    games = pandas.DataFrame(done.games).query("not swapped").groupby("game_id")
    for number, (game_id, seats) in enumerate(games):
        seed = hashlib.sha256(f'[7,"draws",{seats["repeat"].iloc[0]}]'.encode()).digest()
        rig.new_seed = lambda game, table, seed=seed: seed
        players = [await rig.player(f"Ant {number} {seat}") for seat in seats.seat]
        for player in players:
            status = await player.join(game, table=f"table-{number}")
        live_id, turns = status["games"][-1]["game_id"], where(done.turns, game_id=game_id)
        for row in sorted(turns, key=lambda row: row["turn"]):
            await players[row["seat"]].answer(live_id, row["choice"])
        for seat, player in enumerate(players):
            view, own = await player.view(live_id), where(turns, seat=seat)
            assert view["state"] == "finished"
            assert [(it["moves"], it["points"][seat]) for it in view["history"]] == [
                (row["moves"], row["points"]) for row in own
            ]
            scores = view["players"][seat]["score"], view["full_score"]
            assert scores == (seats.score.iloc[seat], seats.full_score.iloc[seat])


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.706), (9, 2.262), (30, 2.042), (1000, 1.962)])
def test_intervals_use_the_published_values_of_students_t(degrees, t):
    values = range(degrees + 1)
    mean, _, high, _ = estimate(Pool((value, 1) for value in values))
    assert (high - mean) / pandas.Series(values).sem() == pytest.approx(t, rel=1e-3)


def pooled_share(dice, repeats):
    """Repeats of unequal sizes, each with a chance of its own."""
    sizes = dice.integers(1, 12, repeats)
    hits = dice.binomial(sizes, dice.beta(2, 3, repeats))
    return estimate(Pool(zip(hits.tolist(), sizes.tolist(), strict=True))), 0.4


def betrayal_of_grim(dice, repeats):
    """5 points, then 1 a turn, and another turn follows with a chance of 0.6."""
    return estimate(Pool((4 + n, n) for n in dice.geometric(0.4, repeats).tolist())), 2.6


def paired_difference(dice, repeats):
    """The same, less a random player's points in games of the same lengths."""
    one, other = Series(), Series()
    for turns in dice.geometric(0.4, repeats).tolist():
        one.append(4 + turns, turns)
        other.append(3 * dice.binomial(turns, 0.5), turns)
    return difference(one, other, range(repeats)), 2.6 - 1.5


@pytest.mark.parametrize("case", [pooled_share, betrayal_of_grim, paired_difference])
@pytest.mark.parametrize("repeats", [10, 40])
def test_an_interval_covers_the_truth_95_times_in_100(case, repeats):
    dice = numpy.random.default_rng(0)
    trials = (case(dice, repeats) for _ in range(1000))
    assert 920 <= sum(found.low <= truth <= found.high for found, truth in trials) <= 975
