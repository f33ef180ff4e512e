import pytest

from anthill.lab.models import Reply
from anthill.lab.players.questions import choice_question
from anthill.protocol.client import Refusal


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
