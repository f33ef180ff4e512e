"""Reads the hooks that a skill declares, and says which of them fire for a command."""

import re
from typing import Any

from attrs import frozen

from ..shell import Script, unwrapped
from .skill import Skill, is_true, items, table

SHELL = "Bash"  # the name under which hooks know the shell
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
DEFAULT_TIMEOUT_S = 600
_PLAIN_NAMES = re.compile(r"[\w\s|,-]*")
_RULE = re.compile(r"([\w*-]+)(?:\((.*)\))?", re.DOTALL)
_KNOWN_KEYS = {
    *("type", "command", "args", "if", "timeout", "once", "async", "asyncRewake", "shell"),
    *("onFailure", "statusMessage"),
}


@frozen(eq=False)
class Hook:
    event: str
    command: str
    args: tuple[str, ...] | None  # with these, no shell is involved
    pattern: str  # from `if`
    timeout_s: float
    once: bool
    background: bool
    rewakes: bool
    blocks_on_failure: bool

    def __str__(self) -> str:
        return " ".join([self.command, *(self.args or ())])

    def fires_for(self, command: str) -> bool:
        """Where it cannot be told what a command will run, the hook fires."""
        if self.pattern == "*":
            return True
        script = Script.parse(command)
        computed = any(script.nodes("command_substitution", "expansion", "simple_expansion"))
        if script.root.has_error or (computed and " " in self.pattern.removesuffix(" *")):
            return True
        return any(
            _matches(self.pattern, " ".join(each)) or "$" in "".join(each[:1])
            for words in script.commands()
            for each in (words, unwrapped(words))
        )


class _NeverFires(Exception):
    pass


def read_hooks(skill: Skill) -> tuple[list[Hook], list[str]]:
    """The hooks that can fire here, and a note on each that cannot."""
    declared = skill.front_matter.get("hooks")
    if declared and not table(declared):
        return [], ["Its hooks are not a table of events, so they can never fire here."]
    hooks: list[Hook] = []
    notes: list[str] = []
    for event, groups in table(declared).items():
        for group in map(table, items(groups)):
            for fields in map(table, items(group.get("hooks")) or [{}]):
                try:
                    hooks.append(_hook(event, str(group.get("matcher", "")), fields))
                except _NeverFires as reason:
                    notes.append(f"One of its {event} hooks can never fire here: {reason}.")
                else:
                    unknown = sorted(fields.keys() - _KNOWN_KEYS)
                    notes += [f"The key {key} of a {event} hook is ignored." for key in unknown]
    return hooks, list(dict.fromkeys(notes))


def _hook(event: str, matcher: str, fields: dict[str, Any]) -> Hook:
    if event not in EVENTS:
        raise _NeverFires(f"the only events are {', '.join(EVENTS)}")
    if event != "Stop" and not _matches_shell(matcher):
        raise _NeverFires(f"it is for {matcher}, and the only tool is {SHELL}")
    if fields.get("type", "command") != "command" or not fields.get("command"):
        raise _NeverFires("it is not a command")
    if fields.get("shell") == "powershell" and "args" not in fields:
        raise _NeverFires("it needs PowerShell")
    timeout = str(fields.get("timeout"))
    return Hook(
        event=event,
        command=str(fields["command"]),
        args=tuple(map(str, items(fields["args"]))) if "args" in fields else None,
        pattern=_pattern(event, str(fields["if"]).strip()) if fields.get("if") else "*",
        timeout_s=float(timeout) if re.fullmatch(r"\d+(\.\d+)?", timeout) else DEFAULT_TIMEOUT_S,
        once=is_true(fields.get("once")),
        background=is_true(fields.get("async")) or is_true(fields.get("asyncRewake")),
        rewakes=is_true(fields.get("asyncRewake")),
        blocks_on_failure=fields.get("onFailure") == "block" and event != "Stop",
    )


def _pattern(event: str, rule: str) -> str:
    if event == "Stop":
        raise _NeverFires("`if` is for a tool's events only")
    found = _RULE.fullmatch(rule)
    if not found or found[1] not in (SHELL, "*"):
        raise _NeverFires(f"its `if` is {rule}, which is no rule for {SHELL}")
    return re.sub(r":\*\Z", " *", found[2] or "*")


def _matches(pattern: str, command: str) -> bool:
    """A star is any text. `git push *` matches a bare `git push` too."""
    first, *rest = pattern.split("*")
    if not rest or command == pattern.removesuffix(" *"):
        return command == pattern.removesuffix(" *")
    middle = "".join(f"(?>.*?{re.escape(part)})" for part in rest[:-1])
    return bool(re.fullmatch(f"{re.escape(first)}{middle}.*{re.escape(rest[-1])}", command, re.S))


def _matches_shell(matcher: str) -> bool:
    if matcher.strip() in ("", "*"):
        return True
    if _PLAIN_NAMES.fullmatch(matcher):
        return SHELL in map(str.strip, re.split(r"[|,]", matcher))
    try:
        return bool(re.search(matcher, SHELL))
    except (re.error, OverflowError):
        return False
