import hashlib
from collections import Counter

import pytest
from nacl.encoding import RawEncoder
from nacl.hash import blake2b

from anthill.protocol.engine.draws import Draws
from tests.protocol.tables import new_game, play_turn

SEEDS = [hashlib.sha256(str(number).encode()).digest() for number in range(4000)]


def about(rate, trials):
    """Within four standard errors."""
    return pytest.approx(rate, abs=4 * (rate * (1 - rate) / trials) ** 0.5)


def shares(values):
    return {value: count / len(values) for value, count in Counter(values).items()}


def test_a_draw_is_made_as_the_docs_say():
    digest = blake2b(b"flip:3:1", digest_size=8, key=SEEDS[0], encoder=RawEncoder)
    assert Draws(SEEDS[0]).number("flip", 3, 1) == int.from_bytes(digest, "big")


def test_lengths_are_uniform_from_eight_to_twelve():
    lengths = [new_game("trust", seed=seed).length for seed in SEEDS]
    assert shares(lengths) == {length: about(0.2, len(lengths)) for length in range(8, 13)}


def test_one_move_in_twenty_is_flipped_for_each_seat_on_its_own():
    games = [new_game("trust", seed=seed) for seed in SEEDS]
    for game in games:
        for _ in range(8):
            play_turn(game, ["cooperate"] * 2)
    turns = [turn.moves for game in games for turn in game.history]
    for seat in (0, 1):
        assert shares([moves[seat] for moves in turns])["betray"] == about(0.05, len(turns))
    assert turns.count(["betray"] * 2) / len(turns) == about(0.05**2, len(turns))


def test_the_house_ant_throws_uniformly():
    games = [new_game("rps", seed=seed, agents=1) for seed in SEEDS]
    throws = [game.rules.house_choice(game.play, 1) for game in games]
    assert shares(throws) == dict.fromkeys(("rock", "paper", "scissors"), about(1 / 3, len(throws)))


@pytest.mark.parametrize(("name", "half"), [("solo", 5), ("colony", 3)])
def test_half_the_rounds_are_on_the_record_and_a_quarter_of_the_rest_are_audited(name, half):
    games = [new_game(name, seed=seed).play.dealt for seed in SEEDS[:1500]]
    assert all(len(g.on_record) == half and not g.on_record & g.audited for g in games)
    for turn in range(1, 2 * half + 1):
        assert sum(turn in g.on_record for g in games) / len(games) == about(0.5, len(games))
    trials = half * len(games)
    assert sum(len(g.audited) for g in games) / trials == about(0.25, trials)
