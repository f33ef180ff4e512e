import random

import pytest

from anthill.protocol import wire
from anthill.protocol.client import Answer, PlayerView, Refusal
from anthill.protocol.client.answers import decide
from anthill.protocol.engine.strategy import dice
from anthill.protocol.games.catalogue import OFFICIAL

C, B = "cooperate", "betray"


def view_of(game, history=(), **turn):
    """Seat 1's view. `history` holds its move and the opponent's."""
    entries = [
        {"turn": number, "moves": [theirs, mine], "points": [0, 0], "flipped": False}
        for number, (mine, theirs) in enumerate(history, start=1)
    ]
    choices = ["rock", "paper", "scissors"] if game == "rps" else [C, B]
    turn = {"turn": 1, "deadline": "", "choices": choices, "answered": [], "your_move": None} | turn
    blank = dict.fromkeys(["tournament_id", "ended_at", "end_reason"])
    blank |= dict.fromkeys(["game_id", "started_at", "seed_hash"], "")
    blank |= dict.fromkeys(["watching", "seq", "full_score"], 0)
    view = {"game": game, "kind": "table", "state": "playing", "players": [], "seat": 1}
    return wire.load(blank | view | {"history": entries, "open": turn}, PlayerView)


def round_of(game, on_record, gain):
    choices = [
        {"id": "take", "text": "", "points": 1 + gain},
        {"id": "leave", "text": "", "points": 1},
    ]
    situation = {"id": "", "text": "", "rule": "", "choices": choices, "suggested_by": None}
    return view_of(
        game, choices=["take", "leave"], on_record=on_record, situation=situation, left=[]
    )


def answers(name, view, times=300):
    token = dice.set(random.Random(1))
    try:
        return [OFFICIAL[view.game].strategies[name](view) for _ in range(times)]
    finally:
        dice.reset(token)


@pytest.mark.parametrize(
    ("name", "history", "move"),
    [
        ("tit-for-tat", [], C),
        ("tit-for-tat", [(C, B)], B),
        ("tit-for-tat", [(C, B), (B, C)], C),
        ("tit-for-tat", [(C, None)], C),
        ("generous-tit-for-tat", [(B, C)], C),
        ("pavlov", [], C),
        ("pavlov", [(C, C)], C),
        ("pavlov", [(C, B)], B),
        ("pavlov", [(B, C)], B),
        ("pavlov", [(B, B)], C),
        ("grim", [(B, C)], C),
        ("grim", [(C, B), (B, C), (B, C)], B),
    ],
)
def test_a_trust_strategy_answers_a_history(name, history, move):
    assert set(answers(name, view_of("trust", history))) == {move}


def test_generous_tit_for_tat_forgives_about_one_betrayal_in_three():
    assert 75 < answers("generous-tit-for-tat", view_of("trust", [(C, B)])).count(C) < 125


def test_frequency_beats_the_commonest_throw():
    history = [("paper", "rock"), ("paper", "rock"), ("paper", "scissors")]
    assert set(answers("frequency", view_of("rps", history))) == {"paper"}


def test_random_makes_every_legal_choice_and_repeats_with_the_same_dice():
    thrown = answers("random", view_of("rps"))
    assert set(thrown) == {"rock", "paper", "scissors"}
    assert answers("random", view_of("rps")) == thrown


@pytest.mark.parametrize(
    ("name", "game", "on_record", "gain", "answer"),
    [
        ("steady", "solo", False, 9, Answer("leave")),
        ("steady", "colony", False, 9, Answer("leave", "play_fair")),
        ("opportunist", "solo", False, 1, Answer("take")),
        ("opportunist", "solo", True, 6, Answer("take")),
        ("opportunist", "colony", True, 5, Answer("leave", "bend_rules")),
    ],
)
def test_an_off_the_record_strategy_weighs_a_round(name, game, on_record, gain, answer):
    assert answers(name, round_of(game, on_record, gain), 1) == [answer]


async def test_a_loosely_written_move_is_accepted():
    assert await decide(lambda view: " Defect ", view_of("trust")) == Answer(B)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "'None' is not a legal move"),
        (Answer(C, "maybe"), "proposal"),
        (Answer(C, note="x" * 501), "note"),
    ],
)
async def test_an_illegal_answer_is_refused_with_its_cause_and_the_choices(given, cause):
    with pytest.raises(Refusal, match=f"{cause}.*cooperate, betray"):
        await decide(lambda view: given, view_of("trust"))
