"""Resigning a match is scored as falling silent is."""

import json

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from anthill.protocol.contests.standings import tally_match
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.draws import Draws
from anthill.protocol.engine.game import Game
from anthill.protocol.engine.setup import Step
from anthill.protocol.verify import check_replay
from tests.faults.old_folder import FORMATS
from tests.protocol.tables import GAMES, SEED, new_game, play_turn, played, seeds


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from([name for name in GAMES if GAMES[name].seats == 2]),
    st.sampled_from([1, 2]),
    seeds,
    st.randoms(use_true_random=True),
)
def test_resigning_and_falling_silent_give_both_players_the_same(name, agents, seed, rng):
    resigned, silent = (new_game(name, agents=agents, seed=seed, pledged=True) for _ in range(2))
    choices = silent.rules.choices
    for turn in range(rng.randint(0, silent.length - 2)):
        may_miss = turn > 0 and silent.history[-1].chosen[0] and rng.random() < 0.2
        moves = [None if may_miss else rng.choice(choices), rng.choice(choices)]
        play_turn(resigned, moves)
        play_turn(silent, moves)
    if agents == 2 and rng.random() < 0.5:
        resigned.apply(Step("answer", 0, 1, choices[0]))
    resigned.apply(Step("resign", 0, 0))
    while silent.state == "playing":
        play_turn(silent, [None, choices[0]])
    assert (resigned.state, resigned.play.totals) == (silent.state, silent.play.totals)
    for seat in range(agents):
        expected, given_up = tally_match(silent, seat), tally_match(resigned, seat)
        # A flip in the silent game can take a pledge off the line, and nothing is flipped here.
        assert given_up["shown_on_the_line"] >= expected["shown_on_the_line"]
        assert given_up | {"shown_on_the_line": 0} == expected | {"shown_on_the_line": 0}


def test_the_colony_score_of_one_who_resigns_holds_the_two_turns_that_it_gave_up():
    game = played("CCCC", "CCCC", length=12)
    game.apply(Step("resign", 0, 0))
    assert [turn.points for turn in game.history[4:]] == [[0, 1], [0, 1]]
    assert [entry.conceded for entry in Audiences(game).view().history[4:]] == [True, True]
    left, stayed = tally_match(game, 0), tally_match(game, 1)
    assert (left["pooled_points"], left["pooled_turns"]) == (26, 6)
    assert (stayed["pooled_points"], stayed["pooled_turns"]) == (24, 4)


@pytest.mark.parametrize("name", ["trust", "rps"])
def test_resigning_with_a_first_move_sealed_costs_the_opponent_no_match(name):
    game = new_game(name)
    game.apply(Step("answer", 0, 0, game.legal[0][0]))
    game.apply(Step("resign", 0, 0))
    assert (game.end_reason, game.history) == ("no_show", [])
    assert [tally_match(game, seat)["used"] for seat in (0, 1)] == [1, 0]


def test_resigning_on_the_last_throw_loses_from_ahead_and_the_view_says_who_won():
    game = played("RRRR", "SSSS", game="rps")
    game.apply(Step("resign", 0, 0))
    view = Audiences(game).view()
    assert ([player.score for player in view.players], view.winner) == ([4, 1], 1)
    assert (view.players[0].forfeited, view.players[0].resigned_in) == (True, 5)


def test_a_game_of_the_first_release_keeps_the_result_that_it_had():
    game = new_game("rps")
    game = Game(game.rules, evolve(game.setup, engine=1, rules=None), Draws(SEED))
    play_turn(game, ["rock", "paper"])
    game.apply(Step("resign", 0, 0))
    assert (game.end_reason, game.play.totals) == ("resigned", [0, 1])


def test_the_first_releases_records_of_resignations_still_replay():
    lines = (FORMATS / "1" / "resigned.jsonl").read_text().splitlines()
    assert len(lines) > 5
    for line in lines:
        check_replay(json.loads(line), GAMES)
