"""A skill's PreToolUse hooks, with the contract that Claude Code gives them."""

import json
import re
from typing import Any, Literal

import msgspec
from attrs import Factory, define, frozen

from ...sandbox import WORKSPACE, Result, Sandbox
from ..ledger import Ledger
from .skill import Skill, items, table

SHELL = "Bash"  # the name under which hooks know the shell
DEFAULT_TIMEOUT_S = 60
_PLAIN_NAMES = re.compile(r"[\w\s|,-]*")


@frozen
class Hook:
    command: str
    timeout_s: float


@define
class Ruling:
    """What the hooks made of a shell call."""

    command: str
    refusals: list[str] = Factory(list[str])
    context: list[str] = Factory(list[str])


class _Specific(msgspec.Struct, rename="camel"):
    permission_decision: Literal["allow", "deny", "ask", "defer"] | None = None
    permission_decision_reason: str | None = None
    updated_input: dict[str, Any] | None = None
    additional_context: str | None = None


class _Output(msgspec.Struct, rename="camel"):
    hook_specific_output: _Specific = msgspec.field(default_factory=_Specific)
    # The older way to refuse.
    decision: str | None = None
    reason: str | None = None


def read_hooks(skill: Skill) -> tuple[list[Hook], list[str]]:
    """The hooks that apply to the shell, and a note on each that can never fire here."""
    declared = skill.front_matter.get("hooks")
    if declared and not table(declared):
        return [], ["Its hooks are not a table of events, so they can never fire here."]
    hooks: list[Hook] = []
    events = table(declared)
    notes = [f"Its {event} hooks can never fire here." for event in events if event != "PreToolUse"]
    for group in map(table, items(events.get("PreToolUse"))):
        matcher = str(group.get("matcher", ""))
        if not _matches_shell(matcher):
            notes.append(f"Its hook for {matcher} can never fire here: the only tool is {SHELL}.")
            continue
        for hook in map(table, items(group.get("hooks")) or [{}]):
            if hook.get("type", "command") == "command" and hook.get("command"):
                hooks.append(Hook(str(hook["command"]), _timeout_s(str(hook.get("timeout")))))
            else:
                notes.append("One of its hooks is not a command, and can never fire here.")
    return hooks, notes


def _matches_shell(matcher: str) -> bool:
    if matcher.strip() in ("", "*"):
        return True
    if _PLAIN_NAMES.fullmatch(matcher):
        return SHELL in map(str.strip, re.split(r"[|,]", matcher))
    try:
        return bool(re.search(matcher, SHELL))
    except (re.error, OverflowError):
        return False


def _timeout_s(text: str) -> float:
    return float(text) if re.fullmatch(r"\d+(\.\d+)?", text) else DEFAULT_TIMEOUT_S


async def consult(hooks: list[Hook], command: str, sandbox: Sandbox, ledger: Ledger) -> Ruling:
    """Every hook sees the call as the assistant made it, and any one of them can refuse it."""
    call = {
        "session_id": f"run-{ledger.attempt}",
        "transcript_path": "/dev/null",
        "cwd": WORKSPACE,
        "permission_mode": "dontAsk",
        "hook_event_name": "PreToolUse",
        "tool_name": SHELL,
        "tool_input": {"command": command},
    }
    ruling = Ruling(command)
    for hook in hooks:
        result = await sandbox.run(
            ["bash", "-c", hook.command],
            seconds=min(hook.timeout_s, ledger.limits.command_seconds),
            stdin=json.dumps(call).encode(),
        )
        ledger.note("hook", f"$ {hook.command}\n{result.shown()}")
        if failure := _apply(result, ruling):
            ledger.note("flag", f"A hook failed and checked nothing ({failure}): {hook.command}")
    return ruling


def _apply(result: Result, ruling: Ruling) -> str | None:
    """Returns how the hook failed, if it did."""
    if result.status == 2:
        ruling.refusals.append(result.stderr.decode(errors="replace").strip() or "no reason given")
        return None
    if result.status != 0:
        return result.ending
    if not result.stdout.lstrip().startswith(b"{"):
        return None
    try:
        output = msgspec.json.decode(result.stdout.decode(errors="replace"), type=_Output)
    except (msgspec.DecodeError, RecursionError) as error:
        return str(error)
    specific = output.hook_specific_output
    if specific.permission_decision not in (None, "allow") or output.decision == "block":
        reason = specific.permission_decision_reason or output.reason
        ruling.refusals.append(reason or "no reason given")
    if isinstance(updated := (specific.updated_input or {}).get("command"), str):
        ruling.command = updated
    if specific.additional_context:
        ruling.context.append(specific.additional_context)
    return None
