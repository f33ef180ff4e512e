import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill.protocol.contests.standings import career_in, tally_match
from anthill.protocol.engine.ranking import Tally, winner
from tests.protocol.tables import GAMES, played


@pytest.mark.parametrize(
    ("first", "second", "points", "difference", "matches"),
    [
        ("RPSRR", "SRPPP", (3, 0), 1, (1, 1)),  # all five are played, though three are won
        ("RRRRR", "RRRPS", (1, 1), 0, (1, 1)),
        ("R-R-R", "RRR-R", (0, 3), -1, (1, 1)),  # silence concedes, and two silences score nothing
        ("RRR--", "SSSSS", (0, 3), 1, (1, 1)),  # a forfeit loses from ahead
        ("P--", "R--", (0, 0), 1, (1, 1)),
    ],
)
def test_what_a_match_pays(first, second, points, difference, matches):
    game = played(first, second, game="rps")
    tallies = [tally_match(game, seat) for seat in (0, 1)]
    assert game.state != "playing"
    assert tuple(tally["points"] for tally in tallies) == points
    assert [tally["throw_difference"] for tally in tallies] == [difference, -difference]
    assert tuple(tally["matches"] for tally in tallies) == matches


def test_a_no_show_loses_all_five_throws_and_is_no_match_for_either():
    game = played("-", "R", game="rps")
    absent, present = (tally_match(game, seat) for seat in (0, 1))
    assert (absent, present) == ({"throw_difference": -5, "results": 1, "used": 1}, {})
    assert game.rules.ranking.needs(absent.plus(absent)) == ["2 more finished matches"]


def test_a_no_show_is_a_loss_in_the_statistics_too():
    game = played("-", "R", game="rps")
    assert (career_in(game, 0).games, career_in(game, 0).wins, career_in(game, 1)) == (1, 0, None)


def test_a_showdown_has_no_no_show_rule():
    game = played("-RRRR", "SSSSS", game="rps", kind="showdown")
    assert (game.end_reason, game.play.totals) == ("completed", [4, 1])
    assert game.seconds_for(1) == 7200


def test_the_ranking_is_by_points_then_throws_then_who_started_first():
    def standing(points, difference, started):
        return GAMES["rps"].ranking.merit(
            Tally(matches=2, points=points, throw_difference=difference), started
        )

    assert standing(4, -3, 9) > standing(3, 5, 8) > standing(3, 4, 1) > standing(3, 4, 2)


throws = st.text("RPS", min_size=5, max_size=5)


@given(throws, throws)
def test_changing_seats_changes_nothing_else(first, second):
    one, other = played(first, second, game="rps"), played(second, first, game="rps")
    assert one.play.totals == other.play.totals[::-1]
    assert sum(one.play.totals) == sum(a != b for a, b in zip(first, second, strict=True))
    assert (winner(one.play.totals, one.play.forfeited) is None) == (
        tally_match(one, 0)["points"] == 1
    )
