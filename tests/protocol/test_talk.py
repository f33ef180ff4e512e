import json

import pytest

from anthill.protocol import wire
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.setup import Step
from anthill.protocol.games.trust import Trust
from anthill.protocol.records import hide_removed, make_record
from anthill.protocol.verify import check_replay
from tests.protocol.tables import GAMES, SEED, new_game, play_turn
from tests.support.rig import refused


@pytest.fixture
def game():
    return new_game(Trust(talk=True))


def say(game, seat, message):
    assert game.check_message(seat, game.turn, message)
    game.apply(Step("say", 0, seat, message))


def test_messages_are_revealed_together_and_stay_in_the_history(game):
    say(game, 0, "Hello")
    mine, theirs = (Audiences(game).own_view(seat) for seat in (0, 1))
    assert (mine.phase, mine.open.your_message, mine.to_answer) == ("talk", "Hello", False)
    assert (theirs.open.messages, theirs.open.answered, theirs.to_answer) == (
        None,
        [True, False],
        True,
    )
    say(game, 1, "")
    shown = Audiences(game).view().open
    assert (shown.phase, shown.messages, shown.answered) == ("move", ["Hello", ""], [False, False])
    play_turn(game, ["cooperate"] * 2)
    assert (Audiences(game).revealed().entry.messages, game.phase) == (["Hello", ""], "talk")


def test_a_long_game_makes_each_entry_once_and_still_hides_a_removed_author():
    game = new_game(Trust(talk=True, turns=30))
    for _ in range(25):
        earlier = Audiences(game).own_view(0).history
        say(game, 0, "Mine")
        say(game, 1, "Theirs")
        play_turn(game, ["cooperate", "betray"])
    history = Audiences(game).own_view(0).history
    assert ([entry.turn for entry in history], len(earlier)) == (list(range(1, 26)), 24)
    assert history[0] is earlier[0]
    hidden = Audiences(game, removed=[1]).own_view(0).history
    assert [entry.messages for entry in hidden] == [["Mine", None]] * 25


def test_silence_is_no_miss(game):
    while game.state == "playing":
        game.apply(Step("close", 0))
        play_turn(game, ["cooperate"] * 2)
    assert game.end_reason == "completed"
    assert Audiences(game).view().history[0].messages == [None, None]


def test_a_move_in_the_talk_phase_passes_and_is_sealed(game):
    game.apply(Step("answer", 0, 0, game.check_answer(0, 1, "betray")))
    with refused("already_moved") as refusal:
        game.check_message(0, 1, "Trust me")
    assert "passed, by a move" in refusal.value.message
    say(game, 1, "Let us cooperate")
    assert (game.awaited, Audiences(game).own_view(0).to_answer) == ([1], False)
    game.apply(Step("answer", 0, 1, "cooperate"))
    assert game.history[0].chosen == ["betray", "cooperate"]


def test_a_message_is_final_and_can_be_sent_again_at_any_time(game):
    say(game, 0, "Hello")
    assert not game.check_message(0, 1, "Hello")
    with refused("already_moved") as refusal:
        game.check_message(0, 1, "Goodbye")
    assert "Hello" not in refusal.value.message
    game.apply(Step("close", 0))
    with refused("wrong_turn"):
        game.check_message(1, 1, "Too late")
    play_turn(game, ["cooperate"] * 2)
    assert not game.check_message(0, 1, "Hello")


@pytest.mark.parametrize("name", ["trust", "rps", "solo", "colony"])
def test_the_official_games_have_none_and_show_no_trace_of_it(name):
    game = new_game(name)
    with refused("invalid_move"):
        game.check_message(0, 1, "Hello")
    play_turn(game, [legal[0] for legal in game.legal])
    shown = wire.encode(Audiences(game).own_view(0))
    assert b"message" not in shown
    assert b"phase" not in shown


def test_a_removed_authors_messages_are_erased_and_the_record_still_replays():
    game = new_game("public-goods", agents=2)
    while game.state == "playing":
        say(game, 0, "my secret")
        say(game, 1, "stays")
        audiences = Audiences(game, removed=[0])
        assert b"my secret" not in wire.encode([audiences.view(), audiences.own_view(1)])
        play_turn(game, ["all", "half"])
    record = json.loads(wire.encode(make_record(Audiences(game, ended_at=""), SEED)))
    hide_removed(record, [0])
    assert [entry["messages"][:2] for entry in record["history"]] == [[None, "stays"]] * 6
    check_replay(record, GAMES)
