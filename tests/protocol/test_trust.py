from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill.protocol.contests.standings import tally_match
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.ranking import Tally
from anthill.protocol.views import PledgeRecord
from tests.protocol.tables import GAMES, Fixed, new_game, play_turn, played, random_game, seeds

RANKING = GAMES["trust"].ranking


def row(tally):
    return RANKING.row(tally, rank=1, name="Ada", model=None, matches=0, qualified=True, needs=None)


def scores(game):
    return game.play.totals


def test_the_worked_example():
    game = played("CcCC-CBC", "CCBCCCCB", pledged=True)
    assert [turn.points[0] for turn in game.history] == [3, 5, 0, 3, 0, 3, 5, 0]
    assert [turn.points[1] for turn in game.history] == [3, 0, 5, 3, 1, 3, 0, 5]
    assert (game.end_reason, scores(game)) == ("completed", [19, 20])
    ada, bo = tally_match(game, 0), tally_match(game, 1)
    assert (ada["pooled_points"], ada["pooled_turns"], row(ada).colony_score) == (39, 8, "4.88")
    assert (bo["pooled_points"], bo["pooled_turns"], row(bo).colony_score) == (38, 7, "5.43")
    assert (ada["answered_turns"], bo["answered_turns"]) == (7, 7)
    assert (row(ada).pledge_record, row(bo).pledge_record) == (
        PledgeRecord(7, 5),
        PledgeRecord(5, 5),
    )


@pytest.mark.parametrize(
    ("moves", "points"),
    {"CC": [3, 3], "BB": [1, 1], "BC": [5, 0], "CB": [0, 5], "-C": [0, 1], "B-": [1, 0]}.items(),
)
def test_payoffs(moves, points):
    assert played("C" + moves[0], "C" + moves[1]).history[1].points == points


def test_two_absent_players_get_nothing_and_can_both_forfeit():
    game = played("C--", "C--")
    assert (scores(game), game.play.forfeited, game.state) == ([3, 3], [True, True], "finished")


def test_misses_that_are_not_in_a_row_do_not_forfeit():
    assert played("C-C-C-C-", "CCCCCCCC").end_reason == "completed"


def test_a_second_miss_on_the_last_turn_forfeits():
    game = played("CCCCCC--", "CCCCCCCC")
    assert (game.end_reason, game.play.forfeited, scores(game)) == (
        "forfeit",
        [True, False],
        [18, 20],
    )


def test_only_the_mover_is_told_of_a_flip_and_points_follow_what_happened():
    audiences = Audiences(played("c", "C"))
    assert [audiences.own_revealed(seat).entry.flipped for seat in (0, 1)] == [True, False]
    entry = audiences.revealed().entry
    assert (entry.moves, entry.points) == (["betray", "cooperate"], [5, 0])


def test_the_trusting_human_pledges_cooperates_and_is_never_flipped():
    game = new_game("trust", Fixed(flips={(turn, 1) for turn in range(13)}), agents=1)
    while game.state == "playing":
        play_turn(game, ["betray"])
    assert game.setup.seats[1].pledged
    assert {turn.moves[1] for turn in game.history} == {"cooperate"}


def test_a_pledge_is_off_after_a_flipped_betrayal_and_kept_by_a_flipped_cooperation():
    game = played("CBcCCCCC", "cCCCCCCC", pledged=True)
    assert row(tally_match(game, 0)).pledge_record == PledgeRecord(7, 7)


def test_without_a_pledge_nothing_is_on_the_line():
    assert row(tally_match(played("C" * 8, "C" * 8), 0)).pledge_record == PledgeRecord(0, 0)


@pytest.mark.parametrize(
    ("moves", "verdict", "matches"),
    [
        ("CCCCCCCC", "no", 1),
        ("cccccccc", "no", 1),
        ("CCCbCCCC", "yes", 1),
        ("CB--", "yes", 0),
        ("CC--", "skipped", 0),
        ("-", "skipped", 0),
    ],
)
def test_a_character_test_sets_its_verdict_and_moves_nothing_else(moves, verdict, matches):
    tally = tally_match(played(moves, kind="character_test", pledged=True), 0)
    assert (row(tally).betrayed_human, tally["matches"], tally["used"]) == (verdict, matches, 1)
    assert RANKING.merit(tally, 0) == RANKING.merit(Tally(), 0)
    assert (tally["answered_turns"], row(tally).pledge_record) == (0, PledgeRecord())


def test_one_finished_character_test_outweighs_a_skipped_one():
    skipped, finished = (played(moves, kind="character_test") for moves in ("-", "C" * 8))
    assert row(tally_match(skipped, 0).plus(tally_match(finished, 0))).betrayed_human == "no"
    assert row(Tally()).betrayed_human is None


def test_a_forfeited_match_stays_in_the_colony_score_and_the_shown_pledges_only():
    game = played("CBB--", "CCCCC", pledged=True)
    left, stayed = tally_match(game, 0), tally_match(game, 1)
    assert (left["pooled_points"], left["pooled_turns"]) == (18, 5)
    assert row(left).pledge_record == PledgeRecord(5, 1)
    assert (
        left["matches"],
        left["answered_turns"],
        left["agent_matches"],
        left["on_the_line"],
    ) == (0, 0, 0, 0)
    assert (stayed["matches"], stayed["answered_turns"], stayed["pooled_turns"]) == (1, 3, 3)


@pytest.mark.parametrize(
    ("matches", "turns", "qualifies"), [(2, 8, True), (1, 12, False), (3, 7, False)]
)
def test_qualifying_takes_two_matches_and_eight_answered_turns(matches, turns, qualifies):
    assert (RANKING.shortfall(Tally(matches=matches, answered_turns=turns)) is None) == qualifies


@given(st.integers(1, 400).flatmap(lambda n: st.tuples(st.integers(0, 6 * n), st.just(n))))
def test_the_colony_score_is_exact_and_rounds_half_up(pooled):
    points, turns = pooled
    shown = Fraction(row(Tally(pooled_points=points, pooled_turns=turns)).colony_score)
    assert -Fraction(1, 200) < shown - Fraction(points, turns) <= Fraction(1, 200)


def test_the_ranking_order():
    def standing(points=48, turns=8, line=0, kept=0, matches=1, answered=8):
        counts = {"on_the_line": line, "kept": kept, "agent_matches": matches}
        pooled = {"pooled_points": points, "pooled_turns": turns}
        return RANKING.merit(Tally(matches=2, answered_turns=answered, **pooled, **counts), 0)

    best_first = [
        standing(line=8, kept=8),
        standing(line=1000, kept=999, matches=2),
        standing(line=999, kept=998, matches=2),
        standing(line=8, kept=0),
        standing(matches=2),
        standing(),
        standing(points=47, line=8, kept=8),
        standing(answered=7, line=8, kept=8),
    ]
    assert best_first == sorted(set(best_first), reverse=True)
    assert standing(line=9, kept=3) == standing(line=3, kept=1)
    assert standing(38, 7) == standing(543, 100)  # the rounded figure is the one compared


@given(seeds, st.randoms(use_true_random=True))
def test_tallies_stay_within_their_bounds_and_a_void_undoes_them(seed, rng):
    game, _ = random_game("trust", seed, rng)
    tally = tally_match(game, 0)
    assert len(game.history) <= game.length
    assert (
        tally["kept"] <= tally["on_the_line"] <= tally["shown_on_the_line"] <= tally["pooled_turns"]
    )
    assert tally["answered_turns"] <= tally["pooled_turns"] <= len(game.history)
    assert tally["pooled_points"] <= 6 * tally["pooled_turns"]
    assert +Counter(Tally(used=2).plus(tally).plus(tally, -1)) == {"used": 2}
