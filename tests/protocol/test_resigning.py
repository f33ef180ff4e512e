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
from anthill.protocol.engine.moves import sample_moves
from anthill.protocol.engine.rules import Rules
from anthill.protocol.engine.setup import Step
from anthill.protocol.verify import check_replay
from tests.faults.old_folder import FORMATS
from tests.protocol.tables import GAMES, SEED, new_game, play_turn, played, seeds

SYMMETRIC = "trust", "rps", "stag-hunt"


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from(SYMMETRIC),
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


@pytest.mark.parametrize("name", ["battle-of-the-sexes", "ultimatum", "investment"])
@settings(max_examples=40, deadline=None)
@given(seed=seeds, rng=st.randoms(use_true_random=True))
def test_with_roles_too_resigning_scores_as_silence_does_against_the_best_replies(name, seed, rng):
    resigned, silent = (new_game(name, seed=seed) for _ in range(2))
    for _ in range(rng.randint(1, silent.length - 1)):
        moves = [rng.choice(sample_moves(legal)) if legal else None for legal in silent.legal]
        play_turn(resigned, moves)
        play_turn(silent, moves)
    resigned.apply(Step("resign", 0, 0))
    while silent.state == "playing":
        options = sample_moves(silent.legal[1]) if silent.legal[1] else [None]
        best = max(options, key=lambda move: silent.rules.points(silent.play, [None, move])[1])
        play_turn(silent, [None, best])
    assert (len(resigned.history), resigned.play.totals) == (
        len(silent.history),
        silent.play.totals,
    )


def test_a_conceded_turn_pays_the_best_move_and_not_the_worst():
    class Uneven(Rules):
        name, choices, longest = "uneven", ("small", "large", "middling"), 5

        def briefing(self, settings):
            return ["A move pays its own size."]

        def points(self, play, moves):
            return [{"small": 1, "large": 9, "middling": 4, None: 0}[move] for move in moves]

    game = new_game(Uneven())
    play_turn(game, ["small", "small"])
    game.apply(Step("resign", 0, 0))
    assert [turn.points for turn in game.history] == [[1, 1], [0, 9], [0, 9]]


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
