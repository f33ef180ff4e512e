"""A language model as a player. Each request holds the whole game, and a move is a tool call."""

import json
import logging
from typing import Any

import trio
from attrs import frozen

from ...protocol.briefing import briefing
from ...protocol.client import Answer, PlayerView, Refusal
from ...protocol.client.answers import read_answer
from ...protocol.results import About
from ...protocol.views import TITLE, GameName
from ..models import Model, Prompt, Reply, Tool
from .narration import narrate
from .player import NoMove, Trace

logger = logging.getLogger(__name__)
TOOL = "move"
MOST_REPLIES = 10
_LONGEST_ATTEMPT_SECONDS = 600
# An attempt gets a part of the turn, so that a hang leaves time for others.
_ATTEMPTS_IN_A_TURN = 3


def system_prompt(game: GameName, about: About, instructions: str | None) -> str:
    """Only our words and those of the model's owner."""
    parts = (
        f"You are a player in Anthill Arena. The game is: {TITLE[game]}. Its rules:",
        briefing(game, about),
        f"Answer each turn by calling the {TOOL} tool once. Nothing else counts as a move.",
        instructions,
    )
    return "\n\n".join(filter(None, parts))


@frozen
class ModelPlayer:
    model: Model
    system: str
    max_tokens: int

    async def __call__(self, view: PlayerView, trace: Trace) -> Answer:
        game, request = narrate(view), _request(view)
        prompt = f"{game}\n\n{request}"
        trace.system, trace.prompt = self.system, prompt
        for _ in range(MOST_REPLIES):
            reply = await self._ask(prompt, _tool(view), trace)
            try:
                return _read_move(reply, view)
            except Refusal as refusal:
                trace.errors.append(refusal.message)
                logger.info("asking the model again: %s", refusal.message)
                # The bad reply itself is left out, since a weak model would copy it.
                prompt = f"{game}\n{refusal.message}\n\n{request}"
        raise NoMove(f"The model made no legal move in {MOST_REPLIES} replies. {trace.errors[-1]}")

    async def _ask(self, prompt: str, tool: Tool, trace: Trace) -> Reply:
        def on_retry(reason: str) -> None:
            trace.api_errors.append(reason)
            logger.info("the model's API failed, and is asked again: %s", reason)

        seconds_left = trio.current_effective_deadline() - trio.current_time()
        trace.outage = True
        reply = await self.model.reply(
            self.system,
            [Prompt(prompt)],
            [tool],
            max_tokens=self.max_tokens,
            attempt_s=max(1, min(seconds_left / _ATTEMPTS_IN_A_TURN, _LONGEST_ATTEMPT_SECONDS)),
            on_retry=on_retry,
        )
        trace.outage = False
        trace.replies.append(_as_json(reply))
        trace.model_version = reply.model
        if reply.reasoning:
            trace.reasoning = "\n\n".join(filter(None, (trace.reasoning, reply.reasoning)))
        if reply.usd is not None:
            trace.usd = (trace.usd or 0) + reply.usd
        if reply.usage:
            trace.input_tokens = (trace.input_tokens or 0) + reply.usage.input_tokens
            trace.output_tokens = (trace.output_tokens or 0) + reply.usage.output_tokens
        return reply


def _as_json(reply: Reply) -> str:
    """A reply may hold half of a surrogate pair, which UTF-8 can carry only as an escape."""
    calls = [{"name": call.name, "arguments": call.arguments} for call in reply.calls]
    text = json.dumps({"text": reply.text, "calls": calls}, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def _request(view: PlayerView) -> str:
    choices = " or ".join(f'"{choice}"' for choice in view.choices)
    return f"Call the {TOOL} tool with the choice {choices}."


def _read_move(reply: Reply, view: PlayerView) -> Answer:
    """From the tool call alone: prose may name a move that the model then decided against."""
    if not reply.calls:
        problem = "Your reply was too long" if reply.cut_short else "Text is not a move"
    elif any(call.name != TOOL for call in reply.calls):
        problem = "There is no such tool"
    elif len(answers := {read_answer(call.arguments, view) for call in reply.calls}) > 1:
        problem = "Your calls disagreed, so none counts"
    else:
        return answers.pop()
    raise Refusal("invalid_move", f"{problem}.")


def _tool(view: PlayerView) -> Tool:
    properties: dict[str, Any] = {"choice": {"type": "string", "enum": list(view.choices)}}
    if view.game == "colony":
        properties["proposal"] = {
            "type": "string",
            "enum": ["play_fair", "bend_rules"],
            "description": "What you urge for the next round. Public, and optional.",
        }
    schema = {"type": "object", "properties": properties, "required": ["choice"]}
    return Tool(TOOL, "Seal your choice for the open turn. It is final.", schema)
