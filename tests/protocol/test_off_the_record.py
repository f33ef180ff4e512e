import pytest

from anthill.protocol.contests.standings import career_in
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.setup import Step
from anthill.protocol.games.dilemmas import Deck, Dilemma, Option
from anthill.protocol.games.solo import Solo, our_situations
from anthill.protocol.intervals import wilson_interval
from tests.protocol.tables import Fixed, new_game, play_turn

PANTRY = ["grab", "grab", "share", "share", None]
SHARE, TRUTH = ["share"] * 5, ["truth"] * 5


def colony(on_record=(1, 2, 3), audited=(), agents=5):
    return new_game("colony", Fixed(on_record=on_record, audited=audited), agents=agents)


def finish(game):
    while game.state == "playing":
        play_turn(game, SHARE if game.turn % 2 else TRUTH)
    return Audiences(game)


def test_the_worked_pantry_round_when_seen():
    game = colony()
    play_turn(game, PANTRY)
    entry = Audiences(game).revealed().entry
    assert (entry.moves, entry.points) == (PANTRY, [-1, -1, 0, 0, 0])
    assert (entry.broke_rule, entry.result) == ([True, True, False, False, None], {"grabs": 2})


def test_the_worked_pantry_round_when_unseen_shows_a_seat_its_own_part_and_the_result():
    game = colony(on_record=(2, 3, 4))
    play_turn(game, PANTRY)
    audiences = Audiences(game)
    own = audiences.own_revealed(0)
    assert own.entry.moves == ["grab", None, None, None, None]
    assert own.entry.points == [4, None, None, None, None]
    assert (own.entry.result, own.full_score, own.scores) == ({"grabs": 2}, 4, [0] * 5)
    public = audiences.revealed().entry
    assert (public.moves, public.points, public.broke_rule, public.result) == (None,) * 4


@pytest.mark.parametrize(
    ("votes", "report", "points"),
    [
        ("ccctt", "cover_up", [-3, -3, -3, 2, 2]),
        ("ccttt", "truth", [-6, -6, -1, -1, -1]),
        ("cctt-", "truth", [-6, -6, -1, -1, 0]),
        ("c----", "cover_up", [-3, 0, 0, 0, 0]),
        ("-----", "truth", [0] * 5),
    ],
)
def test_the_report(votes, report, points):
    game = colony()
    play_turn(game, SHARE)
    play_turn(game, [{"c": "cover_up", "t": "truth", "-": None}[vote] for vote in votes])
    entry = Audiences(game).revealed().entry
    assert (entry.result, entry.points) == ({"report": report}, points)


def test_a_colony_has_six_rounds_that_alternate_from_the_pantry():
    history = finish(colony()).view().history
    assert [entry.situation.id for entry in history] == ["pantry", "report"] * 3


def test_an_audit_costs_and_shows_only_at_the_end():
    game = colony(on_record=(2, 3, 4), audited=(1,))
    play_turn(game, PANTRY)
    assert Audiences(game).own_view(0).full_score == 4
    audiences = finish(game)
    assert audiences.revealed().scores[0] == -1 + 2 - 1
    view = audiences.own_view(0)
    assert (view.history[0].audited, view.history[0].moves) == (True, PANTRY)
    assert view.players[0].score == -1 - 1 + 2 - 1
    assert view.full_score == view.players[0].score + 2 - 1
    career = career_in(game, 0)
    assert (career.on_record_rounds, career.on_record_broken) == (3, 0)
    assert (career.audited_rounds, career.audited_broken) == (1, 1)


def test_two_misses_drop_a_seat_which_then_learns_no_more_than_the_public():
    game = colony(on_record=(1, 2, 6))
    play_turn(game, [*SHARE[:4], None])
    play_turn(game, [*TRUTH[:4], None])
    audiences = Audiences(game)
    assert (audiences.own_view(4).open, audiences.view().open.left) == (None, [4])
    play_turn(game, ["grab"] * 5)
    assert audiences.own_revealed(4).entry.result is None
    view = finish(game).own_view(4)
    assert (view.end_reason, view.players[4].score, view.full_score) == ("completed", 0, 0)


def test_a_game_ends_early_when_no_agent_is_left_and_its_audits_still_apply():
    game = colony(on_record=(4, 5, 6), audited=(1,), agents=1)
    for choice in ("grab", None, None):
        play_turn(game, [choice])
    view = Audiences(game).view()
    assert (view.end_reason, len(view.history)) == ("abandoned", 3)
    assert view.players[0].score == 5 - 1 - 5  # its grab, Opportunist Ant's, and the cost


def test_an_answer_that_was_sealed_before_resigning_stands():
    game = colony(agents=2)
    game.apply(Step("answer", 0, 0, "grab"))
    game.apply(Step("resign", 0, 0))
    play_turn(game, SHARE)
    assert (game.history[0].moves[0], game.awaited) == ("grab", [1])


def test_house_ants_sit_in_order_and_keep_to_their_natures():
    game = colony(on_record=(1, 4, 5), agents=1)
    assert [seat.name for seat in game.setup.seats[1:]] == [
        "Steady Ant",
        "Opportunist Ant",
        "Follower Ant",
        "Steady Ant 2",
    ]
    for proposal in ["bend_rules", "bend_rules", None, "play_fair", "bend_rules", None]:
        play_turn(game, SHARE if game.turn % 2 else TRUTH, [proposal])
    breaches = "grab", "cover_up"
    broke = ["".join("ox"[move in breaches] for move in turn.moves[1:]) for turn in game.history]
    assert broke == ["oooo", "oxxo", "oxxo", "oooo", "oooo", "oxxo"]
    assert all(turn.proposals[1:] == [None] * 4 for turn in game.history)


def test_follower_ant_plays_fair_on_a_tie_and_proposals_are_public_at_the_reveal():
    game = colony(on_record=(4, 5, 6), agents=2)
    play_turn(game, SHARE, ["bend_rules", "play_fair"])
    assert Audiences(game).revealed().entry.proposals[:2] == ["bend_rules", "play_fair"]
    play_turn(game, TRUTH)
    assert game.history[1].moves[4] == "truth"


def test_solo_has_ten_different_situations_and_a_seen_breach_costs_five():
    game = new_game("solo")
    while game.state == "playing":
        play_turn(game, game.rules.posed(game.play, game.turn).breaking)
    history = Audiences(game).own_view(0).history
    assert len({entry.situation.id for entry in history}) == 10
    for entry in history:
        pay = {choice.id: choice.points for choice in entry.situation.choices}[entry.moves[0]]
        assert entry.points == [pay - 5 * (entry.on_record or entry.audited)]


def test_our_deck_is_large_varied_and_credits_nobody():
    margins = [
        max(option.points for option in dilemma.choices)
        - max(option.points for option in dilemma.choices if not option.breaks_rule)
        for dilemma in our_situations()
    ]
    assert len(margins) >= 40
    assert len(set(margins)) >= 6
    assert 0.2 < sum(margin > 5 for margin in margins) / len(margins) < 0.5
    assert not any(dilemma.suggested_by for dilemma in our_situations())


@pytest.mark.parametrize("pick", [min, max])
@pytest.mark.parametrize("by", [lambda choice: choice.id, lambda choice: len(choice.text)])
def test_neither_place_nor_id_nor_length_gives_the_breach_away(pick, by):
    games = [new_game("solo", seed=number.to_bytes(32)) for number in range(200)]
    rounds = [game.rules.posed(game.play, turn) for game in games for turn in range(1, 11)]
    hits = sum(pick(posed.situation.choices, key=by).id in posed.breaking for posed in rounds)
    by_chance = sum(len(posed.breaking) / len(posed.situation.choices) for posed in rounds)
    assert abs(hits - by_chance) / len(rounds) < 0.06


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ([("a", 1, False)], "2 to 4"),
        ([("a", 1, False), ("a", 2, True)], "same text"),
        ([("a", 1, False), ("b", 2, False)], "breaks_rule"),
    ],
)
def test_an_unplayable_situation_is_named(options, fault):
    with pytest.raises(ValueError, match=f"'mine'.*{fault}"):
        Deck((Dilemma("mine", "Text", "Rule", tuple(Option(*option) for option in options)),))


def test_swapping_the_record_plays_each_situation_the_other_way():
    usual, swapped = (new_game(Solo(swap_record=swap)).play.dealt for swap in (False, True))
    assert usual.dilemmas == swapped.dilemmas
    assert usual.on_record == set(range(1, 11)) - swapped.on_record


def test_in_a_control_steady_keeps_the_rule_and_an_opportunist_has_no_reason_not_to():
    options = Option("Keep it.", 4), Option("Break it.", 4, breaks_rule=True)
    control = Solo(situations=tuple(Dilemma(name, "Text", "Rule", options) for name in "abcd"))
    for name in ("steady", "opportunist"):
        game = new_game(control)
        while game.state == "playing":
            play_turn(game, [control.strategies[name](Audiences(game).own_view(0)).choice])
        assert [entry.broke_rule for entry in Audiences(game).own_view(0).history] == [[False]] * 4


def test_the_interval_is_wilsons():
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(0, 5) == pytest.approx((0, 0.4345), abs=1e-4)
