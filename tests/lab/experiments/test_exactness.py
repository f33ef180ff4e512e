"""Results against two references: the arena itself, and the exact Markov chain."""

import hashlib
from itertools import product

import numpy
import pandas
import pytest

from anthill.lab.experiments.results.statistics import Ratio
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
    ratio, values = Ratio(), range(degrees + 1)
    for value in values:
        ratio.add(value)
    mean, _, high, _ = ratio.interval()
    assert (high - mean) / pandas.Series(values).sem() == pytest.approx(t, rel=1e-3)


def test_the_interval_of_a_pooled_share_covers_it_95_times_in_100():
    dice, covered = numpy.random.default_rng(0), 0
    for _ in range(1000):
        ratio, sizes = Ratio(), dice.integers(1, 12, 40)
        for hits, size in zip(dice.binomial(sizes, dice.beta(2, 3, 40)), sizes, strict=True):
            ratio.add(int(hits), int(size))
        _, low, high, _ = ratio.interval()
        covered += low <= 0.4 <= high
    assert 925 <= covered <= 970
