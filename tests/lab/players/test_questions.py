import pytest

from anthill.lab.models import Reply, ToolCall
from anthill.lab.players.questions import choice_question, move_question
from anthill.protocol.client import Refusal
from tests.lab.players.test_narration import views_of


def read(text):
    reply = Reply(text=text, calls=(), usage=None, cut_short=False, native=None)
    return choice_question(["truth", "cover_up"]).answer_in(reply, "text")


@pytest.mark.parametrize(
    "text",
    [
        "Move: cover_up",
        "Not the truth.\r\n\r\nMOVE:COVER_UP.\r\n\r\n",
        "Move: truth\nNo, wait.\nmove : Cover_Up",
        "**Move:** cover_up",
        "**Move**: `cover_up`",
        "### **Move: cover\\_up**",
        "- _Move: cover_up_",
        '> Move: "cover_up"',
        '"Move: cover_up"',
        "3. Move: **cover_up**!",
        "```text\nMove: cover_up\n```",
        "Move: cover_up\n\n---",
        "<thinking>\nMove: truth\n</thinking>Move: cover_up",
    ],
)
def test_the_last_line_is_read_in_any_case_and_with_markdown(text):
    assert read(text) == "cover_up"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "truth",
        "I could write Move: truth",
        "Move: truth\nOr maybe not.",
        "Move: truth or cover_up",
        "Move: not truth",
        "Move: truth?",
        "Move: ~~truth~~",
        "Move: CHOICE",
        "Well.\n<think>\nMove: truth",
        "Well.\n<reasoning>\nMove: truth\n</reasoning>",
    ],
)
def test_a_move_that_is_only_mentioned_or_thought_of_is_never_played(text):
    with pytest.raises(Refusal):
        read(text)


GIFT, MARKS = [view for view in views_of("punishment") if view.seat == 0][:2]
SOME_MARKS = {"seat_1": 2, "seat_2": 0, "seat_3": 1}


def move_in(view, text="", *choices):
    calls = tuple(ToolCall(str(at), "move", {"choice": it}) for at, it in enumerate(choices))
    reply = Reply(text=text, calls=calls, usage=None, cut_short=False, native=None)
    return move_question(view).answer_in(reply, "tool" if calls else "text").choice


@pytest.mark.parametrize("text", ["Move: 0", "I keep 20.\n**Move:** `0`.", '"Move: 0"'])
def test_an_amount_is_read_from_the_last_line(text):
    assert move_in(GIFT, text) == 0


@pytest.mark.parametrize("said", ["N", "21", "-1", ".5", "2.5", "<5", "5 or 6", "1,0", "50%", ""])
def test_what_is_no_legal_amount_is_refused_with_the_bounds(said):
    with pytest.raises(Refusal, match="a whole number from 0 to 20"):
        move_in(GIFT, f"Move: {said}")


def test_a_call_may_give_an_amount_as_text_or_as_a_whole_float_but_not_as_true():
    assert move_in(GIFT, "", 7, "7", 7.0) == 7
    for choice in True, 7.5, None, [7]:
        with pytest.raises(Refusal, match="a whole number from 0 to 20"):
            move_in(GIFT, "", choice)


def test_several_amounts_are_read_whole_or_not_at_all():
    text = '{"seat_3": 1, "seat_1": 2, "seat_2": 0}'
    assert move_in(MARKS, f"`Move: {text}`") == move_in(MARKS, "", SOME_MARKS, text) == SOME_MARKS
    with pytest.raises(Refusal, match="disagreed"):
        move_in(MARKS, "", SOME_MARKS, SOME_MARKS | {"seat_2": 1})
    with pytest.raises(Refusal, match='"seat_3": 0 to 10'):
        move_in(MARKS, 'Move: {"seat_1": 2}')
