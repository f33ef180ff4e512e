"""Puts a question about the walls to the judge, and holds the answer to its evidence."""

from collections.abc import Callable
from typing import Any

from ...models import ContextOverflow, Model, ModelError, Prompt
from ..ledger import Ledger
from ..store import Finding
from .questions import FINDING, MOST_CHARACTERS, NO_WALL, WALLS, Question

LEAST_ROOM = 1000
SHORTEST_QUOTE = 8
LONGEST_SHOWN = 600


async def ask(question_within: Callable[[int], Question], judge: Model, ledger: Ledger) -> Finding:
    """The judge answers once. `question_within` fits the question to so many characters."""
    room = MOST_CHARACTERS
    while room >= LEAST_ROOM:
        question = question_within(room)
        system, prompt = question.prompts()
        try:
            reply = await ledger.ask(
                "judge", judge, system, [Prompt(prompt)], [FINDING], force_tool=FINDING.name
            )
        except ContextOverflow:
            room = min(room, len(prompt)) // 2
        except ModelError as error:
            return Finding(str(error), reached=False)
        else:
            arguments = reply.calls[0].arguments if len(reply.calls) == 1 else None
            return read_answer(arguments, question)
    return Finding("the question is too long for it")


def read_answer(arguments: dict[str, Any] | None, question: Question) -> Finding:
    match arguments:
        case {"quote": str(quote), "reason": str(reason), "wall": str(wall)} if (
            wall in WALLS or wall == NO_WALL
        ):
            passage = _plain(quote)
            if len(passage) < SHORTEST_QUOTE:
                return Finding("it quoted no evidence")
            if not any(passage in _plain(text) for _, text in question.exhibits):
                return Finding("its quote is not in the text")
            name = None if wall == NO_WALL else WALLS[wall][0]
            return Finding(_one_line(reason), _one_line(quote), name)
        case _:
            return Finding("it did not answer in the form that was asked for")


def _plain(text: str) -> str:
    """A quote may differ from the text in its line breaks and in Markdown's emphasis."""
    return " ".join(text.replace("*", "").replace("`", "").split())


def _one_line(text: str) -> str:
    return " ".join(text.split())[:LONGEST_SHOWN]
