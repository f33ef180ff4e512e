"""Prepared facts: the arm's declared commands, and the skill's text with their output in it."""

import re
from collections.abc import Sequence

from attrs import evolve

from ...sandbox import Sandbox
from ..ledger import Ledger
from ..shell import succeeded
from .skill import Skill
from .substitutions import PLACEHOLDER, Substitutions

_MARKUP = re.compile(
    "|".join(
        [
            r"^[ \t]*```![ \t]*\n(?P<fenced>(?s:.*?))^[ \t]*```[ \t]*$",
            # An ordinary fence holds examples, even where they look like inline commands.
            r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)",
            r"(?<!\S)!`(?P<inline>[^`\n]+)`",
            PLACEHOLDER.pattern,
        ]
    ),
    re.MULTILINE,
)


class LoadFailed(Exception):
    """A declared command failed, so the skill is not loaded."""


def undeclared(body: str, declared: Sequence[str], values: Substitutions) -> list[str]:
    """The skill's inline commands that will never run."""
    known = {values.in_paths(command.strip()) for command in declared}
    return [command for command in _inline_commands(body, values) if command not in known]


def due_commands(
    declared: Sequence[str], values: Substitutions, offered: Sequence[Skill], *, is_first: bool
) -> list[str]:
    """The commands to run for one load. Those that no skill has inline go with the first."""

    def users(command: str) -> list[Skill]:
        return [
            skill
            for skill in offered
            if (its := evolve(values, skill=skill)).in_paths(command.strip())
            in _inline_commands(skill.body, its)
        ]

    return [
        each for each in declared if values.skill in users(each) or (is_first and not users(each))
    ]


async def prepare(
    commands: Sequence[str], values: Substitutions, sandbox: Sandbox, ledger: Ledger
) -> dict[str, str]:
    """The output of each command. Raises `LoadFailed`."""
    facts: dict[str, str] = {}
    for command in (values.in_paths(each.strip()) for each in commands):
        argv = values.with_environment("bash", "-c", values.in_command(command))
        result = await sandbox.run(argv, seconds=ledger.limits.command_seconds)
        ledger.note("precompute", f"$ {command}\n{result.shown()}")
        if not succeeded(command, result.status):
            raise LoadFailed(f"`{command}` failed: {result.shown(most=2000)}")
        facts[command] = result.output.rstrip("\n")
    return facts


def render(body: str, facts: dict[str, str], values: Substitutions) -> str:
    """One pass, so that neither an output nor the arguments are ever read as markup."""
    unused = dict(facts)

    def replace(found: re.Match[str]) -> str:
        if (command := _command_in(found, values)) in facts:
            unused.pop(command, None)
            return facts[command]
        return values.in_text(found[0])

    text = _MARKUP.sub(replace, values.in_paths(body))
    text += "".join(f"\n\nOutput of `{name}`:\n{output}" for name, output in unused.items())
    return text + values.unplaced(body)


def _inline_commands(body: str, values: Substitutions) -> list[str]:
    return list(filter(None, (_command_in(found, values) for found in _MARKUP.finditer(body))))


def _command_in(found: re.Match[str], values: Substitutions) -> str:
    return values.in_paths((found["fenced"] or found["inline"] or "").strip())
