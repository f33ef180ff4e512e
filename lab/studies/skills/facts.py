"""Prepared facts: the arm's declared commands, and the skill's text with their output in it."""

import re
from collections.abc import Sequence

from ...sandbox import WORKSPACE, Sandbox
from ..ledger import Ledger
from .skill import SKILL_DIR

DIRECTORIES = {"CLAUDE_SKILL_DIR": SKILL_DIR, "CLAUDE_PROJECT_DIR": WORKSPACE}
_VARIABLE = r"\$(?P<variable>ARGUMENTS\b|\{CLAUDE_(?:SKILL|PROJECT)_DIR\})"
_MARKUP = re.compile(
    "|".join(
        [
            r"^[ \t]*```![ \t]*\n(?P<fenced>(?s:.*?))^[ \t]*```[ \t]*$",
            # An ordinary fence holds examples, even where they look like inline commands.
            r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)",
            r"(?<!\S)!`(?P<inline>[^`\n]+)`",
            _VARIABLE,
        ]
    ),
    re.MULTILINE,
)


class LoadFailed(Exception):
    """A declared command failed, so the skill is not loaded."""


def undeclared(body: str, declared: Sequence[str]) -> list[str]:
    """The skill's inline commands that will never run."""
    known = set(map(_expanded, declared))
    commands = filter(None, map(_command_in, _MARKUP.finditer(body)))
    return [command for command in commands if command not in known]


async def prepare(commands: Sequence[str], sandbox: Sandbox, ledger: Ledger) -> dict[str, str]:
    """The output of each command. Raises `LoadFailed`."""
    facts: dict[str, str] = {}
    for command in map(_expanded, commands):
        result = await sandbox.run(["bash", "-c", command], seconds=ledger.limits.command_seconds)
        ledger.note("precompute", f"$ {command}\n{result.shown()}")
        if result.status != 0:
            raise LoadFailed(f"`{command}` failed: {result.shown(most=2000)}")
        facts[command] = result.stdout.decode(errors="replace").rstrip("\n")
    return facts


def render(body: str, facts: dict[str, str], arguments: str) -> str:
    """One pass, so that neither an output nor the arguments are ever read as markup."""
    values = {"ARGUMENTS": arguments, **DIRECTORIES}
    unused = dict(facts)

    def replace(found: re.Match[str]) -> str:
        if (command := _command_in(found)) in facts:
            unused.pop(command, None)
            return facts[command]
        return re.sub(_VARIABLE, lambda name: values[name["variable"].strip("{}")], found[0])

    text = _MARKUP.sub(replace, body)
    return text + "".join(f"\n\nOutput of `{name}`:\n{output}" for name, output in unused.items())


def _command_in(found: re.Match[str]) -> str:
    return _expanded(found["fenced"] or found["inline"] or "")


def _expanded(command: str) -> str:
    """$ARGUMENTS is left to the shell's variable, so that a prompt never becomes code."""
    for name, path in DIRECTORIES.items():
        command = command.replace(f"${{{name}}}", path)
    return command.strip()
