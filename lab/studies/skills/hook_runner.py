"""Runs a skill's hooks in the sandbox, with the contract that Claude Code gives them."""

import json
import math
import re
import secrets
from contextlib import suppress
from typing import Any, Literal

import msgspec
import trio
from attrs import Factory, define

from ...sandbox import WORKSPACE, Result, Sandbox
from ..ledger import Ledger
from ..shell import succeeded
from .hooks import SHELL, Hook
from .substitutions import Substitutions

MOST_STOP_BLOCKS = 8  # with no call between them
MOST_CHARACTERS = 10_000  # in one thing that a hook says to the assistant
PREVIEW_CHARACTERS = 2000
_FILE_MISSING = re.compile(rb"No such file|can't open|cannot open", re.IGNORECASE)


@define
class Ruling:
    """What the hooks made of one event."""

    blocks: list[str] = Factory(list[str])  # the reasons
    context: list[str] = Factory(list[str])
    command: str | None = None  # to run in place of the assistant's
    output: str | None = None  # to show in place of the command's


class _Specific(msgspec.Struct, rename="camel", frozen=True):
    hook_event_name: str
    permission_decision: Literal["allow", "deny", "ask", "defer"] | None = None
    permission_decision_reason: str | None = None
    updated_input: dict[str, Any] | None = None
    updated_tool_output: Any = None
    additional_context: str | None = None


_NOTHING_SPECIFIC = _Specific(hook_event_name="")


class _Output(msgspec.Struct, rename="camel"):
    hook_specific_output: _Specific = _NOTHING_SPECIFIC
    decision: Literal["approve", "block"] | None = None
    reason: str | None = None
    go_on: bool = msgspec.field(default=True, name="continue")
    stop_reason: str | None = None
    system_message: str | None = None


@define
class HookRunner:
    sandbox: Sandbox
    ledger: Ledger
    nursery: trio.Nursery  # for the hooks that run in the background
    hooks: dict[Hook, Substitutions] = Factory(dict[Hook, Substitutions])  # each with its skill's
    halted: bool = False  # a hook has said `"continue": false`
    _calls: int = 0
    _stop_blocks: int = 0
    _was_sent_back: bool = False
    _news: list[str] = Factory(list[str])

    async def before_shell(self, command: str) -> Ruling:
        self._calls += 1
        self._stop_blocks = 0
        return await self._fire("PreToolUse", command)

    async def after_shell(self, command: str, result: Result) -> Ruling:
        if not succeeded(command, result.status):
            first_line = result.ending if result.status is None else f"Exit code {result.status}"
            error = f"{first_line}\n{result.output}"
            return await self._fire("PostToolUseFailure", command, error=error, is_interrupt=False)
        response = {
            "stdout": result.stdout.decode(errors="replace"),
            "stderr": result.stderr.decode(errors="replace"),
            "interrupted": False,
            "isImage": False,
        }
        return await self._fire("PostToolUse", command, tool_response=response)

    async def at_stop(self, answer: str) -> list[str]:
        """Why the assistant must go on, if it must."""
        active = self._was_sent_back
        ruling = await self._fire("Stop", stop_hook_active=active, last_assistant_message=answer)
        if self.halted or not (feedback := ruling.blocks + ruling.context):
            return []
        if self._stop_blocks == MOST_STOP_BLOCKS:
            self.ledger.note("flag", f"A Stop hook was overruled after {MOST_STOP_BLOCKS} blocks.")
            return []
        self._stop_blocks += 1
        self._was_sent_back = True
        return feedback

    def take_news(self) -> list[str]:
        """What the background hooks have said since the last call."""
        news, self._news = self._news, []
        return news

    async def _fire(self, event: str, command: str | None = None, **details: object) -> Ruling:
        """Every hook sees the same input, and any one of them can block."""
        ruling = Ruling()
        due = {hook: values for hook, values in self.hooks.items() if hook.event == event}
        if command is not None:
            due = {hook: values for hook, values in due.items() if hook.fires_for(command)}
            details["tool_name"], details["tool_use_id"] = SHELL, f"toolu_{self._calls}"
            details["tool_input"] = {"command": command}
        for hook, values in due.items():
            call = {
                "session_id": values.session_id,
                "transcript_path": "/dev/null",
                "cwd": WORKSPACE,
                "permission_mode": "dontAsk",
                "hook_event_name": event,
                **details,
            }
            if hook.background:
                self.nursery.start_soon(self._run_in_background, hook, values, call)
            else:
                seconds = min(hook.timeout_s, self.ledger.limits.command_seconds)
                self._apply(hook, await self._run(hook, values, call, seconds), ruling)
        ruling.blocks = [await self._capped(text) for text in ruling.blocks]
        ruling.context = [await self._capped(text) for text in ruling.context]
        return ruling

    async def _capped(self, text: str) -> str:
        """As on the host, a long text is saved to a file, and the assistant is shown its start."""
        if len(text) <= MOST_CHARACTERS:
            return text
        path = f"/tmp/hook-output-{secrets.token_hex(4)}.txt"
        save = ["sh", "-c", f"cat > {path}"]
        await self.sandbox.run(save, seconds=10, stdin=text.encode(errors="replace"))
        self.ledger.note("flag", f"A hook said over {MOST_CHARACTERS:,} characters, and was cut.")
        return f"{text[:PREVIEW_CHARACTERS]}\n[cut; all {len(text):,} characters are in {path}]"

    async def _run(
        self, hook: Hook, values: Substitutions, call: dict[str, object], seconds: float
    ) -> Result:
        words = ["bash", "-c", hook.command] if hook.args is None else [hook.command, *hook.args]
        argv = values.with_environment(*map(values.in_paths, words))
        result = await self.sandbox.run(argv, seconds=seconds, stdin=json.dumps(call).encode())
        self.ledger.note("hook", f"{hook.event}: {hook}\n{result.shown()}")
        return result

    async def _run_in_background(
        self, hook: Hook, values: Substitutions, call: dict[str, object]
    ) -> None:
        self._retire(hook)
        result = await self._run(hook, values, call, math.inf)
        said: list[str | None] = []
        if hook.rewakes and result.status == 2:
            said.append((result.stderr or result.stdout).decode(errors="replace").strip())
        elif result.status not in (0, 2):
            self.ledger.note("flag", f"A background hook failed ({result.ending}): {hook}")
        for text in (result.stdout, *result.stdout.splitlines()):
            with suppress(msgspec.DecodeError, RecursionError):
                if output := _decoded(text, hook.event):
                    said += [output.hook_specific_output.additional_context, output.system_message]
                    break
        news = [await self._capped(text) for text in said if text]
        self._news += news

    def _apply(self, hook: Hook, result: Result, ruling: Ruling) -> None:
        output, failure = _read(hook, result)
        if failure:
            effect = "blocked the call" if hook.blocks_on_failure else "checked nothing"
            self.ledger.note("flag", f"A hook failed and {effect} ({failure}): {hook}")
            if hook.blocks_on_failure:
                ruling.blocks.append(f"the hook failed ({failure})")
            return
        specific, before = output.hook_specific_output, hook.event == "PreToolUse"
        if before and specific.permission_decision not in (None, "allow"):
            ruling.blocks.append(specific.permission_decision_reason or "no reason given")
        elif output.decision == "block":
            ruling.blocks.append(output.reason or "no reason given")
        elif result.status == 2:
            said = result.stderr.decode(errors="replace").strip()
            ruling.blocks.append(said or "no reason given")
        if result.status != 2:
            self._retire(hook)
        if not output.go_on:
            self.halted = True
            self.ledger.note("flag", f"A hook ended the run: {output.stop_reason or hook}")
        if isinstance(command := (specific.updated_input or {}).get("command"), str):
            ruling.command = command
        match specific.updated_tool_output:
            case {"stdout": str(stdout), "stderr": str(stderr)} if hook.event == "PostToolUse":
                ruling.output = "\n".join(filter(None, [stdout, stderr]))
            case _:
                pass  # the host too ignores what is not in the shape of the tool's own output
        if specific.additional_context:
            ruling.context.append(specific.additional_context)

    def _retire(self, hook: Hook) -> None:
        if hook.once and hook in self.hooks:
            del self.hooks[hook]


def _read(hook: Hook, result: Result) -> tuple[_Output, str | None]:
    """What the hook said, and how it failed, if it did."""
    if result.status is None:
        return _Output(), result.ending
    try:
        output = _decoded(result.stdout, hook.event)
    except (msgspec.DecodeError, RecursionError) as error:
        return _Output(), None if result.status == 2 else str(error)
    # An interpreter exits with 2 when its script is missing, which must not keep the run going.
    if hook.event == "Stop" and result.status == 2 and not result.stdout:
        return _Output(), "a file is missing" if _FILE_MISSING.search(result.stderr) else None
    worked = result.status in (0, 2) or (output and not hook.blocks_on_failure)
    return output or _Output(), None if worked else result.ending


def _decoded(stdout: bytes, event: str) -> _Output | None:
    """`None` for plain text. Raises `msgspec.DecodeError` for JSON that the host rejects."""
    text = stdout.decode(errors="replace").strip()
    if not text.startswith("{"):
        return None
    output = msgspec.json.decode(text, type=_Output)
    specific = output.hook_specific_output
    if specific is not _NOTHING_SPECIFIC and specific.hook_event_name != event:
        raise msgspec.ValidationError(f"hookEventName must be {event}")
    return output
