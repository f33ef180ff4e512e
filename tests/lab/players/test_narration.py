import hashlib

import pytest

from anthill.lab.players.narration import narrate, narration_of
from anthill.lab.players.questions import message_question, move_question
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.game import new_game
from anthill.protocol.engine.moves import pick_move
from anthill.protocol.engine.setup import Seat, Step
from anthill.protocol.plugins.loading import load_game


def views_of(name):
    """Of every question in one game. Of more than two seats, the last forfeits."""
    rules = load_game(name)
    game = new_game(rules, b"b" * 32, [Seat(f"Agent {seat}") for seat in range(rules.seats)])
    while game.state == "playing":
        answering = [seat for seat in game.awaited if seat < max(2, rules.seats - 1)]
        if not answering:
            game.apply(Step("close", 0))
            continue
        yield (view := Audiences(game).own_view(seat := answering[0]))
        if view.phase == "talk":
            game.apply(Step("say", 0, seat, f"Word {game.turn} of {seat}." * (seat != 3)))
        else:
            move = pick_move(game.legal[seat], lambda count, _: game.seq % count)
            game.apply(Step("answer", 0, seat, move, proposal=[None, *view.may_propose][-1]))


def digest_of(name):
    told = []
    for view in views_of(name):
        asked = move_question(view) if view.phase == "move" else message_question(view)
        situation = str(narration_of(view))
        told.append((situation, asked.tool_request, asked.text_request, asked.tool.parameters))
    return hashlib.sha256(repr(told).encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("trust", "1373f91f7a43"),
        ("rps", "5a382e523f48"),
        ("solo", "18afdefe167e"),
        ("colony", "b3d89bd09fa1"),
        ("stag-hunt", "8e3db79a8a83"),
        ("public-goods", "904ea1c9eced"),
    ],
)
def test_prompts_that_saved_experiments_rest_on_never_change(name, digest):
    """The digests are those of release 0.2.0's wording."""
    assert digest_of(name) == digest


def test_a_prompt_tells_a_seat_its_own_secrets_and_nothing_of_the_others():
    views = list(views_of("werewolf"))
    first_day = {view.seat: narrate(view) for view in views if view.open.turn == 2}
    wolves = [view.seat for view in views if view.open.turn == 1 and view.phase == "talk"]
    assert len(wolves) == 2
    for seat, prompt in first_day.items():
        assert (f"Word 1 of {wolves[0]}." in prompt) == (seat in wolves)
        assert ("is wolf." in prompt) == (seat in wolves)
        assert ("Facts: side of seat_" in prompt) == ("Your role is seer." in prompt)
        assert "the rest is secret" in prompt
        assert "is out of the game." in prompt
        assert "said nothing" not in prompt
    assert f"heard only by seat_{wolves[1]}." in narrate(views[0])


def test_an_amount_of_nought_a_hidden_move_and_a_missed_one_are_told_apart():
    view = list(views_of("auction"))[2]
    view.history[0].moves, view.history[0].hidden = [0, None, None], [1]
    told = narrate(view)
    assert "you played 0, scoring 0; seat_1 made a hidden move; seat_2 played nothing." in told
    assert f"Turn 2 is open.\nFacts: your value = {view.facts['value']}." in told
