"""What a model is asked, and how its answer is read: from a tool call, or from its last line."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeVar

from attrs import frozen

from ...protocol.client import Answer, PlayerView, Refusal
from ...protocol.client.answers import read_answer
from ...protocol.engine.moves import Legal, amounts_in, in_words, legal_in, read_choice, words_in
from ...protocol.methods.play import LONGEST_MESSAGE
from ...protocol.views import Amount
from ..models import Reply, Tool

T = TypeVar("T")
Answers = Literal["tool", "text"]

_NOTE = "A private note of up to 500 characters, which you are shown in your next turn."
_MARKS = "*_`\"'\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
_LABELLED = re.compile(r"(?:[\s#>*_`\"+-]|\d+\.)*([a-z]+)[\s*_`]*:(.*)", re.IGNORECASE)
_NO_WORDS = re.compile(r"[\s`~*_-]*")  # a blank line, a code fence or a rule
_THINKING_TAG = re.compile(r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]", re.IGNORECASE)


@frozen(kw_only=True)
class Question(Generic[T]):
    """One thing to ask. In text, the line that is labelled with the tool's name answers it."""

    tool: Tool
    argument: str  # the tool's required one
    tool_request: str
    text_request: str
    read: Callable[[dict[str, Any] | None], T]  # from the tool's arguments; raises `Refusal`

    def request(self, answers: Answers) -> str:
        return self.tool_request if answers == "tool" else self.text_request

    def answer_in(self, reply: Reply, answers: Answers) -> T:
        """Raises `Refusal`. Prose never counts: it may name what the model then decided against."""
        if answers == "text":
            return self.read(self._arguments_in(reply.text))
        if not reply.calls:
            raise _refusal(f"Text is not a {self.tool.name}.")
        if any(call.name != self.tool.name for call in reply.calls):
            raise _refusal("There is no such tool.")
        first, *others = [self.read(call.arguments) for call in reply.calls]
        if any(other != first for other in others):
            raise _refusal("Your calls disagreed, so none counts.")
        return first

    def _arguments_in(self, text: str) -> dict[str, Any]:
        tags = list(_THINKING_TAG.finditer(text))
        if tags:
            text = text[tags[-1].end() :] if tags[-1][1] else ""
        lines = [line for line in text.splitlines() if not _NO_WORDS.fullmatch(line)]
        if self.tool.name == "message" and lines and _labelled(lines[-1])[0] == "move":
            lines.pop()  # a move given too early, which is asked for again after the talk
        label, value = _labelled(lines.pop() if lines else "")
        if label != self.tool.name:
            raise _refusal(f'Your last line did not start with "{self.tool.name.capitalize()}:".')
        arguments, properties = {self.argument: value}, self.tool.parameters["properties"]
        for label, value in map(_labelled, reversed(lines)):
            if label not in properties or label in arguments:
                break
            arguments[label] = value.lower() if "enum" in properties[label] else value
        return {name: _bare(value, properties[name]) for name, value in arguments.items()}


def move_question(view: PlayerView, notes: bool = False) -> Question[Answer]:
    """The open turn. The choices are offered in the view's order. `notes` offers a note too."""
    optional: dict[str, Any] = {}
    before = ""
    if (proposals := view.may_propose) and len(view.players) > 1:  # alone, it has nobody to urge
        optional["proposal"] = {
            "type": "string",
            "enum": list(proposals),
            "description": "What you urge for the next round. Public, and optional.",
        }
        before = f" The line before it may be {_lines('Proposal', proposals)}."
    if notes:
        optional["note"] = {"type": "string", "description": f"{_NOTE} It is optional."}
        before += f' Just above, you may put a line "Note: TEXT". {_NOTE}'

    def read(given: dict[str, Any] | None) -> Answer:
        if given and isinstance(note := given.get("note"), str):
            given = given | {"note": note.encode(errors="replace").decode()}
        return read_answer(given, view)

    return _choice(legal_in(view), read, optional, before)


def message_question(view: PlayerView) -> Question[Answer]:
    """What to tell the others in a talk phase."""

    def read(given: dict[str, Any] | None) -> Answer:
        text = (given or {}).get("text")
        if not isinstance(text, str):
            raise _refusal("The message needs a text.")
        if len(text) > LONGEST_MESSAGE:
            raise _refusal(f"Your message had {len(text)} characters, over {LONGEST_MESSAGE}.")
        return read_answer({"message": text.encode(errors="replace").decode()}, view)

    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    limits = f"It has at most {LONGEST_MESSAGE} characters, and an empty one passes."
    return Question(
        tool=Tool("message", "Seal your message to the others. You move afterwards.", schema),
        argument="text",
        tool_request=f"Before you move, call the message tool with your message. {limits}",
        text_request=f'Do not move yet. End your reply with the line "Message: TEXT". {limits}',
        read=read,
    )


def choice_question(choices: Sequence[str]) -> Question[str]:
    """A choice that is no turn of the game, such as whether to pledge."""

    def read(given: dict[str, Any] | None) -> str:
        return read_choice(str((given or {}).get("choice")), tuple(choices))

    return _choice(tuple(choices), read, {}, "")


def _choice(
    legal: Legal,
    read: Callable[[dict[str, Any] | None], T],
    optional: dict[str, Any],
    more_about_text: str,
) -> Question[T]:
    wanted, line = _wanted(legal)
    properties = {"choice": _schema(legal), **optional}
    schema = {"type": "object", "properties": properties, "required": ["choice"]}
    return Question(
        tool=Tool("move", "Seal your choice for the open turn. It is final.", schema),
        argument="choice",
        tool_request=f"Call the move tool with {wanted}.",
        text_request=f"End your reply with the line {line}.{more_about_text}",
        read=read,
    )


def _wanted(legal: Legal) -> tuple[str, str]:
    """What to call the tool with, and the line to end with. No number is given as an example."""
    if isinstance(legal, Amount):
        number = f"your choice for `{legal.name}`: {in_words(legal)}"
        return number, f'"Move: N", where N is {number}'
    if amounts := amounts_in(legal):
        form = ", ".join(f'"{amount.name}": N' for amount in amounts)
        ranges = ", ".join(f"{each.name} from {each.least} to {each.most}" for each in amounts)
        line = f"`Move: {{{form}}}`, where each N is a whole number: {ranges}"
        return f"your choice: {in_words(legal)}", line
    choices = words_in(legal)
    return "the choice " + " or ".join(f'"{it}"' for it in choices), _lines("Move", choices)


def _lines(label: str, words: Sequence[str]) -> str:
    return " or ".join(f'"{label}: {word}"' for word in words)


def _schema(legal: Legal) -> dict[str, Any]:
    if isinstance(legal, Amount):
        return {"type": "integer", "minimum": legal.least, "maximum": legal.most}
    if amounts := amounts_in(legal):
        properties = {amount.name: _schema(amount) for amount in amounts}
        return {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "string", "enum": list(legal)}


def _labelled(line: str) -> tuple[str, str]:
    """`**Move:** rock` is ("move", "rock"). A line with no label has an empty one."""
    if not (match := _LABELLED.fullmatch(line)):
        return "", ""
    return match[1].lower(), match[2].replace("\\_", "_").strip().strip("*_`").strip()


def _bare(text: str, schema: dict[str, Any]) -> str:
    """A labelled line's value, without the marks around it."""
    if "enum" in schema:
        return text.strip(f"{_MARKS} .!<>[]")
    if schema["type"] != "string":  # a point or a "<" before a number changes its meaning
        return text.lstrip(f"{_MARKS} ").rstrip(f"{_MARKS} .!")
    return text[1:-1] if re.fullmatch('"[^"]*"', text) else text


def _refusal(message: str) -> Refusal:
    return Refusal("invalid_move", message)
